//! Rules and rewrites on PowerShell's text.

use std::io::Write;

use rtk::bash::{Dialect, Unparsed};
use rtk::config::Config;
use rtk::policy::{judge_in, judge_text};
use serde_json::{Value, json};

use super::{denying, with_rules};
use crate::sandbox::{RTK, Ran, Sandbox};

const RULES: &str = "permissions.deny = ['git push --force', 'rm -rf']\npermissions.ask = ['npm publish']";

/// Prints each text, and those of the modules that come with PowerShell, with its commands' names.
const REAL_PARSER: &str = r#"
$modules = Get-ChildItem $PSHOME -Recurse -Include *.ps1, *.psm1 | Where-Object Length -lt 100000
@(Get-Content -Raw texts.json | ConvertFrom-Json) + @($modules | % { [IO.File]::ReadAllText($_) }) | % {
    $errors = $null
    $tree = [Management.Automation.Language.Parser]::ParseInput($_, [ref]$null, [ref]$errors)
    $names = $tree.FindAll({ $args[0] -is [Management.Automation.Language.CommandAst] }, $true) |
        % { $_.CommandElements[0].Extent.Text } | ? { -not $_.StartsWith('{') }
    @{ text = $_; valid = -not $errors; names = @($names) }
} | ConvertTo-Json -Depth 3 -EscapeHandling EscapeNonAscii"#;

fn cases() -> Vec<(char, String)> {
    let all = include_str!("powershell.txt").replace("\n    ", "\0");
    let lines = all.lines().filter(|line| !line.starts_with('#'));
    lines.map(|line| (line.chars().next().unwrap(), line[2..].replace('\0', "\n"))).collect()
}

#[test]
fn a_rule_holds_in_every_form_and_ordinary_text_runs() {
    let config = Config::parse("config.toml".as_ref(), "permissions.deny = ['git push --force', 'rm -rf']");
    let is_misjudged = |(sign, text): &(char, String)| {
        [text.clone(), text.replace('\n', "\r\n")].iter().any(|text| {
            let verdict = judge_in(Dialect::PowerShell, text, &config).verdict;
            let is_read = Dialect::PowerShell.parse(text).is_ok();
            verdict.refuses() != "-!".contains(*sign) || is_read != "-+".contains(*sign)
        })
    };
    assert_eq!(Vec::from_iter(cases().into_iter().filter(is_misjudged)), []);
}

#[test]
fn the_reader_finds_the_commands_that_powershell_finds() {
    let Ok(pwsh) = which::which("pwsh") else {
        assert!(std::env::var_os("CI").is_none(), "pwsh is not on PATH");
        return writeln!(std::io::stderr(), "skipped, as pwsh is not on PATH").unwrap();
    };
    let (sandbox, texts) = (Sandbox::new(), Vec::from_iter(cases().into_iter().map(|(_, text)| text)));
    sandbox.write(sandbox.project.join("texts.json"), json!(texts).to_string());
    let mut command = sandbox.command(pwsh);
    command.args(["-NoProfile", "-Command", REAL_PARSER]).env("POWERSHELL_TELEMETRY_OPTOUT", "1");
    let parsed: Vec<Value> = serde_json::from_str(&Ran::of(&mut command).ok()).unwrap();
    assert!(parsed.len() > texts.len());
    let mut problems = Vec::new();
    for (at, real) in parsed.iter().enumerate() {
        let text = real["text"].as_str().unwrap();
        let mut expected: Vec<String> = serde_json::from_value(real["names"].clone()).unwrap();
        let start = String::from_iter(text.chars().take(80));
        match (Dialect::PowerShell.parse(text), real["valid"] == true) {
            (Ok(script), true) => {
                let own = script.commands.iter().filter(|command| command.runner.is_none());
                let names =
                    own.filter_map(|command| command.words.first()).filter(|name| !name.raw.is_empty());
                for name in names {
                    match expected.iter().position(|it| *it == name.raw) {
                        Some(found) => drop(expected.swap_remove(found)),
                        None => problems.push(format!("{start}: {} is no command", name.raw)),
                    }
                }
                problems.extend(expected.iter().map(|name| format!("{start}: {name} is missed")));
            }
            // A module may name a type or a module that is not installed.
            (Ok(_), false) if at < texts.len() => problems.push(format!("{start}: it is not valid")),
            (Err(Unparsed::PowerShell(cause)), true) => problems.push(format!("{start}: {cause}")),
            _ => {}
        }
    }
    assert!(problems.is_empty(), "{}", problems.join("\n"));
}

