//! Torque3D's chat filter. It compares only letters, so punctuation and accents cannot hide a word.

use std::collections::BTreeSet;
use std::ops::Bound;

use tscript_sim::{Meter, NativeData, Text};

use crate::Result;
use crate::library::Library;
use crate::runtime::{Env, Heap};

const LONGEST_WORD: usize = 32;
const WORD_BYTES: usize = LONGEST_WORD + 2 * size_of::<Vec<u8>>();
/// The engine's default words, encoded in ROT13 because they are offensive.
const DEFAULT_WORDS: &str = "FUVG SHPX PBPX OVGPU PHAG AVTTRE ONFGNEQ QVPX JUBER TBQQNZA NFFUBYR";
const DEFAULT_MASK: &[u8] = b"knqwrtlzs";

pub(super) fn register(lib: &mut Library) {
    lib.function(
        "addBadWord(word)",
        "Adds a word to the chat filter. Returns false if the filter already catches it, or if it is not a \
         single word of at most 32 letters.",
        add,
    );
    lib.function(
        "containsBadWords(text)",
        "Returns whether the text contains a word that the chat filter would mask.",
        |env: &mut Env<Heap>, text: Text| -> Result<bool> {
            let (meter, letters) = (env.meter().clone(), letters(&text));
            let filter = env.heap_mut().state::<Filter>();
            let mut words = (0..letters.len()).filter_map(|at| filter.word_at(&letters[at..], &meter).transpose());
            Ok(words.next().transpose()?.is_some())
        },
    );
    lib.function(
        "filterString(text, mask)",
        "Returns the text with the letters of each word in the chat filter overwritten by characters of `mask`.",
        mask,
    );
}

/// The filtered words, in upper case.
struct Filter(BTreeSet<Vec<u8>>);

impl Default for Filter {
    fn default() -> Filter {
        let rotate = |letter: u8| (letter - b'A' + 13) % 26 + b'A';
        Filter(DEFAULT_WORDS.split(' ').map(|word| word.bytes().map(rotate).collect()).collect())
    }
}

impl NativeData for Filter {
    fn heap_bytes(&self) -> usize {
        self.0.len() * WORD_BYTES
    }
}

impl Filter {
    /// Returns the length of the shortest filtered word that `letters` starts with.
    fn word_at(&self, letters: &[u8], meter: &Meter) -> Result<Option<usize>> {
        for length in 1..=letters.len() {
            meter.spend(1)?;
            let start = &letters[..length];
            let mut later = self.0.range::<[u8], _>((Bound::Included(start), Bound::Unbounded));
            match later.next().filter(|word| word.starts_with(start)) {
                Some(word) if word.len() > length => {}
                found => return Ok(found.map(Vec::len)),
            }
        }
        Ok(None)
    }
}

/// Returns the upper-case ASCII letter that a Latin-1 byte resembles.
fn letter(byte: u8) -> Option<u8> {
    const ACCENTED: &[u8; 32] = b"AAAAAAACEEEEIIIIDNOOOOOXOUUUUYDB";
    match byte {
        b'0' => Some(b'O'),
        b'1' => Some(b'I'),
        0xf7 => None,
        0xff => Some(b'Y'),
        0xc0.. => Some(ACCENTED[usize::from(byte % 32)]),
        _ => byte.is_ascii_alphabetic().then_some(byte.to_ascii_uppercase()),
    }
}

fn letters(text: &[u8]) -> Vec<u8> {
    text.iter().copied().filter_map(letter).collect()
}

fn add(env: &mut Env<Heap>, text: Text) -> Result<bool> {
    let (meter, word) = (env.meter().clone(), letters(&text));
    if word.len() != text.len()
        || word.len() > LONGEST_WORD
        || env.heap_mut().state::<Filter>().word_at(&word, &meter)?.is_some()
    {
        return Ok(false);
    }
    env.heap_mut().state::<Filter>().0.insert(word);
    Ok(true)
}

fn mask(env: &mut Env<Heap>, text: Option<Text>, mask: Option<Text>) -> Result<Vec<u8>> {
    let _copies = env.reserve(2 * text.as_ref().map_or(0, |text| text.len()))?;
    let meter = env.meter().clone();
    let mut text = text.unwrap_or_default().to_vec();
    let mut mask = mask.as_deref().filter(|mask| !mask.is_empty()).unwrap_or(DEFAULT_MASK).iter().cycle();
    let (filter, letters) = (env.heap_mut().state::<Filter>(), letters(&text));
    let mut masked_to = 0;
    for (index, byte) in text.iter_mut().filter(|byte| letter(**byte).is_some()).enumerate() {
        if index >= masked_to {
            masked_to = index + filter.word_at(&letters[index..], &meter)?.unwrap_or(0);
        }
        if index < masked_to
            && let Some(&cover) = mask.next()
        {
            *byte = cover;
        }
    }
    Ok(text)
}
