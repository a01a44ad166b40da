"""Carriers beside what users already have, and after things go missing."""

import json
import shlex

import pytest
from harness import Call, Claude, Codex, Pi
from setups import SIX, cases, start
from shapes import ADVICE, is_compact

ODD_HOME = 'it\'s a $HOME & "more" @FOLDER@'


@cases(*[f"{name} bash" for name in SIX], "codex zsh ci", "codex zsh sandbox", "opencode zsh")
def test_an_odd_home_with_the_users_own_startup_files_and_then_no_rtk(new_world, name, shell, sandbox):
    world = new_world(home_name=ODD_HOME)
    agent, options = start(world, name, shell, sandbox)
    world.write(world.home / "own.sh", "mine() { echo from-my-file; }\n")
    world.write(world.home / "zdot/.zshenv", "mine() { echo from-my-file; }\n")
    world.env |= {"BASH_ENV": "$HOME/own.sh", "ZDOTDIR": str(world.home / "zdot")}
    if name == "copilot":
        world.merge_json(world.home / ".copilot/settings.json", {"bashEnv": True})
    world.rtk("shim", "install", "--agent", name)
    own = 'mine; bash -c mine; zsh -c mine; [ "$ZDOTDIR" = ~/zdot ] && echo same-zdotdir'

    status, mine = agent.run(["git status", own], **options).results
    assert is_compact(status), status
    assert mine.count("from-my-file") == 3 and "same-zdotdir" in mine, mine

    (world.bin / "rtk").unlink()
    status, mine = agent.run(["git status", own], **options).results
    assert ADVICE in status and "rtk" not in status.replace("rtk-e2e", ""), status
    assert mine.count("from-my-file") == 3 and "same-zdotdir" in mine, mine


@cases("codex bash ci", "codex zsh")
def test_codex_keeps_startup_files_that_were_exported_after_the_install(world, name, shell, sandbox):
    agent, options = start(world, name, shell, sandbox)
    world.rtk("shim", "install", "--agent", name)
    own = world.write(world.home / "zdot/.zshenv", "mine() { echo from-my-file; }\n")
    world.env |= {"BASH_ENV": str(own), "ZDOTDIR": str(own.parent)}
    status, mine = agent.run(["git status", "mine; bash -c mine; zsh -c mine"], **options).results
    assert is_compact(status), status
    assert mine.count("from-my-file") == 3, mine


def test_claude_keeps_the_users_hook_and_its_own_permission_rules(world):
    claude = Claude(world)
    hook = {"type": "command", "command": "echo 'export MINE=kept' >>\"$CLAUDE_ENV_FILE\""}
    rules = {"allow": ["Bash(printenv:*)"], "deny": ["Bash(git log:*)"]}
    settings = {"hooks": {"SessionStart": [{"hooks": [hook]}]}, "permissions": rules}
    world.merge_json(world.home / ".claude/settings.json", settings)
    world.rtk("shim", "install", "--agent", "claude")
    steps = ["git status", "printenv MINE", "git log -1"]
    status, mine, log = claude.run(steps, flags=["--permission-mode", "default"]).results
    assert is_compact(status) and "kept" in mine and "denied" in log


@pytest.mark.ci
@pytest.mark.parametrize("sandbox", [False, True])
def test_a_diff_is_exact_in_codex_code_mode(world, sandbox):
    codex, options = start(world, "codex", sandbox=sandbox)
    world.bash("seq 200 >notes.txt")
    world.write(world.home / ".profile", f"PATH={world.bin}:$PATH\n")
    world.tool("cargo", 'for n in $(seq 50); do echo "   Compiling crate$n v1.0.0"; done; echo finished')
    world.rtk("shim", "install", "--agent", "codex")
    options["flags"] = [*options.get("flags", codex.permissive), "--enable", "code_mode"]

    def script(command):
        return Call("exec", f"text(JSON.stringify((await tools.exec_command({{cmd: '{command}'}})).output))")

    in_script, build, direct = codex.run(
        [script("git diff"), script("cargo build"), "git diff"], **options
    ).results
    assert json.dumps(world.bash("git diff")) in in_script
    assert "finished" in build and "crate25" not in build
    assert "+200" in direct and "\nindex " not in direct


@pytest.mark.parametrize("inner_has_carrier", [True, False])
@pytest.mark.parametrize(("outer", "inner"), [(Claude, Codex), (Codex, Claude), (Codex, Pi), (Pi, Codex)])
def test_an_agent_inside_another(world, outer, inner, inner_has_carrier):
    outer, inner = outer(world), inner(world)
    for agent in [outer, inner] if inner_has_carrier else [outer]:
        world.rtk("shim", "install", "--agent", agent.name)
    commands = ["git status", "git status >inner.txt", "git status | tee piped"]
    inner.model.load([lambda _, command=command: inner.shell(command) for command in commands])
    world.write(".git/info/exclude", "inner.txt\npiped\n")
    variables = [f"{name}={value}" for name, value in inner.env.items()]
    words = ["env", *variables, str(inner.program), *inner.arguments(), *inner.permissive]

    _, status = outer.run([f"{shlex.join(words)} </dev/null", "git status"]).results
    plain, _, _ = inner.model.results
    assert is_compact(status)
    assert is_compact(plain) or not inner_has_carrier, plain
    assert world.read("piped") == world.read("inner.txt") == world.bash("git status")
