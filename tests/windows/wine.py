"""Runs Windows programs under wine, each test in a user folder of its own."""

import os
import shutil
import subprocess
import tempfile
import time
from collections.abc import Iterator, Mapping
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
CACHE = (ROOT / "target/windows").resolve()
BUILT = CACHE / "build/x86_64-pc-windows-gnu"
PATIENCE = int(os.environ.get("WINE_PATIENCE", 240))


@dataclass
class Ran:
    code: int
    stdout: bytes
    stderr: bytes

    @property
    def text(self) -> str:
        return self.stdout.decode().replace("\r\n", "\n")


class Wine:
    """One wine server. It sees the cache as Z:, and `folder` as C:\\t."""

    def __init__(self, folder: Path) -> None:
        self.folder = folder
        prefix = CACHE / "wine/prefix"
        for made in prefix / "drive_c/t", folder / "tmp":
            made.mkdir(parents=True, exist_ok=True)
        self.sandbox = ["bwrap", "--bind", f"{CACHE}/wine/root", "/", "--dev", "/dev", "--proc", "/proc"]
        self.sandbox += ["--bind", f"{folder}/tmp", "/tmp", "--bind", str(prefix), "/prefix"]
        self.sandbox += ["--bind", str(folder), "/prefix/drive_c/t", "--bind", str(CACHE), "/cache"]
        self.variables = {
            "PATH": "/usr/bin:/bin",
            "HOME": "/tmp",
            "XDG_RUNTIME_DIR": "/tmp",
            "LANG": "C.UTF-8",
        }
        self.variables |= {"WINEPREFIX": "/prefix", "WINEDEBUG": "-all"}

    def name(self, path: Path) -> str:
        """As Windows spells it."""
        base, drive = (self.folder, "C:/t") if path.is_relative_to(self.folder) else (CACHE, "Z:/cache")
        return f"{drive}/{path.relative_to(base)}".replace("/", "\\")

    def call(self, *words: str, cwd: Path | None = None, stdin: bytes = b"", **variables: str) -> Ran:
        inside = f"/prefix/drive_c/t/{(cwd or self.folder).relative_to(self.folder)}"
        command = [*self.sandbox, "--chdir", inside, *words]
        # Wine's own services inherit these, so a pipe would not end.
        with tempfile.TemporaryFile() as out, tempfile.TemporaryFile() as err:
            env = self.variables | variables
            ended = subprocess.run(command, env=env, input=stdin, stdout=out, stderr=err, timeout=PATIENCE)
            out.seek(0)
            err.seek(0)
            return Ran(ended.returncode, out.read(), err.read())

    def run(self, *words: str, cwd: Path | None = None, stdin: bytes = b"", **variables: str) -> Ran:
        return self.call("/usr/lib/wine/wine64", *words, cwd=cwd, stdin=stdin, **variables)


@contextmanager
def started() -> Iterator[Wine]:
    # Beside the programs, so that they can be linked in.
    with tempfile.TemporaryDirectory(dir=CACHE, prefix="run-") as folder:
        wine = Wine(Path(folder))
        wine.call("/usr/lib/wine/wineserver64", "--persistent")
        try:
            booted = wine.run("wineboot", WINEDLLOVERRIDES="mscoree=;mshtml=")
            assert booted.code == 0, booted
            yield wine
        finally:
            wine.call("/usr/lib/wine/wineserver64", "--kill")
            wine.call("/usr/lib/wine/wineserver64", "--wait")


def recorded(fixture: str) -> tuple[bytes, bytes]:
    """A real tool's output, and what rtk makes of it."""
    text = (ROOT / "tests/fixtures" / f"{fixture}.txt").read_bytes()
    raw, compact = text.split(b"--- raw ---\n")[1].split(b"--- compact ---\n")
    return raw, compact


class User:
    """Has rtk, PowerShell, and a `git` that prints a recorded status."""

    def __init__(self, wine: Wine, name: str = "me", profile: str = "debug") -> None:
        self.wine, self.built = wine, BUILT / profile
        self.root = Path(tempfile.mkdtemp(dir=wine.folder))
        self.home, self.project, self.tools = (
            self.root / name,
            self.root / "shop",
            self.root / "Program Files",
        )
        self.bin, self.data = self.home / ".local/bin", self.home / "AppData/Local/rtk"
        for folder in self.bin, self.project, self.tools, self.home / "Temp":
            folder.mkdir(parents=True)
        self.rtk = wine.name(self.bin / "rtk.exe")
        shutil.copy2(self.built / "rtk.exe", self.bin)
        self.host = self.tool("host")
        self.tool("git", recorded("git/status")[0])
        self.path = [
            *map(wine.name, [self.bin, self.tools, CACHE / "programs/powershell"]),
            r"C:\windows\system32",
        ]
        folders = {"USERPROFILE": "", "APPDATA": "AppData/Roaming", "LOCALAPPDATA": "AppData/Local"}
        folders |= {"TEMP": "Temp", "TMP": "Temp", "ProgramData": "../ProgramData"}
        self.variables = {key: wine.name((self.home / it).resolve()) for key, it in folders.items()}
        self.variables |= {"POWERSHELL_TELEMETRY_OPTOUT": "1", "POWERSHELL_UPDATECHECK": "Off"}

    def tool(self, name: str, output: bytes = b"") -> str:
        file = self.tools / f"{name}.exe"
        file.parent.mkdir(exist_ok=True)
        shutil.copy(self.built / "examples/stand-in.exe", file)
        file.with_suffix(".out").write_bytes(output)
        return self.wine.name(file)

    def configure(self, text: str) -> None:
        file = self.home / "AppData/Roaming/rtk/config.toml"
        file.parent.mkdir(parents=True, exist_ok=True)
        file.write_text(text)

    def run(self, *words: str, stdin: bytes = b"", env: Mapping[str, str] = {}) -> Ran:
        """With a hidden console and pipes, as an agent starts a program. Returns when the pipes end."""
        variables = {"PATH": ";".join(self.path), **self.variables, **env}
        status = self.root / f"status-{os.urandom(4).hex()}"
        launch = [self.host, "launch", *(f"{key}={value}" for key, value in variables.items()), "--", *words]
        own = {"STATUS": self.wine.name(status)} | ({"HAS_INPUT": "1"} if stdin else {})
        ran = self.wine.run(*launch, cwd=self.project, stdin=stdin, **own)
        assert ran.code == 0, ran
        return Ran(int(status.read_text()), ran.stdout, ran.stderr)

    def ok(self, *words: str, env: Mapping[str, str] = {}) -> str:
        ran = self.run(*words, env=env)
        assert ran.code == 0, ran
        return ran.text

    def await_file(self, name: str) -> None:
        deadline = time.monotonic() + PATIENCE
        while not (self.project / name).exists():
            assert time.monotonic() < deadline, f"no file {name}"
            time.sleep(0.05)

    @contextmanager
    def in_background(self, *words: str, env: Mapping[str, str] = {}) -> Iterator[Future[Ran]]:
        """For a stand-in that waits: it has started when the block does, and goes on after it."""
        with ThreadPoolExecutor() as pool:
            running = pool.submit(self.run, *words, env=env)
            try:
                self.await_file("pid")
                yield running
            finally:
                (self.project / "go").touch()
