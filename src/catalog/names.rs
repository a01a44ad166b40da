//! What the catalog knows of a program by its file name. Calls that pass through ask this too, so each
//! answer comes from one short text.

use std::cmp::Ordering;
use std::ffi::OsStr;

use super::{Tool, lists};

/// Its file, and the name that it is another name for.
pub(super) fn find(name: &str) -> Option<(&'static Tool, &'static str)> {
    let exact = |name: &str| {
        let (file, usual) = entry(lists::NAMES, name)?;
        Some((&super::TOOLS[file.parse::<usize>().ok()?], usual))
    };
    exact(name).or_else(|| {
        let stem = name.trim_end_matches(|c: char| c.is_ascii_digit() || c == '.');
        (stem != name).then(|| exact(stem.strip_suffix('-').unwrap_or(stem)))?.filter(|it| it.0.versioned)
    })
}

/// Its file, which may be there only for the sake of rules.
pub fn known(name: &str) -> Option<&'static Tool> {
    find(name).map(|(tool, _)| tool)
}

/// Its file, if rtk compacts it.
pub fn tool(name: impl AsRef<OsStr>) -> Option<&'static Tool> {
    known(name.as_ref().to_str()?).filter(|tool| tool.is_filtered)
}

/// One name for the programs that are the same tool: `pip3.12` is `pip`, and `gmake` is `make`.
pub fn usual_name(name: &str) -> &str {
    find(name).map_or(name, |(_, usual)| usual)
}

/// The tool and subcommand that it stands for: `docker compose` for `docker-compose`.
pub fn same_as(name: &str) -> Option<(&'static str, &'static str)> {
    entry(lists::SAME_AS, name)
}

/// The rest of the line that starts with this name, split after its first word. The list is sorted, and is
/// searched by halves: choosing the links asks about every file on PATH.
fn entry(mut list: &'static str, name: &str) -> Option<(&'static str, &'static str)> {
    while !list.is_empty() {
        let bytes = list.as_bytes();
        let start = bytes[..bytes.len() / 2].iter().rposition(|&byte| byte == b'\n').map_or(0, |at| at + 1);
        let end = bytes[start..].iter().position(|&byte| byte == b'\n').map_or(bytes.len(), |at| start + at);
        match name.as_bytes().iter().cmp(bytes[start..end].iter().take_while(|&&byte| byte != b' ')) {
            Ordering::Less => list = &list[..start],
            Ordering::Equal => return list.get(start + name.len() + 1..end)?.split_once(' '),
            Ordering::Greater => list = list.get(end + 1..)?,
        }
    }
    None
}

fn is_in(list: &str, name: impl AsRef<OsStr>) -> bool {
    list.as_bytes()
        .split(|&byte| byte == b'\n')
        .skip(1)
        .any(|listed| name.as_ref().as_encoded_bytes() == listed)
}

/// It prints `argv[0]` in its messages.
pub fn prints_name(name: impl AsRef<OsStr>) -> bool {
    is_in(lists::PRINTS_NAME, name)
}

pub fn is_shell(name: impl AsRef<OsStr>) -> bool {
    is_in(lists::SHELL, name)
}

/// Its scripts read as bash.
pub fn is_posix_shell(name: impl AsRef<OsStr>) -> bool {
    is_in(lists::POSIX_SHELL, name)
}

/// It makes a pipe only to hand output to a program or a variable.
pub fn makes_pipes(name: impl AsRef<OsStr>) -> bool {
    is_shell(&name) || is_in(lists::MAKES_PIPES, name)
}

pub fn is_never_linked(name: impl AsRef<OsStr>) -> bool {
    is_in(lists::NEVER_LINKED, name)
}

/// Build tools record its path or hash its file, so only a rule gets it a link.
pub fn is_hashed(name: &str) -> bool {
    is_in(lists::HASHED, usual_name(name))
}

/// It records the paths of the tools that it finds.
pub fn records_tools(name: impl AsRef<OsStr>) -> bool {
    is_in(lists::RECORDS_TOOLS, name)
}
