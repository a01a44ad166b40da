//! What a shell keeps, and what it survives.

use super::*;

#[test]
fn folder_variables_aliases_and_functions_are_kept_for_one_name() {
    for shells in every_kind() {
        shells.write("dé jà/file", "");
        shells.says(shells.pick(
            "cd 'dé jà'; export A=一; declare B=two; alias c='echo three'; d() { echo four; }",
            "cd 'dé jà'; $env:A = '一'; $B = 'two'; function three { 'three' }; sal c three; function d { 'four' }",
        ));
        let status = format!("[ocps] shell=main ok=true code=0 cwd={}/dé jà\n", shells.project.display());
        assert_eq!(shells.run("printenv A; echo $B; c; d").ok(), format!("一\ntwo\nthree\nfour\n{status}"));

        let clean = format!("[ocps] shell=NAME ok=false code=1 cwd={}\n", shells.project.display());
        assert_eq!(shells.run_with(&["--name=other"], "printenv A").stdout, clean.replace("NAME", "other"));
        assert_eq!(shells.run_with(&["--reset"], "printenv A").stdout, clean.replace("NAME", "main"));
    }
}

#[test]
fn sessions_are_apart() {
    let shells = bash();
    shells.says("A=1");
    assert_eq!(body(&shells.rtk(&["shell", "run", "--session=t", "--", "echo a$A"]).ok()), "a\n");
}

#[test]
fn the_exit_code_is_the_commands() {
    for shells in every_kind() {
        let ran = shells.run("sh -c 'exit 7'");
        assert_eq!(ran.code(), 7);
        assert!(ran.stdout.starts_with("[ocps] shell=main ok=false code=7 cwd="), "{ran:?}");
        assert_eq!(shells.says("sh -c 'exit 7'; echo on"), "on\n");
        assert_ne!(shells.run("no-such-tool").code(), 0);
    }
}

#[test]
fn no_awkward_command_wedges_the_shell() {
    for shells in bash_and_zsh() {
        shells.says("kept=yes");
        for (script, expected) in [
            ("cat <<END\n$kept\nEND", Some("yes\n")),
            ("for n in 1 2\ndo\n  echo $n\ndone # comment", Some("1\n2\n")),
            ("printf 'no newline'", Some("no newline\n")),
            ("echo 'hi!' wow!!", Some("hi! wow!!\n")),
            ("cat", Some("")),
            ("", Some("")),
            ("sleep 600 &", Some("")),
            ("exec >/dev/null 2>&1; echo hidden", Some("")),
            ("exec 3>three 4<&- 0</dev/zero", Some("")),
            ("set -euo pipefail; echo strict", Some("strict\n")),
            ("false; echo lax $nothing", Some("lax\n")),
            ("set -C; PS1=x; PROMPT_COMMAND='echo noise'; alias builtin=false printf=false", Some("")),
            ("mkdir gone; cd gone; rmdir ../gone", Some("")),
            ("echo \"open", None),
            ("cat <<NEVER", None),
            ("if true; then", None),
            ("echo \\", None),
            ("read line", None),
            ("echo ${missing?}", None),
            ("return 3", None),
            ("unset PATH PWD; IFS=e", None),
        ] {
            let ran = shells.run(script);
            assert_ne!(ran.code(), 124, "{script}");
            expected.into_iter().for_each(|expected| assert_eq!(body(&ran.stdout), expected, "{script}"));
            assert_eq!(shells.says("echo \"$kept\""), "yes\n", "after {script}");
        }
    }
}

