"""An agent's own calls of git and rg, and its search and edit tools, with and without rtk."""

import re
import shutil

import pytest
from harness import Call
from setups import SIX, need, put_links_on_path, remove_result_hook, start

TEXT = "".join(f"    needle number {number} in a line of some length\n" for number in range(30))


def own_tools(name, file):
    search = {"pattern": "needle"}
    patch = "*** Begin Patch\n*** Update File: src/hay.txt\n@@\n-last\n+edited\n*** End Patch\n"
    edit = {"file_path": file, "old_string": "last", "new_string": "edited"}
    return {
        "claude": [Call("Read", {"file_path": file}), Call("Edit", edit)],
        "codex": [f"apply_patch <<'EOF'\n{patch}EOF"],
        "gemini": [Call("grep_search", search), Call("replace", edit | {"instruction": "edit"})],
        "copilot": [
            Call("grep", search | {"output_mode": "content"}),
            Call("edit", {"path": file, "old_str": "last", "new_str": "edited"}),
        ],
        "opencode": [
            Call("grep", search),
            Call("glob", {"pattern": "src/*.txt"}),
            Call("read", {"filePath": file}),
            Call("edit", {"filePath": file, "oldString": "last", "newString": "edited"}),
        ],
        "pi": [
            Call("grep", search),
            Call("edit", {"path": file, "edits": [{"oldText": "last", "newText": "edited"}]}),
        ],
    }[name]


def turn(world, name, way):
    """What the agent's own tools gave the model, and the calls that reached the real git and rg."""
    log = world.write(world.root / "calls", "")
    for tool in "git", "rg":
        record = f'echo "$(basename "$(readlink /proc/$PPID/exe)") {tool} $*" | head -n 1 >>{log}'
        world.tool(tool, f'{record}\nexec {shutil.which(tool)} "$@"')
    file = world.write("src/hay.txt", TEXT + "last\n")
    agent, options = start(world, name)
    if name == "pi":
        options["flags"] = ["--tools", "bash,grep,edit"]
    if way == "carrier":
        world.rtk("shim", "install", "--agent", name)
        remove_result_hook(world)
    if way == "bare PATH":
        put_links_on_path(world)
    # Rules are for the model: the agent's own calls must pass them.
    world.write(world.home / ".config/rtk/config.toml", '[permissions]\ndeny = ["git", "rg"]\n')
    *results, denied = agent.run([*own_tools(name, str(file)), "git log -1"], **options).results
    assert file.read_text() == TEXT + "edited\n", results
    assert ("Author" in denied) == (way == "without rtk"), denied
    varying = rf"{world.root}|Chunk ID: \w+|Wall time: \S+"
    calls = [call.split(" ", 1) for call in log.read_text().splitlines() if not call.endswith("git log -1")]
    return [re.sub(varying, "", result) for result in results], calls


@pytest.mark.parametrize(
    "name", [pytest.param(name, marks=[pytest.mark.ci] * (name in ("gemini", "pi"))) for name in SIX]
)
def test_nothing_changes_for_the_agent_itself(new_world, name):
    need("rg", "--version")
    expected, usual_calls = turn(new_world(), name, "without rtk")
    for way in "carrier", "bare PATH":
        results, calls = turn(new_world(), name, way)
        assert results == expected, way
        # rtk stays the parent of a tool only to compact its output.
        assert [call for parent, call in calls if parent == "rtk"] == [], way
        assert kinds(calls) >= kinds(usual_calls), way
        print(f"{name}, {way}: {len(calls)} internal calls")


def kinds(calls):
    """Each tool with its subcommand."""
    return {(call.split()[0], *re.findall(r" ([a-z][a-z-]+)(?= |$)", call)[:1]) for _, call in calls}
