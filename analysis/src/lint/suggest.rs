//! "Did you mean" suggestions.

/// Suggests the known name of which `name` is most likely a misspelling.
pub(super) fn suggest<'k>(name: &str, sigil: &str, known: impl Iterator<Item = &'k str>) -> Option<String> {
    let name = name.to_ascii_lowercase();
    let max_distance = if name.len() < 10 { 1 } else { 2 };
    // The first letter must match: `%game` is not a typo for `%name`, nor `setShape` for `getShape`.
    let starts_alike =
        |known: &&str| known.bytes().next().map(|first| first.to_ascii_lowercase()) == name.bytes().next();
    let near = known
        .filter(starts_alike)
        .filter(|known| name.len() > 2 && known.len().abs_diff(name.len()) <= max_distance)
        .map(|known| (strsim::osa_distance(&name, &known.to_ascii_lowercase()), known))
        .filter(|&(distance, _)| distance <= max_distance);
    near.min().map(|(_, known)| format!("did you mean `{sigil}{known}`?"))
}
