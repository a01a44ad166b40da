# shellcheck shell=bash disable=SC1091
# Written by rtk. A bash of Droid's own watches over each tool shell. It only hands rtk's scripts on.
if [ "$0" = factory-execute-supervisor ]; then
    export BASH_ENV=@OWN_BASH_ENV@ RTK_AGENT=droid
else
    . @FOLDER@/bash_env.sh
fi
