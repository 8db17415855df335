//! Lines and words of text that may be too big to keep.

use std::io::{BufRead, BufReader, Read};
use std::path::{Path, PathBuf};

use scene_core::{Error, Place, Result, Source};

use crate::limits::LINE_BYTES;
use crate::report::{malformed, quoted};
use crate::{files, text};

/// Reads lines that end in LF, CRLF or CR.
pub(crate) struct Lines<R> {
    path: PathBuf,
    reader: R,
    text: Vec<u8>,
    number: usize,
    ending: Option<u8>,
}

/// Reads the text file at `path`.
pub(crate) fn of_file(path: &Path) -> Result<Lines<impl BufRead + use<>>> {
    let file: Box<dyn Read> =
        Box::new(text::without_bom(files::open(path, crate::limits::FILE_BYTES)?));
    Ok(Lines::new(path, BufReader::with_capacity(1 << 16, file)))
}

impl<R: BufRead> Lines<R> {
    pub fn new(path: &Path, reader: R) -> Self {
        Self { path: path.to_owned(), reader, text: Vec::new(), number: 0, ending: None }
    }

    /// The next line that has a word in it.
    pub fn next(&mut self) -> Result<Option<Line<'_>>> {
        loop {
            self.text.clear();
            if !self.append_line()? {
                return Ok(None);
            }
            if self.text.iter().any(|&byte| !is_blank(byte)) {
                return Ok(Some(self.line()));
            }
        }
    }

    /// As [`next`](Self::next), but a backslash at the end of a line joins the following one.
    pub fn next_joined(&mut self) -> Result<Option<Line<'_>>> {
        if self.next()?.is_none() {
            return Ok(None);
        }
        while self.text.trim_ascii_end().ends_with(b"\\") && !self.text.contains(&b'#') {
            self.text.truncate(self.text.trim_ascii_end().len() - 1);
            self.text.push(b' ');
            self.append_line()?;
        }
        Ok(Some(self.line()))
    }

    /// The byte that ended the last line, and what follows it.
    pub fn rest(&self) -> (Option<u8>, &R) {
        (self.ending, &self.reader)
    }

    fn line(&self) -> Line<'_> {
        let Self { path, text, number, ending, .. } = self;
        Line { path, text, number: *number, is_cut: ending.is_none(), word_start: 0, at: 0 }
    }

    /// False at the end of the file.
    fn append_line(&mut self) -> Result<bool> {
        let before = self.text.len();
        self.number += 1;
        loop {
            let bytes = self.reader.fill_buf().map_err(|e| files::unreadable(&self.path, &e))?;
            if self.ending.take() == Some(b'\r') && bytes.first() == Some(&b'\n') {
                self.reader.consume(1);
                continue;
            }
            if bytes.is_empty() {
                return Ok(self.text.len() > before);
            }
            let end = memchr::memchr2(b'\n', b'\r', bytes);
            let length = end.unwrap_or(bytes.len());
            LINE_BYTES.check(self.text.len() + length)?;
            self.text.extend_from_slice(&bytes[..length]);
            self.ending = end.map(|end| bytes[end]);
            self.reader.consume(length + usize::from(end.is_some()));
            if end.is_some() {
                return Ok(true);
            }
        }
    }
}

/// Control characters count as space, which covers the Ctrl-Z that ends some DOS files.
fn is_blank(byte: u8) -> bool {
    byte <= b' '
}

/// A line, and how far its words have been read.
#[derive(Clone)]
pub(crate) struct Line<'a> {
    path: &'a Path,
    text: &'a [u8],
    number: usize,
    /// Whether the file ended before the line did.
    pub is_cut: bool,
    word_start: usize,
    at: usize,
}

impl<'a> Line<'a> {
    /// The next word. One that starts with `#` begins a comment.
    #[inline]
    pub fn word(&mut self) -> Option<&'a [u8]> {
        let blanks = self.text[self.at..].iter().position(|&byte| !is_blank(byte))?;
        let rest = &self.text[self.at + blanks..];
        if rest[0] == b'#' {
            return None;
        }
        let length = rest.iter().position(|&byte| is_blank(byte)).unwrap_or(rest.len());
        self.word_start = self.at + blanks;
        self.at = self.word_start + length;
        Some(&rest[..length])
    }

    /// All that is left as one name, spaces and `#` included.
    pub fn name(&mut self) -> String {
        let rest = self.text[self.at..].trim_ascii_start();
        (self.word_start, self.at) = (self.text.len() - rest.len(), self.text.len());
        text::escaped(rest).trim_end_matches(|letter| letter <= ' ').to_owned()
    }

    /// Whether it begins with `prefix`, which may be a comment.
    pub fn starts_with(&self, prefix: &[u8]) -> bool {
        self.text.trim_ascii_start().starts_with(prefix)
    }

    /// The next word as a finite number, if there is a next word.
    #[inline]
    pub fn float(&mut self) -> Result<Option<f32>> {
        Ok(self.double()?.map(|number| number as f32))
    }

    /// As [`float`](Self::float), with all its digits.
    #[inline]
    pub fn double(&mut self) -> Result<Option<f64>> {
        let Some(word) = self.word() else { return Ok(None) };
        match fast_float2::parse::<f64, _>(word) {
            Ok(number) if (number as f32).is_finite() => Ok(Some(number)),
            _ => Err(self.not_a_number(word)),
        }
    }

    #[cold]
    pub fn not_a_number(&self, word: &[u8]) -> Error {
        let error = self.error(format!("expected a finite number, found {}", quoted(word)));
        if word.contains(&b',') {
            error.with_help("numbers take a decimal point, and spaces between them")
        } else {
            error
        }
    }

    /// An error at the last word that was read.
    #[cold]
    pub fn error(&self, message: impl Into<String>) -> Error {
        let error = malformed(message).with_place(self.place());
        if self.is_cut { error.with_help("the file ends here: it may be cut short") } else { error }
    }

    /// The place of the last word that was read.
    pub fn place(&self) -> Option<Place> {
        self.mark().place(self.path)
    }

    pub fn number(&self) -> usize {
        self.number
    }

    pub fn mark(&self) -> Mark {
        Mark { text: self.text.to_vec(), number: self.number, word: self.word_start..self.at }
    }
}

/// A word whose line is kept, in case a message needs it later.
#[derive(Clone, Debug)]
pub(crate) struct Mark {
    text: Vec<u8>,
    number: usize,
    word: std::ops::Range<usize>,
}

impl Mark {
    pub fn place(&self, path: &Path) -> Option<Place> {
        let offset = |end| String::from_utf8_lossy(&self.text[..end]).len();
        let source = Source::excerpt(path, self.number, String::from_utf8_lossy(&self.text));
        Some(source.place(offset(self.word.start)..offset(self.word.end)))
    }
}