#[test]
fn any_piece_of_a_text_is_read_or_refused_without_a_panic() {
    for (_, text) in cases() {
        for (start, end) in text.char_indices().map(|(at, _)| text.split_at(at)) {
            for (piece, dialect) in
                [(start, Dialect::PowerShell), (end, Dialect::PowerShell), (end, Dialect::Cmd)]
            {
                assert_ne!(dialect.parse(piece).err(), Some(Unparsed::TooDeep), "{piece}");
            }
        }
    }
    for deep in ["(".repeat(5000), "$a = ".repeat(5000), "iex ".repeat(100) + "x"] {
        assert!(judge_in(Dialect::PowerShell, &deep, &denying("git push")).verdict.refuses());
    }
}

#[test]
fn a_rule_for_a_cmdlet_holds_for_its_aliases_and_in_bash_text() {
    let config = denying("Remove-Item -Recurse");
    assert!(judge_in(Dialect::PowerShell, "ri x -rec", &config).verdict.refuses());
    for text in ["pwsh -c 'rm -r x'", "pwsh <<'E'\nif ($x) { del -r x }\nE", "cmd //c 'rd /s x'"] {
        assert!(judge_text(text, &config).verdict.refuses(), "{text}");
    }
    assert!(!judge_text("rm -r x; pwsh -c 'if ($x) { Remove-Item x }'", &config).verdict.objects());
}

#[test]
fn rewrite_prefixes_only_programs_that_the_model_reads() {
    let sandbox = with_rules(RULES, &[]);
    let rewritten = |text| {
        let ran = sandbox.rtk(&["rewrite", "--shell", "pwsh", text]);
        (ran.code(), ran.stdout)
    };
    for (text, expected) in [
        ("cd api; Cargo.exe test 2>&1", "cd api; rtk Cargo.exe test 2>&1"),
        (
            "if ($x) { & git status } else { $s = git status }",
            "if ($x) { & rtk git status } else { $s = git status }",
        ),
        ("git push -f | Out-Null", "rtk git push -f | Out-Null"),
    ] {
        assert_eq!(rewritten(text), (3, expected.into()));
    }
    for text in
        ["ls -l", "git log | select -First 3", "git diff > p", "(git status)", "function git {}; git status"]
    {
        assert_eq!(rewritten(text), (1, String::new()), "{text}");
    }
    assert!(rewritten("Remove-Item -Recurse -Force x").1.starts_with("throw 'rtk: "));
    sandbox.write(
        sandbox.home.join(".claude/settings.json"),
        r#"{"permissions": {"deny": ["PowerShell(git log:*)"]}}"#,
    );
    assert_eq!(rewritten("git log").0, 2);
    assert!(sandbox.rtk(&["explain", "--shell=pwsh", "$x = git push -f"]).ok().contains("git push --force"));
}

#[test]
fn the_check_and_the_hook_take_the_dialect_from_the_agents_tool() {
    let sandbox = with_rules(RULES, &[]);
    let answer = |words: &[&str], call: Value| {
        let file = sandbox.write(sandbox.root.join("call.json"), call.to_string());
        Ran::of(sandbox.command(RTK).args(words).stdin(std::fs::File::open(file).unwrap())).ok()
    };
    for (text, decision) in [
        ("if ($x) { git status }", None),
        ("if ($x) { git push -f }", Some("\"deny\"")),
        ("$out = npm.cmd publish", Some("npm publish")),
    ] {
        let claude = json!({"tool_name": "PowerShell", "tool_input": {"command": text}});
        let copilot = json!({"toolName": "powershell", "toolArgs": {"command": text}});
        for said in [
            answer(&["shim", "check", "claude"], claude.clone()),
            answer(&["hook", "claude"], claude),
            answer(&["shim", "check", "copilot"], copilot),
        ] {
            assert!(decision.map_or(said.trim().is_empty(), |it| said.contains(it)), "{text}: {said}");
        }
    }
}
