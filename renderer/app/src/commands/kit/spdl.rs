//! Reads the parameters of a Softimage SPDL file. Layout and logic are passed over.
//!
//! Only words, `;` and nested braces need to be told apart, and each statement must keep its place
//! for errors, so the parser is written by hand.

use std::ops::Range;

use scene_core::{Error, ErrorKind, Place, Result, Source};

const MOST_NESTING: usize = 16;

/// Words up to a `;`, or up to the end of the braces that follow them.
pub struct Statement<'a> {
    /// Without quotes or `=`.
    pub words: Vec<&'a str>,
    pub body: Vec<Statement<'a>>,
    pub place: Place,
}

impl<'a> Statement<'a> {
    /// The words after `key`, if the statement starts with it.
    pub fn after(&self, key: &[&str]) -> Option<&[&'a str]> {
        let (start, rest) = self.words.split_at_checked(key.len())?;
        start.iter().zip(key).all(|(word, key)| word.eq_ignore_ascii_case(key)).then_some(rest)
    }

    /// The statement in the body that starts with `key`.
    pub fn find(&self, key: &[&str]) -> Option<&Self> {
        self.body.iter().find(|statement| statement.after(key).is_some())
    }
}

/// The parts of the file that define the shader.
pub struct Definition<'a> {
    pub property_set: Statement<'a>,
    pub meta_shader: Option<Statement<'a>>,
}

pub fn read(source: &Source) -> Result<Definition<'_>> {
    let mut parser = Parser { source, at: 0 };
    let mut property_set = None;
    // What follows the MetaShader may be script, which is not made of statements.
    let meta_shader = loop {
        match parser.statement(0)? {
            Some(statement) if statement.after(&["PropertySet"]).is_some() => {
                property_set = Some(statement)
            }
            Some(statement) if statement.after(&["MetaShader"]).is_none() => {}
            last => break last,
        }
    };
    let property_set =
        property_set.ok_or_else(|| parser.error("there is no `PropertySet`", 0..0))?;
    Ok(Definition { property_set, meta_shader })
}

struct Parser<'a> {
    source: &'a Source,
    at: usize,
}

impl<'a> Parser<'a> {
    fn error(&self, message: &str, bytes: Range<usize>) -> Error {
        Error::new(ErrorKind::Syntax, message).with_place(self.source.place(bytes))
    }

    /// `None` at the end of the braces, or at the top level at the end of the file.
    fn statement(&mut self, depth: usize) -> Result<Option<Statement<'a>>> {
        let (mut words, mut first) = (Vec::new(), None);
        loop {
            let Some(bytes) = self.token()? else {
                return if depth == 0 {
                    Ok(None)
                } else {
                    Err(self.error("a `}` is missing", self.at..self.at))
                };
            };
            let place = self.source.place(first.get_or_insert(bytes.clone()).clone());
            match &self.source.text()[bytes.clone()] {
                ";" => return Ok(Some(Statement { words, body: Vec::new(), place })),
                "{" if depth == MOST_NESTING => {
                    return Err(self.error("braces are nested too deeply", bytes));
                }
                "{" => {
                    let body = std::iter::from_fn(|| self.statement(depth + 1).transpose())
                        .collect::<Result<_>>()?;
                    return Ok(Some(Statement { words, body, place }));
                }
                "}" if depth == 0 => return Err(self.error("this closes nothing", bytes)),
                "}" if words.is_empty() => return Ok(None),
                "}" => return Err(self.error("a `;` is missing before this", bytes)),
                "=" | "," => {}
                word => words.push(word.trim_matches('"')),
            }
        }
    }

    fn token(&mut self) -> Result<Option<Range<usize>>> {
        let text = self.source.text();
        let is_blank = |letter: char| letter.is_whitespace() || letter == '\u{feff}';
        let mut rest = text[self.at..].trim_start_matches(is_blank);
        while rest.starts_with('#') || rest.starts_with("//") {
            rest = rest.split_once('\n').unwrap_or_default().1.trim_start_matches(is_blank);
        }
        let start = text.len() - rest.len();
        let length = match rest.chars().next() {
            None => return Ok(None),
            Some('"') => {
                2 + rest[1..]
                    .find('"')
                    .ok_or_else(|| self.error("the string never ends", start..start + 1))?
            }
            Some('{' | '}' | ';' | '=' | ',') => 1,
            Some(_) => rest
                .find(|letter| is_blank(letter) || "{};=,\"".contains(letter))
                .unwrap_or(rest.len()),
        };
        self.at = start + length;
        Ok(Some(start..self.at))
    }
}
