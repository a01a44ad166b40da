"""The links, and a call through one."""

import os
import shutil

import pytest
from wine import CACHE, User, recorded

RAW, COMPACT = recorded("git/status")
DENY = '[permissions]\ndeny = ["git push"]\n'


def install(user):
    """Puts the links first on PATH, and gives their folder."""
    user.ok(user.rtk, "shim", "install")
    user.path.insert(0, user.ok(user.rtk, "shim", "path").strip())
    return user.path[0]


@pytest.fixture(params=["passed through", "compacted"])
def git(request, user):
    link = f"{install(user)}\\git.exe"
    return [link] if request.param == "passed through" else [user.rtk, "shim", "exec", "--", "git"]


def test_only_the_tools_that_are_there_get_a_link(user):
    (user.tools / "NPM.CMD").write_text("@echo off\r\n")
    (user.tools / "yarn").write_text("#!/bin/sh\n")
    user.tool("usr/ls")
    (user.tools / "usr/msys-2.0.dll").touch()
    user.path.append(user.wine.name(user.tools / "usr"))
    install(user)
    links = {file.name for file in (user.data / "shims").glob("*.exe")}
    assert {"git.exe", "npm.exe", "rtk.exe"} <= links
    assert not {"yarn.exe", "cargo.exe", "ls.exe", "find.exe"} & links
    assert "0 new, 0 removed" in user.ok(user.rtk, "shim", "install")


def test_a_home_with_a_space_gives_links_without_one(wine):
    user = User(wine, "Zoë van Dijk")
    folder = install(user)
    assert " " not in folder
    assert user.run(f"{folder}\\git.exe", "status").stdout == RAW
    assert user.run(user.rtk, "shim", "exec", "--", "git", "status").stdout == COMPACT


def test_a_program_gets_exact_bytes_both_ways(user):
    data = bytes(range(256)) * 4096
    assert user.run(f"{install(user)}\\git.exe", "status", stdin=data, env={"STAND_IN": "cat"}).stdout == data


def test_the_tool_is_found_by_pathext(user):
    (user.tools / "git.cmd").write_text("@echo from the batch file\r\n")
    link = f"{install(user)}\\git.exe"
    assert user.run(link, "status", env={"PATHEXT": ".EXE;.CMD"}).stdout == RAW
    assert user.ok(link, "status", env={"PATHEXT": ".JS;.CMD;.EXE"}) == "from the batch file\n"


@pytest.mark.parametrize("name", ["git", "GIT", "git.exe", "Git.EXE", r"..\Program Files\git"])
def test_every_spelling_has_its_filter_and_its_rules(user, name):
    user.configure(DENY)
    assert user.run(user.rtk, name, "status").stdout == COMPACT
    assert user.run(user.rtk, name, "push").code == 126


def test_a_command_line_arrives_as_it_was_typed(user):
    install(user)
    (user.project / "t.cmd").write_text('@git  log "*.py"   --format="a b" x\\y\r\n')
    assert user.ok("cmd", "/c", "t.cmd", env={"STAND_IN": "line"}).endswith(
        ' log "*.py"   --format="a b" x\\y\n'
    )


def test_arguments_reach_a_batch_file_unchanged_or_are_refused(user):
    user.tool("node")
    (user.tools / "npm.cmd").write_text('@"%~dp0node.exe" %*\r\n')
    link, env = f"{install(user)}\\npm.exe", {"STAND_IN": "args"}
    words = ["a b", "", "x&echo y", "a|b", "50%", "%PATH%", 'q"r', "^", "<in>", "dir\\", "!x!", "é"]
    assert user.ok(link, *words, env=env) == "".join(f"<{word}>\n" for word in words)
    refused = user.run(link, "two\nlines", env=env)
    assert (refused.code, refused.stdout) == (126, b"")
    assert b"line break" in refused.stderr


