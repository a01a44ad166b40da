# shellcheck shell=bash
# Written by rtk. A login bash has run the user's profile before it reads this. The shell that takes
# its place under rtk runs none, and gets what the profile left through a pipe.
shopt -q login_shell || return 0
if [ -n "${_rtk_relayed-}" ]; then
    { eval "$(</dev/fd/87)" || :; } 2>/dev/null
    exec 87<&-
    return 0
fi
[ -e /dev/fd/1 ] && [ ! -e /dev/fd/87 ] && command -v compgen >/dev/null || return 1
_rtk_traps=$(trap -p)
exec 87< <({
    declare -p IFS || :
    IFS=$'\n'
    for _rtk_name in $(compgen -v); do
        case $_rtk_name in
            _ | IFS | _rtk_name | _rtk_relay | _rtk_traps | BASH | BASHPID | BASHOPTS | SHELLOPTS | SHLVL | PPID | UID | EUID) ;;
            BASH_[!EX]* | BASH_EXECUTION_STRING | FUNCNAME | GROUPS | DIRSTACK | PIPESTATUS | HISTCMD) ;;
            LINENO | RANDOM | SRANDOM | SECONDS | EPOCHSECONDS | EPOCHREALTIME) ;;
            *) declare -p "$_rtk_name" || : ;;
        esac
    done
    # A function may have been read with patterns on, and none with the aliases that came later.
    echo 'shopt -s extglob'
    declare -f || :
    shopt -p || :
    set +o
    printf '%s\n' "$_rtk_traps"
    alias -p
} 2>/dev/null)
