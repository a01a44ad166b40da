"""OpenCode 2, whose program has the same name as that of 1.x, and so a folder of its own."""

import json
import os
import subprocess
from pathlib import Path
from typing import Any

from .agents import OpenCode
from .protocols import Call
from .sessions import OpenCodeSession


class OpenCode2(OpenCode):
    """Its commands run under a service that outlives them, until `stop`."""

    def configure(self, home: Path, url: str) -> None:
        super().configure(home, url)
        self.program = Path(os.environ["RTK_E2E_OPENCODE2"]) / "node_modules/.bin/opencode"

    def shell(self, command: str, **options: Any) -> Call:
        return Call("shell", {"command": command} | options)

    def command(self, *words: str) -> str:
        return subprocess.run(
            [self.program, *words],
            cwd=self.world.project,
            env=self.environment(),
            stdin=subprocess.DEVNULL,
            stdout=subprocess.PIPE,
            text=True,
            check=True,
            timeout=300,
        ).stdout

    def stop(self) -> None:
        self.command("service", "stop")


class OpenCode2Session(OpenCodeSession):
    driver = OpenCode2
    agent: OpenCode2
    SUMMARY = """export default { id: "summary", setup: async ({ session }) => {
        await session.hook("compaction", (event) => { event.result = { summary: "done" }; });
    }};"""
    """Stands in for a model that can fill OpenCode's template."""

    def start(self) -> None:
        settings = self.world.home / ".config/opencode/opencode.json"
        self.world.merge_json(settings, {"compaction": {"keep": {"tokens": 0}}})
        self.world.write(settings.with_name("plugins") / "summary.ts", self.SUMMARY)
        self.agent.command("service", "start")
        if not self.id:
            self.clear()

    def post(self, path: str, **body: Any) -> Any:
        printed = self.agent.command("api", "post", f"/api{path}", "--data", json.dumps(body))
        return json.loads(printed)["data"] if printed.strip() else None

    def stop(self) -> None:
        self.agent.stop()

    def wait(self) -> None:
        self.post(f"/experimental/session/{self.id}/wait")

    def prompt(self) -> None:
        self.last = self.post(f"/session/{self.id}/prompt", text="go")["id"]
        self.wait()

    def compact(self) -> None:
        # The last turn is always kept.
        self.prompt()
        self.post(f"/session/{self.id}/compact")
        self.wait()

    def rewind(self) -> None:
        self.post(f"/session/{self.id}/revert/stage", messageID=self.last)

    def clear(self) -> None:
        self.id = self.post("/session", location={"directory": str(self.world.project)})["id"]

    def fork(self) -> None:
        self.id = self.post(f"/session/{self.id}/fork")["id"]

    def delegate(self) -> Call:
        return Call("subagent", {"description": "look", "prompt": "go", "agent": "general"})
