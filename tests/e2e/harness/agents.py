"""One driver per agent. Making one writes the settings that point the agent at its scripted model."""

import contextlib
import os
import signal
import subprocess
from abc import ABC, abstractmethod
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import Any, ClassVar

from .model import Model
from .protocols import Call, Json
from .world import TOOLS, World

Step = str | Call | Callable[[list[str]], str | Call]
"""A shell command, any tool call, or a function that makes either from the results so far."""


@dataclass
class Run:
    results: list[str]
    """What the model read after each step, with the agent's own framing."""
    requests: list[Json]
    tools: list[str]
    """The tools that the model was offered."""
    status: int
    printed: str
    """The agent's own stdout and stderr."""


class Agent(ABC):
    name: ClassVar[str]
    permissive: ClassVar[tuple[str, ...]] = ()
    """The flags that let every tool call run without a prompt."""

    def __init__(self, world: World, model: Model | None = None) -> None:
        self.world = world
        self.model = model or Model()
        self.env: dict[str, str] = {}
        self.program = TOOLS / "npm/node_modules/.bin" / self.name
        self.configure(world.home, self.model.url)

    @abstractmethod
    def configure(self, home: Path, url: str) -> None: ...

    @abstractmethod
    def arguments(self) -> list[str]:
        """What starts one headless turn."""

    def shell(self, command: str, **options: Any) -> Call:
        """A call of the agent's shell tool."""
        return Call("bash", {"command": command, "description": "run"} | options)

    def environment(self) -> dict[str, str]:
        env = self.world.env | self.env
        if "RTK_E2E_ISOLATED" not in os.environ:
            env |= {"HTTPS_PROXY": self.model.url, "NO_PROXY": "127.0.0.1"}
        return env

    def run(
        self,
        steps: Sequence[Step],
        *,
        flags: Sequence[str] | None = None,
        env: Mapping[str, str] | None = None,
        launcher: Sequence[str | Path] = (),
        complete: bool = True,
        timeout: float = 900,
    ) -> Run:
        """Runs the steps in one turn.

        `flags` replace the permissive ones, `launcher` goes before the agent's command line, and
        `complete=False` allows the agent to stop before the last step.
        """
        self.model.load([partial(self._call, step) for step in steps])
        words = [*launcher, self.program, *self.arguments(), *(self.permissive if flags is None else flags)]
        log = self.world.root / f"{self.name}.log"
        with log.open("w") as output:
            process = subprocess.Popen(
                words,
                cwd=self.world.project,
                env=self.environment() | dict(env or {}),
                stdin=subprocess.DEVNULL,
                stdout=output,
                stderr=output,
                start_new_session=True,
            )
        with contextlib.suppress(subprocess.TimeoutExpired):
            process.wait(timeout)
        with contextlib.suppress(ProcessLookupError):
            os.killpg(process.pid, signal.SIGKILL)
        model = self.model
        run = Run(model.results, model.requests, model.tools, process.wait(), log.read_text(errors="replace"))
        assert not complete or len(run.results) == len(steps), (
            f"{self.name} exited {run.status} after {len(run.results)} of {len(steps)} steps\n{run.printed}"
        )
        return run

    def _call(self, step: Step, results: list[str]) -> Call:
        made = step(results) if callable(step) else step
        return self.shell(made) if isinstance(made, str) else made


class Claude(Agent):
    name = "claude"
    # The mode that skips all prompts is not for root, which CI is.
    # To name Grep or Glob here would also take away the `grep` and `find` that users have.
    permissive = ("--allowedTools", "Bash,Read,Edit,Write")

    def configure(self, home: Path, url: str) -> None:
        (home / ".claude").mkdir(exist_ok=True)
        self.env = {
            "ANTHROPIC_BASE_URL": url,
            "ANTHROPIC_API_KEY": "dummy",
            "CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC": "1",
        }

    def arguments(self) -> list[str]:
        return ["-p", "go"]

    def shell(self, command: str, **options: Any) -> Call:
        return Call("Bash", {"command": command} | options)


