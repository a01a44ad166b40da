# shellcheck shell=sh disable=SC2154
# Written by rtk. Puts the links first on PATH and, in a tool shell, notes where its output goes.
# _rtk_role says what is known about this shell.
_rtk_binary=@BINARY@
if [ -x "$_rtk_binary" ]; then
    { _rtk_code=$(exec "$_rtk_binary" shim carry "$_rtk_role" "$$" 2>/dev/null) || _rtk_code=; } 3>&1 4>&2
    # Another program may have taken rtk's place, so only rtk's own answer is run.
    case $_rtk_code in ': rtk;'*) eval "$_rtk_code" ;; esac
fi
unset _rtk_binary _rtk_code _rtk_role
