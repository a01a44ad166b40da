//! `rtk shim install`, `uninstall`, `path`, `env` and `status`.

use std::fs;
use std::path::PathBuf;
use std::time::{Duration, UNIX_EPOCH};

use crate::sandbox::{RTK, Sandbox};

fn install(sandbox: &Sandbox) -> PathBuf {
    sandbox.rtk(&["shim", "install"]).ok();
    sandbox.rtk(&["shim", "path"]).ok().trim_end().into()
}

#[test]
fn links_follow_the_tools_that_exist() {
    let sandbox = Sandbox::new();
    let tool = sandbox.tool("python9.1", "");
    let folder = install(&sandbox);
    assert!(folder.join("git").exists() && folder.join("python9.1").exists());
    assert!(["python9.2", "bash", "cat"].iter().all(|name| !folder.join(name).exists()));
    assert!(sandbox.rtk(&["shim", "install"]).ok().contains("(0 new, 0 removed)"));
    fs::remove_file(tool).unwrap();
    assert!(sandbox.rtk(&["shim", "status"]).ok().contains("stale: python9.1"));
    sandbox.bash(r#"eval "$(rtk shim env)"; rtk shim install"#).ok();
    assert!(folder.join("git").exists() && folder.join("python9.1").symlink_metadata().is_err());
}

#[test]
fn a_large_folder_is_read_again_when_it_or_a_rule_has_changed() {
    let sandbox = Sandbox::new();
    let tools = sandbox.tool("launch", "").parent().unwrap().to_owned();
    (0..900).for_each(|n| drop(sandbox.write(tools.join(format!("a-program-of-no-interest-{n}")), "")));
    let date = |seconds| fs::File::open(&tools)?.set_modified(UNIX_EPOCH + Duration::from_secs(seconds));
    let is_linked = |name: &str| sandbox.shimmed(&format!("test -e \"${{PATH%%:*}}/{name}\"")).code() == 0;
    date(1000).unwrap();
    assert!(!is_linked("python9.1") && !is_linked("launch"));
    sandbox.tool("python9.1", "");
    date(2000).unwrap();
    assert!(is_linked("python9.1") && is_linked("python9.1"));
    sandbox.write("../home/.config/rtk/config.toml", "[permissions]\ndeny = ['launch now']\n");
    assert!(is_linked("launch"));
    sandbox.tool("python9.2", "");
    assert!(is_linked("python9.2"));
}

#[test]
fn a_tool_that_a_rewrite_replaces_need_not_be_installed() {
    let sandbox = Sandbox::new();
    sandbox.tool("new", "echo \"ran $*\"");
    let rules = [("old", "new now"), ("older part", "new"), ("oldest", "missing")]
        .map(|(from, to)| format!("[[rewrite]]\nfrom = '{from}'\nto = '{to}'\n"));
    sandbox.write("../home/.config/rtk/config.toml", rules.concat());
    assert_eq!(sandbox.shimmed("old again").ok(), "ran now again\n");
    assert_eq!(sandbox.shimmed("command -v older oldest").code(), 1);
}

#[test]
fn files_that_rtk_did_not_make_stay() {
    let sandbox = Sandbox::new();
    let folder = install(&sandbox);
    fs::remove_file(folder.join("git")).unwrap();
    sandbox.write(folder.join("git"), "mine");
    std::os::unix::fs::symlink("/bin/true", folder.join("yes")).unwrap();
    assert!(sandbox.rtk(&["shim", "install"]).stderr.contains("rtk did not make it"));
    sandbox.rtk(&["shim", "uninstall"]).ok();
    assert_eq!(fs::read_link(folder.join("yes")).unwrap(), PathBuf::from("/bin/true"));
    assert_eq!(sandbox.read(folder.join("git")), "mine");
}

#[test]
fn uninstall_leaves_nothing_that_leads_to_rtk() {
    let sandbox = Sandbox::new();
    install(&sandbox);
    sandbox.shimmed("true").ok();
    sandbox.rtk(&["shim", "uninstall"]).ok();
    assert_eq!(sandbox.bash("find ~ -type l -o -type f -size +8k; ! grep -rl -e --link= ~").ok(), "");
    assert!(sandbox.rtk(&["shim", "status"]).ok().contains("Not installed"));
}

#[test]
fn one_projects_tool_does_not_appear_in_another() {
    let sandbox = Sandbox::new();
    sandbox.tool(sandbox.project.join("venv/bin/python9.1"), "");
    sandbox.write("venv/pyvenv.cfg", "");
    let inside =
        "PATH=$PWD/venv/bin:$PATH; rtk shim install >&2; rtk shim exec -- sh -c 'command -v python9.1'";
    assert!(sandbox.bash(inside).ok().contains("/rtk/links/"));
    assert_eq!(sandbox.shimmed("command -v python9.1").code(), 1);
    assert_eq!(sandbox.bash(r#"eval "$(rtk shim env)"; command -v python9.1"#).code(), 1);
}

#[test]
fn the_links_path_has_no_space_whatever_the_home_is_called() {
    let sandbox = Sandbox::new();
    let check = r#"rtk shim install >&2; eval "$(rtk shim env)"; link=$(command -v git); echo "$link"
        env PATH=$PATH $link --version >&2 && rtk shim exec -- sh -c 'command -v git'"#;
    let in_library = r#"export XDG_DATA_HOME="$HOME/Library/Application Support""#;
    for home in [in_library, r#"export HOME="$PWD/it's \$(a) \"home\": x""#] {
        let printed = sandbox.bash(&format!("{home}; {check}")).ok();
        let links: Vec<_> = printed.lines().map(PathBuf::from).collect();
        assert!(!printed.contains(' ') && links[0].ends_with("shims/git"), "{printed}");
        assert!(links[1].ancestors().nth(2).unwrap().ends_with("links"), "{printed}");
        fs::remove_file(links[0].ancestors().nth(2).unwrap()).unwrap();
    }
}

#[test]
fn installs_at_once_all_succeed() {
    let sandbox = Sandbox::new();
    let script = "seq 16 | xargs -P 16 -I N sh -c 'rtk shim install && rtk shim exec -- git --version'";
    let ran = sandbox.bash(script);
    assert_eq!(ran.stderr, "");
    assert_eq!(ran.ok().matches("git version").count(), 16);
}

#[test]
fn links_survive_an_upgrade_that_moves_the_binary() {
    let sandbox = Sandbox::new();
    let script = format!(
        r#"mkdir v1; cp {RTK} v1; ln -sf $PWD/v1/rtk ../bin/rtk; rtk shim install >&2
           mv v1 v2; ln -sf $PWD/v2/rtk ../bin/rtk; "$(rtk shim path)/git" --version"#
    );
    assert!(sandbox.bash(&script).ok().starts_with("git version"));
}
