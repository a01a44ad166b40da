"""The `shell` tool in the real OpenCode."""

import pytest
from harness import Call, OpenCode


def shell(command, **options):
    return Call("shell", {"command": command} | options)


@pytest.fixture
def opencode(world):
    agent = OpenCode(world)
    world.rtk("init", "-g", "--opencode", "--shell", "--no-dock")
    yield agent
    world.rtk("shell", "kill", "--all", check=False)


def set_rules(world, rules):
    world.merge_json(world.home / ".config/opencode/opencode.json", {"permission": rules})


@pytest.mark.ci
def test_state_is_kept_and_denied_commands_are_refused(world, opencode):
    set_rules(world, {"bash": {"*": "allow", "git commit *": "deny", "touch *": "deny"}})
    world.write("sub/file", "")
    run = opencode.run(
        [
            shell("cd sub && export GREETING=héllo"),
            shell("echo $GREETING; pwd"),
            shell("echo [$GREETING]", name="other"),
            shell("echo $(touch denied)"),
            shell("git commit -qam denied"),
            shell("rtk git commit -qam denied"),
            shell("touch denied\necho 'open"),
            shell("sleep 600", timeout=200),
            shell("echo [$GREETING]; exit 3", reset=True),
        ]
    )
    project = world.project
    assert run.results[1] == f"héllo\n{project}/sub\n[ocps] shell=main ok=true code=0 cwd={project}/sub"
    assert run.results[2] == f"[]\n[ocps] shell=other ok=true code=0 cwd={project}"
    for refusal in run.results[3:7]:
        assert "rule" in refusal and "[ocps]" not in refusal
    assert not (project / "sub/denied").exists() and "denied" not in world.bash("git log")
    assert "timed out after 200 ms" in run.results[7] and "ok=false code=124" in run.results[7]
    assert run.results[8].startswith("[]\n") and run.results[8].endswith(f"code=3 cwd={project}")

    (tool,) = (it["function"] for it in run.requests[0]["tools"] if it["function"]["name"] == "shell")
    assert tool["parameters"]["required"] == ["command"]
    assert list(tool["parameters"]["properties"]) == ["command", "timeout", "name", "reset"]
    assert all(word in tool["description"] for word in ["background", "parallel", "reset"])


def test_output_is_compact_and_a_long_one_keeps_its_status(world, opencode):
    (world.home / ".config/opencode/plugins/rtk.ts").unlink(missing_ok=True)
    steps = [
        shell("git status"),
        shell("git status | wc -c"),
        shell("seq 100000"),
        shell("true", name="../x"),
    ]
    run = opencode.run(steps)
    raw = world.bash("git status")
    assert "notes.txt" in run.results[0] and '(use "git' not in run.results[0]
    assert run.results[1].startswith(f"{len(raw)}\n")
    assert "rtk recall" in run.results[2] and "\n100000\n[ocps] shell=main ok=true" in run.results[2]
    assert "a name starts with" in run.results[3]


def test_folders_outside_the_project_meet_the_same_rule_as_in_the_built_in_tool(world, opencode):
    set_rules(world, {"external_directory": "deny"})
    world.write(world.root / "outside/secret", "sesame")
    world.write("sub/file", "inside\n")
    reads = "cat ../outside/secret"
    steps = [reads, shell(reads), shell("cd .."), shell("cd sub"), shell("cat ../../outside/secret")]
    run = opencode.run([*steps, shell("cat ../sub/file")])
    assert ["rule" in result for result in run.results] == [True, True, True, False, True, False]
    assert run.results[5].startswith("inside\n")


def test_a_command_that_needs_approval_does_not_run_without_it(world, opencode):
    set_rules(world, {"bash": {"*": "ask", "echo *": "allow"}})
    run = opencode.run([shell("cd . && export A=1 && echo free"), shell("touch asked")], complete=False)
    assert run.results[0].startswith("free\n")
    assert "permission requested" in run.printed and not (world.project / "asked").exists()


def test_shells_end_with_opencode(world, opencode):
    run = opencode.run([shell("sleep 600 & echo $!")])
    job = run.results[0].split()[0]
    world.run("timeout", "60", "sh", "-c", f"while kill -0 {job}; do sleep 0.1; done")


def test_one_off_mode_keeps_and_stores_nothing(world, opencode):
    run = opencode.run([shell("A=1"), shell("echo [$A]")], env={"OPENCODE_PERSISTENT_SHELL": "false"})
    assert run.results[1].startswith("[]\n[ocps] shell=main ok=true")
    assert not (world.home / ".local/share/opencode/persistent-shell").exists()


def test_without_rtk_there_is_no_tool_and_bash_still_runs(world, opencode):
    (world.bin / "rtk").rename(world.root / "rtk")
    run = opencode.run(["echo fine"])
    (world.root / "rtk").rename(world.bin / "rtk")
    assert "shell" not in run.tools and "fine" in run.results[0]
