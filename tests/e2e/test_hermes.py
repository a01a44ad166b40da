"""The Hermes plugin in the real Hermes, as a folder and as a wheel."""

import json
import shutil
import sys
from pathlib import Path

import pytest
from harness import TOOLS, Call, Hermes

PACKAGE = Path(__file__).parents[2] / "hooks/hermes"


def output(result):
    return json.JSONDecoder().raw_decode(result)[0]["output"]


def configure(world, text):
    config = world.home / ".hermes/config.yaml"
    config.write_text(config.read_text() + text)


def test_hermes_verdicts_stay_and_scripts_get_exact_output(world):
    agent = Hermes(world)
    configure(
        world, "approvals:\n  deny: ['git tag denied*', 'git log*']\ncommand_allowlist: ['git tag allowed']\n"
    )
    world.rtk("init", "--agent", "hermes")
    script = "from hermes_tools import terminal\nprint(terminal('git status')['output'])"
    steps = [
        "git tag denied",
        "git log",
        "rtk git log",
        "git tag allowed",
        Call("execute_code", {"code": script}),
    ]
    steps += ["RTK_DISABLED=1 git status", "git status"]
    run = agent.run(steps)
    assert world.bash("git tag") == "allowed\n"
    assert "BLOCKED" in run.results[1] and "deny this" in run.results[2]
    assert "(use " in run.results[4] and "(use " in run.results[5]
    assert "notes.txt" in output(run.results[6]) and "(use " not in run.results[6]


def test_other_output_is_compacted_unless_the_setting_is_off(world):
    agent = Hermes(world)
    world.rtk("init", "--agent", "hermes")
    world.write("test_many.py", "".join(f"def test_{number}(): pass\n" for number in range(60)))
    world.write("check", f"{sys.executable} -m pytest -v -p no:cacheprovider\n")
    script = "from hermes_tools import terminal\nprint(terminal('sh check')['output'])"
    steps = ["sh check", Call("execute_code", {"code": script})]
    direct, scripted = agent.run(steps).results
    assert "60 passed" in direct and "test_59" not in direct and "test_59" in scripted
    assert "test_59" in agent.run(["sh check"], env={"RTK_HERMES_COMPACT_OUTPUT": "off"}).results[0]


@pytest.mark.ci
def test_the_wheel_loads_in_a_fresh_venv_beside_hermes(world):
    source, venv = world.root / "source", world.root / "venv"
    shutil.copytree(PACKAGE, source)
    pip = [sys.executable, "-m", "pip", "--quiet"]
    world.run(*pip, "wheel", "--no-index", "--no-build-isolation", "--wheel-dir", world.root, source)
    world.run(sys.executable, "-m", "venv", "--without-pip", venv)
    python = venv / "bin/python"
    world.run(*pip, "--python", python, "install", "--no-index", *world.root.glob("rtk_hermes-*.whl"))
    [packages] = venv.glob("lib/*/site-packages")
    (packages / "hermes.pth").write_text(f"{next(TOOLS.glob('venv/lib/*/site-packages'))}\n")

    agent = Hermes(world)
    configure(world, "plugins:\n  enabled: [rtk-rewrite]\n")
    world.bash("mkdir big && cd big && for n in $(seq 300); do seq $n >module_$n.py; done")
    listing = output(agent.run(["ls -la big"], launcher=[python]).results[0])
    raw = world.bash("ls -la big")
    print(f"ls -la: {len(raw)} characters raw, {len(listing)} through the plugin")
    assert "module_300.py" in listing and len(listing) <= 0.3 * len(raw)

    ask = (
        "from hermes_cli import plugins\nplugins.discover_plugins()\n"
        "plugins.invoke_hook('pre_tool_call', tool_name='terminal', args={'command': 'git status'})\n"
        "print(plugins.get_plugin_command_handler('rtk')('stats'))"
    )
    assert "seen: 1\nrewritten: 1\n" in world.run(python, "-c", ask).stdout
