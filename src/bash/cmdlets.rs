//! One spelling for each of PowerShell's commands, which have aliases and ignore case.

use super::Word;
use crate::call::tool_of;

/// A command, then its aliases. Those after `|` are names in other shells too.
const ALIASES: &str = "\
    cd set-location sl | chdir
    pushd push-location |
    popd pop-location |
    compare-object | compare diff
    copy-item cpi | copy cp
    foreach-object % foreach |
    format-list fl |
    format-table ft |
    get-childitem gci | dir ls
    get-command gcm |
    get-content gc | cat type
    get-item gi |
    get-location gl | pwd
    get-process gps | ps
    invoke-command icm |
    invoke-expression | iex
    invoke-restmethod irm |
    invoke-webrequest iwr |
    measure-object measure |
    move-item mi | move mv
    new-item ni | md mkdir
    remove-item | rm del erase rd ri rmdir
    rename-item rni | ren
    select-object | select
    select-string sls |
    set-alias sal |
    sort-object | sort
    start-process saps | start
    start-sleep | sleep
    stop-process spps | kill
    tee-object | tee
    where-object ? | where
    write-output | echo write";

const VERBS: &str = "add clear compare compress convertfrom convertto copy expand export foreach format get group \
    import invoke join measure move new out pop push remove rename resolve select set sort split start stop tee \
    test wait where write";
/// Those that rules and the catalog are likely to name.
const PARAMETERS: &str = "-Path -LiteralPath -Recurse -Force -Name -Filter -Include -Exclude -First -Last -Skip \
    -SkipLast -Index -Pattern -Context -Raw -Quiet -Encoding -ErrorAction -Confirm -WhatIf -Verbose -Stream -Width";
/// Aliases or functions in some versions only.
const UNCERTAIN: [&str; 7] = ["curl", "wget", "sc", "fc", "man", "more", "mount"];

pub fn is_dash(c: char) -> bool {
    matches!(c, '-' | '\u{2013}'..='\u{2015}')
}

fn rows() -> impl Iterator<Item = impl Iterator<Item = &'static str> + Clone> {
    ALIASES.lines().map(str::split_ascii_whitespace)
}

fn command_for(alias: &str) -> Option<&'static str> {
    rows().find(|row| row.clone().any(|name| name != "|" && name.eq_ignore_ascii_case(alias)))?.next()
}

fn is_cmdlet(name: &str) -> bool {
    name.split_once('-').is_some_and(|(verb, noun)| {
        VERBS.split(' ').any(|known| known.eq_ignore_ascii_case(verb))
            && !noun.is_empty()
            && noun.bytes().all(|byte| byte.is_ascii_alphanumeric())
    })
}

/// `start-server` may be anyone's program.
pub fn is_plainly_cmdlet(name: &str) -> bool {
    is_cmdlet(name) && (name.starts_with(char::is_uppercase) || command_for(name).is_some())
}

/// Only PowerShell knows it.
pub fn is_own_alias(name: &str) -> bool {
    rows().any(|row| row.skip(1).take_while(|&it| it != "|").any(|it| it.eq_ignore_ascii_case(name)))
}

/// Whether another program could start it.
pub fn is_program(name: &str) -> bool {
    let name = name.to_lowercase();
    !is_cmdlet(&name)
        && command_for(&name).is_none()
        && !UNCERTAIN.contains(&&*name)
        && !name.ends_with(".ps1")
}

/// `C:/Git/git` for `C:\Git\GIT.exe`, and a cmdlet without its module.
pub fn program(typed: &str) -> String {
    let (folder, name) = typed.split_at(typed.rfind(['/', '\\']).map_or(0, |at| at + 1));
    let name = name.to_lowercase();
    // `npm.ps1` stands for npm, but `.\test.ps1` is no `test`.
    let is_ending = |it: &str| ["exe", "cmd", "bat", "com"].contains(&it) || it == "ps1" && folder.is_empty();
    let stem = name.rsplit_once('.').filter(|(_, ending)| is_ending(ending)).map_or(&*name, |(stem, _)| stem);
    let is_module = is_cmdlet(&name) && folder.to_lowercase().starts_with("microsoft.powershell.");
    if is_module { name.clone() } else { folder.replace('\\', "/") + stem }
}

pub fn spell_as_usual(words: &mut [Word]) {
    let Some((name, args)) = words.split_first_mut() else { return };
    name.text = command_for(&name.text).map_or_else(|| program(&name.text), String::from);
    if !is_cmdlet(&name.text) {
        return;
    }
    let removes = name.text == "remove-item";
    for word in args.iter_mut().filter(|word| word.raw.starts_with(|c| is_dash(c) || c == '/')) {
        let typed = word.text.replacen(is_dash, "-", 1).to_lowercase();
        let typed = typed.strip_suffix(":$true").unwrap_or(&typed);
        let abbreviates = |long: &str, least| removes && typed.len() >= least && long.starts_with(typed);
        let usual = match typed {
            "/s" if removes => Some("-Recurse"),
            "/q" | "/f" if removes => Some("-Force"),
            _ if abbreviates("-recurse", 2) => Some("-Recurse"),
            _ if abbreviates("-force", 3) => Some("-Force"),
            _ => PARAMETERS.split(' ').find(|known| known.eq_ignore_ascii_case(typed)),
        };
        if let Some(usual) = usual {
            word.text = usual.into();
        }
    }
}

/// The other calls by which a rule may name this one: `git` for `GIT.exe`, `rm -r` for `Remove-Item -Recurse`.
pub fn spellings(words: &[String]) -> Vec<Vec<String>> {
    let Some((typed, args)) = words.split_first().filter(|(typed, _)| typed.contains(['-', '.', '\\']))
    else {
        return Vec::new();
    };
    let usual = program(typed);
    if !tool_of(&usual).eq_ignore_ascii_case(tool_of(typed)) {
        return vec![[&[usual][..], args].concat()];
    }
    let aliases = rows().find_map(|mut row| (row.next() == Some(&*usual)).then_some(row));
    let spelled = |alias: &str| {
        let args = args.iter().filter_map(|arg| if alias == "rm" { for_rm(arg) } else { Some(arg.clone()) });
        [alias.into()].into_iter().chain(args).collect()
    };
    aliases.into_iter().flatten().filter(|&alias| alias != "|").map(spelled).collect()
}

/// To `rm`, a parameter would be a bundle of letters.
fn for_rm(arg: &str) -> Option<String> {
    match arg.split(':').next().unwrap_or_default() {
        "-Recurse" if !arg.contains(':') => Some("-r".into()),
        "-Force" if !arg.contains(':') => Some("-f".into()),
        name if PARAMETERS.split(' ').any(|known| known.eq_ignore_ascii_case(name)) => None,
        _ => Some(arg.replace('\\', "/")),
    }
}
