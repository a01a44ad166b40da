#!/usr/bin/env python3
"""Prints what the help of the installed tools says of their subcommands and options, as JSON.

With --write it goes to the `[from_help]` table of each tool's file in shims/. Run `install` first.
"""

import argparse
import json
import re
import textwrap
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from tools import READERS, Vocabulary

SHIMS = Path(__file__).resolve().parents[2] / "shims"
HEADING = "# Written by scripts/vocabulary/main.py.\n[from_help]\n"


def without_inherited(vocabulary: Vocabulary, has_own_options: bool) -> Vocabulary:
    """A subcommand need not repeat an option that holds for its group, or for the tool."""
    by_name = {spellings.split("|")[0]: entries for spellings, entries in vocabulary.items()}

    def names(entry: str) -> set[str]:
        return set(entry.rstrip("=?").split("|"))

    def is_inherited(entry: str, words: list[str]) -> bool:
        groups = (" ".join(words[:length]) for length in reversed(range(has_own_options, len(words))))
        above = (other for group in groups for other in by_name.get(group, []) if names(other) & names(entry))
        return next(above, None) == entry and entry != "-h|--help"

    return {
        spellings: [entry for entry in entries if not is_inherited(entry, spellings.split("|")[0].split())]
        for spellings, entries in vocabulary.items()
    }


def line(spellings: str, entries: list[str]) -> str:
    name = spellings if re.fullmatch(r"[\w-]+", spellings) else f'"{spellings}"'
    if len(short := f'{name} = "{" ".join(entries)}"\n') <= 120:
        return short
    lines = textwrap.wrap(" ".join(entries), 112, break_on_hyphens=False, break_long_words=False)
    return f'{name} = """\n    ' + "\n    ".join(lines) + '"""\n'


def write(tool: str, vocabulary: Vocabulary) -> None:
    file = SHIMS / f"{tool}.toml"
    before, _, old = file.read_text().partition(HEADING)
    after = old.partition("\n\n")[2]
    table = sorted(without_inherited(vocabulary, "own_options_first = true" in before).items())
    parts = [before.rstrip() + "\n", HEADING + "".join(line(*row) for row in table), after]
    file.write_text("\n".join(filter(None, parts)))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--write", action="store_true")
    parser.add_argument("tools", nargs="*", default=list(READERS))
    arguments = parser.parse_args()
    with ThreadPoolExecutor(4) as pool:
        found = dict(
            zip(arguments.tools, pool.map(lambda tool: READERS[tool](), arguments.tools), strict=True)
        )
    if arguments.write:
        for tool, vocabulary in found.items():
            write(tool, vocabulary)
    else:
        print(json.dumps(found))


if __name__ == "__main__":
    main()
