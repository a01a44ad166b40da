//! Mistakes that other compactors have made, tried against the real tools.

use crate::sandbox::Sandbox;

/// Checks the status against a run without rtk, and that each fact is shown. Gives both streams.
#[track_caller]
fn shows(sandbox: &Sandbox, script: &str, facts: &[&str]) -> String {
    let ran = sandbox.shimmed(&format!("exec 2>&1; {script}"));
    assert_eq!(ran.status, sandbox.bash(script).status, "{script}");
    for fact in facts {
        assert!(ran.stdout.contains(fact), "{script} lost `{fact}`:\n{}", ran.stdout);
    }
    ran.stdout
}

fn repository() -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox.git_repository();
    sandbox
}

fn crate_with(source: &str) -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox.write("Cargo.toml", "[package]\nname = \"shop\"\nversion = \"0.1.0\"\nedition = \"2021\"\n");
    sandbox.write("src/lib.rs", source);
    sandbox
}

#[test]
fn git_log_shows_every_commit_asked_for_merges_included() {
    let sandbox = repository();
    sandbox.bash("for n in {1..70}; do git commit -q --allow-empty -m \"step $n\"; done").ok();
    sandbox.bash("git checkout -qb side HEAD~; git commit -qam side; git checkout -q main; git merge --no-edit side").ok();
    assert_eq!(shows(&sandbox, "git log", &["Merge branch 'side'", "first"]).matches(" Dev: ").count(), 73);
    assert_eq!(shows(&sandbox, "git log --oneline", &["Merge branch"]).lines().count(), 73);
    assert_eq!(shows(&sandbox, "git log -3", &[]).matches(" Dev: ").count(), 3);
    shows(&sandbox, "git log -2 --date=iso", &["2024-07-03 09:46:40 +0000"]);
}

#[test]
fn git_diff_keeps_the_context_that_a_setting_asks_for() {
    let sandbox = repository();
    let lines = "seq -f 'a line that is long enough to be worth a mark: %g'";
    sandbox.bash(&format!("{lines} 30 >notes.txt; git commit -qam long; seq 100 160 >>notes.txt")).ok();
    assert!(
        !shows(&sandbox, "git diff", &[": 30\n"])
            .contains("\n a line that is long enough to be worth a mark: 28\n")
    );
    for script in ["git -c diff.context=20 diff", "GIT_DIFF_OPTS=-u20 git diff"] {
        shows(&sandbox, script, &[": 11\n", ": 12\n"]);
    }
}

#[test]
fn git_status_keeps_the_state_of_a_merge() {
    let sandbox = repository();
    sandbox
        .bash("git checkout -qb side; git commit -qam side; git checkout -q main; echo other >>notes.txt")
        .ok();
    sandbox.bash("git commit -qam other; ! git merge side").ok();
    shows(&sandbox, "git status", &["unmerged paths", "UU notes.txt"]);
    shows(&sandbox, "git add notes.txt; git status", &["still merging"]);
}

#[test]
fn a_cherry_pick_that_conflicts_does_not_advise_giving_up() {
    let sandbox = repository();
    sandbox
        .bash("git commit -qam side; git branch side; echo other >notes.txt; git commit -qa --amend -m other")
        .ok();
    let text = shows(&sandbox, "git cherry-pick side; git reset -q --hard", &["CONFLICT", "--continue"]);
    assert!(!text.contains("--abort"), "{text}");
}

#[test]
fn git_status_in_colour_keeps_its_headings() {
    let facts = ["Changes not staged for commit:", "notes.txt"];
    shows(&repository(), "git -c color.ui=always status", &facts);
}

#[test]
fn pytest_keeps_prints_that_look_like_its_header() {
    let sandbox = Sandbox::new();
    sandbox.write("test_cart.py", "def test_talks(): print('\\nrootdir: /srv\\ncollected 3 items')\n");
    shows(&sandbox, "pytest -s", &["rootdir: /srv\ncollected 3 items"]);
}

#[test]
fn a_match_at_the_end_of_a_paragraph_is_shown() {
    let sandbox = Sandbox::new();
    sandbox.write("notes.md", format!("{}needle\n", "word ".repeat(400)));
    shows(&sandbox, "grep -n needle notes.md", &["needle"]);
}

#[test]
fn git_says_why_nothing_was_committed_or_stashed() {
    let sandbox = repository();
    shows(&sandbox, "git commit -m nothing", &["no changes added to commit", " M notes.txt"]);
    sandbox.bash("git checkout -q .").ok();
    assert_eq!(shows(&sandbox, "git stash", &[]), "No local changes to save\n");
}

#[test]
fn git_diff_keeps_every_changed_line() {
    let sandbox = repository();
    sandbox.write("config.yml", "a: 1\n-- sql comment\nend\r\n");
    sandbox.bash("git add . && git commit -qm config && seq 1001 1701 >>notes.txt").ok();
    sandbox.write("config.yml", "a: 2\n++ counter\nend\n");
    let text = shows(&sandbox, "git diff", &["-a: 1\n--- sql comment\n-end\r\n+a: 2\n+++ counter\n+end\n"]);
    assert!((1001..=1701).all(|number| text.contains(&format!("\n+{number}\n"))));
    shows(&sandbox, "git diff -U9 notes.txt", &["\n 24\n"]);
}

