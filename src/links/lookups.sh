# shellcheck shell=bash disable=SC2016
# A function differs from the builtin in small ways, so each is defined only for a command that asks.
if [ -n "${BASH_VERSION-}${ZSH_VERSION-}" ]; then
    # The links stay in sight for a name that has nothing but a link.
    _rtk_function='function NAME {
        case NAME${1-} in command-*[vV]* | [!c]*) {
            local _rtk_rest="$PATH:" _rtk_path=
            while [ -n "$_rtk_rest" ]; do
                [ -e "${_rtk_rest%%:*}/.rtk-links" ] || _rtk_path=$_rtk_path:${_rtk_rest%%:*}
                _rtk_rest=${_rtk_rest#*:}
            done
            if ! PATH=${_rtk_path#:} builtin NAME "$@" >/dev/null; then _rtk_path=$_rtk_path:$PATH; fi
            local PATH="${_rtk_path#:}"
        } 2>/dev/null ;; esac
        builtin NAME "$@"
    }'
    for _rtk_name in 'command -' 'type ' ${ZSH_VERSION:+"which "} ${ZSH_VERSION:+"whence "}; do
        case " ${BASH_EXECUTION_STRING-${ZSH_EXECUTION_STRING-$_rtk_name}}" in *[!-_./[:alnum:]]"$_rtk_name"*)
            typeset -f "${_rtk_name% *}" >/dev/null || eval "${_rtk_function//NAME/${_rtk_name% *}}" ;;
        esac
    done
    unset _rtk_function _rtk_name
fi
