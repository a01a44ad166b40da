//! TOML values as the types that settings have.

use std::path::PathBuf;

use toml::Spanned;
use toml::de::DeValue;

use crate::paths;

pub type Value<'a> = Spanned<DeValue<'a>>;

/// What is wrong with a value, worded to follow the key's name.
pub type Checked<T> = Result<T, String>;

pub fn flag(value: &Value) -> Checked<bool> {
    value.get_ref().as_bool().ok_or_else(|| "must be true or false".into())
}

pub fn number<T: TryFrom<u64>>(value: &Value) -> Checked<T> {
    let integer = value.get_ref().as_integer();
    let number = integer.and_then(|integer| u64::from_str_radix(integer.as_str(), integer.radix()).ok());
    number.and_then(|number| number.try_into().ok()).ok_or_else(|| "must be a whole number, 0 or more".into())
}

pub fn text<'a>(value: &'a Value) -> Checked<&'a str> {
    value.get_ref().as_str().ok_or_else(|| "must be text in quotes".into())
}

pub fn one_of<'a>(value: &'a Value, choices: &[&str]) -> Checked<&'a str> {
    let choice = text(value).ok().filter(|text| choices.contains(text));
    choice.ok_or_else(|| format!("must be one of \"{}\"", choices.join("\", \"")))
}

pub fn path(value: &Value) -> Checked<PathBuf> {
    let text = text(value)?;
    let path = Some(paths::in_home(text).unwrap_or_else(|| text.into())).filter(|path| path.is_absolute());
    path.ok_or_else(|| "must be a path that starts with / or ~/".into())
}

pub fn texts(value: &Value) -> Checked<Vec<String>> {
    let items = value.get_ref().as_array();
    let texts = items.and_then(|items| items.iter().map(|item| text(item).ok().map(Into::into)).collect());
    texts.ok_or_else(|| "must be a list of texts, such as [\"a\", \"b\"]".into())
}

/// A list's items. A single value counts as a list of one.
pub fn items<'a, 'i>(value: &'a Value<'i>) -> &'a [Value<'i>] {
    value.get_ref().as_array().map_or(std::slice::from_ref(value), |items| items)
}
