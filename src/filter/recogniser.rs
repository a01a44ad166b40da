//! The interface of a recogniser, and chaining them.

/// One line, without its newline.
#[derive(Clone, Copy, Debug)]
pub struct Line<'a> {
    pub text: &'a [u8],
    /// Its place in the raw output. A line made of several has the number of the first.
    pub number: u64,
    /// The number of the last, where they lay apart.
    pub last: u64,
}

impl<'a> Line<'a> {
    pub fn new(text: &'a [u8], number: u64) -> Self {
        Self { text, number, last: number }
    }

    /// Other text in this line's place.
    pub fn with<'b>(&self, text: &'b (impl AsRef<[u8]> + ?Sized)) -> Line<'b> {
        Line { text: text.as_ref(), number: self.number, last: self.last }
    }

    pub fn hold(&self) -> Held {
        Held { text: self.text.to_vec(), number: self.number, last: self.last }
    }

    pub fn is_blank(&self) -> bool {
        self.text.trim_ascii().is_empty()
    }
}

/// A line that a recogniser keeps for later.
#[derive(Clone, Debug, Default)]
pub struct Held {
    pub text: Vec<u8>,
    pub number: u64,
    pub last: u64,
}

impl Held {
    pub fn new(text: Vec<u8>, number: u64) -> Self {
        Self { text, number, last: number }
    }

    pub fn line(&self) -> Line<'_> {
        Line { text: &self.text, number: self.number, last: self.last }
    }
}

/// Where a recogniser's lines go. To drop a line, do nothing with it.
pub trait Output {
    fn keep(&mut self, line: Line);

    /// Hides raw line `number` behind an `rtk recall` mark. False when nothing can be stored: keep it then.
    fn hide(&mut self, number: u64) -> bool;

    /// As `hide`. The mark names the `kind`, such as `context`.
    fn hide_as(&mut self, _kind: &'static str, number: u64) -> bool {
        self.hide(number)
    }

    /// A file starts at this line, whose text is its name. Content is cut at such places.
    fn section(&mut self, name: Line);

    /// Hides detail that the model may want, or keeps it where it could not be recalled.
    fn cut(&mut self, line: Line) {
        self.cut_as("", line);
    }

    fn cut_as(&mut self, kind: &'static str, line: Line) {
        if !self.hide_as(kind, line.number) {
            self.keep(line);
        }
    }
}

/// A pure state machine over lines. It keeps what it does not know, never writes more than it has read,
/// and holds a bounded amount.
pub trait Recogniser {
    fn line(&mut self, line: Line, out: &mut dyn Output);

    /// Before the first line: a flag such as `-v` asked for detail, so what it adds must be kept.
    fn be_verbose(&mut self) {}

    /// Before the first line: the text is only a part of the output, so nothing may be counted or concluded.
    fn be_fragment(&mut self) {}

    /// Before the first line: the folder in which the tool runs.
    fn be_in(&mut self, _folder: &std::path::Path) {}

    /// Time has passed, so held facts must go out. `quiet`: the tool has stopped printing for now.
    fn flush(&mut self, _quiet: bool, _out: &mut dyn Output) {}

    /// No more lines will come.
    fn finish(&mut self, _failed: bool, out: &mut dyn Output) {
        self.flush(true, out);
    }

    /// No more lines will come, and nobody knows how the tool ended. It may have failed.
    fn finish_without_status(&mut self, out: &mut dyn Output) {
        self.finish(true, out);
    }

    /// Its format has ended. If a cue started it, it is finished and waits for the next cue.
    fn is_done(&self) -> bool {
        false
    }
}

/// Recognisers in a row, each reading what the one before keeps.
pub struct Chain<'a> {
    pub stages: &'a mut [Box<dyn Recogniser>],
    pub end: &'a mut dyn Output,
}

impl Chain<'_> {
    pub fn flush(&mut self, quiet: bool) {
        self.each(|stage, rest| stage.flush(quiet, rest));
    }

    pub fn finish(&mut self, failed: bool) {
        self.each(|stage, rest| stage.finish(failed, rest));
    }

    pub fn finish_without_status(&mut self) {
        self.each(|stage, rest| stage.finish_without_status(rest));
    }

    fn each(&mut self, act: impl Fn(&mut dyn Recogniser, &mut dyn Output)) {
        for start in 0..self.stages.len() {
            if let [stage, rest @ ..] = &mut self.stages[start..] {
                act(stage.as_mut(), &mut Chain { stages: rest, end: self.end });
            }
        }
    }
}

impl Output for Chain<'_> {
    fn keep(&mut self, line: Line) {
        match self.stages {
            [stage, rest @ ..] => stage.line(line, &mut Chain { stages: rest, end: self.end }),
            [] => self.end.keep(line),
        }
    }

    fn hide(&mut self, number: u64) -> bool {
        self.end.hide(number)
    }

    fn hide_as(&mut self, kind: &'static str, number: u64) -> bool {
        self.end.hide_as(kind, number)
    }

    fn section(&mut self, name: Line) {
        self.end.section(name);
    }
}
