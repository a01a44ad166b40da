//! Paths in searches, lists and logs are said once, and can be put together again.

use rtk::filter::formats::has_ci_prefixes;

use super::formats::{assert_has, compact};
use crate::sandbox::Sandbox;

const FAR: &str = "/home/user/.cache/modules/sources-1949cf8c6b5b557f";

#[test]
fn the_working_folder_goes_from_a_path_and_stays_in_the_text() {
    let raw = "/project/a.rs:1:/project/x\n/project-b/a.rs:2:y\n";
    assert_eq!(compact("rg -n x /project /project-b", raw), "a.rs:1:/project/x\n/project-b/a.rs:2:y\n");
    assert_eq!(compact("find /project", "/project\n/project/a\n"), "/project\na\n");
    let log = "/project/src/a.py:12: error\n/project/src/a.py:13: error\n/project/src/a.py: note\n";
    assert_eq!(compact("rg o build.log", log), log);
}

#[test]
fn a_link_keeps_the_folder_that_the_command_has_moved_to() {
    let sandbox = Sandbox::new();
    (1..=9).for_each(|n| drop(sandbox.write(format!("web/src/module_{n}.js"), "load()\n")));
    assert_has(&sandbox.shimmed("grep -rn load $PWD/web/src").ok(), &["\nweb/src/module_"]);
    assert_has(&sandbox.shimmed("cd web; grep -rn load $PWD/src").ok(), &["/web/src]\n…/module_"]);
}

#[test]
fn a_long_folder_is_named_once() {
    let raw =
        ["a/x.rs:1:p", "a/x.rs:2:q", "b/y.rs:3:r", "c/z.rs:4:s"].map(|it| format!("{FAR}/{it}\n")).concat();
    let text = compact("rg -n x", &format!("{raw}/etc/x.conf:5:t\n"));
    let rest = "…/a/x.rs\n1:p\n2:q\n…/b/y.rs:3:r\n…/c/z.rs:4:s\n/etc/x.conf:5:t\n";
    assert_eq!(text, format!("[… stands for {FAR}]\n{rest}"));
    assert_eq!(compact("rg -n x", &text), text);
}

#[test]
fn matches_get_headings_without_numbers_and_with_a_drive() {
    let text =
        compact("grep -r x .", "./src/a.py:  x = 1\n./src/a.py:x\n./src/b.py:x\nBinary file c matches\n");
    assert_eq!(text, "./src/a.py\n:  x = 1\n:x\n./src/b.py:x\nBinary file c matches\n");
    assert_eq!(compact("grep -r x .", &text), text);
    let raw = "D:\\x\\a.go:1:p\nD:\\x\\a.go:2:q\nD:\\x\\b.go:3:r\n";
    assert_eq!(compact("rg -n x", raw), "D:\\x\\a.go\n1:p\n2:q\nD:\\x\\b.go:3:r\n");
}

#[test]
fn hits_with_the_same_text_share_a_line() {
    let hits = |path: &str, hits: &[(u32, &str)]| {
        String::from_iter(hits.iter().map(|(at, text)| format!("{path}{at}:{text}\n")))
    };
    let some = [
        (5, "\treturn total"),
        (20, "\tnet()"),
        (31, "\treturn total"),
        (32, "}"),
        (40, " return total"),
        (41, "}"),
    ];
    let merged = "5,31:\treturn total\n20:\tnet()\n32:}\n40: return total\n41:}\n";
    let text = compact("rg -n x", &(hits("a.rs:", &some) + &hits("b.rs:", &[some[0], (90, some[0].1)])));
    assert_eq!(text, format!("a.rs\n{merged}b.rs:5,90:\treturn total\n"));
    assert_eq!(compact("rg -n x", &text), text);
}

