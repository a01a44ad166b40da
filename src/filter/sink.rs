//! The end of the chain: what recognisers keep goes to the budget, and what they hide is counted.

use super::budget::{Budget, Tick, Waiting};
use super::document::{Documents, MOST_BESIDE};
use super::page::Page;
use super::{Line, Output, Span, is_failure};

/// A longer document goes out without waiting for what follows it.
const MOST_HELD: usize = 1 << 20;
/// After a longer one, an agent's own cut would take the failure that follows.
const BURIES_FAILURE: usize = 28_000;

pub struct Sink {
    pub budget: Box<dyn Budget>,
    pub page: Page,
    /// The recognisers are catching up on text that has been shown raw.
    pub muted: bool,
    /// `None` where documents are cut like any text.
    documents: Option<Documents>,
    /// A document and the text after it, until it is clear that they are no start of a log.
    held: Waiting,
    trailing: usize,
    hidden: Hidden,
}

/// The lines that recognisers have left to `rtk recall` since the last mark.
#[derive(Default)]
struct Hidden {
    span: Option<Span>,
    latest: u64,
    /// How many of each kind. `""` is no kind in particular.
    counts: Vec<(&'static str, u64)>,
}

impl Output for Sink {
    fn keep(&mut self, line: Line) {
        self.write(line, true);
    }

    fn hide(&mut self, number: u64) -> bool {
        self.hide_as("", number)
    }

    fn hide_as(&mut self, kind: &'static str, number: u64) -> bool {
        if self.muted || self.page.archive.id().is_none() {
            return false;
        }
        self.page.archive.note_cut(Span::line(number));
        let Hidden { span, latest, counts } = &mut self.hidden;
        *span = Some(Span::line(number).with(*span));
        if std::mem::replace(latest, number) != number {
            match counts.iter_mut().find(|(known, _)| *known == kind) {
                Some((_, count)) => *count += 1,
                None => counts.push((kind, 1)),
            }
        }
        true
    }

    fn section(&mut self, name: Line) {
        self.budget.section(name, &mut self.page);
    }
}

impl Sink {
    pub fn new(budget: Box<dyn Budget>, page: Page, spares_documents: bool) -> Self {
        let documents = spares_documents.then(Documents::default);
        Self {
            budget,
            page,
            muted: false,
            documents,
            held: Waiting::default(),
            trailing: 0,
            hidden: Hidden::default(),
        }
    }

    pub fn write(&mut self, line: Line, ends_line: bool) {
        let is_document = self.documents.as_mut().is_some_and(|documents| documents.claims(line, ends_line));
        if self.muted {
            return;
        }
        if self.held.is_empty() && !is_document {
            return self.budget.line(line, ends_line, &mut self.page);
        }
        self.held.push(line, ends_line);
        self.trailing += if is_document { 0 } else { line.text.len() + 1 };
        let would_bury = !is_document && self.held.bytes > BURIES_FAILURE && is_failure(line.text);
        if self.trailing > MOST_BESIDE || would_bury {
            self.trailing = 0;
            for (held, ends_line) in self.held.take() {
                self.budget.line(held.line(), ends_line, &mut self.page);
            }
        } else if self.held.bytes > MOST_HELD {
            self.show_document();
        }
    }

    /// Whole, and after all that came before it.
    pub fn show_document(&mut self) {
        if !self.held.is_empty() {
            self.budget.tick(Tick { interrupted: true, ..Tick::default() }, &mut self.page);
            self.held.show(&mut self.page);
        }
    }

    pub fn hidden_lines(&self) -> u64 {
        self.hidden.counts.iter().map(|(_, count)| count).sum()
    }

    pub fn mark_hidden(&mut self) {
        let total = self.hidden_lines();
        let Hidden { span: Some(span), mut counts, .. } = std::mem::take(&mut self.hidden) else { return };
        counts.sort_by_key(|(kind, _)| kind.is_empty());
        let described = counts.iter().map(|(kind, count)| match *kind {
            "" if counts.len() == 1 => count.to_string(),
            "" => format!("{count} other"),
            kind => format!("{count} {kind}"),
        });
        let (described, plural) =
            (described.collect::<Vec<_>>().join(", "), if total == 1 { "" } else { "s" });
        let (command, lost) = (self.page.command(), self.page.lost_of(span));
        self.page.mark(&format!("+{described} line{plural}: {command}{lost}"));
    }
}
