#!/usr/bin/env python3
"""Measures what `rtk result` saves on recordings of real work, by agent, with the o200k tokenizer.

docs/reference/recordings.md describes the folder and the figures. No recorded command is run.
"""

import argparse
import gzip
import json
import os
import re
import subprocess
import sys
import tempfile
from collections import Counter, defaultdict
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Self

from yardstick.tokens import count_tokens, installed

WORD = re.compile(r"[\w./-]{6,200}")
LOOKS_LIKE_CODE = re.compile(r"[a-z][A-Z]|\w[_/.]\w")
NUMBER_IN_MARGIN = re.compile(r"^ *\d+(\t|→|\. )")
ARGUMENTS = r"\s[^;&|<>\n]*"
PRINTS_A_FILE = re.compile(rf"(cat|nl|head|tail|sed -n){ARGUMENTS}(\|\s*(head|tail|sed -n){ARGUMENTS})?")
NAMES_A_LOG = re.compile(r"/tmp/|\.(log|out|output|txt)\b")
UNPADDED_SINCE = "2026-04"
"""Claude Code padded its line numbers until then, which left more to save than there is today."""


@dataclass
class Result:
    fields: dict[str, Any]
    shown: str

    @classmethod
    def replayed(cls, fields: dict[str, Any], session: dict[str, Any], rtk: Path, home: str) -> Self:
        if fields["tool"] not in ("bash", "read", "grep", "glob") or "full" in fields:
            return cls(fields, fields["output"])
        request = {name: fields.get(name) for name in ("tool", "output", "status", "cwd", "script")} | {
            "agent": session["agent"].removesuffix("-script"),
            "conversation": f"{session['name']} {fields.get('context', 0)}",
            "input": fields["command"],
            "continues": fields.get("poll"),
        }
        env = {"HOME": home, "TMPDIR": home, "PATH": os.defpath}
        shown = subprocess.check_output(
            [rtk, "result"], input=json.dumps(request).encode(), env=env, cwd=home
        )
        return cls(fields, shown.decode(errors="replace"))

    @property
    def raw(self) -> str:
        return str(self.fields["output"])

    def used_next(self) -> set[str]:
        """What the model's next calls took from the raw output: names, paths and long lines."""
        calls = self.fields.get("next", "")[:20_000]
        names = (word.strip(".-") for word in WORD.findall(calls) if LOOKS_LIKE_CODE.search(word))
        lines = (line.lstrip("+- \t").rstrip() for line in calls.split("\n"))
        candidates = {*names, *(line for line in lines if len(line) >= 20)}
        return {text for text in candidates if text in self.raw and text not in self.fields["command"]}

    def shows(self, text: str) -> bool:
        """A path also counts from the working folder, or in pieces under a heading."""
        is_path = "/" in text and " " not in text
        pieces = text.replace(self.fields.get("cwd") or "\0", "").split("/") if is_path else [text]
        return all(piece in self.shown for piece in pieces)

    def is_damaged(self) -> bool:
        tool, command = self.fields["tool"], self.fields["command"]
        is_file = tool == "read" or (tool == "bash" and PRINTS_A_FILE.fullmatch(command))
        if not is_file or NAMES_A_LOG.search(command):
            return False
        return not all(NUMBER_IN_MARGIN.sub("", line).strip() in self.shown for line in self.raw.split("\n"))


def records(folder: Path, name: str) -> list[dict[str, Any]]:
    plain = folder / f"{name}.jsonl"
    with plain.open("rb") if plain.exists() else gzip.open(f"{plain}.gz") as file:
        return [json.loads(line) for line in file]


def measure(session: dict[str, Any], options: argparse.Namespace) -> Counter[str]:
    with tempfile.TemporaryDirectory() as home:
        results = [
            Result.replayed(it, session, options.rtk, home) for it in records(options.folder, session["name"])
        ]
    tokens = count_tokens(
        list({text for it in results for text in (it.raw, it.shown)}), options.work / "tools"
    )
    sums = Counter(sessions=1)
    in_context: dict[int, list[str]] = defaultdict(list)
    for result in results:
        before, after = tokens[result.raw], tokens[result.shown]
        earlier = in_context[result.fields.get("context", 0)]
        if result.shown.rstrip("\n") != result.raw.rstrip("\n"):
            hidden = [text for text in result.used_next() if not result.shows(text)]
            lost = sorted(text for text in hidden if not any(text in seen for seen in earlier))
            is_damaged = result.is_damaged()
            sums.update(changed=1, lost=int(bool(lost)), damaged=int(is_damaged))
            if lost or is_damaged:
                after += before
                if options.faults:
                    print(session["name"], repr(result.fields["command"][:100]), lost[:1], file=sys.stderr)
        earlier += [result.fields["command"], result.shown]
        weights = {
            "shell": int(result.fields["tool"] == "bash"),
            "all": 1,
            "held": result.fields.get("left", 1),
        }
        for name, weight in weights.items():
            sums.update({f"{name} before": before * weight, f"{name} after": after * weight})
    return sums


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("rtk", type=lambda path: Path(path).resolve())
    parser.add_argument("folder", type=Path, help="of recordings")
    parser.add_argument("--work", type=Path, default=Path(tempfile.gettempdir(), f"yardstick-{os.getuid()}"))
    parser.add_argument("--only", default="", metavar="TEXT", help="the sessions with this in their name")
    parser.add_argument("--faults", action="store_true", help="name each result that is lost or damaged")
    options = parser.parse_args()
    if not installed(options.work / "tools"):
        sys.exit("the tokenizer is missing: run benches/yardstick/setup")

    sessions = [
        it for it in json.loads((options.folder / "index.json").read_bytes()) if options.only in it["name"]
    ]
    rows: dict[str, Counter[str]] = defaultdict(Counter)
    with ThreadPoolExecutor(os.cpu_count()) as pool:
        for session, sums in zip(sessions, pool.map(lambda it: measure(it, options), sessions), strict=True):
            is_padded = session["agent"] == "claude" and session.get("month", UNPADDED_SINCE) < UNPADDED_SINCE
            rows[session["agent"] + ", padded" * is_padded].update(sums)

    shares, counts = ["shell", "all", "held"], ["sessions", "changed", "lost", "damaged"]
    print(f"{'agent':15}", *(f"{name:>8}" for name in shares + counts))
    for agent, sums in sorted(rows.items()):
        saved = [(sums[f"{it} before"] - sums[f"{it} after"]) / max(sums[f"{it} before"], 1) for it in shares]
        print(f"{agent:15}", *(f"{share:8.1%}" for share in saved), *(f"{sums[name]:8}" for name in counts))


if __name__ == "__main__":
    main()
