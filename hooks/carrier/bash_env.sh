# shellcheck shell=bash disable=SC1090,SC1091,SC2016,SC2088
{ _rtk_flags=$-; set +vx; } 2>/dev/null # First, so that `bash -x` does not show this file.
# Written by rtk. BASH_ENV names this file, so it reads the user's own.
case ${BASH_EXECUTION_STRING-} in
    '' | __CODEX_SNAPSHOT* | *'__code=$?; pwd > '*'; exit $__code') ;;
    *) . @FOLDER@/relay.sh ;;
esac
_rtk_own=${RTK_BASH_ENV-@BASH_ENV@}
export RTK_BASH_ENV=$_rtk_own RTK_ZDOTDIR=${RTK_ZDOTDIR-@ZDOTDIR@}
# bash expands the variable's value.
case $_rtk_own in
    '~/'*) eval "_rtk_own=\"\$HOME${_rtk_own#?}\"" ;;
    *[\$\`\\]*) eval "_rtk_own=\"$_rtk_own\"" ;;
esac
if [ -r "$_rtk_own" ]; then . "$_rtk_own"; fi

case ${BASH_EXECUTION_STRING-} in
    # Codex's first shell only loads a snapshot of the user's profile, and starts the tool shell.
    __CODEX_SNAPSHOT*) _rtk_role=snapshot; . @FOLDER@/links.sh ;;
    # A person's `!command` in Gemini.
    *'__code=$?; pwd > '*'; exit $__code') ;;
    # A script is never the tool shell, even when it is the first bash to run. It may be a tool's wrapper.
    '') export RTK_SCRIPT=$0 ;;
    *) . @FOLDER@/command.sh ;;
esac
# A login shell's profile may have reset PATH.
if [ -n "${RTK_CALL-}" ] && shopt -q login_shell; then
    _rtk_role=login
    . @FOLDER@/links.sh
fi
[ -z "${RTK_CALL-}" ] || . @FOLDER@/relink.sh
unset _rtk_own
case ${_rtk_flags-} in
    *[vx]*) eval "unset _rtk_flags; set -${_rtk_flags//[!vx]/}" ;;
    *) unset _rtk_flags ;;
esac
