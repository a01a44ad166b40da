"""The drivers of the agents in `more/`, which `run` installs only for `test_more_agents.py`."""

import shlex
from collections.abc import Sequence
from pathlib import Path
from typing import Any, ClassVar

from .agents import Agent, OpenCode, Pi, Run, Step
from .protocols import Call
from .world import TOOLS, World

MORE = Path(f"{TOOLS}-more")
PACKAGES = MORE / "npm/node_modules"


def type_into_shell(agent: Agent) -> None:
    """From now on, the agent is started by its name in an interactive shell."""
    world = agent.world
    (world.bin / agent.name).symlink_to(agent.program)
    line = shlex.quote(f'{agent.name} "$@"')
    script = f'#!/bin/sh\nexec "$SHELL" -ic {line} {agent.name} "$@"\n'
    agent.program = world.write(world.root / f"type-{agent.name}", script, executable=True)


class MoreAgent(Agent):
    file: ClassVar[Path]
    is_typed: ClassVar[bool] = False
    """rtk reaches it only when a person's shell starts it."""

    def __init__(self, world: World) -> None:
        super().__init__(world)
        self.program = self.file
        if self.is_typed:
            type_into_shell(self)
        # Some need a newer one than the system has.
        (world.bin / "node").unlink()
        (world.bin / "node").symlink_to(MORE / "conda/bin/node")


class Kilo(MoreAgent, OpenCode):
    name = "kilo"
    file = PACKAGES / "@kilocode/cli-linux-x64/bin/kilo"
    permissive = ("--auto",)

    def configure(self, home: Path, url: str) -> None:
        features = ["MODELS_FETCH", "AUTOUPDATE", "LSP_DOWNLOAD", "DEFAULT_PLUGINS"]
        self.env = {f"KILO_DISABLE_{feature}": "1" for feature in features} | {"npm_config_offline": "true"}
        options = {"baseURL": f"{url}/v1", "apiKey": "dummy"}
        provider = {"npm": "@ai-sdk/openai-compatible", "options": options, "models": {"m": {}}}
        self.world.merge_json(
            home / ".config/kilo/kilo.json", {"model": "mock/m", "provider": {"mock": provider}}
        )


class NewPi(MoreAgent, Pi):
    file = PACKAGES / ".bin/pi"


class Grok(MoreAgent):
    name = "grok"
    file = MORE / "grok"
    permissive = ("--always-approve",)

    def configure(self, home: Path, url: str) -> None:
        self.env = {"XAI_API_KEY": "dummy"}
        model = f'[model.m]\nmodel = "m"\nbase_url = "{url}/v1"\napi_key = "dummy"\n'
        self.world.write(home / ".grok/config.toml", model)

    def arguments(self) -> list[str]:
        return ["-m", "m", "-p", "go"]

    def shell(self, command: str, **options: Any) -> Call:
        return Call("run_terminal_command", {"command": command, "description": "run"} | options)


class Cline(MoreAgent):
    name = "cline"
    file = PACKAGES / "@cline/cli-linux-x64/bin/cline"

    def configure(self, home: Path, url: str) -> None:
        self.world.run(
            self.file, "auth", "-p", "openai-compatible", "-k", "dummy", "-m", "m", "-b", f"{url}/v1"
        )

    def arguments(self) -> list[str]:
        return ["go on"]

    def shell(self, command: str, **options: Any) -> Call:
        return Call("run_commands", {"commands": [command]} | options)

    def run(self, steps: Sequence[Step], **options: Any) -> Run:
        """Its turn ends only with this call."""
        last = Call("submit_and_exit", {"summary": "All the steps were run.", "verified": True})
        run = super().run([*steps, last], complete=False, **options)
        assert len(run.results) >= len(steps), run.printed
        del run.results[len(steps) :]
        return run


class Qwen(MoreAgent):
    name = "qwen"
    file = PACKAGES / ".bin/qwen"
    is_typed = True
    permissive = ("--yolo",)

    def configure(self, home: Path, url: str) -> None:
        self.env = {"OPENAI_BASE_URL": f"{url}/v1", "OPENAI_API_KEY": "dummy", "OPENAI_MODEL": "m"}
        settings = {"privacy": {"usageStatisticsEnabled": False}, "model": {"skipLoopDetection": True}}
        self.world.merge_json(home / ".qwen/settings.json", settings)

    def arguments(self) -> list[str]:
        return ["--auth-type", "openai", "-p", "go"]

    def shell(self, command: str, **options: Any) -> Call:
        return Call("run_shell_command", {"command": command, "is_background": False} | options)


class Crush(MoreAgent):
    name = "crush"
    file = MORE / "conda/bin/crush"
    is_typed = True

    def configure(self, home: Path, url: str) -> None:
        self.env = {"CRUSH_DISABLE_PROVIDER_AUTO_UPDATE": "1", "CRUSH_DISABLE_METRICS": "1"}
        model = {"id": "m", "name": "m", "context_window": 200_000, "default_max_tokens": 1000}
        provider = {"type": "openai-compat", "base_url": f"{url}/v1", "api_key": "dummy", "models": [model]}
        chosen = {size: {"model": "m", "provider": "mock"} for size in ("large", "small")}
        self.world.merge_json(
            home / ".config/crush/crush.json", {"providers": {"mock": provider}, "models": chosen}
        )

    def arguments(self) -> list[str]:
        return ["run", "-q", "go"]


class Droid(MoreAgent):
    name = "droid"
    file = PACKAGES / "@factory/cli-linux-x64/bin/droid"
    permissive = ("--skip-permissions-unsafe",)

    def configure(self, home: Path, url: str) -> None:
        self.env = {"FACTORY_API_KEY": "dummy", "FACTORY_DROID_AUTO_UPDATE_ENABLED": "false"}
        model = {
            "model": "m",
            "displayName": "m",
            "id": "custom:m-0",
            "provider": "generic-chat-completion-api",
        }
        model |= {"baseUrl": f"{url}/v1", "apiKey": "dummy"}
        self.world.merge_json(home / ".factory/settings.json", {"customModels": [model]})

    def arguments(self) -> list[str]:
        return ["exec", "-m", "custom:m-0", "go"]

    def shell(self, command: str, **options: Any) -> Call:
        risk = {"riskLevel": "low", "riskLevelReason": "a test"}
        return Call("Execute", {"command": command, "summary": "run"} | risk | options)


class Vibe(MoreAgent):
    name = "vibe"
    file = MORE / "conda/bin/vibe"
    permissive = ("--auto-approve",)

    def configure(self, home: Path, url: str) -> None:
        self.env = {"MOCK_KEY": "dummy"}
        self.world.write(
            home / ".vibe/config.toml",
            'active_model = "m"\nenable_telemetry = false\nenable_auto_update = false\n'
            f'enable_update_checks = false\n\n[[providers]]\nname = "mock"\napi_base = "{url}/v1"\n'
            'api_key_env_var = "MOCK_KEY"\n\n[[models]]\nname = "m"\nprovider = "mock"\nalias = "m"\n',
        )

    def arguments(self) -> list[str]:
        return ["-p", "go"]

    def shell(self, command: str, **options: Any) -> Call:
        return Call("bash", {"command": command} | options)


MORE_AGENTS: dict[str, type[MoreAgent]] = {
    agent.name: agent for agent in (Kilo, Grok, Cline, Qwen, Crush, Droid, Vibe, NewPi)
}