#[test]
fn a_diff_over_the_budget_stops_between_files_and_names_the_rest() {
    let sandbox = repository();
    sandbox.bash("for n in {10..39}; do seq 1000 1300 >file$n; done; git add .").ok();
    let text = shows(&sandbox, "git diff --cached", &["+1300\n[left: file", "file39, notes.txt]"]);
    assert!(text.len() <= 28_000);
    let rest = text.lines().last().unwrap().trim_end_matches(']').split_once(": ").unwrap().1;
    assert!(sandbox.bash(&format!("{rest} | cat")).ok().contains("+more"));
}

#[test]
fn pytest_gives_its_own_verdict() {
    let sandbox = Sandbox::new();
    sandbox.write("pytest.ini", "[pytest]\naddopts = -q\n");
    sandbox.write("cart.py", "SIZE = 2\n");
    sandbox.write("tests/test_cart.py", "import cart\ndef test_size(): assert cart.SIZE == 2\n");
    shows(&sandbox, "python3 -m pytest", &["1 passed"]);
    shows(&sandbox, "pytest", &["No module named 'cart'", "1 error"]);
    shows(&sandbox, "pytest --version", &["pytest "]);
    sandbox.write("tests/test_cart.py", "def test_saves(database): pass\n");
    shows(&sandbox, "pytest", &["fixture 'database' not found"]);
}

#[test]
fn pytest_keeps_the_whole_failure() {
    let sandbox = Sandbox::new();
    let test = "def test_totals():\n    print('    loaded\\n\\n. done')\n    assert dict(a=1, b=2, c=3) == dict(a=4, b=5, c=6)\n";
    sandbox.write("test_cart.py", test);
    let facts =
        ["{'a': 1} != {'a': 4}", "{'b': 2} != {'b': 5}", "{'c': 3} != {'c': 6}", "    loaded\n\n. done"];
    assert!(!shows(&sandbox, "python3 -m pytest", &facts).contains("rootdir"));
}

#[test]
fn cargo_keeps_prints_and_warnings_of_a_passing_run() {
    let sandbox = crate_with("#[test] fn talks() { let unused = 1; println!(\"cart is empty\"); }");
    shows(&sandbox, "cargo test -- --nocapture", &["cart is empty", "unused variable: `unused`", "1 passed"]);
}

#[test]
fn a_test_that_should_panic_is_named_as_failed() {
    let sandbox = crate_with("#[test] #[should_panic] fn calm() {}");
    let text = shows(&sandbox, "cargo test", &["calm", "did not panic as expected"]);
    assert!(!text.contains("\n    calm\n"), "{text}");
}

#[test]
fn a_clean_clippy_run_is_no_failure() {
    let text = shows(&crate_with("pub fn one() {}\n"), "cargo clippy -- -D warnings", &["Finished"]);
    assert!(!text.contains("error") && !text.contains("exit"), "{text}");
}

#[test]
fn a_failed_cargo_test_never_ends_on_a_green_line() {
    let sandbox = crate_with("#[test] fn passes() {}");
    sandbox.write("tests/dies.rs", "#[test] fn dies() { std::process::abort() }");
    assert!(
        !shows(&sandbox, "cargo test", &["tests/dies.rs", "SIGABRT", "[exit 101]"]).contains("result: ok")
    );
}

#[test]
fn make_keeps_a_failure_at_the_end() {
    let sandbox = Sandbox::new();
    sandbox.write("Makefile", "all:\n\t@seq $(N); echo 'the schema is out of date'; exit 1\n");
    for lines in [200, 20000] {
        shows(&sandbox, &format!("make N={lines}"), &["the schema is out of date", "Error 1"]);
    }
}

#[test]
fn search_tools_keep_their_flags_results_and_errors() {
    let sandbox = repository();
    sandbox.bash("mkdir -p .hidden/deep; echo ignored >.gitignore; mkdir ignored").ok();
    for file in [".hidden/deep/a.txt", "ignored/b.txt", "ports"] {
        sandbox.write(file, "listen 8080\n".repeat(60));
    }
    shows(&sandbox, "find . -name '*.txt'", &["a.txt", "b.txt", "notes.txt"]);
    assert!(!shows(&sandbox, "find . -mindepth 2 -name '*.txt'", &["a.txt"]).contains("notes"));
    shows(&sandbox, "find nope", &["No such file or directory"]);
    shows(&sandbox, "grep -n '\\(' ports", &["grep: Unmatched"]);
    shows(&sandbox, "rg '(' ports", &["unclosed group"]);
    assert_eq!(shows(&sandbox, "grep -rn absent .", &[]), "");
    let unchanged =
        ["grep -hn 8080 ports ports", "grep -m 2 8080 ports", "grep -l 8080 ports", "rg --files --sort path"];
    for script in unchanged.into_iter().chain([
        "grep -Hn 80 ports | head -2",
        "grep -Hn 80 ports | tail -2",
        "grep 80 ports | wc -l",
    ]) {
        assert_eq!(shows(&sandbox, script, &[]), sandbox.bash(script).ok());
    }
}

#[test]
fn names_with_spaces_stay_apart() {
    let sandbox = Sandbox::new();
    sandbox.bash("mkdir d; cd d; touch 'a b' report_{10..60}.txt").ok();
    shows(&sandbox, "find d -type f", &[" 'a b'"]);
    shows(&sandbox, "tree d", &["- a b\n"]);
    shows(&sandbox, "ls -l d", &["]\n0 'a b'\n"]);
    assert!(shows(&sandbox, "ls d", &[]).lines().any(|line| line.trim_matches('\'') == "a b"));
}
