"""OpenCode 2 loads the same files as 1.x. Its dock and its folding are tested with those of 1.x."""

import contextlib
import re
import shutil
import time

import pytest
import shapes
from harness import Call
from harness.opencode2 import OpenCode2
from setups import need, remove_result_hook
from shapes import ADVICE, is_compact
from terminal import Terminal

PASSING = "".join(f"=== RUN   TestCase{n}\n--- PASS: TestCase{n} (0.00s)\n" for n in range(40))
FAILING = "=== RUN   TestTotal\n    total_test.go:9: got 3, want 4\n--- FAIL: TestTotal (0.00s)\nFAIL\n"


@pytest.fixture
def opencode(world):
    agent = OpenCode2(world)
    yield agent
    agent.stop()
    world.rtk("shell", "kill", "--all", check=False)


def configure(world, **settings):
    world.merge_json(world.home / ".config/opencode/opencode.json", settings)


def rules(*rows):
    return [dict(zip(("action", "resource", "effect"), row, strict=True)) for row in rows]


def forbid(world, command):
    world.write(world.home / ".config/rtk/config.toml", f"[permissions]\ndeny = ['{command}']\n")


def first_result(opencode):
    deadline = time.monotonic() + 120
    while not opencode.model.results:
        assert time.monotonic() < deadline
        time.sleep(0.1)
    return opencode.model.results[0]


@pytest.mark.ci
def test_one_install_compacts_and_refuses_with_no_new_prompt(world, opencode):
    # With nobody to answer, a prompt would end the run.
    allowed = ["git *", "/usr/bin/git *", "tee *", "go *", "tail *", "./tag.sh"]
    configure(world, permission={"bash": {"*": "ask"} | dict.fromkeys(allowed, "allow")})
    world.tool("go", f"cat <<'END'\n{PASSING}{FAILING}END\nexit 1")
    world.write("tag.sh", "#!/bin/sh\ngit tag no\n", executable=True)
    world.write("ledger.txt", "".join(f"entry for shelf {n * 7}\n" for n in range(200)))
    (world.bin / "opencode").symlink_to(opencode.program)
    world.rtk("install")
    assert "rules are checked" in world.rtk("doctor").stdout
    forbid(world, "git tag no")
    refused = ["git tag no", "/usr/bin/git tag no", "./tag.sh"]
    # OpenCode runs a call of `bash` as one of `shell`.
    refused += [Call("bash", {"command": it}) for it in refused]
    steps = [
        "git status",
        "go test -v ./... 2>&1 | tail -n 200",
        "go test -v ./...",
        shapes.piped_status(world),
    ]
    results = opencode.run([*steps, Call("read", {"path": "ledger.txt"}), *refused]).results
    status, pipeline, failure, _, read, *refusals = results
    assert is_compact(status), status
    assert "got 3, want 4" in pipeline and "TestCase30" not in pipeline and "rtk recall" in pipeline, pipeline
    assert failure.endswith("Exited with code 1"), failure
    assert world.read("piped") == world.bash("git status")
    assert "lines 1-200\n" in read and "\n10: entry for shelf 63\nentry for shelf 70\n" in read, read
    assert all("denied by the rule" in it for it in refusals) and world.bash("git tag") == "", refusals


@pytest.mark.parametrize("shell", ["bash", "zsh"])
def test_links_alone_compact_for_the_model_and_for_no_program(world, opencode, shell):
    need(shell, "-c", "true")
    world.env["SHELL"] = shutil.which(shell)
    world.rtk("shim", "install", "--agent", "opencode")
    remove_result_hook(world)
    shapes.check(opencode)


