"""Persistent PowerShell."""

import json
import time

import pytest
from wine import recorded

RAW, COMPACT = (text.decode() for text in recorded("git/status"))


@pytest.fixture
def shell(user):
    def run(script, *options):
        return user.run(user.rtk, "shell", "run", "--session=s", *options, "--", script)

    yield run
    user.ok(user.rtk, "shell", "kill", "--session=s")


def test_state_is_kept_between_calls_and_through_a_timeout(user, shell):
    (user.project / "a b").mkdir()
    assert shell("cd 'a b'; $x = 41; $env:KEPT = 'é'; function f { $x + 1 }").code == 0
    for stuck in "Start-Sleep 600", "$env:STAND_IN = 'parent'; git status; 'not reached'":
        stopped = shell(stuck, "--timeout=4000")
        assert stopped.code == 124
        assert "not reached" not in stopped.text
    cwd = user.wine.name(user.project / "a b")
    assert shell("f; $env:KEPT").text == f"42\né\n[ocps] shell=main ok=true code=0 cwd={cwd}\n"


def test_the_model_reads_compact_text_and_a_variable_exact(shell):
    assert shell("git status").text.startswith(COMPACT + "[ocps]")
    assert shell("$x = git status; $x").text.startswith(RAW + "[ocps]")
    assert shell("$env:STAND_IN = 3221226505; git status").code == 3221226505


def test_an_error_is_plain_text(shell):
    ran = shell("No-Such-Command")
    assert (ran.code, "not recognized" in ran.text, "\x1b" in ran.text) == (1, True, False)


def test_long_output_arrives_whole(user, shell):
    lines = b"".join(b"line %d\n" % number for number in range(300_000))
    user.tool("printer", lines)
    assert shell("printer").stdout.startswith(lines + b"[ocps]")


def test_a_legacy_code_page_arrives_right(user, shell):
    user.configure('[shell]\nencoding = "gbk"\n')
    user.tool("legacy", "编译成功\r\n".encode("gbk"))
    assert shell("legacy; '中文'; (legacy).Length").text.startswith("编译成功\n中文\n4\n")


def test_a_shell_that_exits_leaves_its_folder_and_variables(user, shell):
    shell("cd ..; $env:KEPT = 'yes'; exit")
    ran = shell("$env:KEPT")
    assert "the last shell exited" in ran.text
    assert ran.text.endswith(f"yes\n[ocps] shell=main ok=true code=0 cwd={user.wine.name(user.root)}\n")


def test_killing_a_shell_ends_its_daemons(user, shell):
    shell("$env:STAND_IN = 'daemon'; git status")
    user.await_file("pid")
    user.ok(user.rtk, "shell", "kill", "--session=s")
    user.ok(user.host, "ended", (user.project / "pid").read_text())


def test_the_inbox_is_run_and_the_state_file_tells(user, shell):
    shell("$x = 'from before'")
    root = user.home / "AppData/Local/opencode/persistent-shell"
    (root / "inbox/s__main.jsonl").write_text(json.dumps({"command": "$x.ToUpper()"}) + "\n")
    deadline = time.monotonic() + 120
    while "FROM BEFORE" not in (root / "s.json").read_text():
        assert time.monotonic() < deadline
        time.sleep(0.1)
    assert json.loads((root / "s.json").read_text())["shells"][0]["shell"] == "pwsh"


def test_bash_is_refused(shell):
    ran = shell("true", "--shell=bash")
    assert ran.code != 0
    assert b"--shell pwsh" in ran.stderr
