//! Where in a text file something was written.

use std::fmt;
use std::ops::Range;
use std::path::{Path, PathBuf};
use std::sync::{Arc, OnceLock};

/// A text file, kept so that messages can quote it. Cloning shares it.
#[derive(Clone)]
pub struct Source(Arc<SourceText>);

struct SourceText {
    path: PathBuf,
    text: String,
    /// How many lines of the file come before the text.
    lines_before: usize,
    line_starts: OnceLock<Vec<usize>>,
}

impl Source {
    /// Text that messages will say came from `path`.
    pub fn new(path: impl Into<PathBuf>, text: impl Into<String>) -> Self {
        Self::excerpt(path, 1, text)
    }

    /// A piece of a file that is too big to keep, from the start of line number `line`.
    pub fn excerpt(path: impl Into<PathBuf>, line: usize, text: impl Into<String>) -> Self {
        Self(Arc::new(SourceText {
            path: path.into(),
            text: text.into(),
            lines_before: line.saturating_sub(1),
            line_starts: OnceLock::new(),
        }))
    }

    /// The file's path.
    pub fn path(&self) -> &Path {
        &self.0.path
    }

    /// The file's text.
    pub fn text(&self) -> &str {
        &self.0.text
    }

    /// The place of these bytes of the text.
    pub fn place(&self, bytes: Range<usize>) -> Place {
        let offset = |byte| u32::try_from(self.text().floor_char_boundary(byte)).unwrap_or(0);
        Place { source: self.clone(), start: offset(bytes.start), end: offset(bytes.end) }
    }

    /// The number and the first byte of the line that holds `offset`.
    fn line_at(&self, offset: usize) -> (usize, usize) {
        let starts = self.0.line_starts.get_or_init(|| {
            let later = self.text().match_indices('\n').map(|(newline, _)| newline + 1);
            std::iter::once(0).chain(later).collect()
        });
        let line = starts.partition_point(|&start| start <= offset);
        (self.0.lines_before + line, starts[line - 1])
    }
}

impl fmt::Debug for Source {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        write!(formatter, "Source({:?})", self.path())
    }
}

/// A stretch of a [`Source`]. It displays as `file:line:column`.
#[derive(Clone)]
pub struct Place {
    source: Source,
    start: u32,
    end: u32,
}

impl Place {
    /// The file.
    pub fn source(&self) -> &Source {
        &self.source
    }

    /// The bytes of the file's text.
    pub fn bytes(&self) -> Range<usize> {
        self.start as usize..self.end.max(self.start) as usize
    }

    /// The line, counted from 1.
    pub fn line(&self) -> usize {
        self.source.line_at(self.start as usize).0
    }

    /// The character in the line, counted from 1.
    pub fn column(&self) -> usize {
        self.text_before().chars().count() + 1
    }

    fn text_before(&self) -> &str {
        let (_, line_start) = self.source.line_at(self.start as usize);
        self.source.text()[line_start..self.start as usize].trim_start_matches('\u{feff}')
    }

    /// The line, cut to a readable length, with the place underlined.
    pub(crate) fn write_excerpt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        const CONTEXT: usize = 80;
        let printable = |letter: char| if letter.is_control() { ' ' } else { letter };
        let before = self.text_before();
        let before = &before[before.floor_char_boundary(before.len().saturating_sub(CONTEXT))..];
        let before: String = before.chars().map(printable).collect();
        let rest = self.source.text()[self.start as usize..].chars().take(CONTEXT);
        let rest: String =
            rest.take_while(|letter| !matches!(letter, '\r' | '\n')).map(printable).collect();
        let marked = rest.char_indices().take_while(|(at, _)| *at < self.bytes().len()).count();
        let number = self.line().to_string();
        let (margin, indent) = (number.len(), before.chars().count());
        write!(out, "\n  {number} | {before}{rest}")?;
        write!(out, "\n  {:margin$} | {:indent$}{}", "", "", "^".repeat(marked.max(1)))
    }
}

impl fmt::Display for Place {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        write!(formatter, "{}:{}:{}", self.source.path().display(), self.line(), self.column())
    }
}

impl PartialEq for Place {
    fn eq(&self, other: &Self) -> bool {
        self.source.path() == other.source.path() && self.bytes() == other.bytes()
    }
}

impl Eq for Place {}

impl fmt::Debug for Place {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        fmt::Display::fmt(self, formatter)
    }
}
