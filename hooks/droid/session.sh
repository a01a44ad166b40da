# shellcheck shell=sh
# Written by rtk. Droid reads this when a session starts, and takes the exports in that file for its own.
[ -n "${CLAUDE_ENV_FILE-}" ] || return 0
_rtk_script=@OWN_BASH_ENV@
{
    case ${BASH_ENV-} in */rtk-carrier/*) ;; *) printf "export RTK_BASH_ENV='%s'\n" "${BASH_ENV-}" ;; esac
    printf "export BASH_ENV='%s'\n" "${_rtk_script%/*}/droid.sh"
} >>"$CLAUDE_ENV_FILE"
