#!/usr/bin/env python3
"""Checks that imports in src/ point down, no folder has a circle, and only sys/ knows the system."""

import graphlib
import re
import sys
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path

Module = tuple[str, ...]

# A module may import those of the rows above, and in its own row only those that SHARED names.
LAYERS = [
    "exit",
    "error",
    "text",
    "sys",
    "call",
    "paths",
    "files",
    "catalog filter bash",
    "agent reader tool config",
    "policy user_filters store",
    "compact links",
    "run shim rewrite",
    "integrations shell stats helpers",
    "cli",
]
SHARED = {"catalog", "agent", "run"}
DEPTH = {name: depth for depth, row in enumerate(LAYERS) for name in row.split()}

SYSTEM = re.compile(
    r"\b(?:libc|rustix|os::unix|os::fd|cfg!?\((?:not\(|any\(|all\()*(?:unix|windows|target_os))\b"
)
UNIT_TESTS = re.compile(r"^#\[cfg\(test\)\]\n.*", re.MULTILINE | re.DOTALL)
COMMENT = re.compile(r"^\s*//.*", re.MULTILINE)
USE = re.compile(r"^\s*(?:pub\S* )?use ([^;]+);", re.MULTILINE)
INLINE = re.compile(r"\b(?:crate|super)(?:::\w+)+")
REEXPORT = re.compile(r"^pub\S* use ([^;]+);", re.MULTILINE)


def leaves(tree: str) -> Iterator[Module]:
    """`a::b` and `a::c::d` for `a::{b, c::d}`."""
    prefixes: list[Module] = [()]
    for text, end in re.findall(r"([^{},]*)([{},]|$)", re.sub(r" as \w+", "", tree)):
        path = prefixes[-1] + tuple(re.findall(r"\w+", text))
        if end == "{":
            prefixes.append(path)
        elif text.strip():
            yield path
        if end == "}":
            prefixes.pop()


def read_modules(src: Path) -> dict[Module, str]:
    modules = {}
    for file in sorted(src.rglob("*.rs")):
        parts = file.relative_to(src).with_suffix("").parts
        if "tests" not in parts and parts != ("main",):
            code = COMMENT.sub("", UNIT_TESTS.sub("", file.read_text(encoding="utf-8")))
            modules[parts[:-1] if parts[-1] in ("mod", "lib") else parts] = code
    return modules


def owner(start: Module, path: Module, modules: dict[Module, str]) -> Module:
    """The module that defines what `path` names, behind any `pub use`."""
    module = start
    for name in path:
        if name in ("crate", "super"):
            module = module[:-1] if name == "super" else ()
        elif (*module, name) in modules:
            module = (*module, name)
        else:
            exported = (leaf for tree in REEXPORT.findall(modules.get(module, "")) for leaf in leaves(tree))
            source = next((leaf for leaf in exported if leaf[-1] == name and len(leaf) > 1), None)
            return owner(module, source[:-1], modules) if source else module
    return module


def imports(modules: dict[Module, str]) -> Iterator[tuple[Module, Module]]:
    for module, code in modules.items():
        for tree in USE.findall(code) + INLINE.findall(USE.sub("", code)):
            for path in leaves(tree):
                if path[0] in ("crate", "super"):
                    yield module, owner(module, path, modules)


def problems(modules: dict[Module, str]) -> Iterator[str]:
    siblings: dict[str, set[str]] = defaultdict(set)
    for user, used in sorted(set(imports(modules))):
        fork = next(
            (at for at, (one, other) in enumerate(zip(user, used, strict=False)) if one != other), None
        )
        if fork is None:
            continue
        siblings["/".join(user[: fork + 1])].add("/".join(used[: fork + 1]))
        if fork == 0 and DEPTH.get(used[0], 0) + (used[0] not in SHARED) > DEPTH.get(user[0], len(LAYERS)):
            yield f"{'/'.join(user)} imports {'/'.join(used)}, which is not below it"
    while True:
        try:
            graphlib.TopologicalSorter(siblings).prepare()
            break
        except graphlib.CycleError as error:
            circle = error.args[1][::-1]
            yield "circle: " + " -> ".join(circle)
            siblings[circle[0]].discard(circle[1])
    for module, code in modules.items():
        if len(module) == 1 and module[0] not in DEPTH:
            yield f"{module[0]} has no layer"
        if module[:1] != ("sys",) and (found := SYSTEM.search(code)):
            yield f"{'/'.join(module) or 'lib'} names `{found[0]}`, which only sys/ may"


def main() -> int:
    found = list(
        problems(read_modules(Path(sys.argv[1]) if sys.argv[1:] else Path(__file__).parents[1] / "src"))
    )
    for problem in found:
        print(problem)
    return 1 if found else 0


if __name__ == "__main__":
    sys.exit(main())
