# shellcheck shell=sh disable=SC3028
# Written by rtk. Sets _rtk_call to the agents' markers, and succeeds if no shell above has seen them.
# RTK_CALL holds them as the tool shell saw them.
_rtk_call=${CODEX_TOOL_CALL_ID:+${CODEX_THREAD_ID-}$CODEX_TOOL_CALL_ID}/${GEMINI_CLI_IN_SHELL-}
_rtk_call=$_rtk_call/${COPILOT_AGENT_SESSION_ID-}/${OPENCODE_PID-}${KILO_PID-}/${PI_CODING_AGENT-}
_rtk_call=$_rtk_call${QWEN_CODE:+qwen}${RTK_AGENT-}
# Vibe gives its tool shells the variables that this shell ends with.
case ${BASH_EXECUTION_STRING-}${ZSH_EXECUTION_STRING-} in "printf '%s' mistralai-vibe-login-env-"*) return 1 ;; esac
[ "$_rtk_call" != //// ] && [ "$_rtk_call" != "${RTK_CALL-}" ]
