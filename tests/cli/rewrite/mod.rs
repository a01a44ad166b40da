//! `rtk rewrite`.

mod against_bash;
mod claude;
mod commands;
mod functions;
mod generated;
mod limits;

use crate::sandbox::Sandbox;

/// Checks commands written with `»` where `rtk ` must be inserted, and `«` for `rtk bypass `.
#[track_caller]
fn check(sandbox: &Sandbox, marked: &[&str]) {
    let mistake = |marked: &&str| {
        let ran = sandbox.rtk(&["rewrite", &marked.replace(['»', '«'], "")]);
        let rewritten = marked.replace('»', "rtk ").replace('«', "rtk bypass ");
        let expected = if rewritten == *marked { (1, "") } else { (3, rewritten.as_str()) };
        ((ran.code(), ran.stdout.as_str()) != expected).then(|| format!("{marked}  ->  {}", ran.stdout))
    };
    let mistakes: Vec<String> = marked.iter().filter_map(mistake).collect();
    assert!(mistakes.is_empty(), "{mistakes:#?}");
}
