"""After `rtk shim install --agent` alone, rtk's rules hold in each agent."""

import re

import pytest
from harness import Call
from setups import AGREEING_PERSON, cases, start
from shapes import is_compact

RULES = "[permissions]\ndeny = ['pip uninstall', 'git tag no', 'umask', 'sed']\nask = ['git tag ask*']\n"
ACTIVATE = "source .venv/bin/activate"
DENIED = [
    f"{ACTIVATE} && pip uninstall x",
    ".venv/bin/pip uninstall x",
    "/usr/bin/git tag no",
    "umask 0 && touch ran",
    "./tag.sh",
]
# Copilot's tool shell reads no script of rtk's, so nothing there puts the links ahead of an environment.
BEHIND_AN_ENVIRONMENT = [f"{ACTIVATE} && ./remove.sh", "./activate-and-remove.sh"]


def guard(world, name):
    world.bash("python3 -m venv --without-pip .venv")
    world.write(".venv/bin/pip", '#!/bin/sh\n[ "$1" = list ] && echo listed || touch ran\n', executable=True)
    world.write("tag.sh", "#!/bin/sh\ngit tag no\n", executable=True)
    world.write("remove.sh", "#!/bin/sh\npip uninstall x\n", executable=True)
    world.write("activate-and-remove.sh", f"#!/bin/bash\n{ACTIVATE}\npip uninstall x\n", executable=True)
    world.rtk("shim", "install", "--agent", name)
    # A rule that comes after the install needs no second step.
    world.write(world.home / ".config/rtk/config.toml", RULES)


def approve(world, refusal):
    """As a person does, on a terminal."""
    (command,) = re.findall(r"rtk approve \w+", refusal)[-1:]
    world.bash(f"echo y | script -qec '{command}' /dev/null")


@cases(
    "claude bash ci",
    "claude zsh",
    "claude bash sandbox",
    "codex bash ci",
    "codex zsh",
    "gemini bash",
    "copilot bash",
    "opencode bash",
    "pi bash ci",
    "hermes bash",
)
def test_a_denied_command_is_stopped_and_an_approved_one_runs(world, name, shell, sandbox):
    agent, options = start(world, name, shell, sandbox)
    guard(world, name)

    def after_approval(results):
        assert world.bash("git tag") == ""
        approve(world, results[-1])
        return "git tag asked"

    innocent = [f"{ACTIVATE} && pip list", f"{ACTIVATE} && git status", "echo git tag no"]
    denied = DENIED + BEHIND_AN_ENVIRONMENT * (name != "copilot")
    steps = [*denied, *innocent, "git tag asked", after_approval]
    # Its file tools run `sed` in the model's shell.
    steps += [Call("read_file", {"path": "notes.txt"})] * (name == "hermes")
    results = agent.run(steps, **options).results
    for command, result in zip(denied, results, strict=False):
        assert "denied by the rule" in result, (command, result)
    listed, status, echoed = results[len(denied) :][:3]
    assert "listed" in listed and is_compact(status) and "rule" not in echoed, results
    assert not (world.project / "ran").exists() and world.bash("git tag") == "asked\n", results[-2:]
    assert name != "hermes" or "more" in results[-1]


@pytest.mark.parametrize("sandbox", [pytest.param(False, marks=pytest.mark.ci), True])
def test_claude_prompts_for_an_ask_rule_alone_and_a_yes_is_enough(world, sandbox):
    agent, _ = start(world, "claude", sandbox=sandbox)
    guard(world, "claude")

    def unprompted_so_far(_):
        assert not (world.project / "prompted").exists()
        return "git tag asked && git tag asked-too"

    # Claude runs the first three unasked by itself, and the next by a rule of its own.
    steps = ["git status", "ls", "git log -1 | head -3", "git add notes.txt", unprompted_so_far]
    results = agent.run(steps, flags=["--allowedTools", "Bash(git:*)", *AGREEING_PERSON]).results
    assert (world.project / "prompted").exists() and world.bash("git tag") == "asked\nasked-too\n", results
