"""What `scripts/release` writes, checked with other tools than those that wrote it."""

import json
import re
import subprocess
import tarfile
import zipfile

import pytest
from user import CACHE, DIST, PYTHON, ROOT, made

LLVM = CACHE / "rust/lib/rustlib/x86_64-unknown-linux-gnu/bin"
# A real program for Windows. tests/windows has rtk's own.
WINDOWS_PROGRAM = "python/lib/*/site-packages/pip/_vendor/distlib/t64.exe"


def output(*words, **options):
    return subprocess.check_output(words, text=True, **options)


def program_in(wheel, folder):
    with zipfile.ZipFile(wheel) as opened:
        (name,) = (name for name in opened.namelist() if ".data/scripts/" in name)
        return opened.extract(name, folder)


def member(archive, suffix):
    with tarfile.open(archive) as opened:
        return next(opened.extractfile(it).read() for it in opened if it.name.endswith(suffix))


def release(*words):
    return subprocess.run([ROOT / "scripts/release", *words], capture_output=True, text=True)


def test_every_file_has_its_checksum():
    files = [file.name for file in DIST.iterdir() if file.suffix != ".sha256"]
    assert output("sha256sum", "--check", *(f"{file}.sha256" for file in files), cwd=DIST).count(": OK") == 9


@pytest.mark.parametrize(
    ("target", "wheel", "npm"),
    [
        ("x86_64-unknown-linux-gnu", "linux*x86_64", "linux-x64"),
        ("aarch64-unknown-linux-gnu", "linux*aarch64", "linux-arm64"),
        ("aarch64-apple-darwin", "macosx*arm64", "darwin-arm64"),
    ],
)
def test_all_three_hold_the_same_binary(tmp_path, target, wheel, npm):
    with open(program_in(made(f"*{wheel}.whl"), tmp_path), "rb") as program:
        same = {
            program.read(),
            member(made(f"*{target}.tar.gz"), "/rtk"),
            member(made(f"*{npm}.tgz"), "/rtk"),
        }
    assert len(same) == 1


def test_only_a_static_binary_is_offered_to_musl(tmp_path):
    assert "statically linked" in output("file", program_in(made("*musllinux*.whl"), tmp_path))


def test_the_glibc_tag_is_the_newest_version_needed(tmp_path):
    # The system's own programs need a newer glibc than a cross-built rtk.
    assert release("--out", tmp_path, "--binary", "/bin/ls", "x86_64-unknown-linux-gnu").returncode == 0
    for wheel in made("*.whl", tmp_path), made("*-manylinux_2_17_aarch64.whl"):
        headers = output(LLVM / "llvm-objdump", "--private-headers", program_in(wheel, tmp_path))
        newest = max(map(int, re.findall(r"GLIBC_2\.(\d+)", headers)))
        assert f"-manylinux_2_{newest}_" in wheel.name and "musl" not in wheel.name


def test_macos_gets_a_signed_arm64_program_that_needs_only_the_system(tmp_path):
    wheel = made("*macosx*.whl")
    program = program_in(wheel, tmp_path)
    assert "Mach-O 64-bit arm64 executable" in output("file", program)
    headers = output(LLVM / "llvm-objdump", "--macho", "--private-headers", program)
    # Apple's processors run nothing unsigned.
    assert "LC_CODE_SIGNATURE" in headers
    assert {name.rpartition("/")[0] for name in re.findall(r" name (\S+)", headers)} == {"/usr/lib"}
    assert "minos 11.0\n" in headers and wheel.name.endswith("-macosx_11_0_arm64.whl")


def test_windows_gets_a_zip_and_an_exe(tmp_path):
    program = made(WINDOWS_PROGRAM, CACHE)
    assert release("--out", tmp_path, "--binary", program, "x86_64-pc-windows-gnu").returncode == 0
    with zipfile.ZipFile(made("rtk-*-x86_64-pc-windows-gnu.zip", tmp_path)) as archive:
        names = {name.partition("/")[2] for name in archive.namelist()}
    assert names >= {"rtk.exe", "rtk.exe.sha256", "install.ps1"}
    manifest = json.loads(member(made("*-win32-x64.tgz", tmp_path), "/package.json"))
    assert (manifest["bin"], manifest["os"], manifest["cpu"]) == ({"rtk": "bin/rtk.exe"}, ["win32"], ["x64"])
    pip = [PYTHON, "-m", "pip", "install", "--no-index", "--platform=win_amd64", "--only-binary=:all:"]
    output(*pip, "--target", tmp_path / "installed", made("*.whl", tmp_path))
    assert (tmp_path / "installed/bin/rtk.exe").read_bytes() == program.read_bytes()


@pytest.mark.parametrize(
    ("binary", "cause"), [("/bin/ls", "is for x86_64 linux"), (ROOT / "install.sh", "is no program")]
)
def test_a_binary_that_is_not_for_the_target_is_refused(tmp_path, binary, cause):
    ran = release("--out", tmp_path, "--binary", binary, "aarch64-apple-darwin")
    assert (ran.returncode, cause in ran.stderr, list(tmp_path.iterdir())) == (1, True, [])
