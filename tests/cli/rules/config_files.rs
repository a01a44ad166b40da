//! Config files as people save them, mistakes included.

use std::fs;

use super::{refusal, started, user_config, with_rules};

const CLEAN: &str =
    "# café\n[permissions]\ndeny = [\n  \"git push\", # never\n]\n[tracking]\nhistory_days = 7\n";

#[test]
fn every_way_to_save_a_file_gives_the_same_config() {
    let sandbox = with_rules(CLEAN, &["git"]);
    let clean = sandbox.rtk(&["config"]).ok();
    assert!(clean.contains("history_days = 7"));
    let utf16 = format!("\u{feff}{CLEAN}").encode_utf16().flat_map(u16::to_le_bytes).collect();
    let latin1 = CLEAN.chars().map(|c| c as u8).collect();
    let texts = [
        format!("\u{feff}{CLEAN}"),
        CLEAN.replace('\n', "\r\n"),
        CLEAN.trim_end().into(),
        CLEAN.replace("git ", "git\u{a0}"),
    ];
    for saved in texts.map(String::into_bytes).into_iter().chain([utf16, latin1]) {
        user_config(&sandbox, saved);
        assert_eq!(sandbox.rtk(&["config"]).ok(), clean);
        refusal(&sandbox, sandbox.rtk(&["git", "push"]));
    }
}

#[test]
fn a_file_with_nothing_in_it_gives_the_defaults() {
    let sandbox = with_rules("", &["git"]);
    let defaults = sandbox.rtk(&["config"]).ok();
    for saved in ["\u{feff}", "\r\n\r\n", "# deny = [\"git push\"]\n"] {
        user_config(&sandbox, saved);
        assert_eq!(sandbox.rtk(&["config"]).ok(), defaults);
        assert_eq!(sandbox.rtk(&["git", "push"]).stderr, "");
    }
}

#[test]
fn a_mistake_is_named_and_never_turns_a_deny_rule_off() {
    let sandbox = with_rules("", &["git"]);
    for (broken, line) in [
        ("[permissions]\ndeny = [\"git push\"]\n[hooks\n", 3),
        ("oops\n[permissions]\ndeny = [\"git push\"]", 1),
        ("[permissions\ndeny = [\"git push\"]", 1),
        ("[permissions]\ndeny = [\"git push\"", 2),
        ("[permissions]\ndeny = [\"git push]", 2),
        ("[permissions]\ndeny = [git push]", 2),
        ("[permissions]\ndeny = [“rm”, “git push”]", 2),
        ("[permissions]\ndeny = [\"rm\" \"git push\"]", 2),
        ("[permissions]\ndeny = [\"rm, \"git push\"]", 2),
        ("[permissions]\ndeny = [\n\"rm,\n\"git push\",\n]", 3),
        ("[permissions]\ndeny: [\"git push\"]", 2),
        ("[permissions]\ndeny = [\"rm\"]\ndeny = [\"git push\"]", 3),
        ("[permissions]\ndeny = [\"rm\"]\n[permissions]\ndeny = [\"git push\"]", 3),
        ("[permissions]\ndeny = [\"git push\"]\nask = [\n<<<<<<< HEAD\n]", 4),
        ("[permissions]\rdeny = [\"git push\"]\r", 1),
        ("[permissions]\ndeny = [\"rm —force\", \"git push\"]", 2),
        ("[permissions]\ndeny = [7, \"git push\"]", 2),
        ("[permissions]\ndeny = [[\"git push\"]]", 2),
        ("[permissions]\ndeny = [\"a | b\", \"\", \"it's\", \"git push\"]", 2),
        ("[permissions]\ndeny = [{ command = \"git push\", why = \"git status\" }]", 2),
        ("[permissions]\ndeny = [{ reason = \"git status\", command = \"git push\" ]", 2),
        ("[[permissions.deny]]\ncommand = \"git push\"\nreason = git status", 3),
        ("[permissions]\nDeny = [\"git push\"]", 2),
        ("[permissions]\ndenny = [\"git push\"]", 2),
        ("[permission]\ndeny = [\"git push\"]", 2),
        ("[[permissions]]\ndeny = [\"git push\"]", 1),
        ("deny = [\"git push\"]", 1),
        ("[[rewrite]]\nfrom = \"a\"\nto = \"b\"\ndeny = [\"git push\"]", 4),
        ("[rtk.permissions]\ndeny = [\"git push\"]", 2),
        ("[permissions]\ndeny = [\"git push\"]\nallow = [\"git status\"]\n[tracking]\nenabled = \"yes\"", 5),
        ("[permissions]\ndeny = [\"git push\"]\nallow = [\"git status\"\n", 3),
    ] {
        let place = format!("rtk: {}:{line}: ", user_config(&sandbox, broken).display());
        let other = sandbox.shimmed("git status");
        assert!(other.stderr.starts_with(&place) && other.stderr.lines().count() == 1, "{broken}\n{other:?}");
        assert_eq!(started(&sandbox), ["git status"], "{broken}");
        assert_eq!(
            (sandbox.rtk(&["git", "push"]).code(), sandbox.rtk(&["config"]).code()),
            (126, 1),
            "{broken}"
        );
    }
}

