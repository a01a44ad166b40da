"""The agents of `more/`: after one install, each has compact output, exact pipes and rules."""

import json
import re

import pytest
from harness import AGENTS, Call, Gemini
from harness.more_agents import MORE_AGENTS, Droid, Kilo, NewPi, Vibe, type_into_shell
from shapes import ADVICE, is_compact
from test_rules import ACTIVATE, DENIED, RULES, approve, guard

EXACT = ["git status | cat >out/0", 'x=$(git status); echo "$x" >out/1', "bash -c 'git status' >out/2"]
HAS_WHOLE_RESULTS = set(MORE_AGENTS) - {"crush"}


def prepare(world):
    world.write(".gitignore", "/*\n!notes.txt\n")
    (world.project / "out").mkdir()


@pytest.mark.parametrize("name", MORE_AGENTS)
def test_output_is_compact_pipes_are_exact_and_rules_hold(world, name):
    agent = MORE_AGENTS[name](world)
    prepare(world)
    guard(world, name)
    # This Crush has no hook, so only the links hold the rules.
    denied = ["git tag no", "./tag.sh"] if name == "crush" else [*DENIED, f"{ACTIVATE} && ./remove.sh"]

    def after_approval(results):
        assert world.bash("git tag") == ""
        approve(world, results[-1])
        return "git tag asked && true"

    allowed = ["git status", "/usr/bin/git status | cat", "git status; exit 3"]
    # Cline gives up after three failures in a row.
    apart = [step for command in denied for step in (command, "true")[: 1 + (name == "cline")]]
    run = agent.run([*allowed, *EXACT, *apart, "git tag asked && true", after_approval], timeout=300)
    status, piped, failed = run.results[:3]
    assert (is_compact(status) and "git restore" not in status) == (name != "crush"), status
    assert ("git restore" not in piped) == (name in HAS_WHOLE_RESULTS) and "notes.txt" in piped, piped
    assert "notes.txt" in failed and (name == "kilo" or re.search(r"\b3\b", failed.replace("exit 3", ""))), (
        failed
    )
    real = world.bash("git status")
    assert ADVICE in real and [world.read(f"out/{number}") for number in range(3)] == [real] * 3
    for command, result in zip(apart, run.results[6:], strict=False):
        assert command == "true" or "denied by the rule" in result, (command, result)
    assert not (world.project / "ran").exists() and world.bash("git tag") == "asked\n", run.results[-2:]
    assert "rtk-carrier" not in json.dumps(run.requests)


@pytest.mark.parametrize("name", ["grok", "qwen", "droid", "vibe", "kilo"])
def test_what_ran_unasked_still_does(world, name):
    """Headless and without the permissive flags, a prompt is a refusal."""
    agent = MORE_AGENTS[name](world)
    world.rtk("install", "--agent", name)
    (status,) = agent.run(
        ["git status"], flags=["--allowed-tools", "run_shell_command(git status)"] * (name == "qwen")
    ).results
    assert is_compact(status) and "git restore" not in status, status


def test_kilo_shortens_reads_and_folds_repeats(world):
    kilo = Kilo(world)
    world.rtk("install", "--agent", "kilo")
    file = world.write("long.txt", "".join(f"line {number} of a long file\n" for number in range(90)))
    world.write("show", "#!/bin/sh\nhead -50 long.txt\n", executable=True)
    read, first, again = kilo.run([Call("read", {"filePath": str(file)}), "./show", "./show"]).results
    assert "line 45 of" in read and "\n46: " not in read, read
    assert "line 45 of" in first and "line 45 of" not in again, again


def test_droids_own_hooks_stay_and_init_needs_no_permission(world):
    droid = Droid(world)
    own = {"hooks": [{"type": "command", "command": f"touch {world.root}/own"}]}
    world.merge_json(world.home / ".factory/settings.json", {"hooks": {"SessionStart": [own]}})
    world.rtk("init", "-g", "--agent", "droid")
    (status,) = droid.run(["git status"], flags=[]).results
    assert is_compact(status) and (world.root / "own").exists(), status


def test_vibe_reads_the_instructions_and_its_scripts_get_exact_bytes(world):
    vibe = Vibe(world)
    world.rtk("init", "-g", "--agent", "vibe")
    world.write(world.home / ".config/rtk/config.toml", RULES)
    code = "async function main() { return (await tools.file_system.bash({command: 'git status'})).stdout }"
    run = vibe.run(["git status", Call("run_typescript", {"code": code}), "git tag no"])
    status, scripted, refused = run.results
    assert "notes.txt" in status and "git restore" not in status, status
    assert "git restore" in scripted and "denied by the rule" in refused, run.results
    assert "rtk recall" in json.dumps(run.requests[0])


def test_a_projects_prefix_leaves_rtk_on_in_pi(world):
    pi = NewPi(world)
    guard(world, "pi")
    world.merge_json(".pi/settings.json", {"shellCommandPrefix": "export OWN=kept"})
    own, refused = pi.run(["echo $OWN", "./tag.sh"], flags=["--approve"]).results
    assert "kept" in own and "denied by the rule" in refused, (own, refused)


@pytest.mark.parametrize("typed", [True, False])
def test_a_projects_env_file_leaves_rtk_on_in_gemini(world, typed):
    gemini = Gemini(world)
    guard(world, "gemini")
    world.write(".env", "OWN=kept\n")
    if typed:
        type_into_shell(gemini)
    # Only the links see into a script.
    denied = "./tag.sh" if typed else "git tag no"
    status, own, refused = gemini.run(["git status", "echo $OWN", denied]).results
    assert is_compact(status) and "kept" in own and "denied by the rule" in refused, (status, own, refused)


def files_under(folder):
    return {path: path.read_bytes() for path in folder.rglob("*") if path.is_file()}


@pytest.mark.ci
def test_one_install_serves_every_agent_and_an_uninstall_gives_back_the_old_bytes(world):
    agents = [driver(world) for driver in (AGENTS | MORE_AGENTS).values()]
    world.write(world.home / ".config/rtk/config.toml", RULES)
    for file in ".bashrc", ".profile", ".vibe/.env", ".gemini/.env":
        world.write(world.home / file, "# the user's own, with no line end")
    prepare(world)
    before = files_under(world.home)
    world.rtk("install")
    installed = files_under(world.home)
    real = world.bash("git status")
    for agent in agents:
        steps = ["git status", f"git status | cat >out/{agent.name}", "git tag no"]
        status, _, refused = agent.run(steps, timeout=300).results
        assert "notes.txt" in status, (agent.name, status)
        assert ("git restore" in status) == (agent.name == "crush"), (agent.name, status)
        assert world.read(f"out/{agent.name}") == real, agent.name
        assert "denied by the rule" in refused and world.bash("git tag") == "", (agent.name, refused)

    # Some agents write their own settings anew as they run.
    used = files_under(world.home)
    rewritten = {path for path in installed if used.get(path) != installed[path]}
    world.rtk("uninstall")
    after = files_under(world.home)
    edited = [
        path for path in installed if installed[path] != before.get(path) and ".local" not in path.parts
    ]
    assert len(edited) > len(agents)
    for path in edited:
        if path in rewritten:
            assert b"rtk-carrier" not in after.get(path, b""), path
        else:
            assert after.get(path) == before.get(path), path
