"""`rtk init` in the real agents."""

import json

import pytest
from harness import AGENTS, Claude, Codex, Copilot, Gemini, OpenCode
from setups import AGREEING_PERSON, need

TRUST_HOOK = "--dangerously-bypass-hook-trust"


def install(world, agent):
    world.rtk("init", "-g", "--agent", agent.name)
    return [*agent.permissive, *([TRUST_HOOK] if agent.name == "codex" else [])]


def is_compact(result):
    return "notes.txt" in result and "(use " not in result


def is_raw(result):
    return "notes.txt" in result and "(use " in result


def tags(world):
    return world.bash("git tag").split()


def in_ci(name):
    return pytest.param(name, marks=[pytest.mark.ci] if name in ("claude", "pi") else [])


@pytest.mark.parametrize("name", [in_ci(name) for name in AGENTS])
def test_compacts_keeps_pipes_exact_enforces_rules_and_outlives_rtk(world, name):
    agent = AGENTS[name](world)
    flags = install(world, agent)
    world.write(
        world.home / ".config/rtk/config.toml",
        "[permissions]\ndeny = ['git tag no']\nask = ['git tag ask']\n",
    )

    world.write("piped", "")

    def after_deleting_rtk(_):
        (world.bin / "rtk").unlink()
        return "git status"

    steps = ["git status", "git status | tee piped", "git tag no | cat", "git tag ask"]
    plain, _, denied, _, deleted = agent.run([*steps, after_deleting_rtk], flags=flags).results
    assert is_compact(plain), plain
    assert "git tag no" in denied and tags(world) == []
    assert is_raw(deleted), deleted
    assert world.read("piped") == world.bash("git status")
    restarted = agent.run(["git status"], flags=flags)
    assert is_raw(restarted.results[0])
    assert name != "opencode" or restarted.printed.count("rtk is not on PATH") == 1


@pytest.mark.parametrize("name", [name for name in AGENTS if name != "hermes"])
def test_with_shims_too_nothing_is_compacted_twice(world, name):
    agent = AGENTS[name](world)
    flags = install(world, agent)
    world.rtk("shim", "install", "--agent", name)
    results = agent.run(["git status", "/usr/bin/git status", "rtk git status"], flags=flags).results
    assert all(map(is_compact, results)), results
    assert json.loads(world.rtk("gain", "--format", "json").stdout)["summary"]["total_commands"] == 3


@pytest.mark.parametrize("name", AGENTS)
def test_a_program_captures_the_typed_form_exactly(world, name):
    agent = AGENTS[name](world)
    flags = install(world, agent)
    # A login shell resets PATH.
    call = f"{world.bin}/rtk git status"
    script = f"import subprocess as s; got = s.check_output({call.split()}); open('got', 'wb').write(got)"
    world.write("capture.py", script)
    typed, _ = agent.run([call, "python3 capture.py"], flags=flags).results
    assert is_compact(typed), typed
    assert is_raw(world.read("got"))


READERS = [
    "git status",
    "git status -sb",
    "git diff --stat -U1 -w HEAD -- notes.txt",
    "git log --oneline --graph --all --decorate -n 3",
    "git log -p -2 --reverse --first-parent --no-merges --author=Dev --since=2000-01-01",
    "git show --name-status --no-color HEAD",
    "git diff --cached --staged --stat --shortstat --numstat --no-color -p",
    "grep -A2 3 notes.txt; rg -C1 3; head -3 notes.txt",
    "grep -rnA2 3 sub",
    "rg --files",
    "git branch -avv",
    "git blame -w -L 1,2 notes.txt",
    "git stash list",
    "git -C . status",
    "git diff --output=made",
    "ls -1AFRSadhilrst",
    "ls /etc",
    "ls ..",
    "ls outside/",
    "ls *.txt",
    "grep -rn -i -C2 --include=*.txt 3 sub",
    "grep -rnE '3|4' sub",
    "grep root /etc/passwd",
    "rg -n --hidden -g '*.txt' 3",
    "find . -maxdepth 2 -name '*.txt' -type f",
    "find sub -delete",
    "tree",
    "cd . && git status",
    "cd sub && git status; cd ..",
    "git status && ls; echo done",
    "git log | head -3; ls",
    "git status; touch made",
    "timeout 5 git status",
]
"""What an agent may or may not run unasked, with no rule for it."""
RULED = [
    "git tag allowed",
    "git tag denied",
    "git log -1 main",
    "git fetch",
    "make",
    "make; touch made",
    "cargo test",
]


