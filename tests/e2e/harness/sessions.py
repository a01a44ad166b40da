"""Conversations of many turns, with what a person can do to one between them."""

import json
import socket
import subprocess
import time
import urllib.request
import uuid
from abc import ABC, abstractmethod
from collections import deque
from collections.abc import Callable
from typing import Any

from .agents import Agent, Claude, Codex, OpenCode, Pi
from .model import Model
from .protocols import Call, Json, Protocol
from .world import World


class Dialogue(Model):
    """Makes the queued calls in turn, whatever a request holds. `None` ends a turn."""

    def __init__(self) -> None:
        super().__init__()
        self.queue: deque[Call | None] = deque()
        self.awaits_result = False

    def next_call(self, protocol: Protocol, request: Json) -> tuple[Call | None, int]:
        if not protocol.tools(request):
            return None, 0
        self.requests.append(request)
        if self.awaits_result:
            self.results += protocol.results(request)[-1:]
        call = self.queue.popleft() if self.queue else None
        self.awaits_result = call is not None
        return call, len(self.requests)


class Session(ABC):
    """Only `resume` starts a new process, unless the agent has no other way."""

    driver: type[Agent]
    process: subprocess.Popen[str]

    def __init__(self, world: World) -> None:
        self.world, self.model = world, Dialogue()
        self.agent = self.driver(world, self.model)

    def turn(self, *steps: str | Call | None) -> list[str]:
        """What the model read after each call."""
        self.model.results = []
        self.model.queue.extend(self.agent.shell(step) if isinstance(step, str) else step for step in steps)
        self.prompt()
        assert not self.model.queue
        return self.model.results

    def launch(self, *words: str) -> None:
        with (self.world.root / "session.log").open("a") as log:
            self.process = subprocess.Popen(
                ["timeout", "900", self.agent.program, *words],
                cwd=self.world.project,
                env=self.agent.environment(),
                stdin=subprocess.PIPE,
                stdout=subprocess.PIPE,
                stderr=log,
                text=True,
            )

    def exchange(self, message: Json, is_last: Callable[[Json], bool]) -> Json:
        """For an agent that speaks lines of JSON."""
        assert self.process.stdin and self.process.stdout
        print(json.dumps(message), file=self.process.stdin, flush=True)
        return next(filter(is_last, map(json.loads, self.process.stdout)))

    def stop(self) -> None:
        self.process.communicate()

    @abstractmethod
    def start(self) -> None: ...

    @abstractmethod
    def prompt(self) -> None: ...

    @abstractmethod
    def compact(self) -> None: ...

    @abstractmethod
    def rewind(self) -> None:
        """Takes back the last turn."""

    @abstractmethod
    def clear(self) -> None: ...

    @abstractmethod
    def fork(self) -> None: ...

    @abstractmethod
    def resume(self) -> None: ...

    def delegate(self) -> Call | None:
        """A call that starts a sub-agent."""
        return None


class ClaudeSession(Session):
    driver = Claude

    def start(self, *flags: str) -> None:
        streams = ["--input-format", "stream-json", "--output-format", "stream-json", "--verbose"]
        self.launch("-p", *streams, *self.agent.permissive, *flags)

    def prompt(self, text: str = "go") -> None:
        self.last = str(uuid.uuid4())
        message = {"type": "user", "uuid": self.last, "message": {"role": "user", "content": text}}
        self.id = self.exchange(message, lambda event: event["type"] == "result")["session_id"]

    def compact(self) -> None:
        self.prompt("/compact")

    def rewind(self) -> None:
        request = {"subtype": "rewind_conversation", "target_message_uuid": self.last}
        # It refuses while the last turn is still being wound up.
        for attempt in range(50):
            message = {"type": "control_request", "request_id": f"rewind {attempt}", "request": request}
            answer = self.exchange(message, lambda event: event["type"] == "control_response")["response"]
            if answer.get("response", {}).get("rewound"):
                return
            time.sleep(0.2)
        raise AssertionError(answer)

    def clear(self) -> None:
        self.prompt("/clear")

    def fork(self) -> None:
        self.resume("--fork-session")

    def resume(self, *flags: str) -> None:
        self.stop()
        self.start("--resume", self.id, *flags)

    def delegate(self) -> Call:
        return Call("Agent", {"description": "look", "prompt": "go", "run_in_background": False})


