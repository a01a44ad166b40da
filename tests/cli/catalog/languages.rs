//! The tools of JavaScript, Python, Go and C through the shims: what runs, what is said, what stays raw.

use std::fs;
use std::path::Path;

use rtk::Call;

use crate::sandbox::{Sandbox, eventually};

/// Puts a tool on PATH that notes its arguments in `args`, and answers as the real one did in a fixture.
fn replay(sandbox: &Sandbox, tool: &str, fixture: &str) {
    let path = Path::new(env!("CARGO_MANIFEST_DIR")).join(format!("tests/fixtures/{fixture}.txt"));
    let text = fs::read_to_string(path).unwrap();
    let (header, rest) = text.split_once("--- raw ---\n").unwrap();
    let status = header.lines().find_map(|line| line.strip_prefix("status: ")).unwrap();
    let raw = sandbox.write(format!("{tool}.out"), rest.split("--- compact ---\n").next().unwrap());
    sandbox.tool(tool, &format!("echo \"$*\" >>args; cat '{}'; exit {status}", raw.display()));
}

fn is_raw(command: &str) -> bool {
    rtk::catalog::plan(&Call::from_words(command.split(' ')).unwrap()).is_none()
}

#[test]
fn a_suite_that_fails_to_load_is_named_though_every_test_passed() {
    for (tool, arguments, file) in
        [("vitest", "run", "spec/broken.spec.js"), ("jest", "-i", "test/broken.test.js")]
    {
        let sandbox = Sandbox::new();
        replay(&sandbox, tool, &format!("{tool}/import-error"));
        let ran = sandbox.shimmed(&format!("{tool} {arguments}"));
        assert_eq!(ran.code(), 1);
        for fact in [&format!("FAIL {file}"), "Cannot find module", "1 failed", "[exit 1]"] {
            assert!(ran.stdout.contains(fact), "{fact}:\n{}", ran.stdout);
        }
        assert_eq!(sandbox.read("args"), format!("{arguments}\n"), "it ran once, as typed");
    }
}

#[test]
fn a_failure_without_findings_is_shown_as_it_is() {
    for (command, fixture) in [
        ("go build ./...", "go/no-module"),
        ("tsc -p nothing", "tsc/no-project"),
        ("ruff format bad", "ruff/format-syntax-error"),
        ("eslint nothing", "eslint/no-files"),
        ("jest nothing", "jest/no-tests"),
    ] {
        let (sandbox, tool) = (Sandbox::new(), command.split(' ').next().unwrap());
        replay(&sandbox, tool, fixture);
        let (ran, raw) = (sandbox.shimmed(command), sandbox.bash(command));
        assert_eq!((ran.code(), ran.stdout), (raw.code(), raw.stdout), "{command}");
    }
}

#[test]
fn a_format_check_names_each_file() {
    for (command, fixture, file) in [
        ("prettier --check .", "prettier/check", "test/prints.test.js"),
        ("ruff format --check .", "ruff/format-check", "shop/tax.py"),
        ("black --check .", "black/check", "shop/tax.py"),
        ("biome format .", "biome/format", "more/layout.js"),
    ] {
        let sandbox = Sandbox::new();
        replay(&sandbox, command.split(' ').next().unwrap(), fixture);
        let ran = sandbox.shimmed(command);
        assert!(ran.code() != 0 && ran.stdout.contains(file), "{ran:?}");
    }
}