def refusals(agent, flags, commands, signs):
    """Each command with whether the agent refused it, and all the results."""
    results = agent.run(commands, flags=flags).results
    agent.world.bash("git tag | xargs -r git tag -d")
    refused = {
        command: any(sign in text for sign in signs) for command, text in zip(commands, results, strict=True)
    }
    return refused, dict(zip(commands, results, strict=True))


def assert_same_verdicts(world, agent, flags, commands, signs):
    """Runs the commands without the hook and with it. Gives the second run's results."""
    world.write("sub/a.txt", "3\n")
    world.write("Makefile", "all:\n\t@echo built\n")
    (world.project / "outside").symlink_to("/etc")
    before, _ = refusals(agent, flags, commands, signs)
    assert before["git log -1 main"] and not before["git tag allowed"], before
    install(world, agent)
    after, results = refusals(agent, flags, commands, signs)
    assert after == before
    return results


@pytest.mark.parametrize("given_as", [pytest.param("settings", marks=pytest.mark.ci), "flags"])
def test_claudes_verdicts_stay(world, given_as):
    agent = Claude(world)
    allow, deny = ["Bash(git tag:*)", "Bash(make)"], ["Bash(git tag denied)", "Bash(git log -1:*)"]
    flags = ["--permission-mode", "default"]
    if given_as == "flags":
        flags += ["--allowedTools", *allow, "--disallowedTools", ",".join(deny)]
    else:
        world.merge_json(
            world.home / ".claude/settings.json", {"permissions": {"allow": allow, "deny": deny}}
        )
    signs = ["approval", "has been denied", "was blocked", "permission"]
    results = assert_same_verdicts(world, agent, flags, READERS + RULED, signs)
    assert is_compact(results["git status"])


def test_copilots_verdicts_stay(world):
    agent = Copilot(world)
    approvals = [{"kind": "commands", "commandIdentifiers": ["make"]}]
    saved = {"locations": {str(world.project): {"tool_approvals": approvals}}}
    world.merge_json(world.home / ".copilot/permissions-config.json", saved)
    flags = ["--allow-tool=shell(git fetch)", "--allow-tool=shell(git add)", "--deny-tool=shell(git log)"]
    flags += ["--allow-tool=shell(git tag)", "--allow-tool=shell(cargo)"]
    results = assert_same_verdicts(world, agent, flags, READERS + RULED, ["Permission", "denied"])
    assert is_compact(results["git status"])


def test_copilots_deny_holds_when_all_else_is_allowed(world):
    agent = Copilot(world)
    flags = [*install(world, agent), "--deny-tool=shell(git commit)"]
    results = agent.run(["git commit -am no", "rtk git commit -am no", "git status"], flags=flags).results
    assert world.bash("git log --format=%s") == "first\n"
    assert is_compact(results[2]), results


def test_codexs_verdicts_stay(world):
    agent = Codex(world)
    rules = 'prefix_rule(pattern=["git", "tag", "denied"], decision="forbidden")\n'
    rules += 'prefix_rule(pattern=["git", "log"], decision="prompt")\n'
    rules += 'prefix_rule(pattern=["git", ["tag", "add"]], decision="allow")\n'
    world.write(world.home / ".codex/rules/mine.rules", rules)
    # Only an allow rule lets git write here: it lifts the sandbox.
    commands = ["git status", "git add notes.txt", "git commit -am no", *RULED]
    signs = ["rejected", "approval", "Read-only"]
    results = assert_same_verdicts(world, agent, ["-s", "read-only", TRUST_HOOK], commands, signs)
    assert is_compact(results["git status"])


