//! Changes to a TOML text that leave every other byte alone.
//!
//! Printing an edited `toml_edit` document would not: it keeps neither the order of dotted keys nor
//! the lack of a final newline.

use std::collections::HashSet;
use std::ops::Range;

use toml_parser::Source;
use toml_parser::lexer::TokenKind;

use super::syntax::{Form, Shape, SyntaxNode};

/// Bytes, and what is to stand in their place.
pub type Splice = (Range<usize>, String);

const BLANKS: [char; 2] = [' ', '\t'];

/// Makes `splices`, which do not overlap. New lines end as those of the text do, and comments within
/// a value that goes are moved to the lines above it.
pub fn apply(text: &mut String, splices: Vec<Splice>) {
    let line_end = if text.contains("\r\n") { "\r\n" } else { "\n" };
    let comments: Vec<_> = splices.iter().map(|splice| rescue_comments(text, splice)).collect();
    let all = comments.into_iter().flatten().chain(splices);
    *text = assemble(text, all.map(|(bytes, new)| (bytes, new.replace('\n', line_end))).collect());
}

/// The text with `splices` made just as they are.
pub fn assemble(text: &str, mut splices: Vec<Splice>) -> String {
    splices.sort_by_key(|(bytes, _)| (bytes.start, bytes.end));
    let (mut assembled, mut copied) = (String::with_capacity(text.len()), 0);
    for (bytes, new) in splices {
        assembled.extend([&text[copied..bytes.start.max(copied)], &new]);
        copied = copied.max(bytes.end);
    }
    assembled + &text[copied..]
}

fn comments(text: &str) -> impl Iterator<Item = &str> {
    let tokens = Source::new(text).lex().filter(|token| token.kind() == TokenKind::Comment);
    tokens.map(|token| text[token.span().start()..token.span().end()].trim_end())
}

fn rescue_comments(text: &str, (bytes, new): &Splice) -> Option<Splice> {
    let kept: HashSet<_> = comments(new).collect();
    let start = line_start(text, bytes.start);
    let indent = &text[start..skip_blanks(text, start)];
    let lost = comments(&text[bytes.clone()]).filter(|comment| !kept.contains(comment));
    let lines: String = lost.map(|comment| format!("{indent}{comment}\n")).collect();
    (!lines.is_empty()).then_some((start..start, lines))
}

/// Puts the value `new` in the place of `old`. Of a list, only the elements that differ change.
/// Numbers are the same if they are as 32-bit floats, unless it `is_exact`.
pub fn replace(text: &str, old: &SyntaxNode, new: &str, is_exact: bool) -> Option<Vec<Splice>> {
    let new = format!("value = {new}");
    let syntax = SyntaxNode::parse(&new).ok()?;
    let number = |text: &str| {
        let text = text.replace('_', "");
        let wide = text.parse::<f64>().ok()?;
        Some(if is_exact {
            (wide, text.parse::<i64>().ok())
        } else {
            (f64::from(wide as f32), None)
        })
    };
    let (mut splices, mut pairs) = (Vec::new(), vec![(old, syntax.get("value")?)]);
    while let Some((old, node)) = pairs.pop() {
        let (was, is) = (&text[old.span.clone()], &new[node.span.clone()]);
        match (&old.shape, &node.shape) {
            (Shape::List(old), Shape::List(new)) if old.len() == new.len() => {
                pairs.extend(old.iter().zip(new));
            }
            _ if number(was).is_some() && number(was) == number(is) => {}
            _ => splices.push((old.span.clone(), is.to_owned())),
        }
    }
    Some(splices)
}

pub fn line_start(text: &str, at: usize) -> usize {
    let first = text.len() - text.trim_start_matches('\u{feff}').len();
    text[..at].rfind('\n').map_or(first.min(at), |newline| newline + 1)
}

fn line_end(text: &str, at: usize) -> usize {
    text[at..].find(['\r', '\n']).map_or(text.len(), |length| at + length)
}

