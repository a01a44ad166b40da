"""rtk's own commands, where they lean on the system."""

import json

from wine import recorded

RAW, COMPACT = recorded("git/status")


def test_a_projects_rewrite_holds_once_it_is_trusted(user):
    (user.project / ".rtk").mkdir()
    (user.project / ".rtk/config.toml").write_text('[[rewrite]]\nfrom = "git st"\nto = "git status"\n')
    assert user.run(user.rtk, "git", "st", env={"STAND_IN": "args"}).text == "<st>\n"
    user.ok(user.rtk, "trust", "--yes")
    assert user.run(user.rtk, "git", "st", env={"STAND_IN": "args"}).text == "<status>\n"


def test_savings_are_recorded_until_they_are_purged(user):
    user.ok(user.rtk, "git", "status")
    assert json.loads(user.ok(user.rtk, "gain", "--format", "json"))["summary"]["total_commands"] == 1
    assert "git status" in user.ok(user.rtk, "gain", "--history")
    user.ok(user.rtk, "purge")
    assert list(user.data.glob("**/*.tsv")) == []


def test_a_pipe_is_filtered(user):
    assert user.run(user.rtk, "pipe", "--filter", "git-status", stdin=RAW).stdout == COMPACT


def test_the_line_for_a_profile_puts_the_links_first(user):
    user.ok(user.rtk, "shim", "install")
    script = "rtk shim env | Invoke-Expression; (Get-Command git).Source"
    assert user.ok("pwsh", "-NoProfile", "-Command", script).endswith("\\rtk\\shims\\git.exe\n")


def test_the_doctor_finds_no_fault_after_an_install(user):
    user.ok(user.rtk, "install", "--agent", "claude")
    user.ok(user.rtk, "doctor")
