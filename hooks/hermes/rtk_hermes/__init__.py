"""Sends Hermes' commands and tool results through rtk. It holds no rules: rtk decides."""

from __future__ import annotations

import json
import logging
import os
import re
import shlex
import shutil
import subprocess
import sys
import threading
from collections import Counter
from dataclasses import asdict, dataclass
from functools import cache
from pathlib import Path
from typing import Any

__version__ = "1.0.0"

logger = logging.getLogger(__name__)

MARKER = ": RTK && "
BACKENDS = ("local", "ssh", "docker", "singularity", "modal", "daytona")
COUNTERS = (
    "seen",
    "rewritten",
    "suggested",
    "unchanged",
    "skipped",
    "denied",
    "asked",
    "compacted",
    "errors",
)
# The fields of a tool's result that hold its output, and the tool that each is to rtk.
RESULT_FIELDS = {
    "terminal": {"output": "bash"},
    "read_file": {"content": "read"},
    "search_files": {"matches_text": "grep", "files": "glob"},
}
# A shorter output has nothing to gain that is worth a process.
LEAST_LENGTH = 80
SWITCH = dict.fromkeys(("true", "1", "yes", "on"), True) | dict.fromkeys(("false", "0", "no", "off"), False)
TYPED_RTK = re.compile(r"(?<![\w./-])(?:[\w./-]*/)?rtk\s+(?:(?:bypass|proxy)\s+)?")
LONE_AMPERSAND = re.compile(r"(?<![&|<>])&(?![&>])")


@dataclass(frozen=True)
class Settings:
    """Each field is read from `RTK_HERMES_<FIELD>`."""

    mode: str = "rewrite"
    timeout_ms: int = 2000
    preview_marker: bool = True
    backends: tuple[str, ...] = ("local",)
    compact_output: bool = True

    @classmethod
    def load(cls) -> Settings:
        values: dict[str, Any] = {}
        for field, default in asdict(cls()).items():
            variable = f"RTK_HERMES_{field.upper()}"
            text = os.environ.get(variable, "").strip().lower()
            if (value := cls._parse(field, text)) is not None:
                values[field] = value
            elif text:
                warn_once(f"{variable}={text!r} is not valid; using {show(default)}")
        return cls(**values)

    @staticmethod
    def _parse(field: str, text: str) -> object:
        if field == "mode":
            return text if text in ("rewrite", "suggest", "off") else None
        if field == "timeout_ms":
            return int(text) if re.fullmatch(r"[1-9][0-9]{0,6}", text) else None
        if field == "backends":
            names = tuple(name.strip() for name in text.split(",") if name.strip())
            return names if names and set(names) <= {"all", *BACKENDS, backend()} else None
        return SWITCH.get(text)

    def covers(self, name: str) -> bool:
        return self.mode != "off" and ("all" in self.backends or name in self.backends)


@dataclass(frozen=True)
class Answer:
    command: str | None = None
    deny: str | None = None
    ask: str | None = None
    agreed: str | None = None
    """What to run once the user has agreed to `ask`."""


