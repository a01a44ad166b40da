//! Writes the user's config file.

use std::fs::{self, File};
use std::io::{ErrorKind, Write};
use std::path::PathBuf;

use toml_edit::{DocumentMut, Item, Value};

use super::{Config, Source, user_file};
use crate::{Context, Error, Result, files, paths};

const TEMPLATE: &str = include_str!("template.toml");

/// The file, and whether it is new.
pub fn create() -> Result<(PathBuf, bool)> {
    let path = user_file().ok_or_else(|| Error::new("HOME is not set, so there is no config folder"))?;
    let file = path.parent().map_or(Ok(()), fs::create_dir_all).and_then(|()| File::create_new(&path));
    match file.and_then(|mut file| file.write_all(TEMPLATE.as_bytes())) {
        Err(error) if error.kind() == ErrorKind::AlreadyExists && path.is_symlink() | path.exists() => {
            Ok((path, false))
        }
        written => written.context(format!("cannot write {}", path.display())).map(|()| (path, true)),
    }
}

/// Keeps the file's comments, line ends and mode, and writes through a symlink.
pub fn set_recall_mode(mode: &str) -> Result<PathBuf> {
    let (path, _) = create()?;
    let doing = format!("cannot change {}", path.display());
    let target = fs::canonicalize(&path).context(&doing)?;
    let text = &Source::new(&path, &files::read(&target).context(&doing)?.unwrap_or_default()).text;
    if let Some(problem) = Config::parse(&path, text).first_problem() {
        return Err(Error::new(problem).hint("correct it first"));
    }
    let mut document: DocumentMut = text.parse().context(&doing)?;
    let table = document.entry("retriever").or_insert_with(toml_edit::table).as_table_like_mut();
    let table = table.ok_or_else(|| Error::new(format!("{doing}: `retriever` is not a table")))?;
    let mut value = Value::from(mode);
    let slot = table.entry("mode").or_insert(Item::None);
    slot.as_value().inspect(|old| *value.decor_mut() = old.decor().clone());
    *slot = Item::Value(value);
    let line_end = if text.contains("\r\n") { "\r\n" } else { "\n" };
    let edited = document.to_string().replace("\r\n", "\n").replace('\n', line_end);
    let permissions = fs::metadata(&target).context(&doing)?.permissions();
    paths::write_atomically(&target, edited.as_bytes(), Some(permissions)).context(&doing)?;
    Ok(path)
}
