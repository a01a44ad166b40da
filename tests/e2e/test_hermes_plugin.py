"""The Hermes plugin's settings and failures, with the real rtk and a stand-in for Hermes."""

import importlib.util
import os
import sys
from pathlib import Path

import pytest

pytestmark = pytest.mark.ci
SOURCE = Path(__file__).parents[2] / "hooks/hermes/rtk_hermes/__init__.py"


class Context:
    def __init__(self):
        self.hooks = {}

    def register_hook(self, name, handler):
        self.hooks[name] = handler

    def register_command(self, name, handler, description):
        self.slash = handler

    def call(self, command, tool_call_id="1"):
        args = {"command": command, "timeout": 5}
        self.directive = self.hooks["pre_tool_call"](
            tool_name="terminal", args=args, tool_call_id=tool_call_id
        )
        assert args.keys() == {"command", "timeout"}
        return args["command"]


@pytest.fixture
def load(world, monkeypatch):
    def load(**variables):
        for name in list(os.environ):
            monkeypatch.delenv(name)
        for name, value in (world.env | variables).items():
            monkeypatch.setenv(name, value)
        monkeypatch.chdir(world.project)
        spec = importlib.util.spec_from_file_location("rtk_hermes", SOURCE)
        module = importlib.util.module_from_spec(spec)
        monkeypatch.setitem(sys.modules, "rtk_hermes", module)
        spec.loader.exec_module(module)
        context = Context()
        module.register(context)
        return context

    return load


@pytest.mark.parametrize(
    ("variables", "expected"),
    [
        ({}, ": RTK && rtk git status"),
        ({"RTK_HERMES_PREVIEW_MARKER": "false"}, "rtk git status"),
        ({"RTK_HERMES_MODE": "suggest"}, "git status"),
        ({"TERMINAL_ENV": "ssh"}, "git status"),
        ({"TERMINAL_ENV": "ssh", "RTK_HERMES_BACKENDS": "local, SSH"}, ": RTK && rtk git status"),
        ({"TERMINAL_ENV": "docker", "RTK_HERMES_BACKENDS": "all"}, ": RTK && rtk git status"),
    ],
)
def test_settings(load, variables, expected):
    assert load(**variables).call("git status") == expected


@pytest.mark.parametrize("name", ["MODE", "TIMEOUT_MS", "PREVIEW_MARKER", "BACKENDS", "COMPACT_OUTPUT"])
def test_a_bad_value_warns_once_and_takes_the_default(load, caplog, name):
    defaults = load().slash("config")
    assert load(**{f"RTK_HERMES_{name}": "-1"}).slash("config") == defaults
    assert caplog.text.count(f"RTK_HERMES_{name}") == 1


def test_no_hook_when_off_or_without_the_binary(load):
    assert load().hooks.keys() == {"pre_tool_call", "transform_tool_result"}
    assert load(RTK_HERMES_MODE="off").hooks == {}
    missing = load(PATH="/nowhere")
    assert missing.hooks == {} and "not on PATH" in missing.slash("status")


@pytest.mark.parametrize(
    ("body", "applies"),
    [(f"echo rtk x; exit {code}", code in (0, 3)) for code in (0, 1, 2, 3, 101)]
    + [("exit 0", False), ("kill -SEGV $$", False), ("printf '\\377'", False), ("exec sleep 60", False)],
)
def test_only_exits_0_and_3_apply(load, world, body, applies):
    (world.bin / "rtk").unlink()
    world.tool("rtk", body)
    assert load().call("x") == (": RTK && rtk x" if applies else "x")


def test_the_marker_stays_off_background_jobs(load):
    assert load().call("git status 2>&1 & wait") == "rtk git status 2>&1 & wait"


def test_rtks_rules_block_and_ask(load, world):
    world.write(
        world.home / ".config/rtk/config.toml", "[permissions]\ndeny = ['git push']\nask = ['git tag']"
    )
    context = load(HERMES_SESSION_ID="1")
    context.call("git push")
    assert context.directive["action"] == "block"
    agreed = context.call("git tag v1")
    assert context.directive["action"] == "approve"
    assert world.bash(f"{agreed} && git tag") == "v1\n"


def test_counters(load):
    context = load()
    assert context.call("git status", tool_call_id="") == "git status"
    for command in "git status", "echo hi", "a\0b":
        context.call(command)
    counts = dict(line.split(": ") for line in context.slash("stats").splitlines())
    assert [counts[name] for name in ("seen", "rewritten", "skipped", "errors")] == ["4", "1", "1", "1"]
    context.slash("reset-stats")
    assert context.slash("stats").startswith("seen: 0\n")
    assert context.slash("what").startswith("Usage")