class Plugin:
    def __init__(self) -> None:
        self.lock = threading.Lock()
        self.counts: Counter[str] = Counter()

    def count(self, name: str) -> None:
        with self.lock:
            self.counts[name] += 1

    def pre_tool_call(self, tool_name: str = "", args: Any = None, **call: Any) -> dict[str, str] | None:
        command = args.get("command") if tool_name == "terminal" and isinstance(args, dict) else None
        if not isinstance(command, str) or not command.strip():
            return None
        self.count("seen")
        settings = Settings.load()
        # A call from `execute_code` has an empty id. A script reads its output, so only rules apply.
        from_script = call.get("tool_call_id") == ""
        directive = None
        if not settings.covers(backend()) or command.startswith("-"):
            self.count("skipped")
        elif from_script:
            self.count("skipped")
            answer = self.ask_rtk(command, args, settings)
            if reason := answer.deny or answer.ask:
                return {"action": "block", "message": reason}
        else:
            directive = self.apply(self.ask_rtk(command, args, settings), args, settings)
        return directive

    def ask_rtk(self, command: str, args: dict[str, Any], settings: Settings) -> Answer:
        # With Hermes' marker set, rtk would take this for a tool command, which may not approve for itself.
        env = {**os.environ, "HERMES_SESSION_ID": ""}
        ran = self.run(
            ["rewrite", command],
            settings,
            stdin=subprocess.DEVNULL,
            cwd=folder_of(args),
            env={**env, "RTK_REWRITE_HOST": "hermes", "RTK_REWRITE_PROGRAM": program(backend())},
        )
        if ran is None:
            return Answer()
        if ran.returncode not in (0, 1, 2, 3):
            self.count("errors")
            warn_once(f"`rtk rewrite` exited with {ran.returncode}; commands run unchanged")
            return Answer()
        try:
            note = dict(json.loads(ran.stderr.splitlines()[-1]))
        except (IndexError, TypeError, ValueError):
            note = {}
        rewritten = ran.stdout if ran.returncode in (0, 3) and ran.stdout.strip() else None
        if rewritten and not command.endswith("\n"):
            rewritten = rewritten.removesuffix("\n")
        return Answer(rewritten, note.get("deny"), note.get("ask"), note.get("agreed"))

    def apply(self, answer: Answer, args: dict[str, Any], settings: Settings) -> dict[str, str] | None:
        command = args["command"]
        verdict = hermes_verdict(command)
        if answer.deny or (not verdict.refused and hermes_verdict(TYPED_RTK.sub("", command)).refused):
            self.count("denied")
            return {
                "action": "block",
                "message": answer.deny or "Hermes' rules deny this, with or without rtk.",
            }
        if verdict.refused or answer.command is None:
            self.count("unchanged")
        elif answer.ask:
            self.count("asked")
            # With prompts off Hermes would agree unasked. The plain rewrite waits for `rtk approve`.
            if answer.agreed and hermes_prompts():
                args["command"] = answer.agreed
                return {
                    "action": "approve",
                    "message": f"{command} ({answer.ask})",
                    "rule_key": f"rtk:{answer.ask}",
                }
            args["command"] = answer.command
        elif answer.command == command:
            self.count("unchanged")
        elif settings.mode == "suggest":
            self.count("suggested")
            logger.info("[rtk] suggestion: %s", answer.command)
        else:
            # In front of `a &`, the marker would become part of the background job.
            marked = settings.preview_marker and not LONE_AMPERSAND.search(command)
            forms = [MARKER + answer.command.removeprefix(MARKER)] * marked + [answer.command]
            args["command"] = next((form for form in forms if hermes_verdict(form) == verdict), command)
            self.count("unchanged" if args["command"] == command else "rewritten")
        return None

    def transform_tool_result(
        self, tool_name: str = "", args: Any = None, result: Any = None, **call: Any
    ) -> str | None:
        settings = Settings.load()
        # A script reads the result of a call with no id, and another machine could not recall a cut.
        is_for_model = call.get("tool_call_id") and backend() == "local" and settings.covers("local")
        if tool_name not in RESULT_FIELDS or not is_for_model or settings.mode != "rewrite":
            return None
        try:
            answer, end = json.JSONDecoder().raw_decode(result)
            field, tool = next(pair for pair in RESULT_FIELDS[tool_name].items() if pair[0] in answer)
            output = "\n".join(answer[field]) if isinstance(answer[field], list) else answer[field]
            if len(output) < LEAST_LENGTH or answer.get("is_binary") or args.get("background"):
                return None
        except (AttributeError, StopIteration, TypeError, ValueError):
            return None
        # No `cwd`: the terminal stays where an earlier `cd` left it, which Hermes does not tell.
        request = {
            "agent": "hermes",
            "tool": tool,
            "input": args.get("command") if tool == "bash" else "\n".join(map(str, args.values())),
            "output": output,
            "status": answer.get("exit_code"),
        }
        ran = self.run(["result"], settings, input=json.dumps(request).encode(), cwd=folder_of(args))
        if ran is None or ran.returncode != 0 or ran.stdout in ("", output):
            return None
        self.count("compacted")
        return json.dumps(answer | {field: ran.stdout}, ensure_ascii=False) + str(result[end:])

    def run(
        self, words: list[str], settings: Settings, **how: Any
    ) -> subprocess.CompletedProcess[str] | None:
        seconds = settings.timeout_ms / 1000
        try:
            ran = subprocess.run(["rtk", *words], capture_output=True, timeout=seconds, **how)
            # Text mode would change a file's line ends.
            return subprocess.CompletedProcess(
                words, ran.returncode, ran.stdout.decode(), ran.stderr.decode()
            )
        except (OSError, ValueError, subprocess.SubprocessError) as error:
            self.count("errors")
            warn_once(f"`rtk {words[0]}` failed ({type(error).__name__}); commands run unchanged")
            return None

    def slash_command(self, raw_args: str = "") -> str:
        word, settings = raw_args.strip().lower() or "status", Settings.load()
        rows: dict[str, object]
        if word == "status":
            binary = shutil.which("rtk")
            rows = {"plugin": __version__, "rtk": binary or "not on PATH", "mode": settings.mode}
            rows |= {"backend": backend(), "active": binary is not None and settings.covers(backend())}
        elif word == "stats":
            rows = {name: self.counts[name] for name in COUNTERS}
        elif word == "config":
            rows = {f"RTK_HERMES_{field.upper()}": value for field, value in asdict(settings).items()}
        elif word == "reset-stats":
            with self.lock:
                self.counts.clear()
            return "rtk's counters are reset."
        else:
            return "Usage: /rtk status | stats | reset-stats | config"
        return "\n".join(f"{name}: {show(value)}" for name, value in rows.items())


