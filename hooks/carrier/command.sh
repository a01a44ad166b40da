# shellcheck shell=sh disable=SC1091,SC2154
# Written by rtk. Read by every `bash -c` and `zsh -c` that an agent starts.
if . @FOLDER@/call.sh || [ -n "${_rtk_role-}" ]; then
    export RTK_CALL="$_rtk_call"
    _rtk_role=${_rtk_role:-${_rtk_relayed:-unproven}}
    # Commands get the user's own ZDOTDIR back.
    case ${ZDOTDIR-} in */rtk-carrier)
        ZDOTDIR=${RTK_ZDOTDIR-}
        [ -n "$ZDOTDIR" ] || unset ZDOTDIR
        ;;
    esac
    . @FOLDER@/links.sh
    [ -z "${BASH_VERSION-}${ZSH_VERSION-}" ] || . @FOLDER@/watch.sh
fi
unset _rtk_call _rtk_relayed
