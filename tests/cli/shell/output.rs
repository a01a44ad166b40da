//! What each reader gets.

use std::io;

use super::*;

/// Runs `deploy` in a way that only a shim can see.
const UNSEEN: &str = "$(printf 'dep%s' loy)";

#[test]
fn stdout_and_stderr_keep_their_order() {
    for shells in every_kind() {
        let expected: String = (1..=200).map(|n| format!("out{n}\nerr{n}\n")).collect();
        assert_eq!(shells.says("sh -c 'for n in $(seq 200); do echo out$n; echo err$n >&2; done'"), expected);
    }
}

#[test]
fn a_file_or_a_program_gets_exact_bytes() {
    for shells in every_kind() {
        shells.tool("binary", r"printf 'a\0\377\r\n\033[1mz'; echo warned >&2");
        shells.says("");
        for reader in [">out", "| cat >out"] {
            let ran = shells.bash(&format!("rtk shell run --session=s -- binary {reader}"));
            assert_eq!(fs::read(shells.project.join("out")).unwrap(), b"a\0\xff\r\n\x1b[1mz");
            let status = format!("[ocps] shell=main ok=true code=0 cwd={}", shells.project.display());
            assert_eq!(ran.stderr, format!("warned\n{status}\n"));
        }
    }
}

#[test]
fn shims_compact_for_the_model_alone() {
    for shells in every_kind() {
        shells.git_repository();
        let raw = shells.bash("git status").ok();
        let compact = shells.says("git status");
        assert!(compact.contains("notes.txt") && compact.len() < raw.len(), "{compact}");
        shells.says("git status | tee .git/piped");
        assert_eq!(shells.read(".git/piped"), raw);
        assert_eq!(shells.bash("rtk shell run --session=s -- git status | cat").ok(), raw);
        for (variable, value) in [("RTK_STAMP", "none"), ("RTK_DISABLED", "1")] {
            let ran = Ran::of(shells.call(&[], "git status").env(variable, value));
            assert!(ran.stdout.starts_with(&raw), "{ran:?}");
        }
        assert_eq!(shells.says("git status"), compact);
    }
}

#[test]
fn rules_hold_after_path_and_the_rules_have_changed() {
    let shells = bash();
    shells.tool(shells.project.join("venv/deploy"), "echo deployed");
    shells.says("PATH=$PWD/venv:$PATH");
    assert_eq!(shells.says("deploy"), "deployed\n");
    shells.write(shells.home.join(".config/rtk/config.toml"), "[permissions]\ndeny = [\"deploy\"]\n");
    assert_eq!(shells.run(UNSEEN).code(), 126);
    shells.says("PATH=$PWD/venv:$PATH");
    assert_eq!(shells.run(UNSEEN).code(), 126);
}

#[test]
fn a_denied_command_is_refused_where_it_would_meet_no_shim() {
    let shells = bash();
    shells.tool(shells.project.join("venv/deploy"), "touch deployed");
    shells.write(shells.home.join(".config/rtk/config.toml"), "[permissions]\ndeny = [\"deploy\"]\n");
    shells.says("cd venv");
    for script in ["PATH=$PWD:$PATH && deploy", "./deploy", "echo $(sh -c ./deploy)"] {
        let ran = shells.run(script);
        let status = format!("ok=false code=126 cwd={}/venv\n", shells.project.display());
        assert!(ran.code() == 126 && ran.stdout.ends_with(&status), "{ran:?}");
        assert!(ran.stdout.starts_with("[rtk] nothing was run: denied by the rule `deploy`"), "{ran:?}");
    }
    assert_eq!(shells.says("ls; cat <<END\ndeploy\nEND"), "deploy\ndeploy\n");
}

#[test]
fn a_tool_installed_later_gets_its_link() {
    let shells = bash();
    shells.write(shells.home.join(".config/rtk/config.toml"), "[permissions]\ndeny = [\"deploy\"]\n");
    assert_eq!(shells.run(UNSEEN).code(), 127);
    shells.tool("deploy", "echo deployed");
    assert_eq!(shells.run(UNSEEN).code(), 126);
}

#[test]
fn a_background_jobs_output_waits_for_the_model() {
    for shells in bash_and_zsh() {
        // More than a pipe holds, so the job would block if no one read it.
        shells.says("(until [ -e go ]; do sleep 0.02; done; seq 100000; touch done) &");
        shells.write("go", "");
        eventually("the job ends", || shells.project.join("done").exists());
        assert_eq!(shells.bash("rtk shell run --session=s -- 'echo own' | cat").ok(), "own\n");
        let next = shells.says("echo next");
        assert!(next.starts_with("[rtk] the end of what background jobs wrote"), "{next}");
        assert!(next.ends_with("\n100000\n[rtk] this command's output:\nnext\n"), "{next}");
        assert_eq!(shells.says("echo last"), "last\n");
    }
}

