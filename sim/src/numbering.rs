//! Finding the first free name of a series such as `Tree2`, `Tree3`, without trying every number again each time.

use std::collections::BTreeMap;

use foldhash::HashMap;

/// A search that passes fewer names than this is not worth remembering.
const MIN_RUN: u32 = 8;

/// The runs of numbers that are known to be taken. The stems are in lower case, and each run maps its first number to
/// the number after its last.
#[derive(Default)]
pub(crate) struct TakenNumbers(HashMap<Vec<u8>, BTreeMap<u32, u32>>);

impl TakenNumbers {
    /// Returns the lowest number from `first` on that is not taken.
    pub(crate) fn first_free(&mut self, stem: &[u8], first: u32, is_taken: impl Fn(u32) -> bool) -> Option<u32> {
        let stem = stem.to_ascii_lowercase();
        let mut runs = self.0.remove(&stem).unwrap_or_default();
        let (mut start, mut next) = (first, first);
        loop {
            match runs.range(..=next).next_back() {
                Some((&from, &to)) if to >= next => {
                    runs.remove(&from);
                    (start, next) = (start.min(from), to);
                }
                _ if next < u32::MAX && is_taken(next) => next += 1,
                _ => break,
            }
        }
        if next - start >= MIN_RUN {
            runs.insert(start, next);
        }
        if !runs.is_empty() {
            self.0.insert(stem, runs);
        }
        (next < u32::MAX).then_some(next)
    }

    /// Records that no object has this name any longer.
    #[inline]
    pub(crate) fn release(&mut self, name: &[u8]) {
        const MAX_DIGITS: usize = 10;
        if self.0.is_empty() {
            return;
        }
        // A stem may itself end in digits, so the name can belong to several series.
        for digits in 1..=name.iter().rev().take(MAX_DIGITS).take_while(|byte| byte.is_ascii_digit()).count() {
            let (stem, number) = name.split_at(name.len() - digits);
            self.split_run(&stem.to_ascii_lowercase(), crate::number::parse_int(number) as u32);
        }
    }

    fn split_run(&mut self, stem: &[u8], free: u32) {
        let Some(runs) = self.0.get_mut(stem) else { return };
        let Some((&from, &to)) = runs.range(..=free).next_back().filter(|&(_, &to)| free < to) else { return };
        runs.remove(&from);
        runs.extend([(from, free), (free + 1, to)].into_iter().filter(|(from, to)| from < to));
        if runs.is_empty() {
            self.0.remove(stem);
        }
    }

    pub(crate) fn heap_bytes(&self) -> usize {
        self.0.iter().map(|(stem, runs)| 200 + stem.len() + 24 * runs.len()).sum()
    }
}

#[cfg(test)]
mod tests {
    use std::collections::BTreeSet;

    use proptest::prelude::*;

    use super::*;

    proptest! {
        #[test]
        fn finds_what_trying_each_number_finds(steps in prop::collection::vec((0..4_u8, any::<bool>(), 1..40_u32), 0..200)) {
            let (mut numbers, mut names) = (TakenNumbers::default(), BTreeSet::new());
            for (action, has_digit, number) in steps {
                let stem = if has_digit { "A1" } else { "a" };
                let name = |number| format!("{stem}{number}").to_lowercase();
                if action == 0 {
                    names.remove(&name(number));
                    numbers.release(name(number).as_bytes());
                } else {
                    let is_taken = |number| names.contains(&name(number));
                    let found = numbers.first_free(stem.as_bytes(), number, is_taken);
                    prop_assert_eq!(found, (number..).find(|&number| !is_taken(number)));
                    names.extend(found.map(name));
                }
            }
        }
    }
}
