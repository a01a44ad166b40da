# shellcheck shell=bash disable=SC2154 # rtk sets __rtk_parting after this.
# The first input of a persistent bash. Its stdout goes to rtk, and its stderr nowhere.
set +o history +H +m
unset HISTFILE MAIL MAILPATH PROMPT_COMMAND TMOUT
PS1='' PS2=''

__rtk_report() {
    builtin printf '\0%s\0%s\0%s\0' "$1" "$2" "${PWD-}"
    builtin export -p
    builtin printf '\0'
}

# Either option would let a slip in a later command end the shell.
__rtk_end() {
    __rtk_status=$?
    builtin trap - URG
    builtin set +eu
    builtin unset __rtk_text
    __rtk_report "$1" "$__rtk_status"
}

# SIGURG is rtk's sign to drop the rest of the command. After a plain SIGINT, bash would go on if a trap or
# the running program handled it, and would exit under `set -e`.
__rtk_arm() {
    builtin trap 'builtin set +e; builtin trap - URG; __rtk_untrap; builtin kill -INT $$' URG
    builtin printf '\0ready\0'
    builtin return "${__rtk_status:-0}"
}

# Before bash 4.4.23, `trap - INT` in a sourced file makes the next SIGINT end the shell. So it is left for
# a command that would otherwise go on. A file takes the answer, as bash 3.2 shows no traps in `$(...)`.
__rtk_untrap() {
    builtin trap -p INT >|"$__rtk_parting.trap"
    [[ ! -s $__rtk_parting.trap ]] || builtin trap - INT
}

# If that trap ran while bash reads its input, it would corrupt the parser's memory.
__rtk_disarm() {
    builtin set -- "$?"
    builtin trap - URG
    builtin return "$1"
}
readonly -f __rtk_report __rtk_end __rtk_arm __rtk_untrap __rtk_disarm

trap '{ __rtk_report parting 0 1<>"$__rtk_parting"; } 2>/dev/null' EXIT
