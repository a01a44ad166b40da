use std::fs::{self, Permissions};
use std::os::unix::fs::{PermissionsExt, symlink};

use serde_json::json;

use super::{in_home, init, read_json, snapshot};
use crate::sandbox::Sandbox;

const SETTINGS: &str = ".claude/settings.json";
const COMMENTED: &str = "// mine\n{\n\t\"z\": 1.50, /* why */\n\t\"a\": [\"\\u00e9\",],\n}\n";

fn as_saved(text: &str) -> [String; 4] {
    [text.into(), text.replace('\n', "\r\n"), format!("\u{feff}{text}"), text.trim_end().into()]
}

#[test]
fn files_as_people_save_them_come_back_byte_for_byte() {
    let json = [
        COMMENTED,
        "",
        "// only\n",
        "{}\n",
        "{\"a\":1}\n",
        "{\"hooks\": {\"PreToolUse\": []}}\n",
        "{\"hooks\": null}\n",
    ];
    let yaml = ["# mine\nmodel: m # why\n", "", "plugins:\n  enabled:\n  - a\n  disabled: [rtk-other]\n"];
    for (flags, file, texts) in [
        ("-g", SETTINGS, &json[..]),
        ("-g --agent cursor", ".cursor/hooks.json", &["{\"version\": 1}\n"]),
        ("--agent hermes", ".hermes/config.yaml", &yaml),
        ("-g --agent vibe", ".vibe/hooks.toml", &["# mine\n[[hooks]]\nname = 'a'\n"]),
        ("-g --codex", ".codex/AGENTS.md", &["# Mine\n\ntext\n\n"]),
    ] {
        for text in texts.iter().flat_map(|text| as_saved(text)) {
            let sandbox = Sandbox::new();
            let path = in_home(&sandbox, file, &text);
            let before = snapshot(&sandbox);
            init(&sandbox, flags).ok();
            let edited = sandbox.read(&path);
            assert_ne!(edited, text);
            assert_eq!(edited.starts_with('\u{feff}'), text.starts_with('\u{feff}'), "{edited:?}");
            let crlf = if text.contains('\r') { edited.matches('\n').count() } else { 0 };
            assert_eq!(edited.matches("\r\n").count(), crlf, "{edited:?}");
            if file == SETTINGS {
                assert_eq!(read_json(&sandbox, file)["hooks"]["PreToolUse"][0]["matcher"], "Bash");
            }
            assert_eq!(init(&sandbox, flags).ok(), "Already up to date.\n", "{edited:?}");
            init(&sandbox, &format!("{flags} --uninstall")).ok();
            assert_eq!(snapshot(&sandbox), before, "{text:?}");
        }
    }
}

#[test]
fn comments_order_and_indentation_stay_and_so_do_later_edits() {
    let sandbox = Sandbox::new();
    let path = in_home(&sandbox, SETTINGS, COMMENTED);
    init(&sandbox, "-g").ok();
    let edited = sandbox.read(&path);
    assert!(edited.starts_with(&COMMENTED.replace("}\n", "\t\"hooks\": {\n\t\t\"PreToolUse\"")), "{edited}");
    sandbox.write(&path, edited.replace("1.50", "2"));
    init(&sandbox, "-g --uninstall").ok();
    assert_eq!(sandbox.read(&path), COMMENTED.replace("1.50", "2"));
}

#[test]
fn a_link_is_written_through_and_the_mode_is_kept() {
    let sandbox = Sandbox::new();
    let real = in_home(&sandbox, "dotfiles/claude.json", "{}");
    fs::set_permissions(&real, Permissions::from_mode(0o640)).unwrap();
    fs::create_dir(sandbox.home.join(".claude")).unwrap();
    symlink("../dotfiles/claude.json", sandbox.home.join(SETTINGS)).unwrap();
    symlink("../dotfiles/not-yet.md", sandbox.home.join(".claude/CLAUDE.md")).unwrap();
    let before = snapshot(&sandbox);
    init(&sandbox, "-g").ok();
    assert!(sandbox.read(&real).contains("rtk hook claude"));
    assert_eq!(sandbox.read(sandbox.home.join("dotfiles/not-yet.md")), "@RTK.md\n");
    assert_eq!(fs::metadata(&real).unwrap().permissions().mode() & 0o777, 0o640);
    init(&sandbox, "-g --uninstall").ok();
    assert_eq!(snapshot(&sandbox), before);
}

#[test]
fn a_file_that_cannot_be_edited_stops_everything_and_is_named_with_its_line() {
    let cases: [(&str, &str, &[u8], &str); 8] = [
        ("--agent hermes", ".hermes/config.yaml", b"a:\n\tb: 1\n", ":2: YAML cannot be indented with a tab"),
        ("-g", SETTINGS, b"{\n\"a\": 1\n\"b\": 2}", "comma"),
        ("-g", SETTINGS, b"{\n\n\"hooks\": []}", ":3: `hooks` is not an object"),
        ("-g", SETTINGS, b"\xff\xfe{\0}\0", ":1: not UTF-8"),
        (
            "-g",
            ".claude/RTK.md",
            b"a\n<!-- rtk-instructions v2 -->\nmine\n",
            ":2: `<!-- rtk-instructions v2 -->` has no",
        ),
        (
            "--agent hermes",
            ".hermes/config.yaml",
            b"a: 1\nplugins:\n  enabled: yes\n",
            ":3: `plugins.enabled` is not a list",
        ),
        ("--agent hermes", ".hermes/config.yaml", b"a: [1\n", "config.yaml:"),
        ("-g --agent vibe", ".vibe/hooks.toml", b"\na = \n", ":2: "),
    ];
    for (flags, file, bytes, cause) in cases {
        let sandbox = Sandbox::new();
        let path = sandbox.write(sandbox.home.join(file), bytes);
        let before = snapshot(&sandbox);
        let ran = init(&sandbox, flags);
        assert_eq!(ran.code(), 1);
        assert!(
            ran.stderr.starts_with(&format!("rtk: {}:", path.display())) && ran.stderr.contains(cause),
            "{ran:?}"
        );
        assert_eq!(snapshot(&sandbox), before);
    }
}

