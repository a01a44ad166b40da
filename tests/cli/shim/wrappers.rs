//! With two tools of one name on PATH, each call reaches the one that it would reach without rtk.

use crate::sandbox::Sandbox;

const RULES: &str = "permissions.deny = ['just ship']";

/// Runs `script` with `first` in front of a `just` that says `second`.
fn run(rules: &str, first: &str, script: &str) -> String {
    let sandbox = Sandbox::new();
    sandbox.write("../home/.config/rtk/config.toml", rules);
    sandbox.tool("just", "echo second \"$@\"");
    sandbox.write("text", first);
    sandbox.write("script", script);
    let set_up = "mkdir ~/bin; cp text ~/bin/just; chmod +x ~/bin/just; PATH=~/bin:$PATH";
    sandbox.bash(&format!("{set_up}; timeout 60 rtk shim exec -- bash -c \"$(cat script)\" | head")).ok()
}

#[test]
fn a_wrapper_runs_once_however_it_finds_the_next_tool() {
    let wrappers = [
        "#!/bin/bash\necho first; exec \"$(type -ap just | grep -v \"^$HOME/bin\" | head -1)\" -x \"$@\"",
        "#!/bin/sh\necho first; $(which -a just | grep -v \"^$HOME/bin\" | head -1) -x \"$@\"",
        "#!/bin/sh\necho first; IFS=:\nfor d in $PATH; do [ $d != ~/bin -a -x $d/just ] && exec $d/just -x \"$@\"; done",
        "#!/bin/bash\necho first; PATH=${PATH/$HOME\\/bin:/} exec just -x \"$@\"",
    ];
    for (wrapper, rules) in wrappers.into_iter().flat_map(|wrapper| [(wrapper, ""), (wrapper, RULES)]) {
        let printed = run(rules, wrapper, "just a; ~/bin/just a; timeout 60 ~/bin/just a; rtk just a");
        assert_eq!(printed, "first\nsecond -x a\n".repeat(4), "{wrapper}\n{rules}");
    }
}

#[test]
fn a_wrapper_that_gives_no_sign_of_being_one_runs_once() {
    let wrapper = "#!/bin/bash\necho first; . ~/find; exec $next \"$@\"";
    let script = "echo 'next=$(type -ap just | grep -v ^$HOME/bin | head -1)' >~/find; just a";
    assert_eq!([run("", wrapper, script), run(RULES, wrapper, script)], ["first\nsecond a\n"; 2]);
    assert_eq!(run("", &wrapper.replace("$next", "$next -x"), script), "first\nsecond -x a\n");
}

#[test]
fn a_wrapper_in_front_of_the_links_runs_once() {
    let wrapper = "#!/bin/sh\necho first; exec $NEXT \"$@\"";
    assert_eq!(
        run("", wrapper, "PATH=${PATH%%:*}:${PATH#*bin:}; NEXT=${PATH%%:*}/just PATH=~/bin:$PATH just a"),
        "first\nsecond a\n"
    );
}

#[test]
fn a_tool_that_calls_itself_stays_the_same_version() {
    for call in ["export AGAIN=1; exec just \"$@\"", "PATH=$PATH:/opt AGAIN=1 just \"$@\" more; exit"] {
        let tool = format!("#!/bin/sh\n[ -n \"$AGAIN\" ] || {{ {call}; }}\necho first");
        for rules in ["", RULES] {
            assert_eq!(run(rules, &tool, "just a; ~/bin/just a"), "first\nfirst\n", "{tool}\n{rules}");
        }
    }
}

#[test]
fn rules_reach_a_nested_call_of_the_same_name() {
    assert_eq!(run(RULES, "#!/bin/sh\n[ $1 = ship ] || just ship; echo $?", "just release"), "126\n");
}
