"""Asks an installed tool for its help, and reads options and subcommands out of that."""

import hashlib
import re
import subprocess
import tempfile
from pathlib import Path

FOLDER = Path(__file__).resolve().parents[2] / "target" / "vocabulary"
NAME = r"[a-z][a-z0-9-]*"
OPTION = re.compile(r"(?:^|(?<=[ ,]))(--?)(?:\[no-\])?([A-Za-z0-9#:][\w.-]*?)(?:\.\.\.)?(?=$|[ ,=\[:|])")
# The help shows a value, but the tool takes one only after `=`.
ATTACHED = re.compile(r"--(inspect(-wait|-brk)?=<val>|(dry-run|cascade|validate)='.*)")


def ask(*words: str, in_repository: bool = False) -> str:
    """What the tool prints, in an empty home with no daemon to reach. The tools are pinned, so it is kept."""
    kept = FOLDER / "help" / hashlib.sha256(" ".join(words).encode()).hexdigest()
    if not kept.exists():
        with tempfile.TemporaryDirectory() as home:
            # Or go leaves a process behind that writes there.
            telemetry = Path(home, ".config/go/telemetry")
            telemetry.mkdir(parents=True)
            (telemetry / "mode").write_text("off")
            environment = {
                "PATH": f"{FOLDER}/tools/bin:{FOLDER}/bun/bin:/usr/bin:/bin",
                "HOME": home,
                "JAVA_HOME": f"{FOLDER}/tools/lib/jvm",
                "DOCKER_HOST": f"unix://{home}/none",
                "CHECKPOINT_DISABLE": "1",
                "GH_NO_UPDATE_NOTIFIER": "1",
                "GH_TELEMETRY": "false",
                "npm_config_update_notifier": "false",
                "COLUMNS": "400",
                "NO_COLOR": "1",
            }
            for command in [("git", "init", "-q")] * in_repository + [words]:
                program = next(FOLDER.glob(f"*/bin/{command[0]}"))
                done = subprocess.run(
                    [program, *command[1:]],
                    env=environment,
                    cwd=home,
                    input="",
                    capture_output=True,
                    text=True,
                )
        kept.parent.mkdir(exist_ok=True)
        kept.write_text(done.stdout + done.stderr)
    return re.sub(r"\x1b\[[0-9;]*m", "", kept.read_text())


def entry(spellings: list[str], mark: str = "") -> str:
    """In the catalog's notation, letters first."""
    return "|".join(sorted(dict.fromkeys(spellings), key=lambda spelling: len(spelling) > 2)) + mark


def options(text: str, value: str = r"[ =]\S") -> list[str]:
    """The options that start a line. `value` is what follows the name of one that takes a value."""
    found: list[tuple[list[str], str]] = []
    for line in re.findall(r"^(?: {0,8}|\t)(-\S.*(?:\n {12,}[Aa]lias .*)?)", text, re.MULTILINE):
        head = re.split(r"\s{2,}|\t", line)[0]
        names: list[str] = []
        mark = ""
        for part in re.split(r", ?(?=-)", head):
            if name := OPTION.match(part):
                names.append(name[1] + name[2])
                rest = part[name.end() :]
                if re.match(r"\[|\S* \S*\[=| \[N\]", rest) or ATTACHED.match(part):
                    mark = "?"
                elif re.match(value, rest) and not re.match(r"=(true|false)\b", rest):
                    mark = mark or "="
        other = re.search(r"\b[Aa]lias (?:of|for) (--[\w-]+)", line)
        same = [known for known, _ in found if set(known) & {*names, other and other[1]}]
        if same:
            same[0].extend(names)
        elif names:
            found.append((names, mark))
    return [entry(names, mark) for names, mark in found]


def subcommands(text: str) -> list[str]:
    """The names that are listed under a heading about commands."""
    names: list[str] = []
    is_list = False
    for line in text.splitlines():
        if line[:1].strip():
            is_list = bool(re.fullmatch(r"(?!ALIAS)[\w ()]{0,35}(COMMANDS|[Cc]ommands[\w ()]*:)", line))
        elif is_list and (name := re.match(rf"(?: {{2,4}}|\t)({NAME})[:*]?\s+\S", line)):
            names.append(name[1])
    return [name for name in dict.fromkeys(names) if name != "help"]


def aliases(text: str) -> list[list[str]]:
    """The words of each spelling under the heading of that name."""
    listed = re.search(r"^(?:Aliases:|ALIASES)\s+(.+)", text, re.MULTILINE)
    return [spelling.split() for spelling in listed[1].split(",")] if listed else []
