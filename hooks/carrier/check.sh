# shellcheck shell=sh disable=SC2154
# Written by rtk. An agent's hook reads this to have the command's text checked against rtk's rules.
# Some agents block the command when a hook fails, so this one never does.
@BINARY@ shim check "$_rtk_agent" 2>/dev/null || :
