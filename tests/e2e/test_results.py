"""Whole results in the agents that have result hooks."""

import json
import re
import subprocess
from pathlib import Path

import pytest
from harness import AGENTS, Call

FIXTURES = Path(__file__).parents[1] / "fixtures"
INIT = {
    "claude": "init -g",
    "copilot": "init -g --copilot",
    "opencode": "init -g --opencode",
    "pi": "init --agent pi",
    "hermes": "init --agent hermes",
}
FOLDING = ["claude", "opencode", "pi"]
NUMBERING = ["claude", "opencode", "hermes"]
FLAGS = {
    "claude": ["--allowedTools", "Bash,Read,Edit,Write,Grep,Glob"],
    "pi": ["--tools", "bash,read,edit,write,grep,find"],
}
FAILURE_NOTES = {
    "claude": r"^Exit code 1\n",
    "copilot": r"\n<shellId: \d+ completed with exit code 1>$",
    "opencode": "",
    "pi": r"\n\nCommand exited with code 1$",
    "hermes": '"exit_code": 1',
}

PIPELINE = "go test -v ./... 2>&1 | tail -n 200"
FAILURE = ".venv/bin/pytest"
# No link compacts any of these, so what the hook got is what bash prints.
COMMANDS = [
    PIPELINE,
    "echo '== lint'; cargo test 2>&1 | tail -n 200; echo '== prices'; grep -Hn price src/shop/rates.py | cat",
    FAILURE,
    "gh run watch 77 2>&1 | tail -n 400",
    "grep -Hn '[13579] = add' src/shop/ledger.md | head -n 20",
]
# In any file but Markdown, Claude Code itself drops the spaces at the end of a line that it writes.
LEDGER = "src/shop/ledger.md"
SOURCE = "".join(f"\ttotal_{n} = add(total_{n - 1}, 'é')  \n" + "\n" * (n == 4) for n in range(1, 46))
MODULES = [f"src/shop/warehouse/shelves/shelf_{number}.py" for number in range(14)]


def prepare(world):
    # Hermes takes its PATH from a login shell.
    world.write(world.home / ".profile", f"PATH={world.bin}:$PATH\n")
    for program, fixture, status in [
        (world.bin / "go", "go/test-verbose", 1),
        (world.bin / "cargo", "cargo/test-fail", 101),
        (world.bin / "gh", "gh/run-watch", 0),
        (FAILURE, "pytest/fail", 1),
    ]:
        raw = (FIXTURES / f"{fixture}.txt").read_text().split("--- raw ---\n")[1].split("--- compact ---")[0]
        printed = world.write(world.root / "printed" / fixture, raw.strip() + "\n")
        world.write(program, f"#!/bin/sh\n/bin/cat {printed}\nexit {status}\n", executable=True)
    world.write(LEDGER, SOURCE)
    world.write("src/shop/rates.py", "".join(f"price_{number} = {number}\n" for number in range(9)))
    for module in MODULES:
        world.write(module, "")
    # Pi looks for this program, and would download it.
    world.tool("fd", f"printf '%s\\n' {' '.join(str(world.project / module) for module in MODULES)}")


def built_in(name, world):
    """Its read, grep and glob, and functions that make an edit and a write."""
    path, pattern, glob = str(world.project / LEDGER), {"pattern": "total_"}, {"pattern": "**/shelf_*.py"}
    content = pattern | {"output_mode": "content", "-n": True}
    return {
        "claude": [
            Call("Read", {"file_path": path}),
            Call("Grep", content),
            Call("Glob", glob),
            lambda old, new: Call("Edit", {"file_path": path, "old_string": old, "new_string": new}),
            lambda text: Call("Write", {"file_path": path, "content": text}),
        ],
        "copilot": [
            Call("view", {"path": path}),
            Call("grep", content),
            Call("glob", glob),
            lambda old, new: Call("edit", {"path": path, "old_str": old, "new_str": new}),
            # It has no tool that writes over a file.
            lambda text: Call("edit", {"path": path, "old_str": world.read(LEDGER), "new_str": text}),
        ],
        "opencode": [
            Call("read", {"filePath": path}),
            Call("grep", pattern),
            Call("glob", glob),
            lambda old, new: Call("edit", {"filePath": path, "oldString": old, "newString": new}),
            lambda text: Call("write", {"filePath": path, "content": text}),
        ],
        "pi": [
            Call("read", {"path": path}),
            Call("grep", pattern),
            Call("find", glob),
            lambda old, new: Call("edit", {"path": path, "edits": [{"oldText": old, "newText": new}]}),
            lambda text: Call("write", {"path": path, "content": text}),
        ],
        "hermes": [
            Call("read_file", {"path": path}),
            Call("search_files", pattern),
            Call("search_files", {"pattern": "shelf_*.py", "target": "files"}),
            lambda old, new: Call("patch", {"path": path, "old_string": old, "new_string": new}),
            lambda text: Call("write_file", {"path": path, "content": text}),
        ],
    }[name]


def text_of(name, result):
    if name != "hermes":
        return result
    fields = json.JSONDecoder().raw_decode(result)[0]
    return str(next(fields[key] for key in ("output", "content", "matches_text", "files") if key in fields))


def file_in(name, result):
    """The file's text, as a model takes it from a read."""
    text = text_of(name, result)
    if name not in NUMBERING:
        return text
    note, lines = text.split("<content>\n")[-1].split("\n(End of file")[0].split("\n", 1)
    assert note.startswith("[every tenth line"), text
    return re.sub(r"(?m)^\d+(\t|: |\|)", "", lines)


def printed(world, command):
    ran = world.run("bash", "-c", command, check=False)
    return ran.stdout.strip(), ran.returncode