def test_an_exit_code_keeps_its_32_bits(user, git):
    for code in 256, 0xC0000409:
        assert user.run(*git, "status", env={"STAND_IN": str(code)}).code == code


def test_ctrl_c_reaches_the_tool_and_rtk_waits_for_it(user, git):
    ran = user.run(user.host, "ctrl-c", *git, "status", env={"STAND_IN": "wait"})
    assert (ran.code, ran.text) == (40, "tidied up\n")


def test_killing_rtk_leaves_no_orphan(user, git):
    # The pipes end only when the tool's own child has gone.
    user.run(user.host, "kill", *git, "status", env={"STAND_IN": "parent"})
    user.ok(user.host, "ended", (user.project / "pid").read_text())


def test_a_daemon_outlives_its_tool_and_is_still_heard(user, git):
    call = " ".join(f'"{word}"' for word in git)
    (user.project / "t.cmd").write_text(f"@{call} status\r\n@echo ended\r\n@echo.>go\r\n")
    assert user.ok("cmd", "/c", "t.cmd", env={"STAND_IN": "daemon"}) == "ended\nwent on\n"


def test_an_upgrade_renews_the_links_while_one_runs(user):
    link = f"{install(user)}\\git.exe"
    with user.in_background(link, "status", env={"STAND_IN": "wait"}) as running:
        newer = user.bin / "newer"
        newer.write_bytes((user.bin / "rtk.exe").read_bytes() + b"newer")
        newer.replace(user.bin / "rtk.exe")
        assert user.run(link, "status").stdout == RAW
        assert all(file.read_bytes().endswith(b"newer") for file in (user.data / "shims").glob("*.exe"))
    assert running.result().text == "went on\n"


def test_half_an_upgrade_breaks_no_link(user):
    link = f"{install(user)}\\git.exe"
    os.truncate(user.bin / "rtk.exe", 100)
    assert [user.run(link, "status").stdout for _ in range(2)] == [RAW, RAW]


@pytest.mark.parametrize("how", ["deleted", "uninstalled"])
def test_a_link_runs_its_tool_when_rtk_has_gone(user, how):
    user.configure(DENY)
    link = f"{install(user)}\\git.exe"
    assert user.run(link, "push").code == 126
    if how == "deleted":
        (user.bin / "rtk.exe").unlink()
    else:
        user.ok(user.rtk, "shim", "uninstall")
    assert user.run(link, "push").stdout == RAW


def test_a_batch_file_that_hides_its_tool_can_call_it(user):
    (user.bin / "git.cmd").write_text("@echo wrapped\r\n@git.exe %*\r\n")
    assert user.run(f"{install(user)}\\git.exe", "status").stdout == b"wrapped\r\n" + RAW


def test_what_is_cut_is_stored_privately_and_can_be_recalled(user):
    lines = b"".join(b"src/module%d.rs:1:needle\r\n" % number for number in range(20_000))
    user.tool("rg", lines)
    shown = user.ok(user.rtk, "rg", "needle")
    stored = shown.split("rtk recall ")[1][:8]
    assert "module15000.rs" not in shown
    assert "module15000.rs" in user.ok(user.rtk, "recall", stored, "--grep", "module15000")
    # Wine keeps an access list as a mode, in which the user counts for the group too.
    assert user.data.stat().st_mode & 0o007 == 0


def test_a_real_linter_is_compacted(user):
    shutil.copy(CACHE / "ruff/bin/ruff.exe", user.tools)
    (user.project / "src").mkdir()
    (user.project / "src/a.py").write_text("import os\nimport sys\n")
    raw = user.run(user.rtk, "bypass", "ruff", "check", "--no-cache")
    compact = user.run(user.rtk, "shim", "exec", "--", "ruff", "check", "--no-cache")
    assert raw.code == compact.code == 1
    assert len(compact.stdout) < len(raw.stdout)
    assert all(fact in compact.text for fact in ["src\\a.py", "F401", "`os`", "`sys`"])
