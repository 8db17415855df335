//! Finds the name for "did you mean".

use crate::error::Error;

/// The one of `candidates` that `name` is likely a slip for, if there is one.
pub fn nearest_name<'a>(
    name: &str,
    candidates: impl IntoIterator<Item = &'a str>,
) -> Option<&'a str> {
    // Comparing is quadratic in length, and no real name is long.
    let folded =
        |text: &str| text.chars().take(64).flat_map(char::to_lowercase).collect::<String>();
    let name = folded(name);
    let scored = candidates.into_iter().filter_map(|it| Some((distance(&name, &folded(it))?, it)));
    scored.min().map(|(_, nearest)| nearest)
}

/// A sort key that puts typos before names with a word more or less. `None` if it is neither.
fn distance(name: &str, candidate: &str) -> Option<(bool, usize)> {
    let edits = strsim::osa_distance(name, candidate);
    let length = name.chars().count().max(candidate.chars().count());
    let is_typo = edits <= ((length + 1) / 4).min(3);
    let is_part = starts_word_of(name, candidate, false) || starts_word_of(candidate, name, true);
    (is_typo || is_part).then_some((!is_typo, edits))
}

/// Whether `whole` has `part` at the start of a word, as `base_color` has `color`.
fn starts_word_of(part: &str, whole: &str, must_end_word: bool) -> bool {
    let is_break = |letter: Option<char>| letter.is_none_or(|letter| !letter.is_alphabetic());
    part.len() >= 3
        && whole.match_indices(part).any(|(start, _)| {
            let (before, after) = (&whole[..start], &whole[start + part.len()..]);
            is_break(before.chars().next_back())
                && (!must_end_word || is_break(after.chars().next()))
        })
}

pub(crate) fn with_suggestion<'a>(
    error: Error,
    name: &str,
    candidates: impl IntoIterator<Item = &'a str>,
) -> Error {
    match nearest_name(name, candidates) {
        Some(nearest) => error.with_help(format!("did you mean `{nearest}`?")),
        None => error,
    }
}
