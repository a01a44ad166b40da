//! Programs that run the command which follows them: `timeout 5 git push`, `python -m pip`.

use std::ops::Range;

use crate::{Call, catalog};

/// What happens to an `rtk` that is put between the wrapper and its command.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Kind {
    /// It runs as it would without the wrapper.
    Transparent,
    /// It runs, but the user wants the plain tool: `command`, `xargs`.
    Plain,
    /// It may not be found, or would run as someone else: `sudo`, `env -i`, `npx`.
    Sealed,
    /// The wrapper is rtk.
    Rtk,
}

#[derive(Clone, Debug)]
pub struct Wrapped {
    pub kind: Kind,
    /// The inner command's words.
    pub words: Range<usize>,
    /// Its first word, which the wrapper may spell otherwise: `-mpip`, `vitest@3`.
    pub program: String,
    /// The wrapper supplies arguments, and may run the command many times.
    pub adds_arguments: bool,
}

const UV_VALUES: &str = "--with -w --with-editable --with-requirements --python -p --project --directory --package \
    --extra --group --only-group --no-group --env-file --from --index --index-url --config-file --cache-dir --color";
const NPX_VALUES: &str = "-p --package -w --workspace --prefix --registry --cache --userconfig";
const PNPM_VALUES: &str = "-C --dir -F --filter --package --resume-from --reporter";

/// Name, subcommand, kind, options that take a value, and operands before the command.
const WRAPPERS: &[(&str, &str, Kind, &str, usize)] = &[
    ("env", "", Kind::Transparent, "-u --unset -C --chdir -P -a --argv0 -S --split-string", 0),
    ("timeout", "", Kind::Transparent, "-s --signal -k --kill-after", 1),
    ("gtimeout", "", Kind::Transparent, "-s --signal -k --kill-after", 1),
    ("nice", "", Kind::Transparent, "-n --adjustment", 0),
    ("ionice", "", Kind::Transparent, "-c --class -n --classdata", 0),
    ("nohup", "", Kind::Transparent, "", 0),
    ("time", "", Kind::Transparent, "-f --format -o --output", 0),
    ("stdbuf", "", Kind::Transparent, "-i --input -o --output -e --error", 0),
    ("caffeinate", "", Kind::Transparent, "-t -w", 0),
    ("exec", "", Kind::Transparent, "-a", 0),
    ("noglob", "", Kind::Transparent, "", 0),
    ("command", "", Kind::Plain, "", 0),
    ("builtin", "", Kind::Plain, "", 0),
    ("setsid", "", Kind::Plain, "", 0),
    ("taskset", "", Kind::Plain, "", 1),
    ("flock", "", Kind::Plain, "-w --wait --timeout -E --conflict-exit-code", 1),
    (
        "xargs",
        "",
        Kind::Plain,
        "-a -d -E -I -J -L -n -P -R -s -S --arg-file --delimiter --max-args --max-procs --max-chars",
        0,
    ),
    (
        "sudo",
        "",
        Kind::Sealed,
        "-u --user -g --group -C --close-from -D --chdir -h --host -p --prompt -R -T -U -r -t",
        0,
    ),
    ("doas", "", Kind::Sealed, "-u -C -a", 0),
    ("busybox", "", Kind::Sealed, "", 0),
    ("direnv", "exec", Kind::Sealed, "", 1),
    ("npx", "", Kind::Sealed, NPX_VALUES, 0),
    ("bunx", "", Kind::Sealed, NPX_VALUES, 0),
    ("pnpx", "", Kind::Sealed, PNPM_VALUES, 0),
    ("npm", "exec", Kind::Sealed, NPX_VALUES, 0),
    ("npm", "x", Kind::Sealed, NPX_VALUES, 0),
    ("bun", "x", Kind::Sealed, NPX_VALUES, 0),
    ("pnpm", "exec", Kind::Sealed, PNPM_VALUES, 0),
    ("pnpm", "dlx", Kind::Sealed, PNPM_VALUES, 0),
    ("yarn", "exec", Kind::Sealed, "--cwd", 0),
    ("yarn", "dlx", Kind::Sealed, "--cwd -p --package", 0),
    ("uvx", "", Kind::Sealed, UV_VALUES, 0),
    ("uv", "run", Kind::Sealed, UV_VALUES, 0),
    ("uv", "tool run", Kind::Sealed, UV_VALUES, 0),
    ("pipx", "run", Kind::Sealed, "--spec --python --index-url --pip-args", 0),
    ("poetry", "run", Kind::Sealed, "-C --directory -P --project", 0),
    ("pipenv", "run", Kind::Sealed, "--python", 0),
    ("pdm", "run", Kind::Sealed, "-p --project --venv", 0),
    ("hatch", "run", Kind::Sealed, "-e --env", 0),
    ("conda", "run", Kind::Sealed, "-n --name -p --prefix --cwd", 0),
    ("bundle", "exec", Kind::Sealed, "--gemfile", 0),
    ("rustup", "run", Kind::Sealed, "", 1),
    ("git", "bisect run", Kind::Sealed, "-C -c", 0),
    ("rtk", "bypass", Kind::Rtk, "", 0),
    ("rtk", "proxy", Kind::Rtk, "", 0),
    ("rtk", "run", Kind::Rtk, "--shell", 0),
    ("rtk", "err", Kind::Rtk, "--shell", 0),
    ("rtk", "test", Kind::Rtk, "--shell", 0),
    ("rtk", "summary", Kind::Rtk, "--shell", 0),
    ("rtk", "", Kind::Rtk, "", 0),
];