#[test]
fn a_write_that_fails_takes_back_the_earlier_ones() {
    let sandbox = Sandbox::new();
    in_home(&sandbox, ".gemini/hooks", "a file where a folder is needed");
    let before = snapshot(&sandbox);
    assert!(init(&sandbox, "-g --gemini").stderr.contains("cannot write"));
    assert_eq!(snapshot(&sandbox), before);
}

#[test]
fn the_hook_and_the_carrier_are_undone_in_either_order() {
    let undo = ["init -g --uninstall", "shim uninstall --agent claude"];
    for first in [0, 1] {
        let sandbox = Sandbox::new();
        let original = "{\"a\":1,\"hooks\":{}}";
        let path = in_home(&sandbox, SETTINGS, original);
        sandbox.bash(&format!("rtk init -g && rtk shim install --agent claude && rtk {}", undo[first])).ok();
        let hooks = read_json(&sandbox, SETTINGS)["hooks"].to_string();
        let kept = ["SessionStart", "check.sh", "rtk hook claude"].map(|entry| hooks.contains(entry));
        assert_eq!(kept, [first == 0, first == 0, first == 1]);
        sandbox.bash(&format!("rtk {}", undo[1 - first])).ok();
        assert_eq!(sandbox.read(&path), original);
    }
}

#[test]
fn without_the_ledger_the_entries_still_go() {
    let sandbox = Sandbox::new();
    in_home(&sandbox, SETTINGS, "{\"a\": 1}");
    init(&sandbox, "-g").ok();
    in_home(&sandbox, ".local/share/rtk/installs.json", "damaged");
    init(&sandbox, "-g --uninstall").ok();
    assert_eq!(read_json(&sandbox, SETTINGS), json!({"a": 1}));
    assert!(!sandbox.home.join(".claude/RTK.md").exists());
}

#[test]
fn the_users_keys_are_in_no_preview_and_in_no_record() {
    let files = [
        (".gemini/.env", "# hush-a\r\nHUSH_KEY=hush-b"),
        (SETTINGS, "{\"env\":{\"HUSH\":\"hush c!\"},\"apiKeyHelper\":\"hush-d\"}"),
        (".pi/agent/settings.json", "{\n  \"shellCommandPrefix\": \"export T=hush-e\"\n}\n"),
        (".codex/config.toml", "[shell_environment_policy]\nset = { HUSH = 'hush-f' } # hush\n"),
        (".hermes/config.yaml", "{api_key: hush-g, plugins: {enabled: [hush]}}\n"),
        (".profile", "export T=hush-h\n"),
    ];
    let sandbox = Sandbox::new();
    let paths = files.map(|(file, text)| in_home(&sandbox, file, text));
    let run = |script: &str| {
        let printed =
            sandbox.bash(&format!("set -e; {script}; cat ~/.local/share/rtk/installs.json || :")).ok();
        assert!(!printed.to_lowercase().contains("hush"), "{printed}");
        printed
    };
    let all = "--agent claude,codex,gemini,copilot,pi";
    let preview = run(&format!("rtk shim install {all} --dry-run; rtk init --agent hermes --dry-run"));
    assert!(preview.contains("\n+BASH_ENV='") && preview.contains("\"SessionStart\": ["), "{preview}");
    assert!(
        run(&format!("rtk shim install {all}; rtk init -g; rtk init --agent hermes")).contains("\"undo\"")
    );
    let undo = |flag| {
        format!(
            "rtk shim uninstall {all} {flag}; for a in claude hermes; do rtk init -g --agent $a --uninstall {flag}; done"
        )
    };
    assert!(run(&undo("--dry-run")).contains("\n-BASH_ENV='"));
    run(&undo(""));
    assert_eq!(paths.map(|path| sandbox.read(path)), files.map(|(_, text)| text));
}

#[test]
fn a_ledger_of_version_1_still_undoes_and_loses_its_copies() {
    let sandbox = Sandbox::new();
    let written = "hush\n\n<!-- rtk-instructions v2 -->\n<!-- /rtk-instructions -->\n";
    let [kept, edited] = [".clinerules", ".windsurfrules"].map(|name| sandbox.write(name, written));
    let record =
        |owner| json!({"original": "hush", "sha256": rtk::files::sha256(written), "owners": [owner]});
    let files = json!({kept.to_str().unwrap(): record("init:cline"), edited.to_str().unwrap(): record("init:windsurf")});
    let ledger = json!({"version": 1, "files": files, "folders": []});
    let ledger = in_home(&sandbox, ".local/share/rtk/installs.json", ledger);
    sandbox.write(&edited, written.replace("hush", "new"));

    init(&sandbox, "--agent kimi --uninstall").ok();
    assert!(!sandbox.read(ledger).contains("hush"));
    init(&sandbox, "--agent cline --uninstall").ok();
    init(&sandbox, "--agent windsurf --uninstall").ok();
    assert_eq!([sandbox.read(kept), sandbox.read(edited)], ["hush", "new\n"]);
}
