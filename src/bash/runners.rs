//! The scripts that `pwsh`, `cmd`, `Invoke-Expression` and `Start-Process` are given.

use base64::Engine;
use base64::engine::general_purpose::STANDARD;

use super::{Dialect, cmdlets};
use crate::call::tool_of;

pub enum Given {
    Text(Dialect, String),
    /// It reads a script from its input.
    Input(Dialect),
}

const PWSH_VALUES: &str = "executionpolicy ep workingdirectory wd windowstyle outputformat of inputformat if \
    version configurationname configurationfile custompipename settingsfile psconsolefile encodedarguments ea";
const START_VALUES: &str = "workingdirectory windowstyle verb credential environment erroraction \
    redirectstandardinput redirectstandardoutput redirectstandarderror";
const START_SWITCHES: &str = "argumentlist args wait nonewwindow passthru loaduserprofile usenewenvironment";

pub fn given(program: &str, args: &[String]) -> Option<Given> {
    match tool_of(&cmdlets::program(program)) {
        "pwsh" => of_powershell(args, false),
        "powershell" => of_powershell(args, true),
        "cmd" => Some(of_cmd(args)),
        "invoke-expression" => {
            let is_named =
                args.first().and_then(|it| parameter(it)).is_some_and(|it| "command".starts_with(&it));
            Some(match &args[usize::from(is_named)..] {
                [] => Given::Input(Dialect::PowerShell),
                text => Given::Text(Dialect::PowerShell, text.join(" ")),
            })
        }
        "start-process" => of_start(args),
        _ => None,
    }
}

fn parameter(word: &str) -> Option<String> {
    let name = word.strip_prefix("--").or(word.strip_prefix(['-', '/']))?;
    (!name.is_empty() && name.bytes().all(|byte| byte.is_ascii_alphabetic())).then(|| name.to_lowercase())
}

/// The first operand is a command to Windows PowerShell, and a file to later versions.
fn of_powershell(args: &[String], runs_operand: bool) -> Option<Given> {
    let text = |words: &[String]| match words {
        [dash] if dash == "-" => Some(Given::Input(Dialect::PowerShell)),
        words => (!words.is_empty()).then(|| Given::Text(Dialect::PowerShell, words.join(" "))),
    };
    let mut at = 0;
    while let Some(word) = args.get(at) {
        let Some(name) = parameter(word) else {
            return text(&args[at..]).filter(|_| runs_operand || word == "-");
        };
        at += 1;
        if "command".starts_with(&name) {
            return text(&args[at..]);
        } else if name == "cwa" || name == "commandwithargs" {
            return text(args.get(at..=at)?);
        } else if name == "ec" || "encodedcommand".starts_with(&name) {
            let bytes = STANDARD.decode(args.get(at)?.split_whitespace().collect::<String>()).ok()?;
            return text(&[encoding_rs::UTF_16LE.decode(&bytes).0.into_owned()]);
        } else if "file".starts_with(&name) {
            return text(args.get(at..=at).filter(|file| file[0] == "-")?);
        }
        // `-i` and `-s` are switches.
        let takes_value =
            PWSH_VALUES.split(' ').any(|known| known.starts_with(&name)) && name != "i" && name != "s";
        at += usize::from(takes_value);
    }
    Some(Given::Input(Dialect::PowerShell))
}

fn of_cmd(args: &[String]) -> Given {
    // Git Bash needs `//c`, and the command may follow without a space.
    let after_switch = |word: &String| {
        Some(word.strip_prefix('/')?.trim_start_matches('/').strip_prefix(['c', 'C', 'k', 'K'])?.to_owned())
    };
    let Some((at, attached)) = args.iter().enumerate().find_map(|(at, it)| Some((at, after_switch(it)?)))
    else {
        return Given::Input(Dialect::Cmd);
    };
    let words = Vec::from_iter([&attached].into_iter().chain(&args[at + 1..]).filter(|it| !it.is_empty()));
    let quoted = |word: &&String| if word.contains(' ') { format!("\"{word}\"") } else { word.to_string() };
    let text = match words[..] {
        [only] => only.clone(),
        _ => Vec::from_iter(words.iter().map(quoted)).join(" "),
    };
    Given::Text(Dialect::Cmd, text)
}

/// It joins its list of arguments with spaces, into a command line.
fn of_start(args: &[String]) -> Option<Given> {
    let (mut file, mut line, mut words) = (None, Vec::new(), args.iter());
    while let Some(word) = words.next() {
        // A shorter one is likelier to be the program's own.
        let name = parameter(word).filter(|name| name.len() > 2 && !word.starts_with("--"));
        let is_in =
            |list: &str| name.as_ref().is_some_and(|name| list.split(' ').any(|it| it.starts_with(name)));
        if is_in("filepath") {
            line.splice(0..0, std::mem::replace(&mut file, words.next().map(String::as_str)));
        } else if is_in(START_VALUES) {
            words.next();
        } else if is_in(START_SWITCHES) {
            continue;
        } else if file.is_none() {
            file = Some(word.as_str());
        } else {
            line.push(word.as_str());
        }
    }
    Some(Given::Text(Dialect::Cmd, format!("\"{}\" {}", file?, line.join(" "))))
}