class Codex(Agent):
    name = "codex"
    permissive = ("-s", "danger-full-access")

    def configure(self, home: Path, url: str) -> None:
        self.env = {"MOCK_KEY": "dummy"}
        self.world.write(
            home / ".codex/config.toml",
            'model = "mock"\nmodel_provider = "mock"\n\n[model_providers.mock]\nname = "mock"\n'
            f'base_url = "{url}/v1"\nwire_api = "responses"\nenv_key = "MOCK_KEY"\n',
        )

    def arguments(self) -> list[str]:
        return ["exec", "go"]

    def shell(self, command: str, **options: Any) -> Call:
        return Call("exec_command", {"cmd": command, "yield_time_ms": 30000} | options)


class Gemini(Agent):
    name = "gemini"
    permissive = ("--yolo",)

    def configure(self, home: Path, url: str) -> None:
        self.env = {
            "GOOGLE_GEMINI_BASE_URL": url,
            "GEMINI_API_KEY": "dummy",
            "GEMINI_CLI_TRUST_WORKSPACE": "true",
        }
        settings = {
            "security": {"auth": {"selectedType": "gemini-api-key"}},
            "privacy": {"usageStatisticsEnabled": False},
            "model": {"disableLoopDetection": True},
        }
        self.world.merge_json(home / ".gemini/settings.json", settings)

    def arguments(self) -> list[str]:
        return ["-m", "gemini-2.5-flash", "-p", "go"]

    def shell(self, command: str, **options: Any) -> Call:
        return Call("run_shell_command", {"command": command} | options)


class Copilot(Agent):
    name = "copilot"
    permissive = ("--allow-all-tools", "--allow-all-paths")

    def configure(self, home: Path, url: str) -> None:
        (home / ".copilot").mkdir(exist_ok=True)
        self.env = {
            "COPILOT_PROVIDER_BASE_URL": url,
            "COPILOT_PROVIDER_TYPE": "anthropic",
            "COPILOT_PROVIDER_API_KEY": "dummy",
            "COPILOT_MODEL": "claude-sonnet-4.5",
            "COPILOT_OFFLINE": "true",
            # It unpacks itself here; once for all worlds is enough.
            "COPILOT_CACHE_HOME": str(TOOLS / "copilot-cache"),
        }

    def arguments(self) -> list[str]:
        return ["-p", "go"]


class OpenCode(Agent):
    name = "opencode"

    def configure(self, home: Path, url: str) -> None:
        features = ["MODELS_FETCH", "AUTOUPDATE", "LSP_DOWNLOAD", "DEFAULT_PLUGINS"]
        self.env = {f"OPENCODE_DISABLE_{feature}": "1" for feature in features}
        self.env["npm_config_offline"] = "true"
        provider = {
            "npm": "@ai-sdk/openai-compatible",
            "options": {"baseURL": f"{url}/v1", "apiKey": "dummy"},
            "models": {"m": {}},
        }
        settings = {"model": "mock/m", "provider": {"mock": provider}}
        self.world.merge_json(home / ".config/opencode/opencode.json", settings)

    def arguments(self) -> list[str]:
        return ["run", "go"]


class Pi(Agent):
    name = "pi"

    def configure(self, home: Path, url: str) -> None:
        self.env = {"PI_OFFLINE": "1"}
        provider = {
            "baseUrl": f"{url}/v1",
            "api": "openai-completions",
            "apiKey": "dummy",
            "models": [{"id": "m"}],
        }
        self.world.merge_json(home / ".pi/agent/models.json", {"providers": {"mock": provider}})

    def arguments(self) -> list[str]:
        return ["--provider", "mock", "--model", "m", "-p", "go"]

    def shell(self, command: str, **options: Any) -> Call:
        return Call("bash", {"command": command} | options)


class Hermes(Agent):
    name = "hermes"
    permissive = ("--yolo",)

    def configure(self, home: Path, url: str) -> None:
        self.program = TOOLS / "venv/bin/hermes"
        self.world.write(
            home / ".hermes/config.yaml",
            f"model:\n  provider: custom\n  default: m\n  base_url: {url}/v1\n  api_key: dummy\n"
            "  context_length: 1000000\nsecurity:\n  tirith_enabled: false\n  allow_lazy_installs: false\n",
        )

    def arguments(self) -> list[str]:
        return ["chat", "-Q", "-q", "go", "-t", "terminal,file,code_execution"]

    def shell(self, command: str, **options: Any) -> Call:
        return Call("terminal", {"command": command} | options)


AGENTS: dict[str, type[Agent]] = {
    agent.name: agent for agent in (Claude, Codex, Gemini, Copilot, OpenCode, Pi, Hermes)
}
