# Written by rtk. ZDOTDIR names this folder, so this gives zsh the user's own back.
if [[ -n ${ZSH_EXECUTION_STRING-} && $ZSH_EXECUTION_STRING != __CODEX_SNAPSHOT* ]]; then source @FOLDER@/relay.sh; fi
export RTK_ZDOTDIR=${RTK_ZDOTDIR-@ZDOTDIR@} RTK_BASH_ENV=${RTK_BASH_ENV-@BASH_ENV@}
# Codex's first shell only loads a snapshot of the user's profile, and starts the tool shell.
if [[ ${ZSH_EXECUTION_STRING-} == __CODEX_SNAPSHOT* ]]; then _rtk_role=snapshot; source @FOLDER@/links.sh; fi
if [[ -n $RTK_ZDOTDIR ]]; then export ZDOTDIR=$RTK_ZDOTDIR; else unset ZDOTDIR; fi
if [[ -r ${ZDOTDIR:-$HOME}/.zshenv ]]; then source "${ZDOTDIR:-$HOME}/.zshenv"; fi

if [[ ${ZSH_EXECUTION_STRING-} == __CODEX_SNAPSHOT* ]]; then
    export ZDOTDIR=@FOLDER@
elif [[ -n ${ZSH_EXECUTION_STRING-} && -o login ]]; then
    # The profiles are yet to run, and may reset PATH. This waits for the command itself.
    _rtk_script=@FOLDER@/command.sh
    source @FOLDER@/relink.sh
    trap 'if [[ $ZSH_EVAL_CONTEXT == cmdarg* ]]; then
        trap - DEBUG; source "$_rtk_script"; unset _rtk_script; [[ -z ${RTK_CALL-} ]] || rtk_relink
    fi' DEBUG
elif [[ -n ${ZSH_EXECUTION_STRING-} ]]; then
    source @FOLDER@/command.sh
fi
