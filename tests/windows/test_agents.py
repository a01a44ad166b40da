"""The real Claude Code and OpenCode, with a scripted model."""

import json

import pytest
from harness.model import Model
from harness.protocols import Call
from wine import CACHE, User, recorded

RAW, COMPACT = (text.decode().strip() for text in recorded("git/status"))
READ = "".join(f"line {number}\n" for number in range(1, 301))
COMMANDS = [
    "git status",
    "git status | Set-Content piped.txt",
    "foreach ($x in 1) { Git.exe push }",
    "pwsh -NoProfile -File push.ps1",
]


@pytest.fixture
def model():
    with Model() as serving:
        yield serving
        serving.shutdown()


@pytest.fixture
def user(wine):
    user = User(wine, "Jo O'Neil")
    user.configure('[permissions]\ndeny = ["git push"]\n')
    (user.project / "push.ps1").write_text("git push\n")
    (user.project / "notes.txt").write_text(READ, newline="\r\n")
    return user


def drive(user, model, calls, words, env):
    model.load([lambda _, call=call: call for call in calls])
    ran = user.run(user.wine.name(CACHE / words[0]), *words[1:], env=env)
    assert len(model.results) == len(calls), ran
    return [result.replace("\r\n", "\n").strip() for result in model.results]


def check(user, results):
    compacted, _, refused, refused_in_script = results[:4]
    assert compacted == COMPACT
    assert (user.project / "piped.txt").read_text().strip() == RAW
    for result in refused, refused_in_script:
        assert "git push" in result
        assert "On branch" not in result


def check_read(result):
    """The result hook keeps the text, and thins its numbers."""
    assert all(f"{line}\n" in f"{result}\n" for line in READ.splitlines())
    assert "\nline 21\n" in result.replace("\n\t", "\n").replace("\n: ", "\n")


def test_claude_code(user, model):
    user.ok(user.rtk, "install", "--agent", "claude")
    env = {"ANTHROPIC_BASE_URL": model.url, "ANTHROPIC_API_KEY": "dummy"}
    env |= {"CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC": "1", "CLAUDE_CODE_USE_POWERSHELL_TOOL": "1"}
    calls = [Call("PowerShell", {"command": command}) for command in COMMANDS]
    calls.append(Call("Read", {"file_path": user.wine.name(user.project / "notes.txt")}))
    results = drive(
        user, model, calls, ["claude/claude.exe", "--allowedTools", "PowerShell", "-p", "go"], env
    )
    check(user, results)
    assert "PreToolUse" in results[2]
    check_read(results[4])


def test_opencode(user, model):
    user.ok(user.rtk, "install", "--agent", "opencode")
    user.ok(user.rtk, "init", "-g", "--opencode", "--shell")
    options = {"baseURL": f"{model.url}/v1", "apiKey": "dummy"}
    provider = {"npm": "@ai-sdk/openai-compatible", "options": options, "models": {"m": {}}}
    features = ["MODELS_FETCH", "AUTOUPDATE", "LSP_DOWNLOAD", "DEFAULT_PLUGINS"]
    env = {f"OPENCODE_DISABLE_{feature}": "1" for feature in features} | {"npm_config_offline": "true"}
    env["OPENCODE_CONFIG_CONTENT"] = json.dumps({"model": "mock/m", "provider": {"mock": provider}})
    calls = [Call("bash", {"command": command, "description": "run"}) for command in COMMANDS]
    calls.append(Call("read", {"filePath": user.wine.name(user.project / "notes.txt")}))
    calls += [Call("shell", {"command": command}) for command in ["$kept = 6 * 7", "$kept; git status"]]
    results = drive(user, model, calls, ["opencode/bin/opencode.exe", "run", "go"], env)
    check(user, results)
    check_read(results[4])
    assert results[-1].startswith(f"42\n{COMPACT}\n[ocps] shell=main ok=true")


@pytest.mark.parametrize("agent", ["claude", "codex", "copilot", "gemini", "opencode", "pi"])
def test_an_install_is_done_once_and_can_be_undone(user, agent):
    user.run(user.rtk, "install", "--agent", agent)
    assert "up to date" in user.ok(user.rtk, "shim", "install", "--agent", agent)
    user.ok(user.rtk, "uninstall", "--agent", agent)
    files = [file for file in user.home.glob(".*/**/*") if file.is_file() and file.parent != user.bin]
    assert [file for file in files if b"rtk" in file.read_bytes() and ".bak" not in file.name] == []