#[test]
fn a_warning_stays_out_of_what_a_program_reads() {
    let sandbox = with_rules("[oops", &["git"]);
    assert_eq!(sandbox.shimmed("git status 2>&1 | cat").ok(), "");
}

#[test]
fn what_is_no_config_file_is_told_at_once() {
    let sandbox = with_rules("", &["git"]);
    for (make, cause) in [
        ("mkfifo", "not a regular file"),
        ("mkdir", "not a regular file"),
        ("ln -s /dev/zero", "not a regular file"),
        ("head -c 2000000 /dev/zero >", "larger than the limit"),
    ] {
        let ran = sandbox.bash(&format!("rm -rf .rtk; mkdir .rtk; {make} .rtk/config.toml; rtk git status"));
        assert!(ran.code() == 0 && ran.stderr.contains(cause), "{ran:?}");
    }
    let deep = format!("a = {}", "[".repeat(100_000));
    sandbox.write(".rtk/config.toml", deep);
    assert!(sandbox.rtk(&["git", "status"]).stderr.contains("config.toml:1: "));
}

#[test]
fn the_earlier_rtks_keys_and_variables_are_read() {
    let config = "[tracking]\nenabled = false\n[display]\nemoji = true\n[telemetry]\nenabled = false
        [tee]\nmode = 'never'\nmax_files = 20\n[limits]\ngrep_max_results = 9\npassthrough_max_chars = 2000
        [awareness]\nlevel = 'high'\n[hooks]\nwrap_fish_scripts = false";
    let sandbox = with_rules(config, &[]);
    let shown = sandbox.rtk(&["config"]).ok();
    for line in ["enabled = false", "mode = \"disabled\"", "max_entries = 20\n"] {
        assert!(shown.contains(line), "{line}\n{shown}");
    }
    user_config(&sandbox, "");
    assert_eq!(sandbox.bash("rtk config recall; RTK_RECALL=0 rtk config recall").ok(), "enabled\ndisabled\n");
}

#[test]
fn the_earlier_rtks_whole_default_file_draws_no_word() {
    let config = "[tracking]\nenabled = true\nhistory_days = 90\ndatabase_path = '/data/history.db'
        [display]\ncolors = true\nemoji = true\nmax_width = 120
        [filters]\nignore_dirs = ['.git']\nignore_files = ['*.lock']\n[telemetry]\nenabled = false
        [retriever]\nmode = 'MODE'\nmax_entry_bytes = 1000\nmax_entries = 200\nretention_days = 30
        compression = true\ntee_max_files = 20\ntee_max_file_size = 1000\ntee_on_success = false
        [tee]\nenabled = true\nmode = 'failures'\nmax_files = 20\n[awareness]\nlevel = 'default'
        [hooks]\nexclude_commands = []\ntransparent_prefixes = []\nsuppress_hook_warning = false
        [limits]\ngrep_max_results = 200\ngrep_max_per_file = 25\nstatus_max_files = 15
        status_max_untracked = 10\npassthrough_max_chars = 2000";
    for mode in ["sqlite", "tee"] {
        let ran = with_rules(&config.replace("MODE", mode), &[]).rtk(&["config"]);
        assert_eq!((ran.code(), &*ran.stderr), (0, ""));
    }
}

