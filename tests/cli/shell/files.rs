//! The state folder and the inbox.

use std::fs::File;

use serde_json::json;

use super::*;

fn append(shells: &Shells, name: &str, text: &str) {
    let path = shells.folder().join(format!("inbox/s__{name}.jsonl"));
    File::options().append(true).create(true).open(path).unwrap().write_all(text.as_bytes()).unwrap();
}

fn becomes(shells: &Shells, file: &str, expected: &str) {
    eventually(expected, || fs::read_to_string(shells.project.join(file)).is_ok_and(|text| text == expected));
}

#[test]
fn the_state_file_has_the_documented_fields_when_the_call_returns() {
    let shells = bash();
    shells.run("echo é; false");
    let state: Value = serde_json::from_str(&shells.read(shells.folder().join("s.json"))).unwrap();
    let (shell, entry) = (&state["shells"][0], &state["shells"][0]["history"][0]);
    let expected = json!({
        "version": 1, "session": "s", "supervisor": shells.supervisor(), "current": "main", "inbox": {},
        "shells": [{
            "name": "main", "shell": "bash", "alive": true, "running": false, "ended": null, "cwd": shells.project,
            "callerCwd": shells.project,
            "pid": shells.says("echo $$").trim().parse::<i32>().unwrap(), "pidStart": shell["pidStart"],
            "history": [{
                "command": "echo é; false", "source": "agent", "startedAt": entry["startedAt"],
                "output": "é\n", "truncated": false, "notes": [], "code": 1,
            }],
        }],
    });
    assert_eq!(state, expected);
}

#[test]
fn state_is_private_and_holds_no_inherited_secret() {
    let shells = bash();
    shells.write(shells.home.join(".bash_history"), "line\n".repeat(2000));
    Ran::of(shells.call(&[], "export OWN=1").env("API_KEY", "sesame")).ok();
    shells.rtk(&["shell", "send", "--session=s", "true"]).ok();
    shells.rtk(&["shell", "kill", "--session=s"]).ok();
    let folder = shells.folder().display().to_string();
    let open = format!("find '{folder}' \\( -perm -g+r -o -perm -o+r \\); grep -r sesame '{folder}'");
    assert_eq!(shells.bash(&open).stdout, "");
    assert_eq!(shells.read(shells.home.join(".bash_history")), "line\n".repeat(2000));
}

#[test]
fn no_name_leads_outside_the_folder() {
    let shells = bash();
    for option in ["--session", "--name"] {
        for name in ["../x", "/x", "..", "a__b", ""] {
            for verb in ["run", "send"] {
                let ran = shells.rtk(&["shell", verb, &format!("{option}={name}"), "--", "touch ran"]);
                assert!(ran.code() == 2 && ran.stderr.contains("a name starts with"), "{ran:?}");
            }
        }
    }
    assert_eq!(shells.bash("find ~ . $TMPDIR -mindepth 1").ok(), "");
}

#[test]
fn the_folder_can_be_moved_to_a_path_too_long_for_a_socket() {
    let shells = bash();
    let (folder, session) = (shells.root.join("it's long ".repeat(20)), "s".repeat(80));
    let rtk =
        |args: &[&str]| Ran::of(shells.command(RTK).env("OPENCODE_PS_STATE_DIR", &folder).args(args)).ok();
    rtk(&["shell", "run", "--session", &session, "--", "A=1"]);
    assert_eq!(body(&rtk(&["shell", "run", "--session", &session, "--", "echo $A"])), "1\n");
    rtk(&["shell", "kill", "--all"]);
    assert!(folder.join(session + ".json").exists() && !shells.folder().exists());
}

#[test]
fn a_home_that_cannot_be_written_does_not_matter() {
    let shells = bash();
    // A file in the folder's place stops root too.
    shells.write(shells.home.join(".local"), "");
    shells.write(shells.home.join("Library"), "");
    shells.says("A=1");
    assert_eq!(shells.says("echo $A"), "1\n");
    assert!(shells.rtk(&["shell", "list"]).ok().contains("main"));
}

