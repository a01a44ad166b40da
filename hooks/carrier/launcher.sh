# shellcheck shell=bash disable=SC2194
# Written by rtk. The start-up file of bash or zsh reads this, so that the agent starts with rtk's scripts.
# A function of the user's own stays.
typeset -f AGENT_NAME >/dev/null || function AGENT_NAME {
    (
        if [ -r @FOLDER@/bash_env.sh ] && [ -x @BINARY@ ]; then
            # Crush starts no bash, so it needs the links on its own PATH.
            case AGENT_NAME in crush) RTK_AGENT=crush exec @BINARY@ shim launch -- crush "$@" ;; esac
            case ${BASH_ENV-} in '' | */rtk-carrier/*) ;; *) export RTK_BASH_ENV=$BASH_ENV ;; esac
            export BASH_ENV=@OWN_BASH_ENV@
        fi
        exec AGENT_NAME "$@"
    )
}
