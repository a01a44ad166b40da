"""`rtk shim install --agent` and `rtk shim launch`, in each agent, shell and sandbox."""

import re

import pytest
import shapes
from setups import SIX, cases, remove_result_hook, start

PAST_DETOURS = [
    "bash -lc 'git status'",
    # Codex ships one of its own. Gemini would take a bare `sh -c` away.
    "env sh -c 'command -v rg'",
    "echo zdotdir=${ZDOTDIR-unset}",
    "bash -xc true",
    "if [ -w ~ ]; then echo home-writ''able; fi",
]


@cases(
    "claude bash ci",
    "claude zsh ci",
    "claude bash sandbox ci",
    "claude zsh sandbox",
    "codex bash ci",
    "codex zsh ci",
    "codex bash sandbox ci",
    "codex zsh sandbox",
    "gemini bash ci",
    "gemini bash sandbox",
    "copilot bash ci",
    "opencode bash ci",
    "opencode zsh ci",
    "pi bash ci",
    "pi zsh",
)
def test_the_model_gets_compact_output_and_programs_exact_bytes(world, name, shell, sandbox):
    world.tool("rg", "echo a stand-in")
    agent, options = start(world, name, shell, sandbox)
    world.rtk("shim", "install", "--agent", name)
    remove_result_hook(world)
    login, found, zdotdir, traced, home = shapes.check(agent, extra=PAST_DETOURS, **options)
    assert shapes.is_compact(login), login
    assert re.search(r"/(links/\w+|shims)/rg", found), found
    assert "zdotdir=unset" in zdotdir
    assert "+ true" in traced and "rtk" not in traced.replace("rtk-e2e", "")
    assert ("home-writable" not in home) == sandbox


@pytest.mark.ci
@pytest.mark.parametrize("install", ["shim install --agent claude", "init -g"])
def test_a_search_in_claude_shows_no_file_that_git_ignores(world, install):
    world.write(".gitignore", "*.local\n")
    world.write("keys.local", "MAIL_TOKEN=not-for-the-model\n")
    world.write("mail.py", "token = env['MAIL_TOKEN']\n")
    agent, _ = start(world, "claude")
    world.rtk(*install.split())
    matches, status = agent.run(["grep -r MAIL_TOKEN .", "git status"]).results
    assert "mail.py" in matches and "not-for-the-model" not in matches, matches
    assert shapes.is_compact(status), status


@cases("codex sh", "opencode dash ci", "pi dash")
def test_under_dash_a_bash_that_the_command_starts_does_not_stamp(world, name, shell, sandbox):
    agent, options = start(world, name, shell, sandbox)
    world.rtk("shim", "install", "--agent", name)
    remove_result_hook(world)
    # Pi runs its carrier in any shell. In the others only the witness speaks, once a bash adds the links.
    compacted = shapes.READ_BY_THE_MODEL if name == "pi" else ["in a nested shell"]
    shapes.check(agent, compacted, without=["process substitution"], **options)


@cases(*[f"{name} bash" for name in SIX], "claude zsh", "codex zsh ci", "codex bash sandbox", "opencode zsh")
def test_launch_needs_no_settings(world, name, shell, sandbox):
    agent, options = start(world, name, shell, sandbox)
    options["launcher"] = [*options.get("launcher", []), world.bin / "rtk", "shim", "launch", "--"]
    # Copilot puts the folders that only a login shell has in front of those that it was started with.
    first = f"echo ${{PATH%%{world.bin}:*}}" if name == "copilot" else "echo ${PATH%%:*}"
    (found,) = shapes.check(agent, extra=[first], **options)
    assert "/links/" in found
    assert not (world.home / f".{name}/rtk-carrier").exists() and not (world.home / ".profile").exists()


@pytest.mark.parametrize("shell", ["bash", "zsh"])
def test_codex_without_a_snapshot_on_a_terminal_and_with_nothing_writable(world, shell):
    agent, options = start(world, "codex", shell, sandbox=True)
    world.write(world.home / ".zprofile", "export PATH=/usr/bin:/bin\n")
    world.rtk("shim", "install", "--agent", "codex")
    options["flags"] = ["-s", "read-only", "-c", "features.shell_snapshot=false"]
    steps = ["git status", agent.shell("git status", login=False), agent.shell("git status", tty=True)]
    *read, counted = agent.run([*steps, "git status | wc -c"], **options).results
    assert all(map(shapes.is_compact, read)), read
    assert counted.split()[-1] == world.bash("git status | wc -c").strip()
