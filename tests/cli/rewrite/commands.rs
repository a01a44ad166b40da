//! Which commands get a prefix, and where.

use std::os::unix::ffi::OsStrExt;

use super::check;
use crate::rules::{refusal, started, with_rules};
use crate::sandbox::{RTK, Ran, Sandbox};

#[test]
fn each_simple_command_is_judged_by_itself() {
    check(
        &Sandbox::new(),
        &[
            "»git status",
            "  »git   status  # git log",
            "»git -c k=v --no-pager log -3",
            "»git add . && »git commit -m \"a && git status\" || »git status",
            "»cargo test & »git status; echo done\n»git log\n",
            "(cd sub && »cargo test) && { »git status; »git log; }",
            "if »git diff; then »git status; elif true; then »git log; else ! »git status; fi",
            "for f in a b; do »git log $f; done; while false; do »git status; done",
            "case $x in a) »git status;; *) »git log;; esac",
            "»git log $(git merge-base a b) `git status`",
            "echo $((1 + (2))) 'é日本' && [[ -f é ]] && »git status",
            "»git \\\n  status",
            "»git status 2>&1; »git log 2>/dev/null",
            "git diff >>p && »git status",
            "cat <<'E' >f\ngit status $(x)\nE\n»git status",
            "»git commit -m \"$(cat <<'E'\n1) it's done :(\nE\n)\"",
            "yes | »cargo test",
            "bash -c '»git status; »git log' && sh -ec \"»cargo test\"",
        ],
    );
}

#[test]
fn rtk_goes_after_assignments_and_wrappers() {
    check(
        &Sandbox::new(),
        &[
            "A=1 B=\"a b\" »cargo test",
            "PATH=bin:$PATH »cargo test",
            "env -u A B=1 »cargo test",
            "time -p »cargo test",
            "timeout -k 5 --signal=KILL 30 nice -n 5 nohup stdbuf -oL »cargo test",
            "/usr/bin/time -f %e »cargo test",
            "exec »git status",
        ],
    );
}

#[test]
fn the_program_and_its_launcher_stay() {
    check(
        &Sandbox::new(),
        &[
            "»python -m pytest -q",
            "»python3.12 -m pytest",
            "»npx tsc --noEmit",
            "»uv run pytest -x",
            "»npm run lint",
            "»./gradlew test",
            "».venv/bin/pytest",
            "»\"$VENV/bin/pytest\"",
            "»/usr/bin/git status",
            "»git log --oneline",
            "»rg -n x",
        ],
    );
}

#[test]
fn what_feeds_a_program_or_a_file_is_left_alone() {
    check(
        &Sandbox::new(),
        &[
            "grep -n m f | head -2",
            "cargo test 2>&1 | tail -20",
            "cargo test |& tail",
            "cargo test | grep -n FAILED; grep m f | wc -l",
            "git log --reverse --format=%s | head -1",
            "git diff > p",
            ">p git diff",
            "git diff &>p; git diff >|p; git diff 1<>p; git diff >&3; git diff >&-",
            "cargo test 2>err.log",
            "git diff > >(cat)",
            "{ git status; git log; } | wc -l",
            "(git status) >f",
            "for f in a; do git status; done | wc",
            "if true; then git status; fi >f",
            "f() { git status; }; f | wc",
            "bash -c 'git status' | wc",
            "x=$(git status); echo \"`git log`\"; diff <(git log) <(git log) >d",
            "exec >log; git status",
            "coproc git status",
            "git status --porcelain; git show HEAD:f; git rev-parse HEAD; git --version",
        ],
    );
}

#[test]
fn what_asks_for_the_plain_tool_is_left_alone() {
    check(
        &Sandbox::new(),
        &[
            "",
            "cat f; head -20 f; tail -n 5 f; sed -n 1p f",
            "sudo git status",
            "command git status; command -v git",
            "\\git status; \"git\" status",
            "xargs git add",
            "rtk git status; rtk bypass git log; timeout 5 ./rtk git status; rtk run -c 'git status'",
            "RTK_DISABLED=1 git status; env RTK_DISABLED=1 git log; RTK_DISABLED=1 sh -c 'git log'",
            "git() { :; }; git status",
            "alias git=hub\ngit status",
            "PATH=/usr/bin git status; env -i git status; env -u PATH git log",
            "export PATH=/usr/bin; git status",
            "bash -lc 'git status'; eval 'git status'",
            "echo git status",
            "cat <<E\n$(date)\nE\ngit status",
            "git status ${x:-$(date)}",
            "git status 'open",
            "git status; fi",
            "cat <<E >f\nE \ngit status\nE",
            "git status; ls >",
        ],
    );
}