#[test]
fn a_damaged_state_file_is_replaced_and_a_newer_one_is_not() {
    let shells = bash();
    let file = shells.write(shells.folder().join("s.json"), "{\"version\": 1, \"sh");
    assert_eq!(shells.says("echo fine"), "fine\n");
    shells.rtk(&["shell", "kill", "--session=s"]).ok();
    shells.write(&file, "{\"version\": 2}");
    assert!(shells.run("true").stderr.contains("written by a newer rtk"));
    assert_eq!(shells.read(file), "{\"version\": 2}");
}

#[test]
fn inbox_lines_run_once_each_even_across_supervisors() {
    let shells = bash();
    shells.says("word=one");
    append(
        &shells,
        "main",
        "\u{feff}{\"command\": \"echo $word >>ran\"}\r\n\nnot json\n{\"command\": \"echo tw",
    );
    becomes(&shells, "ran", "one\n");
    append(&shells, "main", "o >>ran\"}\n");
    becomes(&shells, "ran", "one\ntwo\n");
    assert!(shells.rtk(&["shell", "log", "--session=s"]).ok().contains("line 3 of the inbox was skipped"));

    kill(shells.supervisor());
    shells.rtk(&["shell", "send", "--session=s", "echo three >>ran"]).ok();
    shells.says("");
    assert_eq!(shells.read("ran"), "one\ntwo\nthree\n");

    let replaced = json!({ "command": format!("echo four >>ran #{}", "-".repeat(500)) });
    shells.write(shells.folder().join("inbox/s__main.jsonl"), format!("{replaced}\n"));
    becomes(&shells, "ran", "one\ntwo\nthree\nfour\n");
}

#[test]
fn an_inbox_starts_its_shell_and_output_shows_while_the_command_runs() {
    let shells = bash();
    shells.says("");
    append(&shells, "side", "{\"command\": \"echo early; sleep 600\"}\n");
    eventually("the output is saved", || {
        let state: Value = serde_json::from_str(&shells.read(shells.folder().join("s.json"))).unwrap();
        let entry = &state["shells"][1]["history"][0];
        entry["output"] == "early\n" && entry["source"] == "user" && entry["code"].is_null()
    });
}

#[test]
fn the_history_is_bounded() {
    let shells = bash();
    shells.bash("for n in $(seq 60); do rtk shell run --session=s -- echo $n; done").ok();
    let history = shells.state()["shells"][0]["history"].as_array().unwrap().clone();
    assert_eq!((history.len(), &history[49]["output"]), (50, &json!("60\n")));
}

#[test]
fn only_the_latest_ended_shells_are_kept() {
    let shells = bash();
    shells.says("kept=yes");
    shells
        .bash("for n in $(seq 25); do rtk shell run --session=s --name=job$n -- 'export A=1; exit'; done")
        .ok();
    let state = shells.state();
    let names: Vec<_> =
        state["shells"].as_array().unwrap().iter().map(|it| it["name"].as_str().unwrap()).collect();
    assert_eq!((names.len(), names[0], names[1], names[21]), (22, "main", "job5", "job25"));
    assert_eq!(
        shells.bash(&format!("ls '{}'/run/*.env", shells.folder().display())).ok().lines().count(),
        22
    );
    assert_eq!(shells.says("echo $kept"), "yes\n");
}

#[test]
fn purge_ends_the_shells_and_deletes_only_their_files() {
    let shells = bash();
    shells.says("export A=1");
    shells.rtk(&["shell", "send", "--session=s", "true"]).ok();
    let pid = shells.shell_pid();
    shells.write(shells.folder().join("other.json"), "{}");
    shells.rtk(&["purge"]).ok();
    assert!(!is_running(pid));
    assert_eq!(shells.bash(&format!("ls -A '{}'", shells.folder().display())).ok(), "other.json\n");
}
