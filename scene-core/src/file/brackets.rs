//! Finds a bracket that is never closed, with the `toml` crate's lexer. Its parser reports only the
//! lines after the bracket, since a value may span lines.

use std::ops::Range;

use toml_parser::Source;
use toml_parser::lexer::TokenKind;

/// The first `{` or `[` of a value that lacks its partner.
pub(super) fn unclosed(text: &str) -> Option<Range<usize>> {
    use TokenKind::*;
    let (mut open, mut last) = (Vec::new(), Newline);
    for token in Source::new(text).lex().filter(|token| token.kind() != Whitespace) {
        let (kind, bytes) = (token.kind(), token.span().start()..token.span().end());
        match (kind, open.last()) {
            (LeftCurlyBracket | LeftSquareBracket, None) if last != Equals => {}
            (LeftCurlyBracket, _) => open.push((RightCurlyBracket, bytes)),
            (LeftSquareBracket, _) => open.push((RightSquareBracket, bytes)),
            (RightCurlyBracket | RightSquareBracket, Some((awaited, _))) if kind == *awaited => {
                open.pop();
            }
            // A list has no keys, so one that meets a `=` has run on into the next pair.
            (RightCurlyBracket | RightSquareBracket, Some(_))
            | (Equals, Some((RightSquareBracket, _))) => break,
            _ => {}
        }
        last = kind;
    }
    open.pop().map(|(_, bytes)| bytes)
}
