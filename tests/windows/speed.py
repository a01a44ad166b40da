#!/usr/bin/env python3
"""What a passed-through call adds under wine, against a bare program that starts the tool and waits.

Usage: tests/windows/speed.py [release|debug]
"""

import statistics
import subprocess
import sys

from wine import ROOT, User, started

ROUNDS = 300


def main(profile: str) -> None:
    subprocess.run([ROOT / "tests/windows/setup"], check=True)
    build = ["build", "--features=stand-in", "--bins", "--examples"] + ["--release"] * (profile == "release")
    subprocess.run([ROOT / "tests/windows/cargo", *build], check=True)
    with started() as wine:
        user = User(wine, profile=profile)
        tool = user.tool("git")
        user.ok(user.rtk, "shim", "install")
        user.path.insert(0, user.ok(user.rtk, "shim", "path").strip())
        commands = [f"{tool}|status", f"{user.host}|bare|{tool}|status", f"{user.path[0]}\\git.exe|status"]
        rounds = user.ok(user.host, "time", str(ROUNDS), *commands).splitlines()
    columns = zip(*(map(float, line.split()) for line in rounds), strict=True)
    alone, bare, linked = (statistics.median(times) * 1000 for times in columns)
    print(f"The tool takes {alone:.1f} ms.")
    print(f"A bare program adds {bare - alone:.1f} ms, and a link {linked - alone:.1f} ms.")
    print(f"Ratio {(linked - alone) / (bare - alone):.2f}; the goal is at most 1.5.")


if __name__ == "__main__":
    main(sys.argv[1] if sys.argv[1:] else "release")
