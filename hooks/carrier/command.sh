# shellcheck shell=sh disable=SC1091,SC2154
# Written by rtk. Read by every `bash -c` and `zsh -c` that an agent starts.
# RTK_CALL holds the agents' markers as the tool shell saw them, so the shells below it see no change.
_rtk_call=${CODEX_TOOL_CALL_ID:+${CODEX_THREAD_ID-}$CODEX_TOOL_CALL_ID}/${GEMINI_CLI_IN_SHELL-}
_rtk_call=$_rtk_call/${COPILOT_AGENT_SESSION_ID-}/${OPENCODE_PID-}/${PI_CODING_AGENT-}
if [ -n "${_rtk_role-}" ] || { [ "$_rtk_call" != //// ] && [ "$_rtk_call" != "${RTK_CALL-}" ]; }; then
    export RTK_CALL="$_rtk_call"
    _rtk_role=${_rtk_role:-unproven}
    # Commands get the user's own ZDOTDIR back.
    case ${ZDOTDIR-} in */rtk-carrier)
        ZDOTDIR=${RTK_ZDOTDIR-}
        [ -n "$ZDOTDIR" ] || unset ZDOTDIR
        ;;
    esac
    . @FOLDER@/links.sh
    [ -z "${BASH_VERSION-}${ZSH_VERSION-}" ] || . @FOLDER@/watch.sh
fi
unset _rtk_call
