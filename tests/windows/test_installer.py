"""install.ps1."""

import hashlib
import shutil
import zipfile

import pytest
from wine import ROOT


@pytest.fixture
def archive(user):
    archive = user.project / "rtk [1].zip"
    with zipfile.ZipFile(archive, "w") as packed:
        packed.writestr("rtk-1/rtk.exe", (user.bin / "rtk.exe").read_bytes() + b"released")
    checksum = hashlib.sha256(archive.read_bytes()).hexdigest()
    (user.project / f"{archive.name}.sha256").write_text(f"{checksum}  {archive.name}\n")
    shutil.copy(ROOT / "install.ps1", user.project)
    return archive


def installer(user, *words):
    return user.run("pwsh", "-NoProfile", "-File", "install.ps1", *words)


def test_it_replaces_a_running_rtk_and_removes_all_again(user, archive):
    with user.in_background(user.rtk, "git", "status", env={"STAND_IN": "wait"}) as running:
        ran = installer(user, archive.name)
    assert (ran.code, running.result().code) == (0, 0), ran
    assert (user.bin / "rtk.exe").read_bytes().endswith(b"released")
    user.ok(user.rtk, "install", "--agent", "opencode")
    ran = installer(user, "-Uninstall")
    assert ran.code == 0, ran
    assert list(user.bin.iterdir()) == list(user.home.glob(".config/**/*.ts")) == []


def test_a_damaged_archive_changes_nothing(user, archive):
    archive.write_bytes(archive.read_bytes() + b"!")
    ran = installer(user, archive.name)
    assert (ran.code, b"checksum" in ran.stderr) == (1, True)
    assert not (user.bin / "rtk.exe").read_bytes().endswith(b"released")
