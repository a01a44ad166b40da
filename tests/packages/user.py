"""A user with an empty home and no Rust."""

import json
import re
import shutil
import subprocess
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
CACHE = (ROOT / "target/packages").resolve()
DIST = CACHE / "dist"
PYTHON = CACHE / "python/bin/python"
# In the real output of `git status`, and not in the compact one.
ADVICE = 'use "git restore'
# In namespaces of its own, where the kernel gives each aarch64 program to qemu, with its argv[0].
EMULATOR = r"""
mount -t binfmt_misc binfmt_misc /proc/sys/fs/binfmt_misc &&
printf %s ':aarch64:M:18:\xb7\x00::/usr/bin/qemu-aarch64:P' >/proc/sys/fs/binfmt_misc/register &&
export QEMU_LD_PREFIX=/usr/aarch64-linux-gnu && exec "$@"
"""


def made(pattern, folder=DIST):
    (file,) = folder.glob(pattern)
    return file


class User:
    def __init__(self, root):
        self.root, self.home, self.project, tools = root, root / "my home", root / "shop", root / "tools"
        for folder in self.home, self.project, tools:
            folder.mkdir()
        # Only these, since the system's own folders may hold a Rust.
        shell_tools = (
            "sh bash env cat chmod cmp cp cut dirname grep gzip mkdir mktemp mount mv rm sha256sum tar"
        )
        for name in f"{shell_tools} git node npm strace unshare".split():
            (tools / name).symlink_to(shutil.which(name))
        (tools / "uv").symlink_to(CACHE / "python/bin/uv")
        self.rtk = self.home / ".local/bin/rtk"
        self.variables = {"HOME": str(self.home), "PATH": f"{self.rtk.parent}:{tools}", "TMPDIR": str(root)}
        self.variables |= {"npm_config_prefix": str(self.home / ".local"), "UV_PYTHON": str(PYTHON)}
        self.prefix = []
        self.bash("git init -q && echo one >notes.txt && git add .")
        self.bash(
            "git -c user.name=test -c user.email=test@example.com commit -qm one && echo two >notes.txt"
        )

    def emulate_aarch64(self):
        self.prefix = ["unshare", "--map-root-user", "--mount", "sh", "-c", EMULATOR, "sh"]

    def run(self, *words):
        command = ["unshare", "--map-root-user", "--net", *self.prefix, *words]
        return subprocess.run(
            command,
            env=self.variables,
            cwd=self.project,
            input="",
            capture_output=True,
            text=True,
            timeout=300,
        )

    def ok(self, *words):
        ran = self.run(*words)
        assert ran.returncode == 0, ran
        return ran.stdout

    def bash(self, text):
        return self.ok("bash", "-c", text)

    def as_agent(self, command):
        """The words with which Pi runs a command, once rtk is set up for it."""
        settings = json.loads((self.home / ".pi/agent/settings.json").read_text())
        return "bash", "-c", f"{settings['shellCommandPrefix']}\n{command}"

    def traced(self, *words):
        """The output, and every file that was run for it."""
        log = self.root / "trace"
        output = self.ok("strace", "-fqqz", "-e", "trace=execve", "-e", "signal=none", "-o", log, *words)
        return output, [Path(file) for file in re.findall(r'execve\("([^"]+)"', log.read_text())]
