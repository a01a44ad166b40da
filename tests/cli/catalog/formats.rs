//! A compiled format says only what the raw output said.

use std::path::Path;

use rtk::filter::{self, Recipe};
use rtk::{Call, Exit, catalog};

use crate::sandbox::Sandbox;

/// Output this long is past the size that passes untouched, and worth a mark.
const FILLER: &str = "a note that no filter knows, and that is here for its length alone: it goes on for a \
    while, as notes do, and then some more, until the output is long enough to be looked at\n";

pub fn compact(command: &str, raw: &str) -> String {
    let plan = catalog::plan(&Call::from_words(shlex::split(command).unwrap()).unwrap()).unwrap();
    let recipe = Recipe::from(&plan).run_in(Path::new("/project"));
    let text = filter::compact(recipe, format!("{FILLER}{raw}").as_bytes(), Exit::SUCCESS);
    String::from_utf8(text).unwrap().lines().skip(1).map(|line| format!("{line}\n")).collect()
}

#[track_caller]
pub fn assert_has(text: &str, parts: &[&str]) {
    parts.iter().for_each(|part| assert!(text.contains(part), "no `{part}` in:\n{text}"));
}

fn repository() -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox.git_repository();
    sandbox
}

#[test]
fn a_trimmed_hunk_has_the_heading_that_git_gives_its_first_line() {
    let step = "a_step_with_a_name_that_is_long_enough_to_be_worth_cutting";
    let sources = [
        ("a.py", "def NAME():\n", "    "),
        ("b.py", "class Shop:\n    def NAME(self):\n", "        "),
        ("c.py", "    def NAME(self):\n", "        "),
        ("d.yml", "NAME:\n", "  "),
        ("e.md", "## NAME\n", ""),
    ];
    let sandbox = repository();
    sandbox.write(".gitattributes", "[bc].py diff=python\n*.md diff=markdown\n");
    let write_all = |value: &str| {
        for (name, opening, indent) in sources {
            let part = |n: usize| {
                let line = |at| format!("{indent}{step}_{}\n", if at == n { value } else { "same" });
                opening.replace("NAME", &format!("part{n}")) + &(0..12).map(line).collect::<String>()
            };
            sandbox.write(name, (0..6).map(part).collect::<String>());
        }
    };
    write_all("old");
    sandbox.bash("git add . && git commit -qm parts").ok();
    write_all("new");
    let (mut file, mut trimmed) = ("", 0);
    let compact = sandbox.shimmed("git diff").ok();
    let by_context = [1, 2, 3].map(|lines| sandbox.bash(&format!("git diff -U{lines}")).ok());
    for line in compact.lines() {
        file = line.strip_prefix("diff ").unwrap_or(file);
        let Some((ranges, heading)) = line.strip_prefix("@@ -").and_then(|it| it.split_once(" @@")) else {
            continue;
        };
        let start = format!("@@ -{},", ranges.split(',').next().unwrap());
        let of_file =
            by_context.iter().flat_map(|diff| diff.split("diff --git a/")).filter(|it| it.starts_with(file));
        let gits = of_file.flat_map(str::lines).find(|it| it.starts_with(&start)).unwrap();
        assert_eq!(
            gits.split_once(" @@").unwrap().1.split('(').next(),
            heading.split('(').next(),
            "{file}: {line}"
        );
        trimmed += usize::from(ranges.ends_with(",3"));
    }
    assert!(trimmed >= 10, "{compact}");
}

#[test]
fn a_missing_newline_is_not_said_of_another_line() {
    let long = "x".repeat(80);
    let raw = format!("@@ -1,4 +1,4 @@\n-a\n+b\n kept\n {long}\n {long}\n\\ No newline at end of file\n");
    assert!(compact("git diff", &raw).starts_with("@@ -1,2 +1,2 @@\n-a\n+b\n kept\n["));
}

#[test]
fn a_heading_of_matches_ends_before_any_other_line() {
    let hits = |file: &str| (1..=3).map(|n| format!("{file}:{n}:limit\n")).collect::<String>();
    let raw = hits("a.rs") + &hits("b.rs") + "grep: c: Permission denied\n" + &hits("d.rs");
    assert_eq!(
        compact("grep -rn limit", &raw),
        "a.rs\n1:limit\n2:limit\n3:limit\nb.rs\n1:limit\n2:limit\nb.rs:3:limit\ngrep: c: Permission denied\n\
         d.rs\n1:limit\n2:limit\nd.rs:3:limit\n"
    );
}

#[test]
fn no_part_of_a_name_becomes_a_line_number() {
    for name in ["dump_23:59:01", "a.db:5432:main.conf", "app.log-20310102-1"] {
        let hits = |file: &str| (1..=3).map(|n| format!("{file}:{n}:at 10:15:00\n")).collect::<String>();
        let text = compact("rg -n at", &(hits("app.log") + &hits(name)));
        assert!(text.starts_with("app.log\n1:at 10:15:00\n") && text.ends_with(&hits(name)), "{text}");
    }
}