#[test]
fn no_awkward_command_wedges_powershell() {
    for shells in of_kinds(&["pwsh"]) {
        shells.says("$kept = 'yes'");
        for (script, code, shown) in [
            ("@\"\n$kept\n\"@ # comment", 0, "yes\n"),
            ("\"open", 1, "missing the terminator"),
            ("throw 'thrown'; 'after'", 1, "thrown"),
            ("sh -c 'exit 7'", 7, ""),
            ("sh -c 'exit 7'", 7, ""),
            ("$LASTEXITCODE", 0, "7\n"),
            ("Get-Item missing", 1, "Cannot find path"),
            ("Read-Host", 1, "NonInteractive"),
            ("cat", 0, ""),
            ("[pscustomobject]@{ size = 12 }", 0, "12"),
            ("'é中' | cat", 0, "é中\n"),
            ("return 'early'; 'after'", 0, "early\n"),
            ("1..3 | ForEach-Object { if ($_ -eq 2) { break }; $_ }; 'after'", 0, "1\n"),
            ("continue", 0, ""),
            ("cd env:", 0, ""),
        ] {
            let ran = shells.run(script);
            assert!(ran.code() == code && body(&ran.stdout).contains(shown), "{script}: {ran:?}");
            assert!(!body(&ran.stdout).contains("\nafter"), "{ran:?}");
            assert_eq!(shells.says("$kept"), "yes\n", "after {script}");
        }
    }
}

#[test]
fn after_exit_the_next_shell_has_the_folder_and_exports_and_says_what_was_lost() {
    for shells in every_kind() {
        shells.write("sub/file", "");
        let ran = shells.run(shells.pick(
            "cd sub; export A=$'it\\'s \"é\"\\n$x'; unset TZ; plain=1; exit 3",
            "cd sub; $env:A = \"it's `\"é`\"`n`$x\"; Remove-Item env:TZ; $plain = 1; exit 3",
        ));
        assert_eq!((ran.code(), body(&ran.stdout)), (3, "[rtk] the shell exited\n"));
        let next = shells.says("ls; printenv A TZ; echo \"plain=$plain\"");
        let (note, rest) = next.split_once('\n').unwrap();
        assert!(note.starts_with("[rtk] the last shell exited") && note.contains("Lost: other variables"));
        assert_eq!(rest, "file\nit's \"é\"\n$x\nplain=\n");
        assert_eq!(shells.says("echo once"), "once\n");
    }
}

#[test]
fn a_failure_under_set_e_ends_the_command() {
    for shells in bash_and_zsh() {
        let ran = shells.run("export A=1; set -e; sh -c 'exit 5'; echo after");
        assert!(ran.code() == 5 && !ran.stdout.contains("after"), "{ran:?}");
        assert!(shells.says("echo $A").ends_with("1\n"));
    }
}

#[test]
fn exec_says_that_it_loses_its_own_commands_changes() {
    for shells in bash_and_zsh() {
        shells.says("export A=old");
        assert_eq!(
            shells.says("export A=new; exec true"),
            "[rtk] the shell exited; this command's changes to its cwd and exports are lost\n"
        );
        assert!(shells.says("echo $A").ends_with("\nold\n"));
    }
}

#[test]
fn a_status_that_is_passed_on_does_not_set_off_an_err_trap() {
    for shells in bash_and_zsh() {
        shells.says("trap 'touch fired' ERR");
        shells.run("sh -c 'exit 3'");
        fs::remove_file(shells.project.join("fired")).unwrap();
        assert_eq!(shells.says("echo $?; ls"), "3\n");
    }
}

#[test]
fn a_caller_in_a_deleted_folder_runs_nothing_elsewhere() {
    let shells = bash();
    let from_nowhere = |start: &str| {
        shells.bash(&format!("mkdir gone; cd gone; rmdir ../gone; {start} --session=s -- touch ran"))
    };
    for start in ["rtk shell run", "env -u PWD rtk shell run", "OPENCODE_PERSISTENT_SHELL=0 rtk shell run"] {
        let ran = from_nowhere(start);
        assert!(ran.code() == 1 && ran.stderr.contains("folder has been deleted"), "{ran:?}");
    }
    shells.says("");
    assert_eq!(from_nowhere("rtk shell run").code(), 1);
    assert_eq!(shells.bash("find .. -name ran").ok(), "");
}

