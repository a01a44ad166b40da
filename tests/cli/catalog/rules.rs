//! A result of rules says only what the raw output said.

use rtk::{Call, Exit, catalog, filter};

use crate::sandbox::Sandbox;

fn plan(command: &str) -> Option<catalog::Treatment> {
    catalog::plan(&Call::from_words(shlex::split(command).unwrap()).unwrap())
}

/// An unknown line comes first, since small output passes untouched.
fn compact(command: &str, raw: &str) -> String {
    let padding = format!("{}\n", "padding ".repeat(25).trim_end());
    let text = filter::compact(&plan(command).unwrap(), format!("{padding}{raw}").as_bytes(), Exit::SUCCESS);
    String::from_utf8(text).unwrap().strip_prefix(&padding).unwrap().to_owned()
}

fn without_marks(text: &str) -> String {
    text.split_inclusive('\n').filter(|line| !line.contains("rtk recall")).collect()
}

#[test]
fn a_folder_that_make_is_shown_to_enter_is_shown_to_be_left() {
    let sandbox = Sandbox::new();
    sandbox.write("Makefile", "all:\n\t@$(MAKE) -C quiet\n\t@$(MAKE) -C vendor\n\t@cc -Wall -c util.c\n");
    sandbox.write("quiet/Makefile", "all:\n\t@true\n");
    sandbox.write("vendor/Makefile", "all:\n\t@$(MAKE) -C ../quiet\n\t@cc -Wall -c util.c\n");
    for file in ["util.c", "vendor/util.c"] {
        sandbox.write(file, "void f(void) { int spare; }\n");
    }
    let shown = sandbox.shimmed("make 2>&1").ok();
    let mut folders = vec![""];
    let mut warned = Vec::new();
    for line in shown.lines() {
        match line.split_once(" directory ") {
            Some((step, folder)) if step.ends_with("Entering") => folders.push(folder),
            Some((_, folder)) => assert_eq!(folders.pop(), Some(folder), "{shown}"),
            None if line.contains("unused variable") => warned.push(folders[folders.len() - 1]),
            None => {}
        }
    }
    assert!(matches!(warned[..], [first, ""] if first.ends_with("vendor'")), "{shown}");
}

#[test]
fn folders_that_make_leaves_out_of_order_are_matched_by_name() {
    let [a, b] = ["a", "b"].map(|name| format!("directory '/{name}'\n"));
    let raw =
        format!("make[1]: Entering {a}make[1]: Entering {b}make[1]: Leaving {a}said\nmake[1]: Leaving {b}");
    assert_eq!(compact("make -j2", &raw), format!("make[1]: Entering {b}said\nmake[1]: Leaving {b}"));
}

#[test]
fn a_test_whose_start_is_shown_does_not_seem_to_hang() {
    let raw = "[==========] Running 2 tests from 1 test suite.\n[ RUN      ] A.Talks\nsaid\n\
        [       OK ] A.Talks (0 ms)\n[ RUN      ] A.Quiet\n[       OK ] A.Quiet (0 ms)\n";
    assert_eq!(compact("ctest", raw), "[ RUN      ] A.Talks\nsaid\n[       OK ] A.Talks (0 ms)\n");
}

#[test]
fn a_suite_is_named_exactly_when_something_shows_under_it() {
    let raw = "\n  cart\n    a\n      b\n        c\n          ✔ is the first of the tests that pass\n\
        said\n          ✔ is the second of the tests that pass\n    silent\n      ✔ passes too\n\
        \n  tax\n    rates\n      ✔ passes as well\n      - is pending\n\n  stock\n    ✔ passes last\n\n  5 passing (2ms)\n";
    let expected =
        "  cart\n    a\n      b\n        c\nsaid\n  tax\n    rates\n      - is pending\n5 passing\n";
    assert_eq!(without_marks(&compact("mocha", raw)), expected);
}

#[test]
fn an_indented_print_is_not_taken_for_a_suite() {
    let raw = "\n  cart\n    ✔ passes\n    3 rows migrated\n    ✔ passes again\n\n  2 passing (2ms)\n";
    assert!(compact("mocha", raw).contains("3 rows migrated"));
}

#[test]
fn a_print_does_not_stand_under_another_files_failure() {
    let raw = "FAIL a.test.js\n  ● adds\n\n    boom\n\nPASS quiet.test.js\nPASS b.test.js\n  ● Console\n\n\
        \x20   console.log\n      said\n\n";
    let shown = compact("jest", raw);
    assert!(shown.contains("PASS b.test.js\nconsole.log\n      said") && !shown.contains("quiet"), "{shown}");
}

