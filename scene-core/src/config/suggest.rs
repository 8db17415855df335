use crate::error::Error;

/// The one of `candidates` that looks most like `name`, for "did you mean" messages.
pub fn nearest_name<'a>(
    name: &str,
    candidates: impl IntoIterator<Item = &'a str>,
) -> Option<&'a str> {
    // Comparing is quadratic in length, and no real name is long.
    let name: String = name.chars().take(64).flat_map(char::to_lowercase).collect();
    let likeness = |candidate: &str| {
        let candidate = candidate.to_lowercase();
        let is_part = candidate.contains(&name) || name.contains(&candidate);
        strsim::normalized_damerau_levenshtein(&name, &candidate) + if is_part { 0.2 } else { 0.0 }
    };
    let scored = candidates.into_iter().map(|candidate| (likeness(candidate), candidate));
    scored.max_by(|a, b| a.0.total_cmp(&b.0).then(b.1.cmp(a.1))).map(|(_, nearest)| nearest)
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