def without_ids(text):
    return re.sub(r"rtk recall \w+", "rtk recall ID", text).strip()


def assert_is_rtks(world, name, command, result):
    output, status = printed(world, command)
    request = {"agent": name, "tool": "bash", "input": command, "output": output, "status": status}
    options = {"cwd": world.project, "env": world.env, "text": True}
    given = subprocess.check_output([world.bin / "rtk", "result"], input=json.dumps(request), **options)
    assert len(given) < len(output), command
    assert without_ids(given) in without_ids(text_of(name, result)), (command, given, result)


def assert_is_raw(world, name, command, result):
    assert printed(world, command)[0] in text_of(name, result), result


def assert_searches_are_whole(name, matches, files):
    matches, files = text_of(name, matches), text_of(name, files)
    assert all(line.strip() in matches for line in SOURCE.splitlines()), matches
    assert matches.count("ledger.md") <= 2 and "  Line " not in matches, matches
    assert all(Path(module).name in files for module in MODULES) and files.count("shelves") <= 2, files


def in_ci(name):
    return pytest.param(name, marks=[pytest.mark.ci] if name in ("claude", "pi") else [])


@pytest.mark.parametrize("name", [in_ci(name) for name in INIT])
def test_the_model_gets_what_rtk_result_gives(world, name):
    agent = AGENTS[name](world)
    prepare(world)
    world.rtk("shim", "install", "--agent", name)
    read, grep, glob, edit, write = built_in(name, world)
    edited = []

    def edit_bare_lines(results):
        lines = "\n".join(file_in(name, results[-1]).split("\n")[2:6])
        return edit(lines, lines.replace("add", "plus"))

    def write_it_back(results):
        edited.append(world.read(LEDGER))
        return write(file_in(name, results[-2]))

    extra = [PIPELINE, f"RTK_DISABLED=1 {PIPELINE}", f"{world.bin}/rtk bypass {PIPELINE}", grep, glob]
    steps = [*COMMANDS, *extra, read, edit_bare_lines, write_it_back]
    run = agent.run(steps, flags=FLAGS.get(name))
    *results, again, disabled, bypassed, matches, files, _, _, _ = run.results

    for command, result in zip(COMMANDS, results, strict=True):
        assert_is_rtks(world, name, command, result)
    assert re.search(FAILURE_NOTES[name], results[COMMANDS.index(FAILURE)])
    assert ("as this command showed" in again) == (name in FOLDING), again
    assert_is_raw(world, name, PIPELINE, disabled)
    assert_is_raw(world, name, PIPELINE, bypassed)
    assert_searches_are_whole(name, matches, files)
    assert edited == [re.sub(r"(total_[345] = )add", r"\1plus", SOURCE)]
    assert world.read(LEDGER) == SOURCE


@pytest.mark.parametrize("name", INIT)
def test_init_delivers_too_and_a_failure_of_rtks_leaves_the_original(world, name):
    agent = AGENTS[name](world)
    prepare(world)
    world.rtk(*INIT[name].split())
    binary = (world.bin / "rtk").rename(world.bin / "rtk-itself")
    (world.bin / "rtk").symlink_to(binary)

    def with_rtk_as(body):
        def step(_):
            (world.bin / "rtk").unlink()
            if body:
                world.tool("rtk", f'case $* in *result*) {body} ;; *) exec {binary} "$@" ;; esac')
            return PIPELINE

        return step

    # A command hook has its deadline inside rtk.
    slow = [] if name == "copilot" else ["exec sleep 60"]
    faults = ["echo half; exit 1", "exit 0", "kill -SEGV $$", *slow, ""]
    compact, *originals = agent.run([PIPELINE, *map(with_rtk_as, faults)]).results
    binary.rename(world.bin / "rtk")
    assert_is_rtks(world, name, PIPELINE, compact)
    for result in originals:
        assert_is_raw(world, name, PIPELINE, result)


@pytest.mark.ci
def test_claude_without_mods_has_a_hook_that_folds_nothing_and_leaves_reads_alone(world):
    agent = AGENTS["claude"](world)
    prepare(world)
    world.rtk("shim", "install", "--agent", "claude")
    (world.home / ".claude/skills/rtk-result").rename(world.root / "unloaded")
    read, grep, glob, *_ = built_in("claude", world)
    commands = [command for command in [*COMMANDS, PIPELINE] if command != FAILURE]
    *results, matches, files, listing = agent.run(
        [*commands, grep, glob, read], flags=FLAGS["claude"]
    ).results
    for command, result in zip(commands, results, strict=True):
        assert_is_rtks(world, "claude", command, result)
    assert_searches_are_whole("claude", matches, files)
    assert all(f"{number}\t{line}" in listing for number, line in enumerate(SOURCE.splitlines(), 1))


def test_claudes_hook_stands_back_for_the_mod_and_an_image_is_untouched(world):
    agent = AGENTS["claude"](world)
    prepare(world)
    world.rtk("shim", "install", "--agent", "claude")
    binary = (world.bin / "rtk").rename(world.bin / "rtk-itself")
    world.tool("rtk", f'case $* in *result*) echo "$*" >>{world.root}/calls ;; esac; exec {binary} "$@"')
    image = world.project / "dot.gif"
    image.write_bytes(b"GIF89a\1\0\1\0\x80\0\0\0\0\0\xff\xff\xff,\0\0\0\0\1\0\1\0\0\2\2D\1\0;")
    run = agent.run([PIPELINE, "echo short", Call("Read", {"file_path": str(image)})])
    assert world.read(world.root / "calls") == "result\n"
    assert '"type": "image"' in json.dumps(run.requests[-1]["messages"])