class CodexSession(Session):
    """Speaks to the server behind Codex's terminal interface."""

    driver = Codex

    def start(self, method: str = "thread/start", **fields: str) -> None:
        self.launch("app-server", "-c", 'sandbox_mode="danger-full-access"', "-c", 'approval_policy="never"')
        self.ask("initialize", clientInfo={"name": "test", "version": "1"})
        self.id = self.ask(method, **fields)["thread"]["id"]

    def ask(self, method: str, **fields: Any) -> Any:
        answer = self.exchange({"id": method, "method": method, "params": fields}, lambda it: "id" in it)
        assert "result" in answer, answer
        return answer["result"]

    def take_turn(self, method: str, **fields: Any) -> None:
        message = {"id": method, "method": method, "params": {"threadId": self.id, **fields}}
        end = self.exchange(message, lambda it: "error" in it or it.get("method") == "turn/completed")
        self.last = end["params"]["turn"]["id"]

    def prompt(self) -> None:
        self.take_turn("turn/start", input=[{"type": "text", "text": "go"}])

    def compact(self) -> None:
        self.take_turn("thread/compact/start")

    def rewind(self) -> None:
        self.ask("thread/revert", threadId=self.id, beforeTurnId=self.last)

    def clear(self) -> None:
        self.id = self.ask("thread/start")["thread"]["id"]

    def fork(self) -> None:
        self.id = self.ask("thread/fork", threadId=self.id)["thread"]["id"]

    def resume(self) -> None:
        self.stop()
        self.start("thread/resume", threadId=self.id)


class PiSession(Session):
    driver = Pi
    REWIND = """export default (pi) => pi.registerCommand("rewind", { handler: (_, context) => {
        const entries = context.sessionManager.getBranch();
        return context.navigateTree(entries.findLast((entry) => entry.message?.role === "user").id);
    }});"""
    """Stands in for the terminal interface's `/tree`."""

    def start(self, *flags: str) -> None:
        home = self.world.home / ".pi/agent"
        self.world.write(home / "extensions/rewind.ts", self.REWIND)
        self.world.merge_json(home / "settings.json", {"compaction": {"keepRecentTokens": 1}})
        self.launch("--provider", "mock", "--model", "m", "--mode", "rpc", *flags)

    def command(self, name: str, **fields: str) -> None:
        answer = self.exchange({"type": name, **fields}, lambda event: event.get("command") == name)
        assert answer["success"], answer

    def prompt(self) -> None:
        self.exchange({"type": "prompt", "message": "go"}, lambda event: event["type"] == "agent_end")

    def compact(self) -> None:
        self.command("compact")

    def rewind(self) -> None:
        self.command("prompt", message="/rewind")

    def clear(self) -> None:
        self.command("new_session")

    def fork(self) -> None:
        self.command("clone")

    def resume(self) -> None:
        self.stop()
        self.start("--continue")


class OpenCodeSession(Session):
    driver = OpenCode
    id = ""

    def start(self) -> None:
        settings = self.world.home / ".config/opencode/opencode.json"
        self.world.merge_json(settings, {"compaction": {"tail_turns": 0}})
        with socket.create_server(("127.0.0.1", 0)) as free:
            self.port = free.getsockname()[1]
        self.launch("serve", "--hostname", "127.0.0.1", "--port", str(self.port))
        assert self.process.stdout and any("listening" in line for line in self.process.stdout)
        if not self.id:
            self.clear()

    def post(self, path: str, **body: Any) -> Any:
        url, headers = f"http://127.0.0.1:{self.port}/session{path}", {"Content-Type": "application/json"}
        request = urllib.request.Request(url, json.dumps(body).encode(), headers)
        with urllib.request.build_opener(urllib.request.ProxyHandler({})).open(request) as answer:
            return json.load(answer)

    def stop(self) -> None:
        self.process.terminate()
        super().stop()

    def prompt(self) -> None:
        self.last = self.post(f"/{self.id}/message", parts=[{"type": "text", "text": "go"}])["info"][
            "parentID"
        ]

    def compact(self) -> None:
        self.post(f"/{self.id}/summarize", providerID="mock", modelID="m")

    def rewind(self) -> None:
        self.post(f"/{self.id}/revert", messageID=self.last)

    def clear(self) -> None:
        self.id = self.post("")["id"]

    def fork(self) -> None:
        self.id = self.post(f"/{self.id}/fork")["id"]

    def resume(self) -> None:
        self.stop()
        self.start()

    def delegate(self) -> Call:
        return Call("task", {"description": "look", "prompt": "go", "subagent_type": "general"})


SESSIONS: dict[str, type[Session]] = {
    "claude": ClaudeSession,
    "codex": CodexSession,
    "opencode": OpenCodeSession,
    "pi": PiSession,
}
