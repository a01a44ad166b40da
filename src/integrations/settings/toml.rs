//! TOML, edited in place.

use toml_edit::{DocumentMut, Item, Table, TableLike, Value};

use super::Edited;
use crate::files::Fault;

/// `keys` work as in [`super::Json`].
pub struct Toml {
    pub document: DocumentMut,
}

impl Toml {
    pub(super) fn parse(text: &str) -> Edited<Self> {
        let document = text.parse().map_err(|error: toml_edit::TomlError| {
            Fault::at_byte(text.as_bytes(), error.span().map_or(0, |span| span.start), error.message())
        })?;
        Ok(Self { document })
    }

    pub fn get_str(&self, keys: &[&str]) -> Option<&str> {
        keys.iter().try_fold(self.document.as_item(), |item, key| item.get(key))?.as_str()
    }

    /// A value that is replaced keeps the comments around it.
    pub fn set(&mut self, keys: &[&str], value: impl Into<Value>) -> Edited {
        let (last, parents) = keys.split_last().ok_or_else(|| Fault::new("no key to set"))?;
        let mut item = self.document.as_item_mut();
        for (depth, key) in parents.iter().enumerate() {
            let empty = if item.is_inline_table() {
                Item::Value(toml_edit::InlineTable::new().into())
            } else {
                let mut table = Table::new();
                table.set_implicit(true);
                Item::Table(table)
            };
            item = table(item, &keys[..depth])?.entry(key).or_insert(empty);
        }
        let (table, mut value) = (table(item, parents)?, value.into());
        match table.get_mut(last).and_then(Item::as_value_mut) {
            Some(old) if old.as_str().is_some() && old.as_str() == value.as_str() => {}
            Some(old) => {
                *value.decor_mut() = old.decor().clone();
                *old = value;
            }
            None => drop(table.insert(last, Item::Value(value))),
        }
        Ok(())
    }

    pub fn remove(&mut self, keys: &[&str]) {
        remove(self.document.as_table_mut(), keys);
    }
}

fn table<'a>(item: &'a mut Item, keys: &[&str]) -> Edited<&'a mut dyn TableLike> {
    item.as_table_like_mut().ok_or_else(|| Fault::new(format!("`{}` is not a table", keys.join("."))))
}

/// Whether something was removed.
fn remove(table: &mut dyn TableLike, keys: &[&str]) -> bool {
    let [key, rest @ ..] = keys else { return false };
    if rest.is_empty() {
        return table.remove(key).is_some();
    }
    let Some(item) = table.get_mut(key) else { return false };
    let comment = item.as_table().and_then(|table| table.decor().prefix()?.as_str());
    let has_comment = comment.is_some_and(|text| text.contains('#'));
    let Some(inner) = item.as_table_like_mut() else { return false };
    let removed = remove(inner, rest);
    if removed && inner.is_empty() && !has_comment {
        table.remove(key);
    }
    removed
}