/// The wrappers whose command may never meet a link of its own.
pub fn launchers() -> impl Iterator<Item = &'static str> {
    // busybox goes by the name that it was started with.
    WRAPPERS
        .iter()
        .filter(|wrapper| wrapper.2 == Kind::Sealed && wrapper.0 != "busybox")
        .map(|wrapper| wrapper.0)
}

/// What follows the last slash.
pub fn tool_of(program: &str) -> &str {
    program.rsplit('/').next().unwrap_or(program)
}

/// The commands that `words` runs directly. Only `find` has more than one.
pub fn inner(words: &[String]) -> Vec<Wrapped> {
    match words.first().map(|program| catalog::canonical_tool(tool_of(program))) {
        None => Vec::new(),
        Some("find") => find_actions(words),
        Some("python") => python_module(words).into_iter().collect(),
        Some(tool) => listed(tool, words).or_else(|| in_catalog(tool, words)).into_iter().collect(),
    }
}

fn in_catalog(tool: &str, words: &[String]) -> Option<Wrapped> {
    catalog::tool(tool).filter(|tool| !tool.launches.is_empty())?;
    let inner = catalog::launched(&Call::from_words(words)?)?;
    let start = words.len() - inner.args.len() - 1;
    let program = inner.program.into_string().ok()?;
    Some(Wrapped { kind: Kind::Sealed, words: start..words.len(), program, adds_arguments: false })
}

/// Whether this assignment may leave rtk unreachable.
pub fn replaces_path(assignment: &str) -> bool {
    assignment.strip_prefix("PATH=").is_some_and(|path| !path.contains("$PATH") && !path.contains("${PATH"))
}