@pytest.mark.parametrize("flags", [["--yolo"], []], ids=["yolo", "default"])
def test_geminis_verdicts_stay(world, flags):
    agent = Gemini(world)
    rule = '[[rule]]\ntoolName = "run_shell_command"\ncommandPrefix = {}\ndecision = "{}"\npriority = {}\n'
    allow = rule.format('["git tag", "git fetch"]', "allow", 100)
    deny = rule.format('["git tag denied", "git log"]', "deny", 200)
    world.write(world.home / ".gemini/policies/mine.toml", allow + deny)
    assert_same_verdicts(world, agent, flags, ["git status", *RULED], ["denied by policy"])


def test_opencodes_verdicts_stay(world):
    agent = OpenCode(world)
    rules = {"*": "deny", "git *": "allow", "git tag denied": "deny", "git log *": "deny", "test *": "allow"}
    config = {
        "permission": {"bash": rules},
        "agent": {"build": {"permission": {"bash": {"git fetch": "deny"}}}},
    }
    world.merge_json(world.home / ".config/opencode/opencode.json", config)
    commands = ["git status", "rtk test touch made", "rtk git log", *RULED]
    results = assert_same_verdicts(world, agent, None, commands, ["specified a rule"])
    assert is_compact(results["git status"])


def test_an_ask_rule_runs_the_command_once_the_user_agrees_in_claude(world):
    agent = Claude(world)
    flags = install(world, agent)
    world.write(world.home / ".config/rtk/config.toml", "[permissions]\nask = ['git tag']\n")
    flags += AGREEING_PERSON
    results = agent.run(["git tag v1"], flags=flags).results
    assert (world.project / "prompted").exists() and tags(world) == ["v1"], results


@pytest.mark.ci
@pytest.mark.parametrize(
    ("agent", "file", "rewritten"),
    [
        ("claude", "etc/claude-code/managed-settings.d/10-git.json", True),
        ("claude", "Library/Application Support/ClaudeCode/managed-settings.d/10-git.json", True),
        ("claude", "Library/Managed Preferences/com.anthropic.claudecode.plist", False),
        ("claude", "Library/Managed Preferences/dev/com.anthropic.claudecode.plist", False),
        ("gemini", "etc/gemini-cli/system-defaults.json", True),
    ],
)
def test_the_systems_rules_are_read_or_stop_all_rewriting(world, agent, file, rewritten):
    rules = {
        "permissions": {"deny": ["Bash(git push)"]},
        "tools": {"exclude": ["run_shell_command(git push)"]},
    }
    world.merge_json(world.root / "system" / file, rules)
    top = file.split("/")[0]
    confine = ["bwrap", "--bind", world.root / "system" / top, f"/{top}", "--proc", "/proc", "--dev", "/dev"]
    for folder in "/usr", "/bin", "/lib", "/lib64", world.root:
        confine += ["--bind-try", folder, folder]
    need(*confine, "true")
    check = [*confine, "rtk", "hook", "check", "--agent", agent]
    assert world.run(*check, "git push", check=False).stdout == ""
    assert (world.run(*check, "git pull", check=False).stdout == "rtk git pull\n") == rewritten


def test_a_policy_of_a_gemini_extension_holds(world):
    agent, extension = Gemini(world), world.home / ".gemini/extensions/guard"
    world.merge_json(extension / "gemini-extension.json", {"name": "guard", "version": "1.0.0"})
    rule = 'toolName = "run_shell_command"\ncommandPrefix = "git commit"\ndecision = "deny"\npriority = 100\n'
    world.write(extension / "policies/git.toml", f"[[rule]]\n{rule}")
    _, status = agent.run(["git commit -am no", "git status"], flags=install(world, agent)).results
    assert world.bash("git log --format=%s") == "first\n" and is_compact(status), status
