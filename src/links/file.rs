//! Writing into a link folder while others use it: no file is missing or half written at any moment.

use std::io::{Read, Write};
use std::path::Path;
use std::{fs, io};

use crate::sys::{self, files};

/// Has `make` write a draft, which then takes the place of `file`.
pub fn replace(file: &Path, make: impl FnOnce(&Path) -> io::Result<()>) -> io::Result<()> {
    let draft = file.with_file_name(format!(".{}.draft", sys::random_name()));
    let replaced = make(&draft).and_then(|()| files::displace(file, Some(&draft)));
    let _ = fs::remove_file(draft);
    replaced
}

pub fn put_symlink(target: &Path, file: &Path) -> io::Result<()> {
    match files::read_link(file) {
        Ok(old) if old == target => Ok(()),
        _ => replace(file, |draft| files::link(target, draft)),
    }
}

pub fn put_script(file: &Path, text: &[u8]) -> io::Result<()> {
    let mut bytes = vec![0; text.len()];
    let mut has_text = || fs::File::open(file)?.read_exact(&mut bytes).map(|()| bytes == text);
    match file.symlink_metadata() {
        Ok(old) if old.is_file() && old.len() == text.len() as u64 && has_text()? => Ok(()),
        _ => replace(file, |draft| files::create_program(draft)?.write_all(text)),
    }
}

pub fn remove(file: &Path) -> io::Result<()> {
    files::displace(file, None)
        .or_else(|error| if error.kind() == io::ErrorKind::NotFound { Ok(()) } else { Err(error) })
}
