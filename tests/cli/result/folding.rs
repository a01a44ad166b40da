//! What the model still holds is not sent again.

use std::fs;
use std::os::unix::fs::PermissionsExt;
use std::path::PathBuf;
use std::time::{Duration, SystemTime};

use serde_json::{Value, json};

use super::{ask, recalled, source};
use crate::sandbox::Sandbox;

fn report(name: &str) -> String {
    (1..=30).map(|n| format!("{name} {n} of the nightly report is in order\n")).collect()
}

fn talk() -> Value {
    json!({"conversation": "one"})
}

fn memories(sandbox: &Sandbox) -> Vec<PathBuf> {
    let folder = fs::read_dir(sandbox.home.join(".local/share/rtk/conversations"));
    folder.into_iter().flatten().map(|file| file.unwrap().path()).collect()
}

#[test]
fn a_repeat_names_its_call_and_can_be_recalled() {
    let (sandbox, first) = (Sandbox::new(), report("row"));
    assert_eq!(ask(&sandbox, "./report", &first, talk()), first);
    ask(&sandbox, "true", "", talk());
    let second = first.replace("row 20 of the nightly report is in order", "row 20 is late");
    let text = ask(&sandbox, "./report", &second, talk());
    let lines: Vec<_> = text.lines().collect();
    assert!(lines[0].starts_with("[+18 lines as this command showed 2 calls ago: rtk recall "), "{text}");
    assert!(
        lines[1].starts_with("row 19 ") && lines[2] == "row 20 is late" && lines[3].starts_with("row 21 "),
        "{text}"
    );
    assert!(recalled(&sandbox, &text).starts_with(&String::from_iter(second.split_inclusive('\n').take(18))));
}

#[test]
fn a_run_that_fails_as_before_names_the_tests() {
    let sandbox = Sandbox::new();
    let failure = |name| {
        format!("--- FAIL: {name} (0.00s)\n{}", report(name).replace('\n', "\n    ").trim_end_matches(' '))
    };
    let log = format!("building\n{}{}FAIL\n", failure("TestRounds"), failure("TestTax/zero"));
    ask(&sandbox, "go test ./...", &log, talk());
    let text = ask(&sandbox, "go test ./shop | tail -99", &log, talk());
    assert!(
        text.contains("as `go test` showed 1 call ago; failing as before: TestRounds, TestTax/zero"),
        "{text}"
    );
}

#[test]
fn a_new_change_stands_under_its_own_file_and_hunk() {
    let sandbox = Sandbox::new();
    sandbox.git_repository();
    sandbox.write("a.txt", "");
    sandbox.write("b.txt", "");
    sandbox.bash("git add . && git commit -qm empty").ok();
    sandbox.write("a.txt", report("alpha"));
    let diff = |last: &str| {
        sandbox.write("b.txt", report("beta") + last);
        ask(&sandbox, "git diff", &sandbox.bash("git diff").ok(), talk())
    };
    diff("old end\n");
    let text = diff("new end\n");
    let place = |part| text.find(part).unwrap_or_else(|| panic!("no {part} in\n{text}"));
    assert!(place("b.txt") < place("@@") && place("@@") < place("+new end"), "{text}");
    assert!(!text.contains("alpha 9 ") && !text.contains("beta 9 "), "{text}");
}

#[test]
fn a_long_string_is_folded_inside_json_that_stays_whole() {
    let sandbox = Sandbox::new();
    let polled = |state: &str, more: &str| {
        let answer =
            json!({"state": state, "comments": [{"id": 7, "body": report("point \"a\\n\"") + more}]});
        ask(&sandbox, "gh pr view --json state,comments", &answer.to_string(), talk())
    };
    polled("OPEN", "");
    let answer: Value = serde_json::from_str(&polled("MERGED", "Thanks, all done.")).unwrap();
    let body = answer["comments"][0]["body"].as_str().unwrap();
    assert!(answer["state"] == "MERGED" && answer["comments"][0]["id"] == 7, "{answer}");
    assert!(
        body.contains(" 1 of") && !body.contains(" 9 of") && body.ends_with("\nThanks, all done."),
        "{body}"
    );
}

