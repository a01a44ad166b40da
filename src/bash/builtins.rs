//! The commands that are part of the shell.

/// They act on the shell itself, so no other program can run them.
const BUILTINS: &[&str] = &[
    "cd", "pushd", "popd", "export", "unset", "set", "shopt", "source", ".", "eval", "trap", "alias",
    "declare", "local", "readonly", "read", "exit", "return", "wait", "umask", "ulimit", "exec", "command",
    "builtin",
];

pub fn is_builtin(program: &str) -> bool {
    BUILTINS.contains(&program)
}
