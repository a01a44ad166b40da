# shellcheck shell=bash disable=SC1091,SC2154
# Written by rtk. Where no hook can replace a result, the tool shell starts over as a child of rtk.
# This is read before the user's own start-up file, which therefore runs once.
if [ "${RTK_RELAY-}" = "$PPID" ] || [ "${RTK_RELAY-}" = "$$" ]; then
    unset RTK_RELAY
    _rtk_relayed=tool
    [ -z "${BASH_VERSION-}" ] || . @FOLDER@/profile.sh
elif . @FOLDER@/call.sh; then
    _rtk_role=first
    . @FOLDER@/links.sh
    if [ -n "${_rtk_relay-}" ] && { [ -z "${BASH_VERSION-}" ] || . @FOLDER@/profile.sh; }; then
        RTK_RELAY=$_rtk_relay exec @BINARY@ shim relay
    fi
fi
unset _rtk_call _rtk_relay
