"""What a binary needs of a machine. It is read from the file, so a package cannot promise more."""

import re
import struct
from dataclasses import dataclass

# The oldest that Rust supports, which is also the oldest that has a wheel tag for aarch64.
OLDEST_GLIBC = 17
ELF_CPUS = {0x3E: "x86_64", 0xB7: "aarch64"}
MACH_CPUS = {0x01000007: "x86_64", 0x0100000C: "aarch64"}
PE_CPUS = {0x8664: "x86_64", 0xAA64: "aarch64"}
PT_INTERP = 3
# Where each load command keeps the oldest macOS: LC_VERSION_MIN_MACOSX and LC_BUILD_VERSION.
MACOS_VERSION_AT = {0x24: 8, 0x32: 12}


@dataclass(frozen=True)
class Platform:
    system: str
    cpu: str
    wheel_tags: list[str]
    # The C library that it loads, on Linux.
    libc: str | None = None

    @property
    def program(self) -> str:
        return "rtk.exe" if self.system == "windows" else "rtk"


def number(binary: bytes, kind: str, offset: int) -> int:
    return int(struct.unpack_from(f"<{kind}", binary, offset)[0])


def linux(binary: bytes) -> Platform:
    cpu = ELF_CPUS[number(binary, "H", 18)]
    first, size, count = number(binary, "Q", 32), number(binary, "H", 54), number(binary, "H", 56)
    if all(number(binary, "I", first + index * size) != PT_INTERP for index in range(count)):
        return Platform("linux", cpu, [f"manylinux_2_{OLDEST_GLIBC}_{cpu}", f"musllinux_1_1_{cpu}"])
    newest = max(OLDEST_GLIBC, max(map(int, re.findall(rb"\0GLIBC_2\.(\d+)", binary))))
    return Platform("linux", cpu, [f"manylinux_2_{newest}_{cpu}"], "glibc")


def macos(binary: bytes) -> Platform:
    cpu, command = MACH_CPUS[number(binary, "I", 4)], 32
    for _ in range(number(binary, "I", 16)):
        if at := MACOS_VERSION_AT.get(number(binary, "I", command)):
            version = macos_tag(*struct.unpack_from("<BBH", binary, command + at)[::-1])
            return Platform("darwin", cpu, [f"macosx_{version}_{cpu.replace('aarch64', 'arm64')}"])
        command += number(binary, "I", command + 4)
    raise ValueError("it names no macOS version")


def macos_tag(major: int, minor: int, patch: int) -> str:
    """Installers know only whole releases, 10.N or N.0, so a version between two gets the later."""
    if major == 10:
        return f"10_{minor + bool(patch)}"
    return f"{major + bool(minor or patch)}_0"


def windows(binary: bytes) -> Platform:
    cpu = PE_CPUS[number(binary, "H", number(binary, "I", 60) + 4)]
    return Platform("windows", cpu, ["win_amd64" if cpu == "x86_64" else "win_arm64"])


def of(binary: bytes) -> Platform | None:
    """`None` unless it is a 64-bit program for Linux (static or glibc), macOS or Windows."""
    readers = {b"\x7fELF\x02\x01": linux, b"\xcf\xfa\xed\xfe": macos, b"MZ": windows}
    try:
        return next((read(binary) for magic, read in readers.items() if binary.startswith(magic)), None)
    except (KeyError, ValueError, struct.error):
        return None