pub fn next_line(text: &str, at: usize) -> usize {
    text[at..].find('\n').map_or(text.len(), |length| at + length + 1)
}

/// The blanks before `at`, if nothing else is before it on its line.
fn indent(text: &str, at: usize) -> Option<&str> {
    Some(&text[line_start(text, at)..at])
        .filter(|before| before.trim_start_matches(BLANKS).is_empty())
}

fn skip_blanks(text: &str, at: usize) -> usize {
    text.len() - text[at..].trim_start_matches(BLANKS).len()
}

/// The comma that comes next, after any comments.
fn comma_after(text: &str, mut at: usize) -> Option<usize> {
    loop {
        at = text.len() - text[at..].trim_start().len();
        match text[at..].chars().next()? {
            '#' => at = line_end(text, at),
            next => return (next == ',').then_some(at),
        }
    }
}

/// Adds `pair`, which is `key = value`, to a table that has a header or braces.
pub fn insert(text: &str, table: &SyntaxNode, pair: &str) -> Vec<Splice> {
    let last = table.last_pair();
    if table.form() == Some(Form::Inline) {
        return match last {
            Some(last) => append(text, last, pair),
            None => vec![(table.span.start + 1..table.span.start + 1, format!(" {pair} "))],
        };
    }
    let end = line_end(text, last.map_or(table.span.start, |last| last.span.end));
    let indent = last.and_then(|last| indent(text, last.start)).unwrap_or_default();
    vec![(end..end, format!("\n{indent}{pair}"))]
}

/// Adds an element to a list in brackets.
pub fn push(text: &str, list: &SyntaxNode, element: &str) -> Vec<Splice> {
    match list.children().last() {
        Some(last) => append(text, last, element),
        None => vec![(list.span.start + 1..list.span.start + 1, element.to_owned())],
    }
}

/// Puts `new` after `last` within brackets or braces, on a line of its own if `last` has one.
fn append(text: &str, last: &SyntaxNode, new: &str) -> Vec<Splice> {
    let (end, comma) = (last.span.end, comma_after(text, last.span.end));
    let rest = skip_blanks(text, comma.map_or(end, |comma| comma + 1));
    let ends_line = text[rest..].starts_with(['#', '\r', '\n']);
    let Some(indent) = indent(text, last.start).filter(|_| ends_line) else {
        return vec![(end..end, format!(", {new}"))];
    };
    let line_end = line_end(text, rest);
    match comma {
        Some(_) => vec![(line_end..line_end, format!("\n{indent}{new},"))],
        None => vec![(end..line_end, format!(",{}\n{indent}{new}", &text[end..line_end]))],
    }
}

/// Takes out one pair, element or header. A comment beside it stays.
pub fn remove(text: &str, node: &SyntaxNode) -> Vec<Splice> {
    let is_header = !node.is_value();
    let (start, end) = (node.start, node.span.end);
    let comma = comma_after(text, end).filter(|_| !is_header);
    let before = text[..start].trim_end_matches(BLANKS);
    let bytes = match comma {
        Some(comma) if comma == skip_blanks(text, end) => start..skip_blanks(text, comma + 1),
        Some(comma) => return vec![(start..end, String::new()), (comma..comma + 1, String::new())],
        None if before.ends_with(',') => before.len() - 1..end,
        None => start..skip_blanks(text, end),
    };
    let is_whole_line =
        indent(text, bytes.start).is_some() && line_end(text, bytes.end) == bytes.end;
    vec![(
        if is_whole_line {
            line_start(text, bytes.start)..next_line(text, bytes.end)
        } else {
            bytes
        },
        String::new(),
    )]
}

/// The last piece of `node` that [`remove`] can take out.
pub fn last_piece(node: &SyntaxNode) -> Option<&SyntaxNode> {
    if node.is_value() {
        return Some(node);
    }
    let pieces = node.children().filter_map(last_piece);
    pieces
        .chain((node.form() == Some(Form::Header)).then_some(node))
        .max_by_key(|piece| piece.start)
}
