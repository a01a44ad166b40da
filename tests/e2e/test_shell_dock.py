"""The dock in the real TUI of OpenCode 1 and 2."""

import json
import time

import pytest
from harness import Call, OpenCode
from harness.opencode2 import OpenCode2
from terminal import Terminal


@pytest.fixture(params=[OpenCode, OpenCode2])
def terminal(request, world):
    opencode = request.param(world)
    world.rtk("init", "-g", "--opencode", "--shell")
    terminal = Terminal(opencode)
    # Until it has a model, OpenCode 2 sends no prompt.
    terminal.wait_for("m mock")
    yield terminal
    terminal.close()
    if isinstance(opencode, OpenCode2):
        opencode.stop()
    world.rtk("shell", "kill", "--all")


def script(terminal, *commands):
    terminal.agent.model.load([lambda _, it=it: Call("shell", {"command": it}) for it in commands])


@pytest.mark.ci
def test_the_user_and_the_model_share_the_shells(world, terminal):
    script(terminal, "mkdir sub; cd sub; export WHO=model", "git status ..; echo in-${PWD##*/}-as-$WHO")
    terminal.wait_for("main · not started")
    terminal.enter("look at the repository")
    terminal.wait_for("in-sub-as-model")
    terminal.wait_for("M ../notes.txt")
    terminal.wait_for("▸ main (alive)")
    (shell,) = json.loads(world.rtk("shell", "list", "--json").stdout)
    terminal.wait_for(f"main · bash · alive · pid {shell['pid']} · {str(world.project)[:20]}")

    terminal.focus_dock()
    terminal.enter("echo set by the $WHO")
    terminal.wait_for("set by the model")
    terminal.enter("/new build")
    terminal.wait_for("▸ build (alive)")
    terminal.enter(r"printf '[%s]\033[2J\033]0;title\a\n' $WHO")
    terminal.wait_for("[]␛[2J␛]0;title␇")
    terminal.wait_for("set by the model", shown=False)

    # Texts that neither the typed command nor a pid can show.
    terminal.enter("seq -f row-%g 40")
    terminal.wait_for("row-40")
    terminal.wait_for("row-20", shown=False)
    terminal.press("PageUp", "PageUp")
    terminal.wait_for("row-20")
    terminal.press("xiq", "BSpace", "Home", "e", "End", "t", "Enter")
    terminal.wait_for("▸ build (ended)")
    terminal.enter("/new ../x")
    terminal.wait_for("a name starts")
    terminal.enter("/select main")
    terminal.wait_for("set by the model")
    assert "echo set by" not in json.dumps(terminal.agent.model.requests)

    terminal.press("Escape")
    terminal.wait_for("/shells to type here")
    terminal.enter("back in the chat")
    terminal.wait_for("back in the chat")
    assert "back in the chat" not in world.rtk("shell", "log", "--session", shell["session"]).stdout


def test_the_start_page_opens_a_session_for_a_typed_command(terminal):
    terminal.focus_dock()
    terminal.enter("N=6; echo first $((N * 7))")
    terminal.wait_for("first 42")
    terminal.wait_for("Ask anything", shown=False)
    terminal.wait_for("ctrl+p commands")
    terminal.wait_for("/new NAME")
    terminal.enter("echo second $((N * 8))")
    terminal.wait_for("second 48")
    assert not terminal.agent.model.requests
    terminal.press("Escape")
    terminal.wait_for("/shells to type here")
    terminal.focus_dock()


def test_an_abort_stops_the_command_and_keeps_the_shell(terminal):
    script(terminal, "KEPT=yes; echo waiting-$KEPT; sleep 600")
    terminal.wait_for("main · not started")
    terminal.enter("wait for it")
    terminal.wait_for("waiting-yes")
    # OpenCode wants a second Escape within a few seconds of the first.
    for _ in range(120):
        terminal.press("Escape")
        time.sleep(1)
        if "the command was stopped" in terminal.screen():
            break
    terminal.wait_for("the command was stopped")
    terminal.focus_dock()
    terminal.enter("echo kept-$KEPT")
    terminal.wait_for("kept-yes")
