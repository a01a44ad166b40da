#!/usr/bin/env python3
"""Shows how the time and memory of `rtk result` grow with a result's size and a conversation's length."""

import argparse
import json
import resource
import statistics
import subprocess
import sys
import tempfile
from collections.abc import Callable
from pathlib import Path
from typing import Any, NamedTuple

SIZES = [30_000, 3_000_000, 30_000_000]
MOST_GROWTH = 1.5
"""Of the cost of one byte, and of one call. What is above 1 is room for the machine's noise."""


class Kind(NamedTuple):
    tool: str
    command: str
    line: Callable[[int], str]
    frame: str = "%s"


def log_line(n: int) -> str:
    noise = f"   Compiling crate{n} v1.{n % 30}.0\n"
    return noise if n % 3 else f"worker {n % 7} wrote batch {n * 7919 % 100_003} to shard-{n % 13}\n"


KINDS = {
    "a log": Kind("bash", "cargo build 2>&1 | tail -n 2000000", log_line),
    "a search": Kind(
        "grep", "total", lambda n: f"/src/shop/lib/part{n // 9}.py:{n % 9 * 7 + 1}:total += cost({n})\n"
    ),
    "JSON": Kind(
        "bash",
        "./list-orders",
        lambda n: f'  {{\n    "id": {n},\n    "name": "order {n}"\n  }},\n',
        "[\n%s  {}\n]\n",
    ),
    "a numbered read": Kind(
        "read", "/src/shop/a.py", lambda n: f"{n + 1:6}\t    total += cost(items[{n}])\n"
    ),
}


class Cost(NamedTuple):
    seconds: float
    peak_mb: float


def encoded(**fields: Any) -> bytes:
    return json.dumps({"agent": "claude", "status": 0, "cwd": "/src/shop"} | fields).encode()


def call(command: list[str | Path], home: Path, request: bytes) -> tuple[float, bytes]:
    """Gives processor time, which other work on the machine changes far less than time on the clock."""
    before = resource.getrusage(resource.RUSAGE_CHILDREN)
    shown = subprocess.check_output(command, input=request, env={"HOME": str(home)}, cwd=home)
    after = resource.getrusage(resource.RUSAGE_CHILDREN)
    return after.ru_utime + after.ru_stime - before.ru_utime - before.ru_stime, shown


def cost_of(rtk: Path, home: Path, kind: Kind, size: int, rounds: int) -> Cost:
    lines: list[str] = []
    while size > 0:
        lines.append(kind.line(len(lines)))
        size -= len(lines[-1])
    output = kind.frame % "".join(lines)
    request, peak = encoded(tool=kind.tool, input=kind.command, output=output), home / "peak"
    # GNU time reports the peak, since a child of this process would start with this process's own.
    runs = [
        call(["/usr/bin/time", "-f", "%M", "-o", peak, rtk, "result"], home, request) for _ in range(rounds)
    ]
    assert 0 < len(runs[0][1]) < len(output), f"`{kind.command}` was not compacted"
    return Cost(min(seconds for seconds, _ in runs), int(peak.read_text()) / 1024)


def by_size(rtk: Path, home: Path, sizes: list[int], rounds: int) -> list[float]:
    growths = []
    for name, kind in KINDS.items():
        costs = [cost_of(rtk, home, kind, size, rounds) for size in sizes]
        print(name)
        for at, (size, cost) in enumerate(zip(sizes, costs, strict=True)):
            text = f"  {size / 1e6:5g} MB: {cost.seconds * 1000:7.1f} ms, {cost.peak_mb:6.1f} MB"
            if at:
                factor = size / sizes[at - 1]
                slower, larger = (now / before for now, before in zip(cost, costs[at - 1], strict=True))
                growths += [slower / factor, larger / factor]
                text += (
                    f"; {factor:g} times the size, {slower:.1f} times the time, {larger:.1f} times the memory"
                )
            print(text, flush=True)
    return growths


def nth_call(conversation: str, number: int, lists_held: bool) -> bytes:
    """Half of its lines are new, and the call before it showed the others."""
    lines = [
        f"step {n} wrote batch {n * 7919 % 100_003} of the orders\n"
        for n in range(number * 30, number * 30 + 60)
    ]
    held = {"held": [f"toolu_{n:024}" for n in range(number)]} if lists_held else {}
    names = {"conversation": conversation, "call": f"toolu_{number:024}"}
    return encoded(tool="bash", input="./job", output="".join(lines), **names, **held)


def by_length(rtk: Path, home: Path, calls: int, lists_held: bool) -> float:
    """The late calls take turns with the 10th of new conversations, so that load hits both alike."""

    def timed(conversation: str, number: int) -> float:
        seconds, shown = call(
            [rtk, "result"], home, nth_call(f"{conversation} {lists_held}", number, lists_held)
        )
        assert number % 2 == 0 or b"rtk recall" in shown, f"call {number} was not folded"
        return seconds

    for number in range(calls - 1):
        timed("long", number)
    early, late = [], []
    for turn in range(51):
        early.append([timed(f"short {turn}", number) for number in range(10)][-1])
        late.append([timed("long", calls - 2 + 2 * turn + step) for step in (1, 2)][0])
    tenth, last = statistics.median(early), statistics.median(late)
    print(
        f"{'with' if lists_held else 'without'} a list of what is held: call 10 takes {tenth * 1000:.1f} ms, "
        f"call {calls:,} {last * 1000:.1f} ms, {last / tenth:.2f} times as long",
        flush=True,
    )
    return last / tenth


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, epilog="Needs GNU time.")
    parser.add_argument("rtk", type=lambda path: Path(path).resolve(), help="a release build")
    parser.add_argument("--sizes", type=int, nargs="+", default=SIZES, metavar="BYTES")
    parser.add_argument("--calls", type=int, default=1000, help="an even number")
    parser.add_argument("--rounds", type=int, default=3, help="the quickest counts")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as home:
        growths = by_size(options.rtk, Path(home), options.sizes, options.rounds)
        growths += [by_length(options.rtk, Path(home), options.calls, held) for held in (False, True)]
    if max(growths) > MOST_GROWTH:
        sys.exit(f"a cost grew {max(growths):.2f} times, which is more than {MOST_GROWTH}")


if __name__ == "__main__":
    main()
