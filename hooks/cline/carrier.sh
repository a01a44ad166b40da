# shellcheck shell=sh disable=SC1091
# Written by rtk. Its plugin for Cline has each tool shell read this first.
export RTK_AGENT=cline
. @FOLDER@/tool.sh
