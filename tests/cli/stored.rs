//! What the first release stored still opens, whole.

use std::fs;
use std::path::{Path, PathBuf};

use serde_json::{Value, json};
use sha2::{Digest, Sha256};

use crate::sandbox::Sandbox;

const SAMPLES: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/fixtures/stored/first-release");
const SHELLS: &str = ".local/share/opencode/persistent-shell";
const SETTINGS: &str = "cd; find .claude .gemini -mindepth 1 | sort; cat .claude/settings.json .gemini/.env";
const SETTINGS_BEFORE: &str = ".claude/settings.json\n.gemini/.env\n\
    {\n    \"model\": \"opus\",\n    \"env\": {\"EDITOR\": \"vi\"}\n}\n# mine\nTHEME=dark\n";

fn files_in(path: PathBuf) -> Vec<PathBuf> {
    match fs::read_dir(&path) {
        Ok(entries) => entries.flat_map(|entry| files_in(entry.unwrap().path())).collect(),
        Err(_) => vec![path],
    }
}

/// The samples, moved into a sandbox's home: its path stands for theirs, also under the recorded hashes.
struct Home(Sandbox);

impl Home {
    fn new() -> Self {
        let sandbox = Sandbox::new();
        let moved = |text: &str| text.replace("/home/dev", sandbox.home.to_str().unwrap());
        let hash = |text: &str| Sha256::digest(text).iter().map(|it| format!("{it:02x}")).collect::<String>();
        let files = files_in(SAMPLES.into());
        let texts: Vec<String> = files.iter().map(|file| fs::read_to_string(file).unwrap()).collect();
        let hashes: Vec<_> = texts.iter().map(|text| (hash(text), hash(&moved(text)))).collect();
        for (file, text) in files.iter().zip(&texts) {
            let name = file.to_str().unwrap()[SAMPLES.len()..].replace("/_", "/.");
            let text = hashes.iter().fold(moved(text), |text, (old, new)| text.replace(old, new));
            sandbox.write(sandbox.home.join(&name[1..]), text);
        }
        sandbox.bash("mkdir ~/shop/api; chmod -R go-rwx ~").ok();
        Self(sandbox)
    }

    /// In the samples' project. The folders are named, as macOS has others by default.
    fn run(&self, script: &str) -> String {
        let folders = "export XDG_CONFIG_HOME=~/.config XDG_DATA_HOME=~/.local/share";
        let output = self.0.bash(&format!("{folders}; cd ~/shop; {{ {script}\n}}")).ok();
        output.replace(self.0.home.to_str().unwrap(), "/home/dev")
    }

    fn json(&self, script: &str) -> Value {
        serde_json::from_str(&self.run(script)).unwrap()
    }
}

fn sample(name: &str) -> String {
    fs::read_to_string(Path::new(SAMPLES).join(name)).unwrap()
}

#[test]
fn every_setting_of_a_config_is_in_force() {
    let shown: toml::Table = Home::new().run("rtk config").parse().unwrap();
    let stored: toml::Table = sample("_config/rtk/config.toml").replace("~/", "/home/dev/").parse().unwrap();
    for (name, value) in &stored {
        match value.as_table() {
            Some(table) => table.iter().for_each(|(key, value)| assert_eq!(&shown[name][key], value)),
            None => assert_eq!(&shown[name], value),
        }
    }
}

#[test]
fn a_trusted_filter_is_still_trusted_and_applies() {
    let home = Home::new();
    home.0.tool("report", "printf 'debug 1\\n\\033[1morders\\033[0m took 12 ms\\n'");
    let listed = home.run("rtk trust --list");
    assert!(listed.contains("trusted") && listed.contains("/home/dev/shop/.rtk/filters.toml"), "{listed}");
    assert!(home.run("rtk verify").contains("2/2 tests passed"));
    let shown = home.run("rtk report; :");
    assert!(shown.starts_with("orders 12ms\n") && !shown.contains("debug"), "{shown}");
}

#[test]
fn every_record_of_a_journal_counts() {
    let gain = Home::new().json("rtk gain --format json");
    let fields = ["total_commands", "total_input", "total_time_ms", "reruns", "unreadable_records"];
    assert_eq!(fields.map(|field| gain["summary"][field].as_u64().unwrap()), [2, 148, 7, 1, 0]);
    let diff = gain["by_tool"].as_array().unwrap().iter().find(|it| it["tool"] == "git diff").unwrap();
    assert_eq!(diff["output_tokens"], 60);
}

#[test]
fn an_install_is_undone_to_the_byte() {
    let home = Home::new();
    home.run("rtk init -g --agent claude --uninstall && rtk shim uninstall --agent all");
    assert_eq!(home.run(SETTINGS), SETTINGS_BEFORE);
}

#[test]
fn an_install_works_under_this_binary_is_renewed_and_is_still_undone_to_the_byte() {
    let home = Home::new();
    home.run("mkdir ~/.local/bin; ln -s \"$(command -v rtk)\" ~/.local/bin; git init -q; touch new");
    let status =
        home.run("bash -c '. ~/.claude/rtk-carrier/claude.sh; git status; git status | cat >~/piped' | cat");
    assert!(status.contains("new") && !status.contains("git add"), "{status}");
    assert_eq!(home.run("cat ~/piped"), home.run("git status"));
    let hook = r#"echo '{"tool_name": "Bash", "tool_input": {"command": "deploy prod"}}' | rtk hook claude"#;
    assert!(home.run(hook).contains("\"ask\""));

    assert!(home.run("rtk doctor || :").contains("out of date"));
    home.run("rtk install --agent claude,gemini");
    let shown = home.run("rtk init --show");
    assert_eq!((shown.matches("  current").count(), shown.lines().count()), (3, 3), "{shown}");
    home.run("rtk uninstall");
    assert_eq!(home.run(SETTINGS), SETTINGS_BEFORE);
}

#[test]
fn an_approval_lets_its_call_through_once() {
    let home = Home::new();
    home.0.tool("deploy", "echo deployed");
    let file = home.0.home.join(".local/share/rtk/approvals/a8526c20b0f6bcec");
    // It lasted for a quarter of an hour.
    home.0.write(&file, home.0.read(&file).replace("\"expires\":1", "\"expires\":9"));
    assert_eq!(home.run("cd /; rtk deploy prod; rtk deploy prod; echo $?"), "deployed\n126\n");
}

#[test]
fn a_shell_has_its_history_folder_and_exports_and_repeats_no_inbox_line() {
    let home = Home::new();
    let stored: Value = serde_json::from_str(&sample(&format!("_{}/s.json", &SHELLS[1..]))).unwrap();
    assert_eq!(home.json("rtk shell log --session s --json"), stored["shells"][0]["history"]);
    let script = r#"rtk shell run --session s -- 'echo "$MODE ${TZ-unset} $PWD"' | cat"#;
    assert_eq!(home.run(script), "dev unset /home/dev/shop/api\n");
    home.run("rtk shell send --session s true; rtk shell run --session s true; rtk shell kill --all");
    let log = home.json("rtk shell log --session s --json");
    assert_eq!((log.as_array().unwrap().len(), &log[4]["command"]), (6, &json!("true")));
    assert!(!home.0.home.join("sent").exists());
}
