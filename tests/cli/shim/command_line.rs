//! Help, mistakes, completions and the man page.

use crate::sandbox::Sandbox;

fn every_command(command: &clap::Command, words: Vec<String>, found: &mut Vec<Vec<String>>) {
    for subcommand in command.get_subcommands().filter(|subcommand| !subcommand.is_hide_set()) {
        every_command(subcommand, [&words[..], &[subcommand.get_name().to_owned()]].concat(), found);
    }
    found.push(words);
}

#[test]
fn every_help_has_an_example_and_is_in_the_man_page() {
    let (sandbox, mut commands) = (Sandbox::new(), Vec::new());
    rtk::cli::definition().debug_assert();
    every_command(&rtk::cli::definition(), Vec::new(), &mut commands);
    let page = sandbox.rtk(&["man"]).ok();
    for words in commands {
        let name = format!("rtk {}", words.join(" "));
        let help = sandbox.bash(&format!("{name} --help")).ok();
        assert!(help.contains("Example"), "{name}:\n{help}");
        assert!(page.contains(name.trim_end()), "{name}");
        assert!(!["carrier", "witness", " stamp"].iter().any(|word| help.contains(word)), "{help}");
    }
}

#[test]
fn the_first_screen_is_short_and_names_only_what_exists() {
    let help = Sandbox::new().rtk(&["--help"]).ok();
    assert!(help.lines().count() <= 30 && help.lines().all(|line| line.len() <= 80), "{help}");
    let named: Vec<&str> =
        help.lines().filter_map(|line| line.strip_prefix("  rtk ")?.split(' ').next()).collect();
    let unknown: Vec<_> =
        named.iter().filter(|name| rtk::cli::definition().find_subcommand(name).is_none()).collect();
    assert_eq!(unknown, [&"PROGRAM"]);
    assert!(named.contains(&"install") && !named.contains(&"hook") && !named.contains(&"result"));
}

#[test]
fn the_version_is_one_that_plugins_accept() {
    assert!(Sandbox::new().rtk(&["--version"]).ok().starts_with("rtk 1."));
}

#[test]
fn a_mistake_gets_one_line() {
    let sandbox = Sandbox::new();
    for words in
        [&["--nope"][..], &["shim", "instal"], &["shim", "exec"], &["bypass"], &["completions", "csh"]]
    {
        let ran = sandbox.rtk(words);
        assert!(
            ran.code() == 2 && ran.stderr.lines().count() == 1 && ran.stderr.contains("hint:"),
            "{ran:?}"
        );
    }
}

#[test]
fn a_typed_tool_gets_all_its_flags() {
    let sandbox = Sandbox::new();
    sandbox.tool("deploy", "echo \"$@\"");
    for start in [&[][..], &["-v"], &["--skip-env"], &["bypass"], &["run"], &["shim", "exec", "--"]] {
        let ran = sandbox.rtk(&[start, &["deploy", "--help", "-v", "-c", "--", "--version"]].concat());
        assert_eq!(ran.ok(), "--help -v -c -- --version\n", "{start:?}");
    }
}

#[test]
fn bash_completes_subcommands() {
    let script = r#"eval "$(rtk completions bash)"; COMP_WORDS=(rtk shim uni); COMP_CWORD=2; _rtk rtk uni shim; echo $COMPREPLY"#;
    assert_eq!(Sandbox::new().bash(script).ok(), "uninstall\n");
}
