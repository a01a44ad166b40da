"""Writes one binary's Python wheel and npm package. Usage: pack.py TARGET BINARY FOLDER

In both, the command is the binary itself. A launcher would put Python or Node into every hook's call, and
an install script to replace it does not run under `--ignore-scripts`. So each platform has its own package.
"""

import base64
import hashlib
import io
import json
import stat
import sys
import tarfile
import tomllib
import zipfile
from pathlib import Path

import platforms
from platforms import Platform

ROOT = Path(__file__).resolve().parents[1]
CRATE = tomllib.loads((ROOT / "Cargo.toml").read_text(encoding="utf-8"))["package"]
README, LICENSE = (ROOT / "README.md").read_bytes(), (ROOT / "LICENSE").read_bytes()
NODE_NAMES = {"x86_64": "x64", "aarch64": "arm64", "windows": "win32"}


def mode(name: str, platform: Platform) -> int:
    return 0o755 if name.endswith(f"/{platform.program}") else 0o644


def headers(*fields: tuple[str, str]) -> bytes:
    return "".join(f"{name}: {value}\n" for name, value in fields).encode()


def record(name: str, content: bytes) -> str:
    digest = base64.urlsafe_b64encode(hashlib.sha256(content).digest()).rstrip(b"=").decode()
    return f"{name},sha256={digest},{len(content)}\n"


def write_wheel(binary: bytes, platform: Platform, folder: Path) -> None:
    stem = f"{CRATE['name'].replace('-', '_')}-{CRATE['version'].replace('-', '')}"
    info = f"{stem}.dist-info"
    metadata = headers(
        ("Metadata-Version", "2.4"),
        ("Name", CRATE["name"]),
        ("Version", CRATE["version"]),
        ("Summary", CRATE["description"]),
        ("Keywords", ",".join(CRATE["keywords"])),
        ("License-Expression", CRATE["license"]),
        ("License-File", "LICENSE"),
        ("Description-Content-Type", "text/markdown"),
    )
    tags = [("Tag", f"py3-none-{tag}") for tag in platform.wheel_tags]
    files = {
        f"{stem}.data/scripts/{platform.program}": binary,
        f"{info}/METADATA": metadata + b"\n" + README,
        f"{info}/WHEEL": headers(
            ("Wheel-Version", "1.0"), ("Generator", CRATE["name"]), ("Root-Is-Purelib", "false"), *tags
        ),
        f"{info}/licenses/LICENSE": LICENSE,
    }
    files[f"{info}/RECORD"] = ("".join(map(record, files, files.values())) + f"{info}/RECORD,,\n").encode()
    with zipfile.ZipFile(folder / f"{stem}-py3-none-{'.'.join(platform.wheel_tags)}.whl", "w") as wheel:
        for name, content in files.items():
            entry = zipfile.ZipInfo(name)
            entry.external_attr = (stat.S_IFREG | mode(name, platform)) << 16
            wheel.writestr(entry, content, zipfile.ZIP_DEFLATED)


def write_npm_package(binary: bytes, platform: Platform, folder: Path) -> None:
    system, cpu = (NODE_NAMES.get(name, name) for name in (platform.system, platform.cpu))
    # A registry holds one file for each version.
    version = f"{CRATE['version']}-{system}-{cpu}"
    manifest = {key: CRATE[key] for key in ("name", "description", "keywords", "license")}
    manifest |= {"version": version, "bin": {"rtk": f"bin/{platform.program}"}, "os": [system], "cpu": [cpu]}
    manifest |= {"libc": [platform.libc]} if platform.libc else {}
    files = {
        "package.json": json.dumps(manifest, indent=2).encode() + b"\n",
        f"bin/{platform.program}": binary,
        "README.md": README,
        "LICENSE": LICENSE,
    }
    with tarfile.open(folder / f"{CRATE['name']}-{version}.tgz", "w:gz", compresslevel=6) as package:
        for name, content in files.items():
            entry = tarfile.TarInfo(f"package/{name}")
            entry.size, entry.mode = len(content), mode(name, platform)
            package.addfile(entry, io.BytesIO(content))


def main(target: str, file: str, folder: str) -> None:
    binary = Path(file).read_bytes()
    platform = platforms.of(binary)
    if not platform:
        sys.exit(f"{file} is no program that a package can hold; --archive-only leaves the packages out")
    if not {platform.cpu, platform.system} <= set(target.split("-")):
        sys.exit(f"{file} is for {platform.cpu} {platform.system}, not for {target}")
    write_wheel(binary, platform, Path(folder))
    write_npm_package(binary, platform, Path(folder))


if __name__ == "__main__":
    main(*sys.argv[1:])
