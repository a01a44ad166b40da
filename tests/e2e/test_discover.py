import json
import re

import pytest
from harness import AGENTS, Call, Codex

BUILD = "cargo build 2>&1 | tail -n 99"
COMMANDS = ["git status", BUILD, "./job", "./job", "seq 20000", "touch ran"]
FOLDS = {"claude": True, "codex": True, "copilot": False, "opencode": True, "pi": True}


def prepare(world):
    world.write(world.home / ".profile", f"PATH={world.bin}:$PATH\n")
    world.tool("cargo", 'for n in $(seq 50); do echo "   Compiling crate$n v1.0.0"; done; echo finished')
    job = 'for n in $(seq 40); do echo "order $((n * n * 7919)) has no address"; done; exit 3'
    world.write("job", f"#!/bin/sh\n{job}\n", executable=True)
    return str(world.write("shop.py", "".join(f"total += cost({n})\n" for n in range(300))))


def discover(world, name):
    report = json.loads(world.rtk("discover", "--format", "json").stdout)
    assert (report["parse_errors"], report["unreadable_files"]) == (0, 0)
    assert report["agent_status"][name] == {"sessions": 1}
    saved = {row["command"]: row["estimated_savings_pct"] for row in report["supported"]}
    return report, saved, {row["shape"]: row for row in report["left"]}


@pytest.mark.ci
@pytest.mark.parametrize("name", list(FOLDS))
def test_discover_reads_a_real_transcript(world, name):
    file, agent = prepare(world), AGENTS[name](world)
    reads = {
        "claude": [Call("Read", {"file_path": file})],
        "codex": [],
        "copilot": [Call("view", {"path": file})],
        "opencode": [Call("read", {"filePath": file})],
        "pi": [Call("read", {"path": file})],
    }[name]
    agent.run([*COMMANDS, *reads])
    (world.project / "ran").unlink()
    if name == "opencode":
        assert "`opencode` is not on PATH" in world.rtk("discover").stderr
        (world.bin / name).symlink_to(agent.program)

    report, saved, left = discover(world, name)
    assert report["total_commands"] == len(COMMANDS) + len(reads)
    assert saved["git status"] > 0 and saved["cargo build | tail"] > 80
    assert (saved.get("job", 0) > 30) == FOLDS[name]
    assert ("(read tool)" in left) == bool(reads)
    # The others number no lines.
    assert ("(read tool)" in saved) == (name in ("claude", "opencode"))
    # The whole output has over 50,000 tokens, of which the agent showed a part.
    assert 200 < left["seq"]["input_tokens"] < 25_000
    assert not (world.project / "ran").exists()


@pytest.mark.ci
@pytest.mark.parametrize("has_events", [True, False])
def test_discover_reads_codex_code_mode(world, has_events):
    prepare(world)
    codex = Codex(world)

    def poll(results):
        process = re.search(r'"session_id":(\d+)', results[-1])[1]
        return Call("exec", f"text(await tools.write_stdin({{session_id: {process}, yield_time_ms: 9000}}))")

    scripts = [
        "const r = await tools.exec_command({cmd: 'git diff'}); text(r.output)",
        "for (const cmd of ['./job']) text((await tools.exec_command({cmd})).output)",
        'text(await tools.exec_command({"cmd": "sleep 3; cargo build", "yield_time_ms": 250}))',
    ]
    codex.run(
        [*(Call("exec", it) for it in scripts), poll], flags=[*codex.permissive, "--enable", "code_mode"]
    )
    if not has_events:
        # Many releases do not record the commands of a script.
        [file] = world.home.rglob("rollout-*.jsonl")
        file.write_text(
            "".join(it for it in file.read_text().splitlines(True) if "CommandExecution" not in it)
        )

    _, saved, left = discover(world, "codex")
    assert set(left) == {"git diff", "cargo build", "job" if has_events else "(script)"}
    assert list(saved) == ["cargo build"] and "script may parse" in left["git diff"]["reason"]


@pytest.mark.parametrize("name", ["claude", "codex"])
def test_gain_knows_the_agent_and_matches_the_replay(world, name):
    agent = AGENTS[name](world)
    agent.run(["git status"])
    expected = json.loads(world.rtk("discover", "--format", "json").stdout)["total_saved"]
    agent.run([f"{world.bin}/rtk git status"])

    saved = json.loads(world.rtk("gain", "--format", "json").stdout)["summary"]["total_saved"]
    # Claude Code trims the last newline.
    assert saved == pytest.approx(expected, abs=1) and saved > 0
    [journal] = world.home.rglob("journal/*.tsv")
    assert f"\t{name}\tgit status\t" in journal.read_text()
