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
RULES = '[permissions]\ndeny = ["git push --force", "tree -a /"]\nask = ["npm publish"]\n'
# valgrind stops before the first, and hides the vDSO that the others set up.
UNSEEN = {"__execve", "_dl_new_object", "_dl_lookup_symbol_x", "_dl_setup_hash", "_dl_name_match_p"}


def functions_called(rtk: Path, home: Path, config: str) -> set[str]:
    """By a link outside any agent and inside one, up to the moment that it becomes the tool."""
    for folder in ("first", "second"):
        (home / folder).mkdir(parents=True)
        shutil.copy("/bin/true", home / folder / "tree")
    variables = {"HOME": str(home), "PATH": f"{home}/first:{home}/second"}
    subprocess.run([rtk, "shim", "install"], env=variables, stdout=subprocess.DEVNULL, check=True)
    if config:
        (home / ".config/rtk").mkdir(parents=True, exist_ok=True)
        (home / ".config/rtk/config.toml").write_text(config)
    links = subprocess.check_output([rtk, "shim", "path"], env=variables, text=True).strip()
    variables["PATH"] = f"{links}:{variables['PATH']}"
    call = [f"{links}/tree", "src"]
    subprocess.run(call, env=variables, check=True)
    valgrind = [
        str(shutil.which("valgrind")),
        "-q",
        "--tool=callgrind",
        "--demangle=no",
        "--dump-before=execve",
    ]
    for more in ({}, {"RTK_STAMP": "1:1:0"}):
        subprocess.run([*valgrind, *call], env=variables | more, cwd=home, stdout=subprocess.PIPE, check=True)
    profiles = "".join(file.read_text() for file in home.glob("callgrind.out.*"))
    return set(re.findall(r"^c?fn=\(\d+\) ([^'\n]+)", profiles, re.MULTILINE))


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
        plain = functions_called(rtk, Path(folder, "plain"), "")
        ruled = functions_called(rtk, Path(folder, "ruled"), RULES)
    members = sorted(members_of_libc(plain | ruled | UNSEEN))
    code = ["*crt1.o(.text)", "*crtbegin*.o(.text)", "*(.text.main)", "*(.iplt)"]
    code += ["*libgcc_eh.a:unwind-dw2-fde*.o(.text .text.*)"]
    code += [f"*libc.a:{member}.o(.text .text.*)" for member in members]
    code += sorted(sections_of_ours(plain)) + sorted(sections_of_ours(ruled) - sections_of_ours(plain))
    constants = [f"*libc.a:{member}.o(.rodata .rodata.*)" for member in members]
    text = "/* Written by scripts/start_order.py. A name that is out of date only costs time. */\n"
    for name, lines, place in [
        (".rodata.start", constants, "AFTER .rela.dyn"),
        (".text.start", code, "BEFORE .text"),
    ]:
        body = "".join(f"  {line}\n" for line in lines)
        text += f"SECTIONS {{ {name} : {{\n{body}}} }} INSERT {place};\n"
    SCRIPT.write_text(text)


if __name__ == "__main__":
    main()
