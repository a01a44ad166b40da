"""How each tool tells its subcommands and options."""

import json
import re
from collections.abc import Callable
from functools import partial

from help_text import FOLDER, NAME, aliases, ask, entry, options, subcommands

# The spellings of each subcommand, the usual one first and `|` between them, with its options.
Vocabulary = dict[str, list[str]]


def key(spellings: list[str]) -> str:
    return "|".join(sorted(dict.fromkeys(spellings), key=lambda spelling: spelling.count(" ")))


def tree(program: str, under: str = "", flag: str = "--help", value: str = r"[ =]\S") -> Vocabulary:
    """For a tool whose help lists subcommands, each with a help of the same form."""
    found: Vocabulary = {}
    pending: list[list[str]] = [[]]
    while pending:
        path = pending.pop(0)
        spellings = [" ".join([*under.split(), *path])]
        if any(spellings[0] in known.split("|") for known in found):
            continue
        # These hand their options to another program.
        hands_on = path[-1:] in (["compose"], ["copilot"], ["exec"]) and program in ("gh", "podman")
        text = ask(program, "help", *path) if flag == "help" or hands_on else ask(program, *path, flag)
        for words in aliases(text) if path else []:
            spellings.append(
                " ".join(words[1:] if words[0] == "docker" else [*under.split(), *path[:-1], words[-1]])
            )
        found[key(spellings)] = options(text, value)
        pending += [
            [*path, name] for name in subcommands(text) if len(path) < 3 and name not in (program, *path[:-1])
        ]
    return found


def docker() -> Vocabulary:
    return tree("docker") | tree("docker-compose", "compose") | tree("docker-buildx", "buildx")


def podman() -> Vocabulary:
    """Only the same words of help tell that `podman rm` is `podman container rm`."""
    same: dict[tuple[str, ...], tuple[list[str], list[str]]] = {}
    for spellings, entries in tree("podman").items():
        words = spellings.split("|")[0].split()
        is_short = len(words) == 1 or words[:1] in (["container"], ["image"], ["buildx"], ["system"])
        summary = ask("podman", *words, "--help").splitlines()[0] if is_short else spellings
        same.setdefault((summary, *entries), ([], entries))[0].extend(spellings.split("|"))
    return {key(spellings): entries for spellings, entries in same.values()}


def kubectl() -> Vocabulary:
    return tree("kubectl") | {"": options(ask("kubectl", "options"))}


def git() -> Vocabulary:
    read = partial(options, value=r" [<(\[]|=")
    found: Vocabulary = {}
    for name in ask("git", "--list-cmds=builtins").split():
        text = "" if "--" in name else ask("git", name, "-h")
        found[name] = read(text)
        if name in ("notes", "reflog", "remote", "sparse-checkout", "stash", "worktree"):
            for inner in re.findall(rf"git {name} (?:\[[^\n]*?\] )?\[?({NAME})", text):
                # `stash create` takes `-h` for a message.
                text = "" if inner == "create" else ask("git", name, inner, "-h", in_repository=True)
                found[f"{name} {inner}"] = read(text)
    return found


def cargo() -> Vocabulary:
    listed = re.findall(rf"^    ({NAME}) +(?:alias: ({NAME})$|\S)", ask("cargo", "--list"), re.MULTILINE)
    found = {"": options(ask("cargo", "--help"))}
    for name in (
        name for name, meant in listed if not meant and name not in ("clippy", "fmt", "help", "miri")
    ):
        spellings = [name, *(alias for alias, meant in listed if meant == name)]
        found[key(spellings)] = options(ask("cargo", name, "--help"))
    return found


def npm() -> Vocabulary:
    manual = (FOLDER / "tools/lib/node_modules/npm/docs/content/using-npm/config.md").read_text()
    shorthands = re.findall(r"^\* `(-[\w-]+)`: `(.+)`$", manual, re.MULTILINE)
    entries = []
    for name, kind in re.findall(
        r"^#### `([\w-]+)`\n(?s:.*?)^\* Type: (.*(?:\n  .*)*)", manual, re.MULTILINE
    ):
        spellings = [f"--{name}", *(short for short, meant in shorthands if meant == f"--{name}")]
        entries.append(entry(spellings, "" if "Boolean" in kind else "="))
    for meant in dict.fromkeys(meant for _, meant in shorthands if " " in meant or "--no-" in meant):
        entries.append(entry([short for short, other in shorthands if other == meant]))
    found = {"": entries}
    for name, text in re.findall(rf"^    ({NAME}) (.*\n(?: {{8}}.*\n|\n)*)", ask("npm", "-l"), re.MULTILINE):
        others = re.search(r"alias(?:es)?: (.+)", text)
        found[key([name, *(others[1].split(", ") if others else [])])] = []
    return found


def pnpm() -> Vocabulary:
    found: Vocabulary = {}
    listed = re.findall(
        rf"^(?: +{NAME},| {{5}}) ({NAME}(?: {NAME})?)  ", ask("pnpm", "help", "-a"), re.MULTILINE
    )
    for name in listed:
        # The help shows no value for this option.
        text = "" if " " in name else ask("pnpm", "help", name).replace(" --package  ", " --package <name>  ")
        others = re.search(r"^Alias(?:es)?: (.+)", text, re.MULTILINE)
        found[key([name, *(others[1].split(", ") if others else [])])] = options(text)
    return found


def yarn() -> Vocabulary:
    return {
        command["path"].removeprefix("yarn "): [
            entry(option["nameSet"], "=" * ("#0" in option["definition"])) for option in command["options"]
        ]
        for command in json.loads(ask("yarn", "--clipanion=definitions"))
    }


def bun() -> Vocabulary:
    text = ask("bun", "--help")
    found = {"": options(text)}
    for name, rest in re.findall(rf"^  ({NAME}) (.*)", text.split("Flags:")[0], re.MULTILINE):
        # These may fetch something before they print their help.
        is_quiet = name not in ("create", "exec", "feedback", "init", "repl", "upgrade")
        spellings = [name, *re.findall(r"\(bun (\w+)\)", rest)]
        found[key(spellings)] = options(ask("bun", name, "--help")) if is_quiet else []
    return found


def poetry() -> Vocabulary:
    text = ask("poetry", "list")
    names = re.findall(rf"^  ({NAME}(?: {NAME})*)  ", text.split("Available commands:")[1], re.MULTILINE)
    return {"": options(text)} | {name: options(ask("poetry", "help", *name.split())) for name in names}


def plain(*words: str) -> Vocabulary:
    return {"": options(ask(*words))}


def gradle() -> Vocabulary:
    """Its help does not show which options take a value, so this has only those with two names."""
    return {"": [option for option in options(ask("gradle", "--help")) if "|" in option]}


READERS: dict[str, Callable[[], Vocabulary]] = {
    **{
        tool.__name__: tool
        for tool in (bun, cargo, docker, git, gradle, kubectl, npm, pnpm, podman, poetry, yarn)
    },
    **{name: partial(tree, name) for name in ("gh", "helm", "pip", "uv")},
    **{name: partial(tree, name, flag="-help", value="=| '") for name in ("terraform", "tofu")},
    **{
        name: partial(plain, name, "--help")
        for name in ("chmod", "chown", "cp", "ln", "make", "mv", "rm", "rsync")
    },
    "curl": partial(plain, "curl", "--help", "all"),
    "go": partial(tree, "go", flag="help"),
}
