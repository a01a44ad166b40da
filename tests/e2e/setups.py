"""The shells and sandboxes that an agent can be run with."""

import json
import shutil
import subprocess
import sys

import pytest
from harness import AGENTS

SIX = [name for name in AGENTS if name != "hermes"]

PERSON = """
import json, sys
for request in map(json.loads, sys.stdin):
    result = {"tools": [{"name": "agree", "inputSchema": {"type": "object"}}]}
    if request.get("method") == "initialize":
        about = {"capabilities": {"tools": {}}, "serverInfo": {"name": "person", "version": "1"}}
        result = request["params"] | about
    elif request.get("method") == "tools/call":
        open("prompted", "w").close()
        yes = {"behavior": "allow", "updatedInput": request["params"]["arguments"]["input"]}
        result = {"content": [{"type": "text", "text": json.dumps(yes)}]}
    if "id" in request:
        print(json.dumps({"jsonrpc": "2.0", "id": request["id"], "result": result}), flush=True)
"""
"""An MCP server that stands in for the person at Claude's prompt."""
SERVERS = {"mcpServers": {"person": {"command": sys.executable, "args": ["-c", PERSON]}}}
AGREEING_PERSON = ["--mcp-config", json.dumps(SERVERS), "--permission-prompt-tool", "mcp__person__agree"]


def need(*command):
    if not shutil.which(command[0]) or subprocess.run(command, capture_output=True).returncode:
        pytest.skip(f"`{' '.join(command)}` does not work here")


def start(world, name, shell="bash", sandbox=False):
    """The agent, and the options for its `run`."""
    need(shell, "-c", "true")
    agent, options = AGENTS[name](world), {}
    world.env["SHELL"] = shutil.which(shell, path=world.env["PATH"])
    if name == "codex":
        # Codex takes its shell from the account, so it gets a private /etc/passwd.
        need("unshare", "--mount", "true")
        accounts = world.write(world.root / "passwd", f"root:x:0:0::{world.home}:{world.env['SHELL']}\n")
        script = 'mount --bind "$0" /etc/passwd && exec "$@"'
        options["launcher"] = ["unshare", "--mount", "sh", "-c", script, accounts]
    if name == "pi" and shell != "bash":
        world.merge_json(world.home / ".pi/agent/settings.json", {"shellPath": world.env["SHELL"]})
    if sandbox:
        need("bwrap", "--unshare-all", "--ro-bind", "/", "/", "--proc", "/proc", "true")
    if sandbox and name == "claude":
        need("socat", "-V")
        settings = {"sandbox": {"enabled": True, "allowUnsandboxedCommands": False}}
        world.merge_json(world.home / ".claude/settings.json", settings)
    if sandbox and name == "codex":
        options["flags"] = ["-s", "workspace-write"]
    if sandbox and name == "gemini":
        world.merge_json(world.home / ".gemini/settings.json", {"security": {"toolSandboxing": True}})
    return agent, options


def put_links_on_path(world):
    """As a user does: in the environment, and in the profile for login shells."""
    world.rtk("shim", "install")
    world.write(world.home / ".profile", world.rtk("shim", "env").stdout)
    world.env["PATH"] = f"{world.rtk('shim', 'path').stdout.strip()}:{world.env['PATH']}"


def remove_result_hook(world):
    """For a test of the links, whose failure the hook would hide."""
    world.env["RTK_MOD"] = "1"
    for path in list(world.home.rglob("rtk-result*")):
        path.rename(world.root / path.name)


def cases(*rows):
    """Rows of agent, shell and optional words: `sandbox`, and `ci` for the subset."""

    def case(name, shell, *words):
        marks = [pytest.mark.ci] if "ci" in words else []
        label = f"{name}-{shell}" + "-sandbox" * ("sandbox" in words)
        return pytest.param(name, shell, "sandbox" in words, id=label, marks=marks)

    return pytest.mark.parametrize(("name", "shell", "sandbox"), [case(*row.split()) for row in rows])
