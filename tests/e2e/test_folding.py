"""A repeated result is folded only while the model holds the earlier one."""

import json

import pytest
from harness.opencode2 import OpenCode2Session
from harness.sessions import SESSIONS

LINES = 12


def report(topic):
    return f"./report {topic}"


def rows(topic):
    return [f"{topic}: shelf {number} holds {number * 7} boxes of spare parts" for number in range(LINES)]


def is_whole(result, topic):
    return all(row in result for row in rows(topic)) and "rtk recall" not in result


def is_folded(result, topic):
    return rows(topic)[5] not in result and "as this command showed" in result and "rtk recall" in result


@pytest.fixture
def session(request, world):
    script = (
        f'for n in {{0..{LINES - 1}}}; do echo "$1: shelf $n holds $((n * 7)) boxes of spare parts"; done'
    )
    world.write("report", f"#!/bin/bash\n{script}\n", executable=True)
    session = (SESSIONS | {"opencode2": OpenCode2Session})[request.param](world)
    world.rtk("shim", "install", "--agent", session.agent.name)
    session.start()
    yield session
    session.stop()


@pytest.mark.parametrize(
    "session",
    [pytest.param("claude", marks=pytest.mark.ci), "codex", "opencode", "opencode2", "pi"],
    indirect=True,
)
def test_a_repeat_is_folded_until_the_context_changes(session):
    first, _, again = session.turn(report("first"), "true", report("first"))
    assert is_whole(first, "first") and is_folded(again, "first") and "2 calls ago" in again, again
    recall = again[again.index("rtk recall") :].split("]")[0]
    recalled, raw = session.turn(recall, f"RTK_DISABLED=1 {report('first')}")
    assert rows("first")[5] in recalled and is_whole(raw, "first")

    if delegate := session.delegate():
        own, repeated = session.turn(delegate, report("first"), report("first"), None)
        assert is_whole(own, "first") and is_folded(repeated, "first"), (own, repeated)

    for change in "rewind", "compact", "clear", "fork", "resume":
        before, repeated = session.turn(report(change), report(change))
        assert is_whole(before, change) and is_folded(repeated, change), (change, before, repeated)
        getattr(session, change)()
        asked = len(session.model.requests)
        after, repeated = session.turn(report(change), report(change))
        is_kept = rows(change)[5] in json.dumps(session.model.requests[asked])
        assert is_kept == (change in ("fork", "resume")), f"{change} did not take place"
        assert is_whole(after, change) and is_folded(repeated, change), (change, after, repeated)


PRUNERS = {
    "opencode": (
        ".config/opencode/plugins/trim.ts",
        """export const Trim = async () => ({
          "experimental.chat.messages.transform": async (_, { messages }) => {
            const parts = messages.flatMap((message) => message.parts).filter((part) => part.type === "tool");
            for (const { state } of parts.slice(0, -1)) state.output = state.output.slice(0, 60);
        }});""",
    ),
    "pi": (
        ".pi/agent/extensions/trim.ts",
        """export default (pi) => pi.on("context", ({ messages }) => {
            const results = messages.filter((message) => message.role === "toolResult");
            for (const { content } of results.slice(0, -1)) content[0].text = content[0].text.slice(0, 60);
            return { messages };
        });""",
    ),
}


@pytest.mark.parametrize("session", PRUNERS, indirect=True)
def test_a_result_that_another_plugin_has_cut_is_not_held(session):
    session.stop()
    path, source = PRUNERS[session.agent.name]
    session.world.write(session.world.home / path, source)
    session.start()
    _, held, _, cut = session.turn(report("stock"), report("stock"), "true", report("stock"))
    assert is_folded(held, "stock") and is_whole(cut, "stock"), (held, cut)
