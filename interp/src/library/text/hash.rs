//! The `getStringHash` function. Games store its results, so it uses the engine's algorithm: Bob Jenkins's
//! public-domain hash of 1996.

use tscript_sim::Text;

use super::Case;
use crate::library::Library;

pub(super) fn register(lib: &mut Library) {
    lib.function(
        "getStringHash(text, caseSensitive)",
        "Returns a 32-bit hash of the text, or 0 if it is empty. Case matters unless `caseSensitive` is false.",
        |text: Option<Text>, exact: Option<bool>| {
            let text = text.filter(|text| !text.is_empty());
            text.map_or(0, |text| hash(&text, Case::from_flag(exact.or(Some(true)))) as i32)
        },
    );
}

fn hash(text: &[u8], case: Case) -> u32 {
    const GOLDEN_RATIO: u32 = 0x9e37_79b9;
    let (blocks, rest) = text.as_chunks::<12>();
    let mut state = [GOLDEN_RATIO, GOLDEN_RATIO, 0];
    for block in blocks {
        absorb(&mut state, words(block, case));
    }
    let [a, b, c] = words(rest, case);
    absorb(&mut state, [a, b, (c << 8).wrapping_add(text.len() as u32)]);
    state[2]
}

fn words(bytes: &[u8], case: Case) -> [u32; 3] {
    let mut words = [0; 3];
    for (index, &byte) in bytes.iter().enumerate() {
        words[index / 4] |= u32::from(case.fold(byte)) << (index % 4 * 8);
    }
    words
}

/// Adds three words to the state, and applies Jenkins's `mix` step.
fn absorb(state: &mut [u32; 3], words: [u32; 3]) {
    for (part, word) in state.iter_mut().zip(words) {
        *part = part.wrapping_add(word);
    }
    for (round, shift) in [13, 8, 13, 12, 16, 5, 3, 10, 15].into_iter().enumerate() {
        let [own, next, last] = *state;
        let shifted = if round % 3 == 1 { last << shift } else { last >> shift };
        *state = [next, last, own.wrapping_sub(next).wrapping_sub(last) ^ shifted];
    }
}
