# shellcheck shell=bash disable=SC1091,SC2154
# Written by rtk. Keeps the links first for as long as a tool command runs, in bash and zsh.
. @FOLDER@/relink.sh
# Looks before each command, but not inside a function or a sourced file, which may be halfway through a
# change. It stops after so many that only a loop has more, and a loop must not be slowed.
RTK_LOOKS=500
if [ -n "${ZSH_VERSION-}" ]; then
    # As a function, it leaves `pipestatus` alone.
    TRAPDEBUG() {
        { case ${funcstack[2]-} in '' | '(eval)') rtk_relink; ((--RTK_LOOKS)) || trap - DEBUG ;; esac; } 2>/dev/null
    }
else
    # The argument keeps `$_`.
    trap '{ case ${FUNCNAME-}${BASH_SOURCE-} in "") rtk_relink "$_"; ((--RTK_LOOKS)) || trap - DEBUG ;; esac; } 2>/dev/null' DEBUG
fi
# Gemini runs the command in a subshell, which would drop the trap.
case ${GEMINI_CLI_IN_SHELL:+${BASH_EXECUTION_STRING-}} in *PATH* | *activate*) set -T ;; esac
# Only a command that starts a login zsh keeps rtk's ZDOTDIR, which brings the links back there.
case ${BASH_EXECUTION_STRING-}${ZSH_EXECUTION_STRING-} in *'zsh -'[l-]* | *'zsh -'?l* | *'zsh -'?' -l'*)
    export RTK_ZDOTDIR=${ZDOTDIR-} ZDOTDIR=@FOLDER@
    ;;
esac