fn listed(tool: &str, words: &[String]) -> Option<Wrapped> {
    WRAPPERS.iter().filter(|wrapper| wrapper.0 == tool).find_map(
        |&(_, subcommand, kind, values, operands)| {
            let mut start = after_subcommand(words, subcommand, values)?;
            start = after_options(words, start, values) + operands;
            while ["env", "sudo"].contains(&tool) && words.get(start)?.contains('=') {
                start += 1;
            }
            let (program, own) = (words.get(start)?, &words[1..start]);
            let has_letter = |letters: &[char]| {
                own.iter()
                    .any(|word| word.starts_with('-') && !word.starts_with("--") && word.contains(letters))
            };
            let hides_rtk = |word: &String| {
                replaces_path(word)
                    || word.ends_with("PATH") && !word.contains("$PATH")
                    || word == "-"
                    || word.starts_with("--i")
            };
            let kind = match tool {
                "command" if has_letter(&['v', 'V']) => return None,
                "command" | "exec" if own.iter().any(|word| word != "--") => Kind::Sealed,
                "env" if has_letter(&['i', 'P', 'S', 'a']) || own.iter().any(hides_rtk) => Kind::Sealed,
                "env" if own.iter().any(|word| disables_rtk(word)) => Kind::Plain,
                _ => kind,
            };
            let without_version = program.rfind('@').filter(|&at| at > 0 && kind == Kind::Sealed);
            let program = program[..without_version.unwrap_or(program.len())].to_owned();
            Some(Wrapped { kind, words: start..words.len(), program, adds_arguments: tool == "xargs" })
        },
    )
}

pub fn disables_rtk(assignment: &str) -> bool {
    assignment
        .strip_prefix("RTK_DISABLED=")
        .is_some_and(|value| !["", "0", "false", "no", "off"].contains(&value))
}

/// The index after the words of `subcommand`, which options may precede.
pub fn after_subcommand(words: &[String], subcommand: &str, values: &str) -> Option<usize> {
    subcommand.split_whitespace().try_fold(1, |start, name| {
        let index = after_options(words, start, values);
        (words.get(index)? == name).then_some(index + 1)
    })
}

/// The index of the first operand from `index` on.
pub fn after_options(words: &[String], mut index: usize, values: &str) -> usize {
    let takes_value = |option: &str| values.split_whitespace().any(|known| known == option);
    while let Some(word) = words.get(index).filter(|word| word.starts_with('-')) {
        index += 1;
        if word == "--" {
            break;
        }
        // In a bundle such as `-Eu`, the first letter that takes a value takes the rest of the word.
        let value_letter = word.char_indices().skip(1).find(|(_, letter)| takes_value(&format!("-{letter}")));
        let ends_bundle = !word.starts_with("--") && value_letter.is_some_and(|(at, _)| at + 1 == word.len());
        index += usize::from(ends_bundle || takes_value(word));
    }
    index
}

fn python_module(words: &[String]) -> Option<Wrapped> {
    let mut index = 1;
    loop {
        let letters = words.get(index)?.strip_prefix('-').filter(|letters| !letters.is_empty())?;
        let with_value = letters.find(['m', 'c', 'W', 'X']).filter(|_| !letters.starts_with('-'));
        let (letter, attached) = with_value.map_or(("", ""), |at| letters[at..].split_at(1));
        index += usize::from(!letter.is_empty() && attached.is_empty());
        match letter {
            "c" => return None,
            "m" => {
                let module = if attached.is_empty() { words.get(index)? } else { attached };
                let program = module.strip_suffix(".__main__").unwrap_or(module).to_owned();
                return Some(Wrapped {
                    kind: Kind::Sealed,
                    words: index..words.len(),
                    program,
                    adds_arguments: false,
                });
            }
            _ => index += 1,
        }
    }
}

fn find_actions(words: &[String]) -> Vec<Wrapped> {
    let mut actions = Vec::new();
    let mut index = 1;
    while let Some(program) = words.get(index + 1) {
        index += 1;
        if ["-exec", "-execdir", "-ok", "-okdir"].contains(&words[index - 1].as_str()) {
            let ends = |at: &usize| words[*at] == ";" || words[*at] == "+" && words[at - 1] == "{}";
            let end = (index + 1..words.len()).find(ends).unwrap_or(words.len());
            actions.push(Wrapped {
                kind: Kind::Sealed,
                words: index..end,
                program: program.clone(),
                adds_arguments: true,
            });
            index = end;
        }
    }
    actions
}