#[test]
fn a_long_line_shows_its_matches() {
    let padding = "var é=0;".repeat(9000);
    let raw = format!("app.js:1:{padding}get(Token_17){padding}put(Token_18){padding}\n");
    for command in [r"grep -rn 'Token_[0-9]\+\|none'", "rg -i 'token_\\d+' dist", "git grep -n -e '(Token'"] {
        let text = compact(command, &raw);
        assert_has(&text, &["app.js:1:var", "get(Token_17)", "put(Token_18)", "bytes]", "rtk recall"]);
        assert!(text.len() < 1500, "{text}");
    }
    let unknown = format!("app.js:1:{}\n", "x".repeat(9000));
    assert_eq!(compact("grep -rn -f patterns dist", &unknown), unknown);
}

#[test]
fn a_status_quotes_names_as_its_short_form_does() {
    let sandbox = repository();
    let script = "echo 1 >'old name'; echo 2 >' lead'; git add .; git commit -qm names; \
        git mv 'old name' 'new name'; echo 3 >' lead'; touch 'x y z'";
    sandbox.bash(script).ok();
    let sorted = |text: String| text.lines().map(str::to_owned).collect::<std::collections::BTreeSet<_>>();
    assert_eq!(sorted(sandbox.shimmed("git status").ok()), sorted(sandbox.bash("git status -sb").ok()));
}

#[test]
fn a_chosen_length_of_hashes_is_kept() {
    assert!(catalog::plan(&Call::from_words(["git", "log", "--abbrev=20"]).unwrap()).is_none());
}

#[test]
fn a_long_listing_keeps_each_column_and_counts_its_entries() {
    let raw = "\
drwxr-xr-x 2 dev dev  4096 Jan  2 03:04 2023 photos
drwxr-xr-x 2 dev dev  4096 Jan  2 03:04 docs
drwxr-xr-x 7 dev dev 12288 Jan  2 03:04 src
-rw-r--r-- 1 dev dev  2023 Jan  2 03:04 photos
-rw-r--r-- 3 dev dev     0 Jan  2 03:04 it's
lrwxrwxrwx 1 dev dev     4 Jan  2 03:04 1 up -> docs
";
    assert_eq!(
        compact("ls -l", raw),
        "[6 entries, unless shown: -rw-r--r-- 1 drwxr-xr-x 2 4096 dev dev Jan 2 03:04]\n'2023 photos'/\ndocs/\n\
         7 links 12288 src/\n2023 photos\n3 links 0 \"it's\"\n'1 up' -> docs\n"
    );
    let many: String =
        (0..60).map(|n| format!("-rw-r--r-- 1 dev dev {n:4} Jan  2 03:04 part{n}\n")).collect();
    assert_has(&compact("ls -l", &many), &["under 4K]\n0 part0\npart1\n", "rtk recall"]);
}

#[test]
fn a_tree_adds_no_slash_that_some_folders_would_lack() {
    let raw = ".\n├── lib\n│   ├── -\n│   ├── deep\n│   └── file\n└── void\n";
    assert_eq!(compact("tree -L 2", raw), ".\n  lib\n    - -\n    deep file\n  void\n");
}

#[test]
fn a_number_in_a_folder_s_name_is_no_count() {
    let raw = "12 2023 photos/a.txt\n15 2023 photos/b.txt\n27 total\n";
    assert_eq!(compact("wc -l", raw), raw);
}

#[test]
fn a_table_with_a_bar_in_a_value_stays_aligned() {
    let table =
        |value: &str| format!("   a   |   b   \n-------+-------\n x     | y\n {value:5} | z\n(2 rows)\n\n");
    assert_eq!(compact("psql -c q", &table("p | q")), table("p | q"));
    assert_eq!(compact("psql -c q", &table("p")), " a | b\n x | y\n p | z\n(2 rows)\n\n");
}

#[test]
fn tests_that_were_named_or_skipped_are_shown() {
    let raw = "\
t/a.py::test_one PASSED                  [ 16%]
t/a.py::test_two[a::b] PASSED            [ 33%]
t/a.py::Cart::test_one PASSED            [ 50%]
t/a.py::test_six[x y] PASSED             [ 66%]
t/a.py::test_db SKIPPED (no server)      [ 83%]
t/b.py ..s.                              [ 90%]
t/c.py ....                              [100%]
";
    assert_eq!(
        compact("pytest", raw),
        "PASSED t/a.py: test_one test_two[a::b]\nPASSED t/a.py::Cart: test_one\nPASSED t/a.py::test_six[x y]\n\
         t/a.py::test_db SKIPPED (no server)\nt/b.py ..s.\n"
    );
    let raw = "running 3 tests\ntest adds ... ok\ntest slow ... ignored\ntest net ... ignored, offline\n\n\
        test result: ok. 1 passed; 0 failed; 2 ignored; 0 measured; 0 filtered out; finished in 0.00s\n";
    let ignored = "test slow ... ignored\ntest net ... ignored, offline\n";
    assert!(compact("cargo test", raw).starts_with(ignored));
    assert!(compact("cargo test -v", raw).starts_with(&format!("test adds ... ok\n{ignored}")));
}

