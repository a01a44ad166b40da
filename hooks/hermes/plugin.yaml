name: rtk-rewrite
version: "1.0.0"
description: Sends terminal commands through rtk, which shortens their output.
provides_hooks:
  - pre_tool_call
  - transform_tool_result
