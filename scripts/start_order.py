#!/usr/bin/env python3
"""Writes build/start.ld, which has the linker put the code of the frequent calls together.

Most of such a call's cost is page faults, one for each 64 KiB that it touches. Needs valgrind, and symbols:

    CARGO_PROFILE_RELEASE_STRIP=false cargo build --release && scripts/start_order.py target/release/rtk
"""

import json
import os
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
CALLGRIND = ["-q", "--tool=callgrind", "--demangle=no", "--dump-before=execve"]
# The status of `rtk rewrite` where the agent is to ask as usual.
REWRITTEN = 3
RULES = '[permissions]\ndeny = ["git push --force", "tree -a /"]\nask = ["npm publish"]\n'
# valgrind stops before the first, and hides the vDSO that the others set up.
UNSEEN = {"__execve", "_dl_new_object", "_dl_lookup_symbol_x", "_dl_setup_hash", "_dl_name_match_p"}


class Trial:
    """A home with links, in which calls are traced up to the moment that they end or become the tool."""

    def __init__(self, rtk: Path, home: Path) -> None:
        self.home = home
        for folder in ("first", "second"):
            (home / folder).mkdir()
            shutil.copy("/bin/true", home / folder / "tree")
        self.variables = {"HOME": str(home), "PATH": f"{home}/first:{home}/second:{os.defpath}"}
        self.run("git", "init")
        self.run(rtk, "shim", "install")
        self.links = Path(self.run(rtk, "shim", "path").strip())
        self.variables["PATH"] = f"{self.links}:{self.variables['PATH']}"

    def run(self, *words: str | Path, stdin: str = "") -> str:
        done = subprocess.run(
            words, env=self.variables, cwd=self.home, input=stdin, capture_output=True, text=True
        )
        if done.returncode not in (0, REWRITTEN):
            sys.exit(done.stderr)
        return done.stdout

    def functions_called(self, *words: str | Path, stdin: str = "") -> set[str]:
        # A first call may make folders.
        self.run(*words, stdin=stdin)
        self.run(str(shutil.which("valgrind")), *CALLGRIND, *words, stdin=stdin)
        found: set[str] = set()
        for profile in self.home.glob("callgrind.out.*"):
            found.update(re.findall(r"^c?fn=\(\d+\) ([^'\n]+)", profile.read_text(), re.MULTILINE))
            profile.unlink()
        return found


def groups_of_functions(rtk: Path, trial: Trial) -> list[set[str]]:
    """Those of the most frequent calls come first."""
    link: list[str | Path] = [trial.links / "tree", "src"]
    passed = trial.functions_called(*link)
    trial.variables["RTK_STAMP"] = "1:1:0"
    groups = [passed | trial.functions_called(*link)]
    del trial.variables["RTK_STAMP"]
    (trial.home / ".config/rtk").mkdir(parents=True, exist_ok=True)
    (trial.home / ".config/rtk/config.toml").write_text(RULES)
    groups.append(trial.functions_called(*link))
    hook = json.dumps({"tool_name": "Bash", "tool_input": {"command": "git status && ls -la"}})
    result = json.dumps(
        {"agent": "claude", "input": "git log | head", "output": "a\n" * 9, "conversation": "a"}
    )
    for words, stdin in [
        ("shim carry tool 1", ""),
        ("shim check claude", hook),
        ("git status", ""),
        ("result", result),
        ("hook claude", hook),
        ("rewrite ls", ""),
    ]:
        groups.append(trial.functions_called(rtk, *words.split(), stdin=stdin))
    return groups


def members_of_libc(functions: set[str]) -> set[str]:
    archive = subprocess.check_output(["cc", "-print-file-name=libc.a"], text=True).strip()
    symbols = subprocess.check_output(["nm", "-A", archive], text=True, stderr=subprocess.DEVNULL)
    defined = re.findall(r":([\w.-]+)\.o:\w+ [TtWi] (\S+)$", symbols, re.MULTILINE)
    return {VARIANT.sub("-[ae]v*", member) for member, name in defined if name in functions}


def sections_of_ours(functions: set[str]) -> set[str]:
    return {f"*(.text.*{HASHES.sub('*', name)})" for name in functions if name.startswith(("_ZN", "_R"))}


def main() -> None:
    rtk = Path(sys.argv[1]).resolve()
    with tempfile.TemporaryDirectory() as folder:
        groups = groups_of_functions(rtk, Trial(rtk, Path(folder)))
    members = sorted(members_of_libc(UNSEEN.union(*groups)))
    code = ["*crt1.o(.text)", "*crtbegin*.o(.text)", "*(.text.main)", "*(.iplt)"]
    code += ["*libgcc_eh.a:unwind-dw2-fde*.o(.text .text.*)"]
    code += [f"*libc.a:{member}.o(.text .text.*)" for member in members]
    code += dict.fromkeys(section for group in groups for section in sorted(sections_of_ours(group)))
    constants = [f"*libc.a:{member}.o(.rodata .rodata.*)" for member in members]
    text = "/* Written by scripts/start_order.py. A name that is out of date only costs time. */\n"
    for name, lines, place in [
        (".rodata.start", constants, "BEFORE .rodata"),
        (".text.start", code, "BEFORE .text"),
    ]:
        body = "".join(f"  {line}\n" for line in lines)
        text += f"SECTIONS {{ {name} : {{\n{body}}} }} INSERT {place};\n"
    SCRIPT.write_text(text)


if __name__ == "__main__":
    main()