#[test]
fn another_machines_script_is_not_edited() {
    for command in ["ssh host 'git status && git log'", "docker run img bash -c 'git status && git log'"] {
        let said = Sandbox::new().rtk(&["rewrite", command]).stdout;
        assert!(said.is_empty() || said == format!("rtk {command}"), "{said}");
    }
}

#[test]
fn arguments_are_joined_and_the_environment_is_heeded() {
    let sandbox = Sandbox::new();
    assert_eq!(
        sandbox.rtk(&["rewrite", "git", "log", "-h", "&&", "git", "log", "-3"]).stdout,
        "git log -h && rtk git log -3"
    );
    assert_eq!(sandbox.bash("RTK_DISABLED=1 rtk rewrite 'git status'").code(), 1);
    let latin1 =
        Ran::of(sandbox.command(RTK).arg("rewrite").arg(std::ffi::OsStr::from_bytes(b"git log caf\xe9")));
    assert_eq!((latin1.code(), latin1.stdout.as_str()), (1, ""));
}

#[test]
fn exclusions_and_transparent_prefixes_apply() {
    let config = "[hooks]\nexclude_commands = ['git push', 'pytest', '^cargo (test|b).* -v']
        transparent_prefixes = ['docker exec c']";
    check(
        &with_rules(config, &[]),
        &[
            "A=1 git -C a push; »git status",
            "python -m pytest; .venv/bin/pytest",
            "cargo test -v; »cargo test",
            "docker exec c »git status",
        ],
    );
}

const RULES: &str = "[permissions]\ndeny = ['git push --force', 'env', 'test -x']\nask = ['npm publish']";

#[test]
fn a_call_that_a_rule_may_refuse_always_goes_through_rtk() {
    check(
        &with_rules(RULES, &[]),
        &[
            "»git push -f | cat; »npm publish >log",
            "x=$(»git push -f) y=\"`»npm publish`\"",
            "RTK_DISABLED=1 »git push -f",
            "command »git push -f; »\\git push -f; »g'it' pu\"sh\" $'\\x2df'",
            "f() { »git push -f; }",
            "»sudo git push -f; »bash -lc 'git status; git push -f'",
            "«env | sort; «env A=1 true; «test -x f",
            "a=($(»npm publish))",
            "«git push $FLAGS | cat; «git $CMD >f; xargs «git push",
            "git log $FLAGS | cat; git push | cat",
            "rtk git push -f | cat",
            "echo HOME PATH; »npm publish",
        ],
    );
}

#[test]
fn no_refused_call_slips_through_a_plugin() {
    let sandbox = with_rules(RULES, &["git", "npm"]);
    sandbox.write(".claude/settings.json", r#"{"permissions": {"deny": ["Bash(git push:*)"]}}"#);
    for call in ["git push -f", "npm publish"] {
        for form in [
            "@",
            "eval @",
            "eval \"true && @\"",
            "trap '@' EXIT",
            "bash <<E\n@\nE",
            "sh <<<'@'",
            "cat <<E\n$(@)\nE",
            "echo `echo \\`@\\``",
            ": >\"$(@)\"",
            "echo ${x:-$(@)}",
            "(( $(@) ))",
            "[[ $(@) ]]",
            "true | time @",
            "HOME=/nonexistent @",
            "HOME=/nonexistent rtk @",
            "export XDG_CONFIG_HOME=/nonexistent; @",
            "PATH=../bin:/bin @",
            "unset HOME; @",
            "bash -c \"echo \\\"a\\\" >&2; @\"",
        ] {
            let command = form.replace('@', call);
            let rewritten = sandbox.rtk(&["rewrite", &command]);
            assert_eq!(rewritten.code(), 3, "{command}");
            let ran = sandbox.bash(&rewritten.stdout);
            assert!(
                started(&sandbox).is_empty() && ran.stderr.contains("the rule"),
                "{}\n{ran:?}",
                rewritten.stdout
            );
        }
    }
    let open = sandbox.rtk(&["rewrite", "verb=publish; npm $verb"]).stdout;
    refusal(&sandbox, sandbox.bash(&open));
}

#[test]
fn no_command_of_rtk_is_taken_for_a_tool() {
    let sandbox = with_rules("[permissions]\nask = ['* --guarded']", &[]);
    let definition = rtk::cli::definition();
    let cases = definition.get_subcommands().flat_map(|command| command.get_name_and_visible_aliases());
    let commands: Vec<String> =
        cases.filter(|name| *name != "read").map(|name| format!("«{name} --guarded")).collect();
    assert!(commands.len() > 20);
    check(&sandbox, &commands.iter().map(String::as_str).collect::<Vec<_>>());
}
