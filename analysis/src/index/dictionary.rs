//! Finds the known name of which another name is a misspelling. Every name here is in lower case.

use std::collections::BTreeSet;

/// The longest name that gets a suggestion. Comparing two names takes time in proportion to the product of their
/// lengths.
const MAX_NAME_BYTES: usize = 100;
/// How many names are compared on each side of a misspelled name in one order.
const NEIGHBOURS: usize = 16;

/// Known names, arranged so that a suggestion takes a bounded number of comparisons however many names there are.
///
/// A typo leaves the start or the end of a name intact. The intended name is therefore near the misspelled one when the
/// names are sorted either forwards or backwards.
#[derive(Debug, Default)]
pub(crate) struct Dictionary(BTreeSet<(Group, Box<str>)>);

/// The names of one first letter and length, in one order.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
struct Group {
    order: Order,
    first_letter: Option<u8>,
    length: usize,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
enum Order {
    Forwards,
    Backwards,
}

impl Order {
    /// Converts a name to its sort key, or a sort key back to its name.
    fn arrange(self, name: &str) -> String {
        if self == Self::Forwards { name.to_owned() } else { name.chars().rev().collect() }
    }
}

/// Returns the places of `name` among the names that are `length` bytes long.
fn entries(name: &str, length: usize) -> [(Group, Box<str>); 2] {
    let first_letter = name.bytes().next();
    [Order::Forwards, Order::Backwards].map(|order| (Group { order, first_letter, length }, order.arrange(name).into()))
}

fn max_distance(name: &str) -> usize {
    if name.len() < 10 { 1 } else { 2 }
}

/// Returns the known name of which `name` is most likely a misspelling. The first letter must match: `%game` is not a
/// typo for `%name`, nor `setShape` for `getShape`.
pub(crate) fn nearest<'k>(name: &str, known: impl Iterator<Item = &'k String>) -> Option<&'k String> {
    if !(3..=MAX_NAME_BYTES).contains(&name.len()) {
        return None;
    }
    let limit = max_distance(name);
    let alike = known.filter(|known| known.len().abs_diff(name.len()) <= limit);
    let alike = alike.filter(|known| known.bytes().next() == name.bytes().next());
    let near = alike.map(|known| (strsim::osa_distance(name, known), known));
    Some(near.filter(|(distance, _)| (1..=limit).contains(distance)).min()?.1)
}

impl Dictionary {
    pub(crate) fn of<'k>(names: impl Iterator<Item = &'k String>) -> Self {
        Self(names.flat_map(|name| entries(name, name.len())).collect())
    }

    /// Adds a name or removes it.
    pub(crate) fn set(&mut self, name: &str, is_known: bool) {
        for entry in entries(name, name.len()) {
            if is_known {
                self.0.insert(entry);
            } else {
                self.0.remove(&entry);
            }
        }
    }

    /// Returns the names that are worth passing to [`nearest`].
    pub(crate) fn candidates(&self, name: &str) -> Vec<String> {
        let mut candidates = Vec::new();
        let lengths = name.len().saturating_sub(max_distance(name))..=name.len() + max_distance(name);
        for place in lengths.flat_map(|length| entries(name, length)) {
            let (before, after) = (self.0.range(..&place).rev(), self.0.range(&place..));
            let near = before.take(NEIGHBOURS).chain(after.take(NEIGHBOURS)).filter(|(group, _)| *group == place.0);
            candidates.extend(near.map(|(group, key)| group.order.arrange(key)));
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
        let names: Vec<_> = (0..20_000).map(|number| format!("brick{}size", 100_000 + number * 37)).collect();
        let dictionary = Dictionary::of(names.iter());
        for typo in ["birck470000size", "bick470000size", "brick470000sise", "brick470000sizes"] {
            let candidates = dictionary.candidates(typo);
            assert_eq!(nearest(typo, candidates.iter()).unwrap(), "brick470000size", "{typo}");
            assert!(candidates.len() <= 4 * NEIGHBOURS);
        }
    }

    #[test]
    fn a_huge_name_is_compared_with_nothing() {
        let name = "a".repeat(1000);
        assert_eq!(nearest(&name[1..], [&name].into_iter()), None);
    }
}