#[test]
fn an_unknown_key_or_table_is_named_with_its_line_and_the_rest_holds() {
    let sandbox = with_rules("", &["git"]);
    for (unknown, line, cause) in [
        (
            "[retriever]\nenable = false",
            2,
            "`retriever.enable` is not a setting; `rtk config` shows those in force",
        ),
        ("[limits]\n\nlog_max_char = [\n1]", 3, "`limits.log_max_char` is not a setting"),
        ("shell.idle = 5", 1, "`shell.idle` is not a setting"),
        ("[shell.bash]\nidle_minutes = 5", 1, "`shell.bash` is not a setting"),
        ("[retriever]\n[tee]\nmax_file = 1", 3, "`tee.max_file` is not a setting"),
        ("# mine\n[Display]\ncolors = false", 2, "rtk has no table [Display]"),
        ("[recall]", 1, "rtk has no table [recall]"),
        ("colors = false", 1, "`colors` is not a setting outside a table"),
        ("display = false", 1, "`display` must be a table"),
    ] {
        let file = user_config(&sandbox, format!("{unknown}\n[tracking]\nhistory_days = 7\n"));
        let (told, shown) = (format!("{}:{line}: {cause}", file.display()), sandbox.rtk(&["config"]));
        assert!(shown.stderr.contains(&told) && shown.stdout.contains("history_days = 7"), "{shown:?}");
        let call = sandbox.shimmed("git status");
        assert!(call.code() == 0 && call.stderr.contains(&told), "{call:?}");
    }
}

#[test]
fn create_writes_a_template_that_is_valid_when_uncommented() {
    let sandbox = with_rules("", &[]);
    let file = user_config(&sandbox, "");
    fs::remove_file(&file).unwrap();
    assert!(sandbox.rtk(&["config", "--create"]).ok().starts_with("Created"));
    let uncommented = sandbox.read(&file).replace("\n# ", "\n");
    user_config(&sandbox, &uncommented);
    assert!(sandbox.rtk(&["config", "--create"]).ok().starts_with("Kept"));
    let shown = sandbox.rtk(&["config"]).ok();
    assert!(shown.contains("use the pipeline") && sandbox.read(&file) == uncommented);

    let settings = |shown: &str| shown.parse::<toml::Table>().unwrap();
    user_config(&sandbox, &shown);
    assert_eq!(settings(&sandbox.rtk(&["config"]).ok()), settings(&shown));
}

#[test]
fn setting_the_recall_mode_keeps_the_rest_of_the_file() {
    let sandbox = with_rules("", &[]);
    let real = sandbox.write("dotfiles/rtk.toml", "# mine\r\n[retriever]\r\nmode = 'tee' # why\r\n");
    let link = user_config(&sandbox, "");
    fs::remove_file(&link).and_then(|()| std::os::unix::fs::symlink(&real, &link)).unwrap();
    sandbox.rtk(&["config", "recall", "disabled"]).ok();
    assert_eq!(sandbox.read(real), "# mine\r\n[retriever]\r\nmode = \"disabled\" # why\r\n");
}

#[test]
fn a_bad_exclusion_pattern_is_told() {
    let sandbox = with_rules("[hooks]\nexclude_commands = [\n'^git (',\n]", &[]);
    assert!(sandbox.rtk(&["config"]).stderr.contains("config.toml:3: `^git (` is not a regular expression"));
}

#[test]
fn a_rule_that_could_never_match_is_a_mistake() {
    let sandbox = with_rules("", &[]);
    let problems = |config: String| {
        user_config(&sandbox, config);
        let ran = sandbox.rtk(&["config"]);
        assert_eq!(ran.code(), i32::from(!ran.stderr.is_empty()));
        ran.stderr
    };
    let deny = |rule: &str| problems(format!("[permissions]\ndeny = [{rule:?}]"));
    for (rule, cause) in [
        ("^git push.*", "no regular expression"),
        ("'^git push'", "no regular expression"),
        ("git push.*", "no regular expression"),
        ("git.*push", "no regular expression"),
        ("kubectl .* delete", "no regular expression"),
        ("git push .*--force", "no regular expression"),
        ("Read(./.env)", "only Bash(...)"),
        ("A=1 git push", "must start with a tool's name"),
        ("$ git push", "must start with a tool's name"),
        ("git pull; git push", "; needs quotes"),
        ("git (pull|push)", "( needs quotes"),
        ("git {pull,push}", "{ needs quotes"),
        ("git push <remote>", "< needs quotes"),
        ("git commit -m 'a b'&&git push", "& needs quotes"),
    ] {
        assert!(deny(rule).contains("config.toml:2: ") && deny(rule).contains(cause), "{rule}");
    }
    for rule in ["git add .*", "rm .*", "cat config.*", "mkfs.*", "npm run deploy.*"] {
        assert_eq!(deny(rule), "", "{rule}");
    }
    for rule in
        ["psql -c '*;*'", "grep \"a\\\"|b\"", "find -exec rm {} \\;", "curl *?a=1&b=*", "git reset @{u}"]
    {
        assert_eq!(deny(rule), "");
    }
    assert!(problems("[[rewrite]]\nfrom = 'a'\nto = 'b $@'".into()).contains("keeps the other arguments"));
}
