//! "Did you mean" suggestions.

use std::collections::HashMap;

/// The longest name that gets a suggestion. Comparing two names takes time in proportion to the product of their
/// lengths.
const MAX_NAME_BYTES: usize = 100;
/// How many names are compared on each side of a misspelled name in one sorted list.
const NEIGHBOURS: usize = 16;

/// Known names, arranged so that a suggestion takes a bounded number of comparisons however many names there are.
///
/// A typo leaves the start or the end of a name intact. The intended name is therefore near the misspelled one when the
/// names are sorted either forwards or backwards.
#[derive(Default)]
pub(super) struct Dictionary<'k> {
    /// The names by first letter and length. The first letter must match: `%game` is not a typo for `%name`, nor
    /// `setShape` for `getShape`.
    groups: HashMap<(u8, usize), [Vec<Entry<'k>>; 2]>,
}

/// One of the [`sort_keys`] of a name, and the name.
type Entry<'k> = (Vec<u8>, &'k str);

/// Returns a name in lower case, forwards and backwards.
fn sort_keys(name: &str) -> [Vec<u8>; 2] {
    let folded = name.bytes().map(|byte| byte.to_ascii_lowercase());
    [folded.clone().collect(), folded.rev().collect()]
}

fn first_letter(name: &str) -> u8 {
    name.bytes().next().unwrap_or_default().to_ascii_lowercase()
}

fn max_distance(name: &str) -> usize {
    if name.len() < 10 { 1 } else { 2 }
}

impl<'k> Dictionary<'k> {
    pub(super) fn of(names: impl Iterator<Item = &'k str>) -> Self {
        let mut dictionary = Self::default();
        for name in names {
            let lists = dictionary.groups.entry((first_letter(name), name.len())).or_default();
            lists.iter_mut().zip(sort_keys(name)).for_each(|(list, key)| list.push((key, name)));
        }
        dictionary.groups.values_mut().flatten().for_each(|list| list.sort_unstable());
        dictionary
    }

    /// Suggests the known name of which `name` is most likely a misspelling.
    pub(super) fn suggest(&self, name: &str, sigil: &str) -> Option<String> {
        let folded = name.to_ascii_lowercase();
        let distance = |known: &str| strsim::osa_distance(&folded, &known.to_ascii_lowercase());
        let near = self.candidates(name).into_iter().map(|known| (distance(known), known));
        let (_, nearest) = near.filter(|(distance, _)| (1..=max_distance(name)).contains(distance)).min()?;
        Some(format!("did you mean `{sigil}{nearest}`?"))
    }

    /// Returns the names that are worth comparing with `name`.
    fn candidates(&self, name: &str) -> Vec<&'k str> {
        if !(3..=MAX_NAME_BYTES).contains(&name.len()) {
            return Vec::new();
        }
        let (keys, mut candidates) = (sort_keys(name), Vec::new());
        let lengths = name.len() - max_distance(name)..=name.len() + max_distance(name);
        for lists in lengths.filter_map(|length| self.groups.get(&(first_letter(name), length))) {
            for (list, key) in lists.iter().zip(&keys) {
                let start = list.partition_point(|(other, _)| other < key).saturating_sub(NEIGHBOURS);
                candidates.extend(list[start..].iter().take(2 * NEIGHBOURS).map(|(_, known)| known));
            }
        }
        candidates.sort_unstable();
        candidates.dedup();
        candidates
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_typo_among_many_similar_names_is_found_with_few_comparisons() {
        let names: Vec<_> = (0..20_000).map(|number| format!("brick{}Size", 100_000 + number * 37)).collect();
        let dictionary = Dictionary::of(names.iter().map(String::as_str));
        for typo in ["birck470000Size", "bick470000Size", "brick470000Sise", "BRICK470000SIZES"] {
            assert_eq!(dictionary.suggest(typo, "").unwrap(), "did you mean `brick470000Size`?", "{typo}");
            assert!(dictionary.candidates(typo).len() <= 4 * NEIGHBOURS);
        }
    }

    #[test]
    fn a_huge_name_is_compared_with_nothing() {
        let name = "a".repeat(1000);
        assert!(Dictionary::of([&*name].into_iter()).candidates(&name[1..]).is_empty());
    }
}
