//! Agents run some commands unasked because they only read. `rtk git status` is on none of their
//! lists, so the hook must either approve the rewrite or leave the command alone.

use std::fs;
use std::path::Path;

use super::Request;
use crate::bash::{Simple, Word};
use crate::rewrite::{Rewrite, Step};

/// Tools that some agent runs unasked, with some arguments.
const READERS: &[&str] = &[
    "ag", "ast-grep", "cat", "cmp", "df", "diff", "du", "egrep", "fd", "fdfind", "fgrep", "file", "find",
    "free", "grep", "head", "jq", "ls", "lsof", "netstat", "pgrep", "ps", "pyright", "rg", "sed", "sort",
    "ss", "stat", "tail", "tree", "wc",
];
const GIT_WRITERS: &[&str] = &[
    "add",
    "am",
    "apply",
    "checkout",
    "cherry-pick",
    "clean",
    "clone",
    "commit",
    "fetch",
    "gc",
    "init",
    "merge",
    "mv",
    "pull",
    "push",
    "rebase",
    "reset",
    "restore",
    "revert",
    "rm",
    "switch",
];
const DIFF_OPTIONS: &str =
    "--stat --shortstat --numstat --name-only --name-status --no-color --cached --staged -p";
const LOG_OPTIONS: &str = "--oneline --stat --name-only --name-status --no-color --graph --all --decorate \
    --no-merges --reverse --first-parent --max-count= --since= --until= --author= --grep= -n -p -#";
const SHOW_OPTIONS: &str = "--oneline --stat --name-only --name-status --no-color";

/// Whether an agent might run it unasked. In doubt, yes.
pub fn possibly(call: &[String]) -> bool {
    let Some((program, args)) = call.split_first() else { return true };
    let has = |words: &[&str]| args.iter().take(3).any(|arg| words.contains(&arg.as_str()));
    match program.as_str() {
        "git" => !args.first().is_some_and(|verb| GIT_WRITERS.contains(&verb.as_str())),
        "docker" => has(&["ps", "images", "logs", "inspect"]),
        "gh" => has(&["list", "view", "status", "diff", "checks", "search"]),
        name => READERS.contains(&name),
    }
}

/// Whether Claude Code and Copilot are known to run it unasked: listed options only, and no path
/// that leaves `cwd`.
pub fn surely(command: &Simple, cwd: &Path) -> bool {
    let words: Vec<&str> = command.words.iter().map(|word| word.text.as_str()).collect();
    // The letters that may follow one dash, and the other options. `#` is a number.
    let (args, letters, long) = match words[..] {
        // A folder with a HEAD could be a bare repository, whose config can name programs to run.
        ["git", ..] if cwd.join("HEAD").exists() => return false,
        ["git", "status", ..] => (&words[2..], "sb", "--short --branch --long"),
        ["git", "diff", ..] => (&words[2..], "", DIFF_OPTIONS),
        ["git", "log", ..] => (&words[2..], "", LOG_OPTIONS),
        ["git", "show", ..] => (&words[2..], "", SHOW_OPTIONS),
        ["git", "branch", ..] if words[2..].iter().all(|word| word.starts_with('-')) => {
            (&words[2..], "arv", "--all --list --show-current")
        }
        ["git", "blame", ..] => (&words[2..], "", "-L -w"),
        ["ls", ..] => (&words[1..], "1AFRSadhilrst", "--all"),
        ["grep", ..] => {
            (&words[1..], "ABCEFHIcehilmnorvw", "-A# -B# -C# --include= --exclude= --exclude-dir=")
        }
        ["rg", ..] => {
            (&words[1..], "ABCFSceghilmnovwt", "-A# -B# -C# --glob --glob= --type --type= --hidden")
        }
        ["find", ..] => (&words[1..], "", "-name -iname -path -type -maxdepth -mindepth -not -o -print"),
        ["head" | "tail", ..] => (&words[1..], "n", "-# -n#"),
        ["wc", ..] => (&words[1..], "clw", ""),
        ["du", ..] => (&words[1..], "hs", ""),
        ["echo" | "pwd" | "true", ..] => (&words[1..], "", ""),
        _ => return false,
    };
    let is_listed = |arg: &&str| match arg.strip_prefix('-') {
        None | Some("-") => true,
        Some(bundle) if !bundle.is_empty() && bundle.chars().all(|letter| letters.contains(letter)) => true,
        _ => long.split(' ').any(|option| match option.strip_suffix('#') {
            Some(stem) => arg.strip_prefix(stem).is_some_and(|number| number.parse::<u32>().is_ok()),
            None => *arg == option || option.ends_with('=') && arg.starts_with(option),
        }),
    };
    command.assignments.is_empty() && args.iter().all(is_listed) && stays_inside(command, cwd)
}

