//! `kubectl get --watch` prints an object's row at each of its events, most of which change only its age.

use std::collections::HashMap;

use super::{MOST_REMEMBERED, Repeated, without_ages, words};
use crate::filter::{Line, Output, Recogniser};

#[derive(Default)]
pub struct Rows {
    /// The column of names. Without one, as in a list of events, every row is news.
    name_column: Option<usize>,
    latest: HashMap<Vec<u8>, Vec<u8>>,
    repeated: Repeated,
}

impl Recogniser for Rows {
    fn line(&mut self, line: Line, out: &mut dyn Output) {
        let Some(column) = self.name_column else {
            self.name_column = words(line.text)
                .take(2)
                .position(|word| word == b"NAME")
                .filter(|_| line.text.starts_with(b"NAME"));
            return out.keep(line);
        };
        let name = words(line.text).take(column + 1).collect::<Vec<_>>().join(&b' ');
        let row = without_ages(line.text);
        if self.latest.get(&name) == Some(&row) && !line.is_blank() {
            return self.repeated.cut(line, out);
        }
        if self.latest.len() == MOST_REMEMBERED {
            self.latest.clear();
        }
        self.latest.insert(name, row);
        out.keep(line);
    }
}
