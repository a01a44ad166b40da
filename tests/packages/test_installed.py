"""Each kind of package, installed from its file."""

import json
import subprocess
from pathlib import Path

import pytest
from user import ADVICE, DIST, PYTHON, ROOT, User, made

NPM = ["npm", "install", "--global", "--offline"]
INSTALLERS = {
    "uv": (["uv", "tool", "install", "--offline"], "*linux*x86_64.whl"),
    "npm": (NPM, "*-linux-x64.tgz"),
    "npm without scripts": ([*NPM, "--ignore-scripts"], "*-linux-x64.tgz"),
}


@pytest.fixture
def user(tmp_path):
    return User(tmp_path)


@pytest.fixture(scope="module")
def later(tmp_path_factory):
    """The packages of a later version, whose binary ends in other bytes."""
    tree = tmp_path_factory.mktemp("later")
    subprocess.run(
        ["cp", "-R", *(ROOT / it for it in ["packaging", "README.md", "LICENSE"]), tree], check=True
    )
    (tree / "Cargo.toml").write_text(
        (ROOT / "Cargo.toml").read_text().replace('version = "', 'version = "9', 1)
    )
    unpack = ["tar", "-xzOf", made("*-linux-x64.tgz"), "package/bin/rtk"]
    (tree / "rtk").write_bytes(subprocess.check_output(unpack) + b"later")
    subprocess.run([PYTHON, tree / "packaging/pack.py", "x86_64-linux", tree / "rtk", tree], check=True)
    return tree


def assert_compact(status):
    assert "notes.txt" in status and ADVICE not in status, status


def interpreter(file):
    """What the kernel starts for this file."""
    with open(file, "rb") as opened:
        head = opened.readline(256)
    return Path(head[2:].split()[0].decode()) if head.startswith(b"#!") else file


def assert_native(files):
    names = {interpreter(file).resolve().name for file in files}
    assert any(name.startswith("rtk") for name in names), files
    assert {name for name in names if not name.startswith("rtk")} <= {"bash", "dash", "git"}, files


def check_main_job(user):
    """Returns the link that the call went through."""
    status, files = user.traced(*user.as_agent("git status"))
    assert_compact(status)
    assert_native(files)
    assert user.ok(*user.as_agent("git status | cat")) == user.ok("git", "status")
    (link,) = {file for file in files if file.name == "git" and (file.parent / ".rtk-links").exists()}
    return link


def check_hook(user):
    (entry,) = json.loads((user.home / ".claude/settings.json").read_text())["hooks"]["PreToolUse"]
    call = json.dumps({"tool_name": "Bash", "tool_input": {"command": "git status"}})
    answer, files = user.traced("bash", "-c", f"({entry['hooks'][0]['command']}) <<<'{call}'")
    assert "rtk" in json.loads(answer)["hookSpecificOutput"]["updatedInput"]["command"]
    assert_native(files)


@pytest.mark.parametrize("installer", INSTALLERS)
def test_links_and_hooks_are_native_before_and_after_an_upgrade(user, later, installer):
    install, pattern = INSTALLERS[installer]
    user.ok(*install, made(pattern, DIST))
    user.ok("rtk", "install", "--agent", "pi")
    user.ok("rtk", "init", "--global", "--agent", "claude", "--auto-patch")
    link = check_main_job(user)
    check_hook(user)

    user.ok(*install, made(pattern, later))
    # A running agent still has the old link on its PATH.
    assert ADVICE in user.ok(link, "status")
    assert interpreter(link).read_bytes().endswith(b"later")
    check_main_job(user)
    check_hook(user)


@pytest.mark.parametrize(("installer", "remove"), [("uv", "uv tool uninstall"), ("npm", "npm uninstall -g")])
def test_removing_the_package_breaks_no_tool(user, installer, remove):
    install, pattern = INSTALLERS[installer]
    user.ok(*install, made(pattern))
    user.ok("rtk", "install", "--agent", "pi")
    link = check_main_job(user)
    user.bash(f"{remove} rtk-shim")
    assert not user.rtk.exists()
    assert user.ok(link, "status") == user.ok(*user.as_agent("git status")) == user.ok("git", "status")


def test_the_aarch64_archive_runs_under_qemu(user):
    user.emulate_aarch64()
    user.ok(ROOT / "install.sh", made("*-aarch64-unknown-linux-gnu.tar.gz"))
    assert "ARM aarch64" in subprocess.check_output(["file", user.rtk], text=True)
    user.ok("rtk", "install", "--agent", "pi")
    assert_compact(user.ok(*user.as_agent("git status")))
    assert user.ok(*user.as_agent("git status | cat")) == user.ok("git", "status")


def test_another_machines_package_is_refused(user):
    assert "EBADPLATFORM" in user.run(*NPM, made("*-darwin-arm64.tgz")).stderr
    assert "platform" in user.run(*INSTALLERS["uv"][0], made("*_aarch64.whl")).stderr
    assert not user.rtk.exists()