#[test]
fn what_a_process_substitution_writes_late_is_part_of_the_result() {
    for shells in bash_and_zsh() {
        shells.write("script", "exec > >(sleep 0.02; tee log); echo whole");
        // The wait for it is short, so a busy machine may take several tries.
        eventually("the result is whole", || {
            let call = format!("rtk shell run --session=s --shell={} --stdin <script | cat", shells.kind);
            shells.bash(&call).stdout == "whole\n"
        });
    }
}

#[test]
fn a_legacy_encoding_is_decoded_by_a_setting() {
    let shells = bash();
    // The pause splits a character between two reads.
    shells.tool("gbk", r"printf '\326\320\316'; sleep 0.1; printf '\304\n'");
    assert!(shells.run("gbk").bytes.starts_with(b"\xd6\xd0\xce\xc4\n"));
    let config = shells.write(shells.home.join(".config/rtk/config.toml"), "[shell]\nencoding = \"gbk\"\n");
    assert_eq!(shells.says("gbk"), "中文\n");
    assert_eq!(shells.bash("rtk shell run --session=s -- gbk | cat").bytes, b"\xd6\xd0\xce\xc4\n");
    shells.write(config, "[shell]\nencoding = \"gkb\"\n");
    assert!(shells.run("gbk").stderr.contains("`gkb`, which is no encoding"));
}

#[test]
fn text_that_is_not_ascii_survives_without_a_locale() {
    for shells in every_kind() {
        let ran = Ran::of(shells.call(&[], "echo 'é 中 😀'; sh -c 'echo ß'").env_remove("LC_ALL"));
        assert_eq!(body(&ran.ok()), "é 中 😀\nß\n");
    }
}

#[test]
fn two_hundred_megabytes_pass_and_the_history_keeps_the_end() {
    for shells in every_kind() {
        let mut caller = shells.spawn(&[NO_HURRY], "sh -c 'head -c 200000000 /dev/zero | tr -c y y'");
        let length = io::copy(&mut caller.stdout.take().unwrap(), &mut io::sink()).unwrap() as usize;
        assert!(caller.wait().unwrap().success());
        assert_eq!(length, 200_000_000 + "\n".len() + shells.run("").ok().len());
        let entry = &shells.state()["shells"][0]["history"][0];
        assert!(entry["output"] == "y".repeat(8000) && entry["truncated"] == true);
    }
}

#[test]
fn a_reader_that_leaves_stops_the_command() {
    let shells = bash();
    let ran = shells.bash("rtk shell run --session=s -- yes | head -1; echo ${PIPESTATUS[0]}");
    assert_eq!(ran.ok(), "y\n141\n");
    assert_eq!(shells.says("echo free"), "free\n");
}

#[test]
fn a_plugin_gets_the_start_and_end_of_a_long_result_and_can_recall_the_rest() {
    let shells = bash();
    let result = shells.run_with(&["--for-model"], "seq 50000").ok();
    assert!(result.lines().count() < 2000 && result.len() < 50_000);
    let (start, rest) = body(&result).split_once("[rtk] ").unwrap();
    let (mark, end) = rest.split_once('\n').unwrap();
    let recalled = shells.rtk(&["recall", mark.rsplit(' ').next().unwrap(), "--full"]).ok();
    assert_eq!(recalled, shells.bash("seq 50000").ok());
    assert!(recalled.starts_with(start) && recalled.ends_with(end) && end.ends_with("\n50000\n"));
    assert!(mark.starts_with("cut from line 701 to line 48801:") && end.starts_with("48801\n"), "{mark}");

    let one_line = shells.run_with(&["--for-model"], "yes 中 | head -100000 | tr -d '\\n'").ok();
    assert!(one_line.len() < 50_000 && one_line.contains("中\n[ocps]"));
    assert_eq!(body(&shells.run_with(&["--for-model"], "seq 1500").ok()), shells.bash("seq 1500").ok());
}

#[test]
fn control_characters_in_the_log_and_the_status_line_stay_text() {
    let shells = bash();
    let ran = shells.run(r"printf '\033[2Jx\n'; mkdir $'a\nb'; cd a*; false");
    assert!(ran.stdout.ends_with("/a␊b\n"), "{ran:?}");
    assert!(shells.rtk(&["shell", "log", "--session=s"]).ok().ends_with("; false\n␛[2Jx\n[code 1]\n"));
}

#[test]
fn the_model_gets_a_pipelines_whole_result_and_a_program_its_bytes() {
    let shells = bash();
    shells.tool("cargo", "for n in $(seq 50); do echo \"   Compiling crate$n v1.0.0\"; done; echo finished");
    let read = shells.run("cargo build | tail -40").ok();
    assert!(read.contains("finished\n") && !read.contains("crate25"), "{read}");
    let piped = shells.bash("rtk shell run --session=s -- 'cargo build | tail -40' | cat").ok();
    assert_eq!(piped, shells.bash("cargo build | tail -40").ok());
}
