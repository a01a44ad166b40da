# shellcheck shell=bash disable=SC1091
# Written by rtk. Puts the links first again once a command has changed PATH, in bash and zsh.
RTK_PATH=${PATH-}
rtk_relink() {
    case ${PATH-} in "${RTK_PATH-}" | '') return 0 ;; esac
    if [ -r @FOLDER@/links.sh ]; then _rtk_role=login; . @FOLDER@/links.sh; fi
    RTK_PATH=$PATH
}
# Whatever activates an environment ends with `hash -r`, in a script or a subshell too.
function hash { { builtin hash "$@" 2>&3 || return; [ "${1-}" != -r ] || rtk_relink; } 3>&2 2>/dev/null; }
if [ -n "${ZSH_VERSION-}" ]; then function rehash { hash -r "$@"; }; fi
