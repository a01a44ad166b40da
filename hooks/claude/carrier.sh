# shellcheck shell=sh disable=SC1091
# Written by rtk. Claude Code runs this in each tool shell.
# Its own `grep` and `find` functions stay, as they skip the files that git ignores.
. @FOLDER@/tool.sh