#[test]
fn a_killed_shell_is_replaced_even_if_its_folder_is_gone() {
    let shells = bash();
    shells.says("mkdir gone; cd gone; rmdir ../gone; export A=1");
    let pid = shells.shell_pid();
    kill(pid);
    eventually("the shell dies", || !is_running(pid));
    let next = shells.says("echo $A; pwd");
    assert!(
        next.contains("/gone is gone") && next.ends_with(&format!("1\n{}\n", shells.project.display())),
        "{next}"
    );
}

#[test]
fn an_export_too_long_to_inherit_does_not_keep_the_next_shell_from_starting() {
    let shells = bash();
    // With the name, the `=` and the NUL, FITS is just as long as Linux allows.
    shells.says("printf -v FITS %0131066d 0; OVER=${FITS}0; export FITS OVER");
    shells.says("exit 0");
    let next = shells.says("echo ${#FITS} ${#OVER}");
    assert!(next.contains("OVER is lost") && next.ends_with("131066 0\n"), "{next}");
}

#[test]
fn several_words_stay_words() {
    for shells in every_kind() {
        shells.says("");
        let words = ["printf", "[%s]", "a b", "$HOME", "it's", "*", "", "; ls"];
        let ran = shells.rtk(&[&["shell", "run", "--session=s", "--"], &words[..]].concat());
        assert_eq!(body(&ran.ok()), "[a b][$HOME][it's][*][][; ls]\n");
    }
}

#[test]
fn twenty_shells_run_at_once() {
    for shells in every_kind() {
        // Each waits for all the others, so none can finish unless all are running.
        shells.tool(
            "meet",
            "touch \"$1\"; until [ \"$(/bin/ls | wc -l)\" -eq 20 ]; do sleep 0.3; done; echo \"$1\"",
        );
        // Twenty PowerShells that start at once could outlast the limit on a start.
        for n in (0..20).filter(|_| shells.kind == "pwsh") {
            shells.run_with(&[&format!("--name=n{n}")], "").ok();
        }
        let start = |n| shells.spawn(&[&format!("--name=n{n}"), NO_HURRY], &format!("meet {n}"));
        for (n, caller) in (0..20).map(start).collect::<Vec<_>>().into_iter().enumerate() {
            let (code, text) = printed(caller);
            assert_eq!((code, body(&text)), (Some(0), &*format!("{n}\n")));
        }
    }
}

#[test]
fn first_calls_at_once_share_one_shell_and_take_turns() {
    let shells = bash();
    let callers: Vec<_> =
        (0..8).map(|_| shells.spawn(&[], "was=$n; sleep 0.02; n=$((was + 1)); echo $n")).collect();
    let mut counts: Vec<String> = callers.into_iter().map(|caller| body(&printed(caller).1).into()).collect();
    counts.sort();
    assert_eq!(counts.concat(), "1\n2\n3\n4\n5\n6\n7\n8\n");
}

#[test]
fn mistakes_are_refused_in_one_line() {
    let shells = bash();
    shells.says("");
    let refusal = |options: &[&str]| {
        let ran = shells.rtk(&[&["shell", "run", "--session=s"], options].concat());
        assert_eq!((ran.code(), &*ran.stdout, ran.stderr.lines().count()), (1, "", 1), "{ran:?}");
        ran.stderr
    };
    assert!(refusal(&["--shell=zsh", "--", "true"]).contains("is bash, not zsh"));
    assert!(shells.run("rtk shell run -- true").stdout.contains("would wait for itself"));
    let huge = shells.bash("head -c 5000000 /dev/zero | tr '\\0' : | rtk shell run --stdin");
    assert!(huge.stderr.contains("over 4 MiB"), "{huge:?}");
    let missing = Ran::of(shells.call(&["--name=other"], "true").env("PATH", "/nowhere"));
    assert!(missing.code() == 1 && missing.stderr.contains("`bash` is not on PATH"), "{missing:?}");
}