#[test]
fn paths_share_their_folder_with_backslashes_and_in_ls() {
    let paths = |folder: &str| ["a.go", "b.go", "c.go"].map(|name| format!("{folder}{name}\n")).concat();
    assert_eq!(compact("rg --files", &paths(r"src\cli\")), "src\\cli\\: a.go b.go c.go\n");
    assert_eq!(compact("rg --files", &paths(r"D:\x\")), "D:\\x\\: a.go b.go c.go\n");
    let text = compact("ls src/a.go src/b.go src/c.go", &paths("src/"));
    assert_eq!(text, "src/: a.go b.go c.go\n");
    assert_eq!(compact("ls src", &text), text);
}

#[test]
fn a_name_with_a_space_is_quoted_in_its_row() {
    let raw = "./my photos/a b.jpg\n./my photos/c.jpg\n./my photos/d.jpg\n";
    assert_eq!(compact("find .", raw), "./my photos/: 'a b.jpg' c.jpg d.jpg\n");
}

#[test]
fn go_s_packages_share_their_path_and_leave_a_failure_in_its_place() {
    let raw = "ok  \tx.io/shop\t0.1s\n?   \tx.io/shop/cmd\t[no test files]\nok  \tx.io/shop/cart\t0.2s\n\
        FAIL\tx.io/shop/tax\t0.1s\nok  \tx.io/shop/a\t(cached)\nok  \tx.io/shopping\t(cached)\n";
    let rows = "ok x.io/shop/: . cart\nno test files x.io/shop/cmd\nFAIL\tx.io/shop/tax\nok (cached) x.io/: shop/a shopping\n";
    assert_eq!(compact("go test ./...", raw), rows);
    let raw = ["cmd", "pkg/a", "pkg/b", "pkg/c", "pkg/c/d"].map(|name| format!("ok  \tx.io/{name}\t0.1s\n"));
    assert_eq!(compact("go test ./...", &raw.concat()), "ok x.io/: cmd pkg/{a,b,c} pkg/c/d\n");
    let raw = ["a", "b", "b/c", "d"]
        .map(|name| format!("{}--- PASS: TestX/{name} (0.00s)\n", "    ".repeat(1 + name.len() / 3)));
    let rows = "    --- PASS: TestX/a, b\n        --- PASS: TestX/b/c\n    --- PASS: TestX/d\n";
    assert_eq!(compact("go test -v", &raw.concat()), rows);
}

#[test]
fn a_diff_s_counts_are_kept_and_a_bar_only_where_it_tells_more() {
    let raw = " a.rs | 12 ++++++++++++\n b.rs |  5 +++--\n c.rs |  3 ---\n 3 files changed, 15 insertions(+), 5 deletions(-)\n";
    let text = " a.rs | 12 +\n b.rs | 5 +++--\n c.rs | 3 -\n 3 files changed, +15 -5\n";
    assert_eq!(compact("git diff --stat", raw), text);
    assert_eq!(compact("git diff --stat", " 1 file changed, 1 deletion(-)\n"), " 1 file changed, -1\n");
}

#[test]
fn a_ci_log_loses_its_prefixes_and_no_line() {
    let time = "2024-03-09T10:00:00.1234567Z";
    let picked =
        format!("12-e2e-2\tTest\t{time} before\n13:e2e-2\tTest\t{time} error\n--\n40:e2e-2\tTest\t{time} \n");
    assert_eq!(
        compact("gh run view --log", &picked),
        "== e2e-2\tTest\n12-before\n13:error\n--\n40:\n== end\n"
    );
    let alone = format!("{time} one\n7:{time} two\n").repeat(20);
    assert_has(&compact("gh run view --log", &alone), &["one\n7:two\n[+40 original lines: rtk recall"]);
    assert!(has_ci_prefixes(picked.as_bytes()) && has_ci_prefixes(alone.as_bytes()));
    assert!(!has_ci_prefixes(b"2024-03-09T10:00:00.123Z started\n"));
}

#[test]
fn a_traceback_keeps_the_user_s_frames_and_the_one_that_raised() {
    let frame = |file: &str, n: u32| format!("  File \"{file}\", line {n}, in f{n}\n    return call_{n}()\n");
    let library: String =
        (2..9).map(|n| frame("/venv/lib/python3.12/site-packages/orm/query.py", n)).collect();
    let raw = format!(
        "Traceback (most recent call last):\n{}{library}KeyError: 'id'\n",
        frame("/project/app.py", 1)
    );
    let text = compact("make", &raw);
    assert_has(
        &text,
        &[
            "\"app.py\", line 1",
            "call_1()\n  [library frames: 6]\n",
            "call_8()\nKeyError: 'id'\n",
            "rtk recall",
        ],
    );
}