#[test]
fn lines_that_a_diff_removes_are_folded_after_their_file_was_read() {
    let sandbox = Sandbox::new();
    sandbox.git_repository();
    sandbox.write("a.txt", report("row"));
    sandbox.bash("git add . && git commit -qm rows").ok();
    let read = json!({"conversation": "one", "agent": "claude", "tool": "read"});
    ask(&sandbox, "a.txt", &sandbox.bash("cat -n a.txt").ok(), read);
    let text = ask(&sandbox, "git diff", &sandbox.bash("sed -i 5,25d a.txt && git diff").ok(), talk());
    let lines = Vec::from_iter(text.lines().skip_while(|line| !line.starts_with("-row")));
    assert!(lines[0].starts_with("-row 5 ") && lines[2].starts_with("-row 25 "), "{text}");
    assert!(lines[1].starts_with("[+19 removed lines as a read showed 1 call ago: "), "{text}");
    // The same lines put back are no repeat of their removal.
    assert!(ask(&sandbox, "git diff -R", &sandbox.bash("git diff -R").ok(), talk()).contains("\n+row 15 "));
}

#[test]
fn a_repeat_within_one_result_is_shown_once() {
    let log = format!("first try\n{0}second try\n{0}done\n", report("row"));
    let text = ask(&Sandbox::new(), "./retry", &log, talk());
    let (first, second) = text.split_once("second try\n").unwrap();
    assert_eq!(first, format!("first try\n{}", report("row")));
    assert!(second.contains("\n[+28 lines as above: rtk recall ") && second.ends_with("done\n"), "{text}");
}

#[test]
fn files_and_what_was_asked_for_raw_are_never_folded() {
    let (sandbox, file) = (Sandbox::new(), source(40).join("\n"));
    ask(&sandbox, "./print", &file, talk());
    for command in [
        "cat a.rs",
        "sed -n 1,40p a.rs",
        "git show HEAD:a.rs",
        "RTK_DISABLED=1 ./print",
        "rtk recall 5f3a9c1e",
    ] {
        assert_eq!([(); 2].map(|()| ask(&sandbox, command, &file, talk())), [&*file; 2], "{command}");
    }
    assert_eq!(ask(&sandbox, "a.rs", &file, json!({"conversation": "one", "tool": "read"})), file);
}

#[test]
fn in_any_doubt_nothing_is_folded() {
    let (sandbox, text) = (Sandbox::new(), report("row"));
    let is_folded = |fields| ask(&sandbox, "./report", &text, fields) != text;
    for agent in ["gemini", "copilot", "hermes"] {
        assert_eq!([(); 2].map(|()| is_folded(json!({"agent": agent, "conversation": agent}))), [false; 2]);
    }
    assert_eq!([(); 2].map(|()| is_folded(json!({}))), [false; 2]);
    assert_eq!([(); 2].map(|()| is_folded(json!({"conversation": "script", "script": true}))), [false; 2]);
    let listed =
        |call, held: &[&str]| is_folded(json!({"conversation": "listed", "call": call, "held": held}));
    assert_eq!([listed("a", &[]), listed("b", &["a"])], [false, true]);
    // After a compaction that kept only the folded result; then asked again about the same call.
    assert_eq!([listed("c", &["b"]), listed("c", &["b", "c"]), listed("d", &["c"])], [false, false, true]);
    assert!(!is_folded(json!({"conversation": "another"})));
    for setting in ["[results]\nfold_repeats = false", "[retriever]\nmode = 'disabled'"] {
        sandbox.write(sandbox.home.join(".config/rtk/config.toml"), setting);
        assert!(!is_folded(json!({"conversation": "another"})), "{setting}");
    }
}

