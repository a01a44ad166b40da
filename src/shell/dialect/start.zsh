setopt interactive_comments
# The first input of a persistent zsh. Its stdout goes to rtk, and its stderr nowhere.
setopt no_bang_hist no_bg_nice no_check_jobs no_notify no_prompt_cr no_prompt_sp rm_star_silent
unset HISTFILE MAIL MAILPATH TMOUT
PS1='' PS2=''

__rtk_report() {
    builtin emulate -L zsh
    builtin printf '\0%s\0%s\0%s\0' "$1" "$2" "$PWD"
    builtin local __rtk_name
    for __rtk_name in ${(k)parameters[(R)(scalar|integer)*-export*]}; do
        builtin print -r -- "export $__rtk_name=${(qq)${(P)__rtk_name}}"
    done
    builtin printf '\0'
}

# Either option would let a slip in a later command end the shell.
__rtk_end() {
    __rtk_status=$?
    __rtk_trap -
    builtin set +eu
    builtin unset __rtk_text
    __rtk_report "$1" "$__rtk_status"
}

# SIGURG is rtk's sign to drop the rest of the command. After a plain SIGINT, zsh would go on if a trap or
# the running program handled it, and would exit under `set -e`.
__rtk_arm() {
    __rtk_trap 'builtin set +e; builtin trap - INT; builtin kill -INT $$'
    builtin printf '\0ready\0'
    builtin return "${__rtk_status:-0}"
}

__rtk_trap() {
    builtin setopt local_options no_local_traps
    builtin trap "$1" URG
}

trap '{ __rtk_report parting 0 1<>"$__rtk_parting"; } 2>/dev/null' EXIT
