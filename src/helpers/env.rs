//! `rtk env`: the environment, with secrets masked.

use std::ffi::OsString;

use crate::text::secrets;

const VALUE_CHARS: usize = 300;

pub struct View<'a> {
    /// A part of the name, in any case.
    pub filter: Option<&'a str>,
    pub unmasked: bool,
    pub clip: bool,
}

pub fn list(variables: impl Iterator<Item = (OsString, OsString)>, view: &View) -> String {
    let wanted = view.filter.unwrap_or_default().to_lowercase();
    let mut lines = Vec::new();
    for (name, value) in variables {
        let (name, value) = (name.to_string_lossy(), value.to_string_lossy());
        if !name.to_lowercase().contains(&wanted) {
            continue;
        }
        let value = if view.unmasked { value.into_owned() } else { secrets::masked(&name, &value) };
        let mut value = value.replace('\n', "\\n");
        if let Some((end, _)) = value.char_indices().nth(VALUE_CHARS).filter(|_| view.clip) {
            let mark = format!(
                " [+{} characters: rtk env -f {}]",
                value[end..].chars().count(),
                crate::call::quote(&name)
            );
            if mark.len() < value.len() - end {
                value.replace_range(end.., &mark);
            }
        }
        lines.push(format!("{name}={value}\n"));
    }
    lines.sort();
    lines.concat()
}
