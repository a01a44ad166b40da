"""The agents' terminal interfaces, where a person may type `!command` too."""

import contextlib
import re
import shlex
import subprocess
import time

import pytest
from harness import AGENTS
from setups import need, put_links_on_path
from shapes import ADVICE, is_compact, piped_status

FIRST_PROMPT = {
    "claude": ["go", "--permission-mode", "default", "--allowedTools", "Bash"],
    "codex": ["-s", "danger-full-access", "-a", "never", "go"],
    "gemini": ["-m", "gemini-2.5-flash", "--yolo", "-i", "go"],
    "copilot": ["--allow-all", "-i", "go"],
    "opencode": ["--prompt", "go"],
    "pi": ["--provider", "mock", "--model", "m", "go"],
}
# These run a person's command exactly as they run the model's.
CANNOT_TELL = ["claude", "copilot", "pi"]


def skip_first_run_questions(world):
    project = str(world.project)
    claude = {
        "hasCompletedOnboarding": True,
        "customApiKeyResponses": {"approved": ["dummy"]},
        "projects": {project: {"hasTrustDialogAccepted": True}},
    }
    world.merge_json(world.home / ".claude.json", claude)
    world.merge_json(world.home / ".copilot/config.json", {"trustedFolders": [project]})
    if (codex := world.home / ".codex/config.toml").exists():
        codex.write_text(f'{codex.read_text()}\n[projects."{project}"]\ntrust_level = "trusted"\n')


@contextlib.contextmanager
def terminal(world, env, words):
    """A tmux of its own. The process namespace also ends any daemon that the program leaves."""
    confine = ["unshare", "--pid", "--fork", "--mount-proc", "--kill-child"]
    need("tmux", "-V")
    need(*confine, "true")

    def tmux(*args):
        command = ["tmux", "-S", world.root / "tmux", *args]
        return subprocess.run(command, env=env, cwd=world.project, capture_output=True, text=True).stdout

    program = shlex.join([*confine, "sh", "-c", '"$@"; exec sleep 999', "sh", *map(str, words)])
    tmux("new-session", "-d", "-x", "160", "-y", "80", f"exec {program}")
    try:
        yield tmux
    finally:
        world.bash(f"kill -KILL {tmux('display', '-p', '#{pane_pid}').strip()}")
        tmux("kill-server")


def wait_for(tmux, happened):
    deadline = time.monotonic() + 180
    while not happened(screen := tmux("capture-pane", "-p")):
        assert time.monotonic() < deadline, screen.strip()
        time.sleep(0.5)
    return screen


@pytest.mark.parametrize("name", FIRST_PROMPT)
def test_the_models_command_and_a_persons(world, name):
    agent = AGENTS[name](world)
    skip_first_run_questions(world)
    world.rtk("shim", "install", "--agent", name)
    agent.model.load([lambda _: agent.shell("git status"), lambda _: agent.shell(piped_status(world))])
    with terminal(world, agent.environment(), [agent.program, *FIRST_PROMPT[name]]) as tmux:
        wait_for(tmux, lambda screen: len(agent.model.results) == 2 and "done" in screen)
        assert is_compact(agent.model.results[0]) and world.read("piped") == world.bash("git status")

        world.bash("git switch -qc typed")
        for keys in "!", "git status", "Enter":
            time.sleep(2)
            tmux("send-keys", keys)
        screen = wait_for(tmux, lambda screen: "## typed" in screen or "On branch typed" in screen)
        assert ("## typed" in screen) == (name in CANNOT_TELL), screen


@pytest.mark.parametrize(
    ("name", "status"), [("claude", "Exit code 3"), ("copilot", "exit code 3"), ("pi", "exited with code 3")]
)
def test_a_person_sees_the_command_and_status_of_a_replaced_result(world, name, status):
    agent = AGENTS[name](world)
    skip_first_run_questions(world)
    world.rtk("shim", "install", "--agent", name)
    command = "git status | cat; exit 3"
    agent.model.load([lambda _: agent.shell(command)])
    with terminal(world, agent.environment(), [agent.program, *FIRST_PROMPT[name]]) as tmux:
        wait_for(tmux, lambda screen: agent.model.results and "done" in screen)
        tmux("send-keys", "C-o")
        wait_for(tmux, lambda screen: command in screen and status in screen)
    assert is_compact(agent.model.results[0])


@pytest.mark.parametrize("name", ["gemini", "copilot", "pi"])
def test_a_yes_at_the_agents_prompt_is_enough(world, name):
    agent = AGENTS[name](world)
    skip_first_run_questions(world)
    world.rtk("shim", "install", "--agent", name)
    world.write(world.home / ".config/rtk/config.toml", "[permissions]\nask = ['git tag']\n")
    agent.model.load([lambda _: agent.shell("git status"), lambda _: agent.shell("git tag v1")])
    with terminal(world, agent.environment(), [agent.program, *FIRST_PROMPT[name]]) as tmux:
        wait_for(tmux, lambda screen: len(agent.model.results) == 1 and re.search("Yes|Allow once", screen))
        assert world.bash("git tag") == ""
        time.sleep(2)
        tmux("send-keys", "Enter")
        wait_for(tmux, lambda _: len(agent.model.results) == 2)
    assert world.bash("git tag") == "v1\n", agent.model.results


@pytest.mark.ci
def test_a_persons_terminal_gets_raw_output(world):
    put_links_on_path(world)
    with terminal(world, world.env, ["bash", "--norc", "-i"]) as tmux:
        tmux("send-keys", "command -v git; git status; echo end$?", "Enter")
        screen = wait_for(tmux, lambda screen: "end0" in screen)
    assert "/shims/git" in screen and ADVICE in screen
