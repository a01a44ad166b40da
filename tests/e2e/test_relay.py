"""Whole results in Codex and Gemini, which get them through the tool shell."""

import json
import re
import subprocess

import pytest
from harness import Call, Codex
from harness.model import Model
from setups import cases, start

COMMANDS = {
    "pipeline": "cargo build 2>&1 | tail -40",
    "compound line": "echo '== status'; git status | cat; echo '== build'; cargo build | cat",
    "venv call": ".venv/bin/pytest -v",
    "watch": "gh run watch 77",
    "search": "grep -rn total src | head -20",
    "listing": "nl -ba notes.txt | sed -n 1,25p",
    "API call": "./report",
}
DATA = json.dumps({"items": [{"id": number, "tags": ["a", "b"]} for number in range(9)]}, indent=4) + "\n"


def screen(mark):
    steps = "".join(f"  ✓ Step number {step}\n" for step in range(9))
    return (
        "Refreshing run status every 3 seconds. Press Ctrl+C to quit.\n\n* main CI · 77\n"
        f"Triggered via push about 3 minutes ago\n\nJOBS\n* test (ID 500)\n{steps}  {mark} Run tests\n"
    )


def prepare(world):
    def printer(path, text):
        world.write(path, f"#!/bin/bash\nprintf %s '{text}'\n", executable=True)

    passes = "".join(f"tests/test_sums.py::test_{number} PASSED    [ 50%]\n" for number in range(40))
    printer(".venv/bin/pytest", f"=== test session starts ===\n{passes}\n=== 40 passed in 0.10s ===\n")
    printer(world.bin / "cargo", "".join(f"   Compiling crate{n} v1.0.0\n" for n in range(50)) + "finished\n")
    printer(world.bin / "gh", screen("*") * 4 + screen("X"))
    printer("report", DATA)
    printer("stock", "".join(f"widget {number} of the stock is in order\n" for number in range(30)))
    world.write("src/billing/invoice.py", "".join(f"total_{number} = sum(lines)\n" for number in range(12)))
    world.write(world.home / ".profile", f"PATH={world.bin}:$PATH\n")
    world.write(".git/info/exclude", "/*\n")


def replayed(world, name, command):
    raw = world.bash(command)
    request = {"agent": name, "input": command, "output": raw, "status": 0, "cwd": str(world.project)}
    words, text = [world.bin / "rtk", "result"], json.dumps(request)
    return raw, subprocess.check_output(words, input=text, env=world.env, text=True)


def words(text):
    """Less the IDs of stored output, and the blank space that agents trim."""
    # In its sandbox, Gemini's own wrapper complains after each command.
    # So a search's last line is not the result's, and keeps its path.
    text = re.sub(r"(?m)^\S+\.py:(?=\d+:.*\n.*/bgpids\.tmp: )", "", text)
    text = re.sub(r".*/bgpids\.tmp: .*", "", text)
    return " ".join(re.sub(r"rtk recall \w+", "rtk recall", text).split())


@cases("codex bash ci", "codex zsh sandbox", "codex bash sandbox", "gemini bash ci", "gemini bash sandbox")
def test_the_model_gets_what_the_replay_gives(world, name, shell, sandbox):
    agent, options = start(world, name, shell, sandbox)
    prepare(world)
    world.rtk("shim", "install", "--agent", name)
    if name == "gemini" and sandbox:
        # Its sandbox lets only /tmp be written, and what cannot be stored is not cut.
        del world.env["TMPDIR"]
    if name == "codex":
        world.write(world.home / ".config/rtk/config.toml", "[results]\nfold_repeats = false\n")
    *results, first, second, failed = agent.run(
        [*COMMANDS.values(), "./stock", "./stock", "./stock; exit 7"], **options
    ).results
    for (shape, command), result in zip(COMMANDS.items(), results, strict=True):
        raw, expected = replayed(world, name, command)
        assert len(expected) < len(raw), shape
        assert words(expected) in words(result), shape
    assert "widget 15 " in first and "widget 15 " in second
    assert "code 7" in failed or "Code: 7" in failed


@pytest.mark.parametrize("name", ["codex", "gemini"])
def test_init_delivers_them_too(world, name):
    agent, options = start(world, name)
    prepare(world)
    world.rtk("init", "-g", f"--{name}")
    (result,) = agent.run([COMMANDS["pipeline"]], **options).results
    assert "finished" in result and "crate25" not in result


def test_in_code_mode_a_watch_is_compact_and_json_exact(world):
    codex, options = start(world, "codex")
    prepare(world)
    world.rtk("shim", "install", "--agent", "codex")
    commands = ["gh run watch 77", "gh run watch 77 | tail -200", "./report | cat", "./stock", "./stock"]
    script = "text(JSON.stringify((await tools.exec_command({{cmd: '{}'}})).output))"
    steps = [Call("exec", script.format(command)) for command in commands]
    *watches, data, _, repeat = codex.run(
        steps, flags=[*codex.permissive, "--enable", "code_mode"], **options
    ).results
    assert all(watch.count("Step number 5") <= 1 and "X Run tests" in watch for watch in watches), watches
    assert json.dumps(DATA) in data and "widget 15 " in repeat


def is_whole(result):
    assert "widget 29 " in result, result
    return "widget 15 " in result


@cases("codex bash ci", "codex zsh sandbox")
def test_codex_folds_only_what_its_model_got(world, name, shell, sandbox):
    codex, options = start(world, name, shell, sandbox)
    prepare(world)
    world.rtk("shim", "install", "--agent", "codex")
    # In another folder, Codex starts a login shell.
    elsewhere = codex.shell("../stock", workdir=str(world.project / "src"))
    steps = [codex.shell("./stock", max_output_tokens=50), "./stock", "./stock", elsewhere]
    _, *results = codex.run(steps, **options).results
    assert list(map(is_whole, results)) == [True, False, False]


class Family(Model):
    """The thread that is given the errand runs a script of its own."""

    def next_call(self, protocol, request):
        if not any(item.get("role") == "user" and "the errand" in str(item) for item in request["input"]):
            return super().next_call(protocol, request)
        self.childs = protocol.results(request)
        commands = ["./stock", "./stock", "touch returned"][len(self.childs) :]
        return (Call("exec_command", {"cmd": commands[0]}) if commands else None), len(self.childs)


def test_a_sub_agent_of_codexs_is_a_conversation_of_its_own(world):
    codex = Codex(world, Family())
    prepare(world)
    world.rtk("shim", "install", "--agent", "codex")
    spawn = Call("spawn_agent", {"message": "the errand"}, namespace="multi_agent_v1")
    run = codex.run(["./stock", spawn, "until [ -e returned ]; do sleep .1; done"])
    assert "agent_id" in run.results[1], (run.results[1], run.tools)
    assert list(map(is_whole, codex.model.childs[:2])) == [True, False]
