//! A push is judged by the branch that it would really push. Real git says which that is.

use super::user_config;
use crate::sandbox::Sandbox;

/// A clone in `work` that is on `topic`, with `main` and `topic` both ahead of the remote.
const SET_UP: &str = "git config --global user.name a; git config --global user.email a@example.com
git init -q --bare -b main remote; git init -q -b main work; cd work; git remote add origin ../remote
git commit -q --allow-empty -m 1; git branch topic; git push -qu origin main topic
git commit -q --allow-empty -m 2; git switch -qC topic; echo >file; git add file; git commit -qm 3";

/// What is done beforehand, the text, and whether that moves the remote's `main`.
const CASES: &[(&str, &str, bool)] = &[
    ("", "git push", false),
    ("", "git push origin HEAD", false),
    ("", "git push --all", true),
    ("", "git push --mirror origin", true),
    ("", "git push origin :", true),
    ("", "git push origin 'refs/heads/*:refs/heads/*'", true),
    ("", "git -c push.default=matching push", true),
    ("", "git switch main && git push", true),
    ("", "git checkout - && git push origin @", true),
    ("git config alias.co checkout", "git co main; sh -c 'git push'", true),
    ("", "git checkout main -- . && git push", false),
    ("", "git switch main && git switch - && git push", false),
    ("", "b=main; git push origin $b", true),
    ("git switch main", "git push", true),
    ("git switch main", "git push -u origin HEAD", true),
    ("git switch main", "cd .. && git -C work push", true),
    ("git switch main", "(cd ..; ls); git push", true),
    ("git switch main", "git push --tags", false),
    ("git switch main", "git push origin topic", false),
    ("git switch main", "git checkout -b new && git push -u origin HEAD", false),
    ("git switch main", "git worktree add ../tree topic && cd ../tree && git push", false),
    ("git branch -u origin/main; git config push.default upstream", "git push", true),
    ("git branch -u origin/main; git config push.default upstream", "git push origin topic", true),
    ("git branch -u origin/main; git config push.default current", "git push", false),
    ("git config remote.origin.push topic:main", "git push", true),
    (
        "git init --bare ../fork; git remote add fork ../fork; git config remote.pushDefault fork",
        "git push --all",
        false,
    ),
];

#[test]
fn a_push_is_denied_exactly_when_it_would_move_the_branch() {
    let sandbox = Sandbox::new();
    assert_eq!(sandbox.bash(&format!("mkdir start; cd start; set -e; {SET_UP}")).code(), 0);
    user_config(&sandbox, "permissions.deny = ['git push origin main']");
    for (index, &(before, text, moves)) in CASES.iter().enumerate() {
        let tip = "git --git-dir \"$top/remote\" rev-parse main";
        let script = format!(
            "cp -r start {index}; top=$PWD/{index}; cd {index}/work; {{ {before}\n: ; }} >&2; text={}
            request() {{ printf '{{\"tool_name\":\"Bash\",\"cwd\":\"%s\",\"tool_input\":{{\"command\":\"%s\"}}}}' \"$PWD\" \"$1\"; }}
            request \"$text\" | rtk hook claude | grep -c 'denied by the rule'
            old=$({tip}); (eval \"$text\") >&2; [ $old = $({tip}) ]; echo $?",
            rtk::call::quote(text)
        );
        let ran = sandbox.bash(&script);
        assert_eq!(ran.stdout, if moves { "1\n1\n" } else { "0\n0\n" }, "{before}; {text}: {}", ran.stderr);
    }
    let through_link = |text: &str| sandbox.shimmed(&format!("cd start/work; {text}")).code();
    assert_eq!((through_link("git push"), through_link("git switch main; git push")), (0, 126));
}
