#!/usr/bin/env python3
"""Writes build/start.ld, which has the linker put the code of a passed-through call together.

Most of that call's cost is page faults, one for each 64 KiB that it touches. Needs valgrind, and symbols:

    CARGO_PROFILE_RELEASE_STRIP=false cargo build --release && scripts/start_order.py target/release/rtk
"""

import re
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

SCRIPT = Path(__file__).resolve().parents[1] / "build/start.ld"
# What changes in a symbol from build to build, and in a member of libc from processor to processor.
HASHES = re.compile(r"17h[0-9a-f]{16}E.*|Cs[0-9A-Za-z]+_|(?<=[A-Za-z_])B[0-9A-Za-z]{1,2}_|\.llvm\..*")
VARIANT = re.compile(r"-(avx|sse|evex).*")


def functions_called(rtk: Path, home: Path) -> set[str]:
    """By a link outside any agent and inside one, up to the moment that it becomes the tool."""
    for folder in ("first", "second"):
        (home / folder).mkdir()
        shutil.copy("/bin/true", home / folder / "tree")
    variables = {"HOME": str(home), "PATH": f"{home}/first:{home}/second"}
    subprocess.run([rtk, "shim", "install"], env=variables, stdout=subprocess.DEVNULL, check=True)
    links = subprocess.check_output([rtk, "shim", "path"], env=variables, text=True).strip()
    variables["PATH"] = f"{links}:{variables['PATH']}"
    subprocess.run([f"{links}/tree"], env=variables, check=True)
    valgrind = [
        str(shutil.which("valgrind")),
        "-q",
        "--tool=callgrind",
        "--demangle=no",
        "--dump-before=execve",
    ]
    for more in ({}, {"RTK_STAMP": "1:1:0"}):
        subprocess.run(
            [*valgrind, f"{links}/tree"], env=variables | more, cwd=home, stdout=subprocess.PIPE, check=True
        )
    profiles = "".join(file.read_text() for file in home.glob("callgrind.out.*"))
    return set(re.findall(r"^c?fn=\(\d+\) ([^'\n]+)", profiles, re.MULTILINE))


def members_of_libc(functions: set[str]) -> set[str]:
    archive = subprocess.check_output(["cc", "-print-file-name=libc.a"], text=True).strip()
    symbols = subprocess.check_output(["nm", "-A", archive], text=True, stderr=subprocess.DEVNULL)
    defined = re.findall(r":([\w.-]+)\.o:\w+ [TtWi] (\S+)$", symbols, re.MULTILINE)
    return {VARIANT.sub("-[ae]v*", member) for member, name in defined if name in functions}


def main() -> None:
    with tempfile.TemporaryDirectory() as home:
        functions = functions_called(Path(sys.argv[1]).resolve(), Path(home))
    ours = {HASHES.sub("*", name) for name in functions if name.startswith(("_ZN", "_R"))}
    lines = ["*crt1.o(.text)", "*crtbegin*.o(.text)", "*(.text.main)"]
    lines += [f"*libc.a:{member}.o(.text .text.*)" for member in sorted(members_of_libc(functions))]
    lines += [f"*(.text.*{name})" for name in sorted(ours)]
    body = "".join(f"  {line}\n" for line in lines)
    SCRIPT.write_text(
        f"/* Written by scripts/start_order.py. A name that is out of date only costs time. */\n"
        f"SECTIONS {{ .text.start : ALIGN(65536) {{\n{body}}} }} INSERT BEFORE .text;\n"
    )


if __name__ == "__main__":
    main()