#[test]
fn a_long_list_of_passing_tests_says_how_many_it_leaves_to_recall() {
    for (command, line) in [
        ("pytest -v", "t.py::test_N PASSED [ 50%]\n"),
        ("go test -v", "--- PASS: Test_N (0.00s)\n"),
        ("python -m unittest -v", "test_N (t.Cart.test_N) ... ok\n"),
    ] {
        let text = compact(command, &(1..=40).map(|n| line.replace('N', &n.to_string())).collect::<String>());
        assert_has(&text, &["est_1", "est_12\n[passing tests not named: 28]\n", "rtk recall"]);
    }
}

#[test]
fn a_warning_s_help_comes_with_its_code() {
    let warning = |help: &str| {
        let source = "x".repeat(80);
        compact(
            "cargo clippy",
            &format!("warning: odd\n --> a.rs:2:5\n  |\n2 | {source}\n  | ^\n  |\n{help}  |\n\n"),
        )
    };
    assert_has(
        &warning("help: try\n  |\n2 ~ if a {\n3 +     b\n4 + }\n"),
        &["try\n2 ~ if a {\n3 +     b\n4 + }\n"],
    );
    assert_has(&warning("help: try\n  |\n2 - old\n2 + new\n"), &["try\n", "2 + new\n"]);
    assert_has(&warning("help: remove this\n  |\n2 - old\n"), &["remove this\n2 - old\n"]);
}

#[test]
fn rows_with_a_bar_are_not_progress() {
    let raw: String = (1..7).map(|n| format!("disk {n} |{:<12}| {n}0%\n", "=".repeat(n))).collect();
    assert_eq!(compact("make", &raw), raw);
}

#[test]
fn a_path_stays_whole_while_a_build_is_in_another_folder() {
    let raw = "make: Entering directory '/project/lib'\n/project/a.h:3: odd\n\
        make: Leaving directory '/project/lib'\n/project/b.h:4: odd\n";
    assert_has(&compact("make", raw), &["\n/project/a.h:3: odd\n", "\nb.h:4: odd\n"]);
}

#[test]
fn a_task_s_or_step_s_heading_ends_with_its_lines() {
    let raw = "web:build: cache miss, executing 0123abcd\nweb:build: one\nweb:build: two\nother\n";
    assert_eq!(compact("turbo run build", raw), "web:build:\none\ntwo\n[end of web:build]\nother\n");
    let raw = "test\tRun\t2031-01-02T03:04:05.0000000Z one\n";
    assert_eq!(compact("gh run view --log", raw), "== test\tRun\none\n== end\n");
}

#[test]
fn colour_goes_from_text_in_any_encoding() {
    let gbk = b"\xb4\xed\xce\xf3 \x81\x9b\x90\x5c";
    let raw = [&b"\x1b[1;31m"[..], gbk, b"\x1b(B\x1b[m \x1b]8;;file:///a\x1b\\link\x1b]8;;\x07"].concat();
    let log = Recipe::new(catalog::Kind::Log, vec![]);
    let text = filter::compact(log, &[FILLER.as_bytes(), &raw].concat(), Exit::SUCCESS);
    assert_eq!(text, [FILLER.as_bytes(), gbk, b" link"].concat());
}

#[test]
fn a_minimal_read_takes_nothing_in_a_string_for_a_comment() {
    let sandbox = Sandbox::new();
    for (name, marker, code) in [
        (
            "a.rs",
            "//",
            "let q = '\"';\nlet a = r#\"\n/* \"\n\n// x\n\"#;\nlet b: &'a str = \"\\\"\n// y\n\";\n",
        ),
        (
            "a.sh",
            "#",
            "echo $# it\\'s\ncat <<-'END' <<B\n# x\n\tEND\n\nB\nm=\"$(cat <<X\n\"\nX\n)\n# y\"\nawk '\n# z\n'\n",
        ),
        ("a.py", "#", "q = '\"\"\"' # it's\ns = '''\"\"\"\n# x\n'''\n"),
        ("a.ts", "//", "const q = /`/;\nconst s = `${f(`\n// x\n`)}\n/* y\n`;\n"),
        ("a.go", "//", "q := \"`\"\ns := `\\\n// x\n`\n"),
        ("a.cc", "//", "auto s = R\"x(\n)\"\n// x\n)x\";\n#define A \\\n\n"),
        ("a.cs", "//", "var s = @\"\\\"\"\n// x\n\";\n"),
        ("a.rb", "#", "s = <<~SQL\n  # x\nSQL\nt = %q{ {}\n# y\n}\n"),
        ("a.php", "//", "$s = <<<'T'\n// x\nT;\n?>\n/* y\n<?php\n"),
    ] {
        sandbox.write(name, format!("{marker} it's first\n{code}{marker} last\nend\n"));
        let text = sandbox.rtk(&["read", "-l", "minimal", name]).ok();
        assert!(text.starts_with(&format!("{code}end\n[2 comment")), "{text}");
    }
    sandbox.write("b.sh", "cat <<X\n# x\nX\n");
    assert_eq!(sandbox.rtk(&["read", "-l", "minimal", "--tail-lines", "2", "b.sh"]).ok(), "# x\nX\n");
}
