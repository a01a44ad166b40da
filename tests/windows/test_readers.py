"""Only what the model reads is compacted."""

import pytest
from wine import recorded

RAW, COMPACT = (text.decode() for text in recorded("git/status"))

POWERSHELL = {
    "GIT status": COMPACT,
    "GIT status 2>&1": COMPACT,
    "function f { GIT status }; f": COMPACT,
    "& { GIT status }": COMPACT,
    "Invoke-Expression 'GIT status'": COMPACT,
    "$x = GIT status; $x": RAW,
    "(GIT status)": RAW,
    "GIT status | ForEach-Object { $_ }": RAW,
    "GIT status | cat-tool": RAW,
    "GIT status > out.txt; [Console]::Write([IO.File]::ReadAllText('out.txt'))": RAW,
    "cmd /c 'GIT status'": COMPACT,
    "$x = cmd /c 'GIT status'; $x": RAW,
}
CMD = {
    "GIT status": COMPACT,
    "GIT status 2>&1": COMPACT,
    "GIT status >out.txt\r\ntype out.txt": RAW,
    "GIT status | cat-tool": RAW,
}


def check(user, start, forms, git, file):
    user.tool("cat-tool")
    lines = [f"{form.replace('GIT', git)}\r\necho =====\r\n" for form in forms]
    (user.project / file).write_text(("@echo off\r\n" if file.endswith("cmd") else "") + "".join(lines))
    assert dict(zip(forms, user.ok(*start, file).split("=====\n"), strict=False)) == forms


@pytest.mark.parametrize("shell", ["pwsh", "cmd"])
@pytest.mark.parametrize("way", ["link", "typed"])
def test_a_program_a_variable_and_a_file_get_exact_bytes(user, shell, way):
    start = ["pwsh", "-NoProfile", "-File"] if shell == "pwsh" else ["cmd", "/c"]
    forms, file = (POWERSHELL, "t.ps1") if shell == "pwsh" else (CMD, "t.cmd")
    if way == "link":
        check(user, [user.rtk, "shim", "exec", "--", *start], forms, "git", file)
    else:
        check(user, start, forms, "rtk git", file)


def test_a_stamp_whose_process_has_ended_covers_nothing(user):
    stamp = user.ok(user.rtk, "shim", "exec", "--", "cmd", "/c", "echo %RTK_STAMP%").strip()
    assert stamp.count(":") == 4
    assert user.ok(user.rtk, "git", "status", env={"RTK_STAMP": stamp}) == RAW