#[test]
fn the_memory_is_private_holds_no_text_and_goes() {
    let (sandbox, text) = (Sandbox::new(), report("hunter2"));
    ask(&sandbox, "./hunter2", &text, json!({"conversation": "hunter2"}));
    let [file] = &memories(&sandbox)[..] else { panic!() };
    let (bytes, mode) = (fs::read(file).unwrap(), file.metadata().unwrap().permissions().mode());
    assert!(bytes.len() <= 4_000_000 && mode & 0o077 == 0);
    assert!(
        memchr::memmem::find(&bytes, b"hunter2").is_none() && !file.to_string_lossy().contains("hunter2")
    );
    let yesterday = SystemTime::now() - Duration::from_secs(25 * 60 * 60);
    fs::File::options().write(true).open(file).unwrap().set_modified(yesterday).unwrap();
    assert_eq!(ask(&sandbox, "./hunter2", &text, json!({"conversation": "hunter2"})), text);
    sandbox.rtk(&["purge", "--yes"]).ok();
    assert!(memories(&sandbox).is_empty());
}

#[test]
fn parallel_calls_and_a_damaged_memory_fold_nothing_unseen() {
    let sandbox = Sandbox::new();
    let ask_all = || {
        std::thread::scope(|scope| {
            let asked = Vec::from_iter((0..8).map(|n| {
                let (sandbox, text) = (&sandbox, report(&format!("job{n}")));
                scope.spawn(move || ask(sandbox, "./report", &text, talk()) == text)
            }));
            Vec::from_iter(asked.into_iter().map(|thread| thread.join().unwrap()))
        })
    };
    assert_eq!([ask_all(), ask_all()], [[true; 8], [false; 8]]);
    let file = &memories(&sandbox)[0];
    fs::write(file, &fs::read(file).unwrap()[..1000]).unwrap();
    assert_eq!([ask_all(), ask_all()], [[true; 8], [false; 8]]);
}

#[test]
fn a_test_that_fails_in_a_new_way_is_not_said_to_fail_as_before() {
    let sandbox = Sandbox::new();
    let log = |error: &str, time: &str| {
        format!("FAILED test_total\n{}{error}\n1 failed in {time}\n", report("step"))
    };
    ask(&sandbox, "./check", &log("assert 11 == 10", "0.1s"), talk());
    let same = ask(&sandbox, "./check", &log("assert 11 == 10", "0.2s"), talk());
    assert!(same.contains("failing as before: test_total"), "{same}");
    let other = ask(&sandbox, "./check", &log("KeyError", "0.1s"), talk());
    assert!(other.starts_with("FAILED test_total\n[+") && !other.contains("as before"), "{other}");
}

#[test]
fn a_list_that_has_lost_an_end_shows_where_it_now_starts_and_ends() {
    let sandbox = Sandbox::new();
    let hits = |numbers: std::ops::Range<u32>| {
        String::from_iter(numbers.map(|n| format!("{n}0:old_function_name({n})\n")))
    };
    ask(&sandbox, "grep -n old a.py", &hits(1..20), talk());
    let text = ask(&sandbox, "grep -n old a.py", &hits(2..19), talk());
    assert!(text.starts_with(&(hits(2..3) + "[+15 lines")) && text.ends_with(&hits(18..19)), "{text}");
}

#[test]
fn a_file_that_a_search_or_a_script_prints_again_stays_whole() {
    let file = String::from_iter((1..).zip(report("line").lines()).map(|(n, line)| format!("{n}:{line}\n")));
    for command in ["rg -n '^' a", "grep -n '' a", "python3 -c \"print(open('a').read())\""] {
        let sandbox = Sandbox::new();
        assert_eq!([(); 2].map(|()| ask(&sandbox, command, &file, talk())), [&*file; 2], "{command}");
    }
}