/// Whether the line is only its steps, and each passes `test` in the folder where it runs. A `cd`
/// passes if it stays inside `cwd`; git after one does not, as another repository may be there.
pub fn holds_throughout(request: &Request, plan: &Rewrite, test: impl Fn(&Step, &Path) -> bool) -> bool {
    let cwd = &request.cwd;
    // Which of them a step runs in depends on subshells and failures, so it must pass in all.
    let mut folders = vec![fs::canonicalize(cwd).unwrap_or_else(|_| cwd.into())];
    let passes = |step: &Step| match &step.command.words[..] {
        [program, target] if program.text == "cd" && !target.text.starts_with('-') => {
            let is_inside = folders.len() == 1 && stays_inside(&step.command, cwd);
            let entered = fs::canonicalize(cwd.join(&target.text)).ok().filter(|_| is_inside);
            folders.extend(entered.clone().filter(|entered| *entered != folders[0]));
            entered.is_some() && step.command.assignments.is_empty()
        }
        _ if folders.len() > 1 && step.call.first().is_some_and(|program| program == "git") => false,
        _ => folders.iter().all(|folder| test(step, folder)),
    };
    plan.script_is_plain && is_flat(&request.command, plan) && plan.steps.iter().all(passes)
}

/// Whether only operators and harmless redirections stand between the steps. A loop can set PATH, and
/// `<` opens a file, without being a step.
fn is_flat(text: &str, plan: &Rewrite) -> bool {
    let is_plain_gap = |gap: Option<&str>| {
        let joiners = ["2>&1", "2>/dev/null", ">/dev/null", "&&", "||", "|", ";"];
        gap.is_some_and(|gap| {
            joiners.iter().fold(gap.to_owned(), |rest, joiner| rest.replace(joiner, " ")).trim().is_empty()
        })
    };
    let mut end = 0;
    let follows = |step: &Step| {
        let gap = text.get(std::mem::replace(&mut end, step.command.span.end)..step.command.span.start);
        step.command.editable && is_plain_gap(gap)
    };
    plan.steps.iter().all(follows) && is_plain_gap(text.get(end..))
}

/// Whether no word can name a file outside `cwd`, or a URL. Agents ask about those whatever the tool.
pub fn stays_inside(command: &Simple, cwd: &Path) -> bool {
    let root = fs::canonicalize(cwd).unwrap_or_else(|_| cwd.into());
    let is_inside = |word: &Word| {
        let value = word.text.strip_prefix('-').and_then(|option| option.split_once('='));
        let path = root.join(value.map_or(word.text.as_str(), |(_, value)| value));
        let existing = path.ancestors().find_map(|part| fs::canonicalize(part).ok());
        let may_leave = word.text.starts_with('~')
            || word.text.contains("://")
            || word.text.starts_with('-') && value.is_none() && word.text.contains('/')
            || path.components().any(|part| part.as_os_str() == "..");
        word.literal && !may_leave && existing.is_some_and(|real| real.starts_with(&root))
    };
    !command.writes_file && command.words.iter().skip(1).all(is_inside)
}