def test_a_rewrite_lifts_no_rule_and_no_policy(world, opencode):
    own = rules(("shell", "git log *", "deny"), ("sh*", "git tag asked", "ask"))
    policies = rules(("tool.use", "shell:git show *", "deny"))
    agents = {"build": {"permissions": rules(("shell", "git diff *", "deny"))}}
    configure(world, permissions=own, policies=policies, agents=agents)
    world.rtk("init", "-g", "--opencode")
    remove_result_hook(world)
    forbid(world, "git tag no")
    refused = ["git log", "rtk git log", "git diff", "git show", "git status && git show", "git tag no"]
    run = opencode.run(["git status", *refused, "git tag asked"], complete=False)
    assert is_compact(run.results[0]), run.results
    for command, result in zip(refused, run.results[1:7], strict=True):
        assert re.search("denied|deny|Blocked", result) and "notes.txt" not in result, (command, result)
    assert world.bash("git tag") == ""


def test_the_shell_tool_keeps_state_and_meets_the_rules(world, opencode):
    own = rules(
        ("shell", "touch *", "deny"), ("external_directory", "*", "deny"), ("shell", "mkdir *", "ask")
    )
    configure(world, permissions=own)
    world.write("sub/file", "")
    world.write(world.root / "outside/secret", "sesame")
    world.rtk("shim", "install", "--agent", "opencode")
    world.rtk("init", "-g", "--opencode", "--shell", "--no-dock")
    forbid(world, "git tag no")
    # The service is older than the terminal, and has other variables.
    opencode.command("service", "start")
    shell = opencode.shell
    steps = [
        "cd sub && export GREETING=héllo",
        "echo $GREETING $TERMINAL",
        shell("echo [$GREETING]", name="b"),
    ]
    steps += ["git status", "echo $(touch made)", "cat ../../outside/secret", "git tag no"]
    steps += [shell("touch made", workdir=".."), "mkdir made"]
    run = opencode.run(steps, env={"TERMINAL": "second"}, complete=False)
    _, kept, other, status, touched, outside, tagged, moved = run.results[:8]
    assert kept == f"héllo second\n[ocps] shell=main ok=true code=0 cwd={world.project}/sub"
    assert other.startswith("[]\n") and is_compact(status), (other, status)
    assert "denied" in touched and "denied" in outside and "denied by the rule" in tagged, run.results
    assert "has no `workdir`" in moved
    assert not list(world.project.rglob("made")) and world.bash("git tag") == ""
    (tool,) = (it["function"] for it in run.requests[0]["tools"] if it["function"]["name"] == "shell")
    assert "keeps its working directory" in tool["description"]


def test_a_persons_own_command_is_left_alone(world, opencode):
    world.rtk("shim", "install", "--agent", "opencode")
    opencode.model.load([lambda _: opencode.shell("git status")])
    with contextlib.closing(Terminal(opencode)) as terminal:
        terminal.wait_for("m mock")
        terminal.enter("look at the repository")
        assert is_compact(first_result(opencode)) and ADVICE not in terminal.screen()
        terminal.press("!")
        terminal.wait_for("Shell")
        terminal.enter("git status")
        terminal.wait_for(ADVICE)


def test_the_shell_tool_prompts_as_the_built_in_one_does(world, opencode):
    configure(world, permissions=rules(("shell", "touch *", "ask")))
    world.rtk("init", "-g", "--opencode", "--shell")
    opencode.model.load([lambda _: opencode.shell("touch made")])
    with contextlib.closing(Terminal(opencode)) as terminal:
        terminal.wait_for("m mock")
        terminal.enter("make it")
        terminal.wait_for("Allow once")
        assert not (world.project / "made").exists()
        terminal.press("Enter")
        first_result(opencode)
    assert (world.project / "made").exists()


def test_the_command_of_a_schedule_meets_the_rules(world, opencode):
    configure(world, experimental={"schedules": True})
    world.rtk("shim", "install", "--agent", "opencode")
    forbid(world, "git tag no")
    code = "return await tools.opencode.schedule_create({prompt: 'go', until: {run: 'git tag %s'}})"
    results = opencode.run([Call("execute", {"code": code % name}) for name in ("no", "yes")]).results
    assert "denied by the rule" in results[0] and world.bash("git tag") == "yes\n", results