#[test]
fn npm_runs_the_lint_script_that_the_project_has() {
    let sandbox = Sandbox::new();
    sandbox.tool("eslint", "touch eslint-ran");
    sandbox.tool("own-linter", "for n in $(seq 20); do echo \"  ✓ licence $n is allowed\"; done; exit 3");
    sandbox
        .write("package.json", r#"{"name": "shop", "version": "1.0.0", "scripts": {"lint": "own-linter"}}"#);
    let ran = sandbox.shimmed("npm run lint --no-update-notifier");
    assert_eq!(ran.code(), 3, "{ran:?}");
    assert_eq!(ran.stdout.matches("is allowed").count(), 20, "{}", ran.stdout);
    assert!(!sandbox.project.join("eslint-ran").exists());
}

/// The file `out` gets what the model reads, as it comes.
fn read_into_out(sandbox: &Sandbox, command: &str) -> std::process::Child {
    sandbox.write("out", "");
    let script = format!("set -o pipefail; rtk shim exec -- {command} | cat >out");
    sandbox.command("bash").args(["-c", &script]).spawn().unwrap()
}

#[test]
fn a_script_that_stays_up_has_shown_that_it_is_ready() {
    for script in ["dev", "backend"] {
        let sandbox = Sandbox::new();
        sandbox.tool("npm", "seq 100; echo READY; until [ -e stop ] || [ ! -e out ]; do sleep 0.05; done");
        let mut child = read_into_out(&sandbox, &format!("npm run {script}"));
        eventually("READY is shown", || sandbox.read("out").contains("READY"));
        sandbox.write("stop", "");
        assert!(child.wait().unwrap().success());
    }
}

#[test]
fn a_go_test_that_hangs_is_named() {
    let sandbox = Sandbox::new();
    let passes = "for n in $(seq 20); do echo \"=== RUN   Test$n\"; echo \"--- PASS: Test$n (0.00s)\"; done";
    let waits = "until [ -e stop ] || [ ! -e out ]; do sleep 0.05; done";
    sandbox.tool("go", &format!("{passes}; echo '=== RUN   TestHangs'; {waits}"));
    let mut child = read_into_out(&sandbox, "go test -v");
    eventually("the test is named", || sandbox.read("out").contains("TestHangs"));
    sandbox.write("stop", "");
    child.wait().unwrap();
}

#[test]
fn unittest_keeps_its_launcher_and_the_whole_failure() {
    let sandbox = Sandbox::new();
    sandbox.write("shop.py", "TOTAL = 100\n");
    let passing: String = (0..30).map(|n| format!("    def test_fine_{n}(self): pass\n")).collect();
    let failing =
        "    def test_total(self):\n        print('rate: gold')\n        self.assertEqual(shop.TOTAL, 90)\n";
    sandbox.write(
        "test_shop.py",
        format!("import unittest, shop\nclass Shop(unittest.TestCase):\n{failing}{passing}"),
    );
    let ran = sandbox.shimmed("python3 -m unittest -v 2>&1");
    assert_eq!(ran.code(), 1);
    for fact in ["rate: gold", "100 != 90", "test_shop.py\", line 5", "Ran 31 tests", "FAILED (failures=1)"] {
        assert!(ran.stdout.contains(fact), "{fact}:\n{}", ran.stdout);
    }
    assert_eq!(ran.stdout.matches("test_fine").count(), 12, "each is named once: {}", ran.stdout);
    assert!(ran.stdout.contains("[passing tests not named: 18]"), "{}", ran.stdout);
}

#[test]
fn a_warning_at_many_places_is_worded_once_and_its_source_can_be_recalled() {
    let sandbox = Sandbox::new();
    let source: String = (1..=40).map(|n| format!("void f{n}(void) {{ int spare_{n}; }}\n")).collect();
    sandbox.write("cart.c", source);
    let shown = sandbox.shimmed("rtk cc -Wall -c cart.c 2>&1").ok();
    assert!(shown.matches("unused variable").count() < 10, "{shown}");
    for n in 1..=40 {
        assert!(shown.contains(&format!(":{n}:")) && shown.contains(&format!("spare_{n}")), "{n}:\n{shown}");
    }
    let (_, id) = shown.trim_end().trim_end_matches(']').rsplit_once("rtk recall ").unwrap();
    assert!(sandbox.rtk(&["recall", id]).ok().contains("void f7(void) { int spare_7; }"));
}

#[test]
fn a_compiler_that_a_script_asks_gives_exact_bytes() {
    let sandbox = Sandbox::new();
    sandbox.write("cart.c", "#include <stdio.h>\nint main(void) { int a, b, c; return missing; }\n");
    for script in
        ["cc -E cart.c", "cc -M cart.c", "cc -Wall -c cart.c 2>log; cat log", "cc -Wall -c cart.c 2>&1 | cat"]
    {
        assert_eq!(sandbox.shimmed(script).stdout, sandbox.bash(script).stdout, "{script}");
    }
}

#[test]
fn data_and_endless_modes_run_raw() {
    let commands = "npm run dev; npm start; npm run test:watch; npm ls --json; npm view react; npm test -- --watchAll; \
        npx tsc --showConfig; npx tsx main.ts; npx prettier a.js; npx eslint -f json .; npx vite; npx next dev; \
        pnpm dev; pnpm exec jest --json; yarn info react; bun main.ts; bun run main.ts; bun build main.ts; \
        deno run main.ts; deno test --watch; node main.js; node -e 1; tsc -w; jest --listTests; vitest watch; \
        vitest run --reporter=json; mocha -R json; playwright test --ui; npx playwright show-report; ng serve; \
        npx prisma studio; turbo run build --dry=json; nx graph; biome check --reporter=json; pip freeze; \
        pip list --format=json; python3 -m pip show six; uv export; uv run cat notes.txt; uv run report.py; uv run python -c 1; \
        poetry run python -; poetry export; \
        ruff check --output-format=json; ruff check --diff; ruff format -; black -; black --diff .; mypy -O json; \
        pyright --outputjson; sqlfluff fix -; go run .; go list ./...; go env; go test -json; gcc -E a.c; \
        gcc-14 -MM a.c; clang -print-search-dirs; cc -dumpversion; c++ -S -o - a.cc; cmake -E cat a; \
        cmake -LA; ninja -t compdb; ctest -N; just --list; just --dump; task --list-all; rustup which cargo";
    for command in commands.split("; ") {
        assert!(is_raw(command), "{command}");
    }
}

#[test]
fn builds_tests_and_checks_are_compacted_however_they_are_launched() {
    let commands = "npm test; npm -w cart run lint; npm ci; npx -y vitest@3 run; pnpm --filter cart test; yarn; \
        bunx tsc -p .; node --test; python3.12 -m mypy shop; python -m pip install six; uv run --with six ruff check; \
        uvx ty check; poetry run python -m unittest; go test -run X ./...; gcc-14 -MMD -c a.c; \
        cmake --build out -j 2; cmake -S . -B out; ninja; just test";
    for command in commands.split("; ") {
        assert!(!is_raw(command), "{command}");
    }
}
