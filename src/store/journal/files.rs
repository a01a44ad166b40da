//! The journal's files: one for each UTC day, appended to without a lock.

use std::fs::{self, File};
use std::io::{self, BufRead, BufReader, Read, Seek, Write};
use std::path::{Path, PathBuf};

use jiff::Timestamp;
use jiff::tz::Offset;

use super::record::{Record, START};
use crate::{Context, Result, paths};

pub const FOLDER: &str = "journal";
/// A day's file is set aside at this size, so that a single day cannot outgrow the cap.
const FILE_CAP: u64 = 8 << 20;
const FOLDER_CAP: u64 = 128 << 20;
/// Longer than any record, whose longest field is a path.
const LINE_CAP: u64 = 64 << 10;
pub const DAY: u64 = 24 * 60 * 60;

fn day(time: u64) -> String {
    let time = Timestamp::from_second(time as i64).unwrap_or_default();
    Offset::UTC.to_datetime(time).date().to_string()
}

/// Falls back to the temp folder where the data folder cannot be written.
pub fn append(record: &Record, keep_days: u64) -> io::Result<()> {
    let in_data = paths::data_dir().map(|data| append_in(&data.join(FOLDER), record, keep_days));
    match in_data {
        Some(Ok(())) => Ok(()),
        _ => append_in(&paths::create_in_temp(FOLDER)?, record, keep_days),
    }
}

fn append_in(folder: &Path, record: &Record, keep_days: u64) -> io::Result<()> {
    let today = day(record.time);
    let path = folder.join(format!("{today}.tsv"));
    let oldest = || day(record.time.saturating_sub(keep_days.saturating_mul(DAY)));
    let mut options = crate::sys::files::options();
    options.append(true);
    let mut file = match options.open(&path) {
        Err(error) if error.kind() == io::ErrorKind::NotFound => {
            paths::create_private(folder)?;
            prune(folder, &oldest(), FOLDER_CAP - FILE_CAP);
            options.create(true).open(&path)?
        }
        opened => opened?,
    };
    // One write in append mode: the kernel keeps concurrent records apart.
    file.write_all(&record.line())?;
    if file.stream_position().is_ok_and(|size| size > FILE_CAP) {
        // The name is this process's own, and sorts before the day's live file.
        let _ = fs::rename(&path, folder.join(format!("{today}.{}-{}.tsv", record.time, std::process::id())));
    }
    Ok(())
}

fn files_in(folder: &Path) -> io::Result<Vec<PathBuf>> {
    let mut files: Vec<PathBuf> = fs::read_dir(folder)?.flatten().map(|entry| entry.path()).collect();
    files.retain(|path| path.extension().is_some_and(|end| end == "tsv") && path.is_file());
    files.sort();
    Ok(files)
}

/// Deletes the days before `oldest`, and the oldest files that exceed `room` bytes.
fn prune(folder: &Path, oldest: &str, room: u64) {
    let mut used = 0;
    for path in files_in(folder).unwrap_or_default().iter().rev() {
        used += path.metadata().map_or(0, |meta| meta.len());
        if used > room || path.file_name().is_some_and(|name| name < oldest) {
            let _ = fs::remove_file(path);
        }
    }
}

/// Visits every record, oldest day first, and counts those that could not be read.
pub fn read(mut visit: impl FnMut(&Record)) -> Result<u64> {
    let cannot_read = |path: &Path| format!("cannot read `{}`", path.display());
    let mut files = Vec::new();
    for folder in paths::stored(FOLDER).filter(|folder| folder.is_dir()) {
        files.extend(files_in(&folder).context(cannot_read(&folder))?);
    }
    files.sort_by(|a, b| a.file_name().cmp(&b.file_name()));
    let mut unreadable = 0;
    for path in files {
        unreadable += match File::open(&path).and_then(|file| read_from(file, &mut visit)) {
            // Pruned or set aside since it was listed.
            Err(error) if error.kind() == io::ErrorKind::NotFound => 0,
            counted => counted.context(cannot_read(&path))?,
        };
    }
    Ok(unreadable)
}

fn read_from(file: impl Read, visit: &mut impl FnMut(&Record)) -> io::Result<u64> {
    let mut reader = BufReader::with_capacity(256 << 10, file);
    let (mut line, mut unreadable) = (Vec::new(), 0);
    while (&mut reader).take(LINE_CAP).read_until(b'\n', &mut line)? > 0 {
        let start = memchr::memrchr(START, &line).map_or(0, |at| at + 1);
        unreadable += u64::from(start > 1);
        let text = line[start..].strip_suffix(b"\n").and_then(|bytes| str::from_utf8(bytes).ok());
        match text.and_then(Record::parse) {
            Some(record) => visit(&record),
            None => unreadable += 1,
        }
        line.clear();
    }
    Ok(unreadable)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn at(time: u64) -> Record<'static> {
        Record { time, label: "git status", project: "/src/shop", ..Record::default() }
    }

    fn names(folder: &Path) -> Vec<String> {
        files_in(folder).unwrap().iter().map(|path| path.file_name().unwrap().display().to_string()).collect()
    }

    #[test]
    fn a_write_torn_at_any_byte_spoils_only_itself() {
        let line = at(7).line();
        for length in 1..line.len() {
            let bytes = [&line[..], &line[..length], &line[..], &line[..length]].concat();
            let mut whole = 0;
            let unreadable = read_from(&bytes[..], &mut |record| whole += u64::from(*record == at(7)));
            assert_eq!((whole, unreadable.unwrap()), (2, 2), "torn at {length}");
        }
    }

    #[test]
    fn the_first_record_of_a_day_deletes_expired_days() {
        let folder = tempfile::tempdir().unwrap();
        for days in [0, 5, 12] {
            append_in(folder.path(), &at(days * DAY), 10).unwrap();
        }
        assert_eq!(names(folder.path()), ["1970-01-06.tsv", "1970-01-13.tsv"]);
    }

    #[test]
    fn a_single_day_cannot_outgrow_the_cap() {
        let folder = tempfile::tempdir().unwrap();
        let live = folder.path().join("1970-01-01.tsv");
        for time in 100..140 {
            append_in(folder.path(), &at(time), 90).unwrap();
            File::options().write(true).open(&live).unwrap().set_len(FILE_CAP).unwrap();
            append_in(folder.path(), &at(time), 90).unwrap();
        }
        let sizes = files_in(folder.path()).unwrap().into_iter().map(|path| path.metadata().unwrap().len());
        assert!((FOLDER_CAP / 2..=FOLDER_CAP).contains(&sizes.sum()));
        assert!(names(folder.path()).last().unwrap().contains(".139-"));
    }
}