#[test]
fn what_a_flag_asked_for_is_kept() {
    for (command, raw, asked) in [
        (
            "jest --verbose",
            "PASS a.test.js\n  cart\n    ✓ adds (2 ms)\n    ✓ rounds\n\n",
            "  cart\n    ✓ adds, rounds",
        ),
        (
            "npm test -- --verbose",
            "PASS a.test.js\n  ✓ adds (2 ms)\n  ○ skipped ships\n\n",
            "adds\n  ○ skipped ships",
        ),
        (
            "vitest run --reporter=verbose",
            " ✓ a.test.js > adds 1ms\n ✓ a.test.js > rounds 0ms\n",
            "a.test.js > adds, rounds",
        ),
        ("mocha -R spec", "\n  cart\n    ✔ adds\n    ✔ rounds\n", "  cart\n    ✔ adds, rounds"),
        (
            "make test",
            "=== RUN   TestA\n--- PASS: TestA (0.00s)\n=== RUN   TestB\n--- PASS: TestB (2.50s)\n",
            "TestA, TestB (2.50s)",
        ),
        ("make V=1", "cc -O2 -Wall -Wextra -pedantic -DLEVEL=3 -Iinclude -c -o cart.o cart.c\n", "-DLEVEL=3"),
        ("ctest -V", "    Start 1: adds\n1/1 Test #1: adds ......   Passed    0.00 sec\n", "adds Passed"),
        ("cargo build -v", "       Fresh serde v1.0.1\n", "Fresh serde v1.0.1"),
        ("pip install -v six", "  Created wheel for six: filename=six.whl\n", "six.whl"),
        ("gradle build --info", "> Task :jar UP-TO-DATE\n", ":jar UP-TO-DATE"),
        ("uv run --verbose pip install six", "  Stored in directory: /cache\n", "/cache"),
    ] {
        let shown = compact(command, raw);
        assert!(shown.contains(asked), "{command}:\n{shown}");
    }
}

#[test]
fn a_skipped_test_is_named_with_its_reason() {
    for (command, raw, skipped) in [
        ("node --test", "# Subtest: ships\nok 1 - ships # SKIP no carrier\n", "ships # SKIP no carrier"),
        ("node --test", "﹣ ships (0.1234ms) # no carrier\n", "ships # no carrier"),
        ("vitest run", " ✓ a.test.js (3 tests | 1 skipped) 2ms\n", "a.test.js (3 tests | 1 skipped)"),
        ("vitest run", "   ↓ ships [no carrier]\n", "ships [no carrier]"),
        ("playwright test", "  -  7 a.spec.js:3:6 › ships\n", "a.spec.js:3:6 › ships"),
        ("bun test", "a.test.js:\n(pass) adds [0.1ms]\n(skip) ships\n", "a.test.js:\n(skip) ships"),
        ("cargo nextest run", "        SKIP [         ] shop ships\n", "SKIP shop ships"),
        ("pre-commit run", "check-json.........(no files to check)Skipped\n", "no files to check"),
    ] {
        let shown = compact(command, raw);
        assert!(shown.contains(skipped), "{command}:\n{shown}");
    }
    let unasked = compact("jest", "PASS a.test.js\n  ✓ adds\n  ○ skipped ships\n\n");
    assert!(unasked.contains("ships") || unasked.contains("rtk recall"), "{unasked}");
}

#[test]
fn one_name_with_a_comma_does_not_read_as_two() {
    let one = compact("jest --verbose", "PASS a.test.js\n  ✓ reads, writes (1 ms)\n\n");
    let two = compact("jest --verbose", "PASS a.test.js\n  ✓ reads (1 ms)\n  ✓ writes (1 ms)\n\n");
    assert_ne!(one, two);
}

#[test]
fn a_programs_own_lines_are_not_taken_for_its_launchers() {
    for (command, raw) in [
        ("uv run fetcher", "Downloaded report.csv\nDownloading data.csv (1.2MiB)\n"),
        ("mvn verify", "[INFO] migration 7  [failed]\n[INFO] Deleting /srv/uploads\n"),
        ("yarn build", "[1/2] Building the manual...\n"),
        ("ctest --output-on-failure", "test 3\n"),
        ("npx tsc", "npm warn exec The following package was not found and will be installed: tsc@2.0.4\n"),
    ] {
        assert_eq!(compact(command, raw), raw, "{command}");
    }
}

#[test]
fn a_tools_rules_end_with_its_output() {
    for (earlier, later) in [
        ("ok  \tshop\t0.1s\n", "./smoke.sh\nPASS\n"),
        (
            "Requirement already satisfied: six in /lib (1.0)\n",
            "./load.py\nProcessing ./a.csv\nProcessing ./b.csv\n",
        ),
    ] {
        let shown = compact("make check", &format!("{earlier}{later}"));
        assert!(shown.contains(later), "{shown}");
    }
}

#[test]
fn a_report_that_goes_to_the_output_runs_raw() {
    for command in [
        "pytest --junitxml=/dev/stdout",
        "python -m pytest --junit-xml /dev/stdout",
        "uv run pytest --cov-report=xml:/dev/fd/1",
        "pytest --report-log=-",
        "mypy --junit-xml /dev/stderr .",
        "go test -coverprofile=/dev/stdout",
        "ctest --output-junit /proc/self/fd/1",
        "phpunit --log-junit php://stdout",
        "eslint -o - .",
        "npm test -- --reporter=junit",
        "make report OUT=/dev/stdout",
    ] {
        assert_eq!(plan(command), None, "{command}");
    }
    for command in ["pytest --junitxml=report.xml", "kubectl apply -f -"] {
        assert!(plan(command).is_some(), "{command}");
    }
}
