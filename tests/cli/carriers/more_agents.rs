//! Kilo, Grok, Cline, Qwen Code, Crush, Droid and Vibe, and agents that the user's shell starts.

use serde_json::{Value, json};

use super::{home_files, install};
use crate::sandbox::Sandbox;

const AGENTS: &str = "kilo,grok,cline,qwen,crush,droid,vibe";

fn in_home(sandbox: &Sandbox, name: &str) -> String {
    sandbox.read(sandbox.home.join(name))
}

#[test]
fn settings_keep_the_users_parts_and_get_their_bytes_back() {
    let sandbox = Sandbox::new();
    for (name, text) in [
        (".grok/config.toml", "# mine\r\n[toolset.bash]\r\ncmd_prefix = 'export A=1' # why\r\n"),
        (".qwen/settings.json", "\u{feff}{\n\t// mine\n\t\"ui\": {}\n}"),
        (".config/crush/crush.json", r#"{"options": {"context_paths": ["mine.md"]}}"#),
        (".factory/settings.json", r#"{"hooks": {"SessionStart": [{"hooks": [{"command": "mine"}]}]}}"#),
        (".factory/hooks/hooks.json", r#"{"Stop": []}"#),
        (".vibe/.env", "KEY=dummy\nZDOTDIR=/mine"),
        (".bashrc", "alias qwen='qwen --yolo'"),
    ] {
        sandbox.write(sandbox.home.join(name), text);
    }
    let before = home_files(&sandbox);
    sandbox.rtk(&["install", "--agent", AGENTS]).ok();
    assert_eq!(sandbox.rtk(&["install"]).ok().matches("up to date").count(), 7);
    assert!(in_home(&sandbox, ".grok/config.toml").contains("export A=1"));
    assert_eq!(in_home(&sandbox, ".vibe/.env").matches("ZDOTDIR=").count(), 1);
    // Droid would let either of two new files hide the user's hooks.
    assert!(in_home(&sandbox, ".factory/settings.json").contains("session.sh"));
    assert!(in_home(&sandbox, ".factory/hooks/hooks.json").contains("check.sh"));
    assert!(!sandbox.home.join(".factory/hooks.json").exists());
    sandbox.rtk(&["uninstall"]).ok();
    assert_eq!(home_files(&sandbox), before);
}

#[test]
fn a_prefix_that_the_user_edits_in_grok_stays() {
    let sandbox = Sandbox::new();
    let file = sandbox.write(sandbox.home.join(".grok/config.toml"), "toolset.bash.cmd_prefix = \"A=one\"\n");
    install(&sandbox, "grok");
    sandbox.write(&file, sandbox.read(&file).replace("=one", "=two"));
    sandbox.rtk(&["uninstall"]).ok();
    assert_eq!(sandbox.read(&file), "toolset.bash.cmd_prefix = \"A=two\"\n");
}

#[test]
fn the_users_shell_starts_an_agent_with_the_scripts_and_hides_nothing() {
    let sandbox = Sandbox::new();
    sandbox.tool("qwen", r#"echo "${BASH_ENV##*/} ${RTK_BASH_ENV-} $*"; exit 7"#);
    install(&sandbox, "qwen");
    let typed = sandbox.bash(". ~/.bashrc; BASH_ENV=/mine qwen 'a b'; echo \"$? ${BASH_ENV-unset}\"").ok();
    assert_eq!(typed, "bash_env.sh /mine a b\n7 unset\n");
    assert_eq!(sandbox.bash("qwen() { echo own; }; . ~/.bashrc; qwen").ok(), "own\n");
    assert_eq!(sandbox.bash("sh -ec '. ~/.profile; echo read'").ok(), "read\n");
    let elsewhere = sandbox.bash("SHELL=/bin/fish rtk doctor").stdout;
    assert!(elsewhere.contains("rtk shim launch -- qwen"), "{elsewhere}");
}

#[test]
fn where_a_projects_env_file_wins_geminis_check_rewrites() {
    let sandbox = Sandbox::new();
    install(&sandbox, "gemini");
    sandbox.write(".env", "A=1\n");
    let call = json!({"tool_name": "run_shell_command", "tool_input": {"command": "git status"}});
    sandbox.write("call.json", call.to_string());
    let check = |variables: &str| {
        sandbox.bash(&format!("GEMINI_PROJECT_DIR=. {variables} rtk shim check gemini <call.json")).ok()
    };
    let answer: Value = serde_json::from_str(&check("")).unwrap();
    assert_eq!(answer["hookSpecificOutput"]["tool_input"]["command"], "rtk git status");
    assert_eq!(check("BASH_ENV=~/.gemini/rtk-carrier/bash_env.sh"), "");
}