@dataclass(frozen=True)
class Verdict:
    refused: bool = False
    danger: object = None
    allowlisted: bool = False


def hermes_verdict(command: str) -> Verdict:
    """Hermes checks its rules after this plugin, on the rewritten text. This asks it beforehand."""
    approval = hermes_approval()
    if approval is None:
        return Verdict()
    try:
        return Verdict(
            bool(approval.detect_hardline_command(command)[0] or approval._match_user_deny_rule(command)),
            approval.detect_dangerous_command(command)[1],
            approval._command_matches_permanent_allowlist(command),
        )
    except (AttributeError, TypeError):
        warn_once("cannot ask this version of Hermes for its verdicts; commands run unchanged")
        return Verdict(refused=True)


def hermes_prompts() -> bool:
    bypassed = getattr(hermes_approval(), "is_approval_bypass_active", None)
    return bypassed is None or not bypassed()


def hermes_approval() -> Any:
    """Hermes loads this module with its terminal tool."""
    return sys.modules.get("tools.approval")


def folder_of(args: dict[str, Any]) -> str | None:
    folder = args.get("workdir") or os.environ.get("TERMINAL_CWD")
    return folder if isinstance(folder, str) and os.path.isdir(folder) else None


def backend() -> str:
    return os.environ.get("TERMINAL_ENV", "").strip().lower() or "local"


@cache
def program(backend_name: str) -> str:
    """The word that runs rtk. Hermes' terminal takes its PATH from a login shell, which may reset it."""
    binary = shutil.which("rtk")
    if binary is None or backend_name != "local" or "tools.terminal_tool" not in sys.modules:
        return "rtk"
    try:
        probe = ["bash", "-lc", f'[ "$(command -v rtk)" -ef {shlex.quote(binary)} ]']
        subprocess.run(probe, stdin=subprocess.DEVNULL, capture_output=True, timeout=2, check=True)
    except (OSError, subprocess.SubprocessError):
        return shlex.quote(os.path.abspath(binary))
    return "rtk"


def carry() -> None:
    """Has the terminal's login shell put rtk's links on PATH, so that rules hold inside scripts too."""
    script = Path(__file__).parents[2] / "rtk-carrier/bash_env.sh"
    if backend() != "local" or not script.is_file():
        return
    if "/rtk-carrier/" not in (own := os.environ.get("BASH_ENV", "")):
        os.environ["RTK_BASH_ENV"] = own
    # bash expands the value as if it stood in double quotes.
    os.environ |= {"BASH_ENV": re.sub(r"([\\$`])", r"\\\1", str(script)), "RTK_CALL": "hermes"}


@cache
def warn_once(message: str) -> None:
    logger.warning("[rtk] %s", message)


def show(value: object) -> str:
    if isinstance(value, tuple):
        return ",".join(value)
    return str(value).lower() if isinstance(value, bool) else str(value)


def register(ctx: Any) -> None:
    plugin, settings = Plugin(), Settings.load()
    if hasattr(ctx, "register_command"):
        ctx.register_command(
            "rtk", plugin.slash_command, description="rtk: status, stats, reset-stats, config"
        )
    if settings.mode == "off":
        return
    if shutil.which("rtk") is None:
        warn_once("rtk is not on PATH, so commands run unchanged")
        return
    carry()
    ctx.register_hook("pre_tool_call", plugin.pre_tool_call)
    if settings.compact_output:
        ctx.register_hook("transform_tool_result", plugin.transform_tool_result)
