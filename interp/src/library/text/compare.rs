//! Comparing text, byte by byte and in natural order.

use std::cmp::Ordering;

use tscript_sim::Text;
use tscript_sim::number::is_blank;

use super::borrowed::TextRef;
use super::{is_digit, leading, trim_end, trim_start};
use crate::library::Library;
use crate::runtime::{Budget, Env};

/// Whether a comparison is case-sensitive.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(in crate::library) enum Case {
    Exact,
    Ignored,
}

impl Case {
    /// Converts a script's `caseSensitive` argument, which defaults to false.
    pub(in crate::library) fn from_flag(flag: Option<bool>) -> Case {
        if flag == Some(true) { Case::Exact } else { Case::Ignored }
    }

    #[inline]
    pub(in crate::library) fn same(self, a: &[u8], b: &[u8]) -> bool {
        match self {
            Case::Exact => a == b,
            Case::Ignored => a.eq_ignore_ascii_case(b),
        }
    }

    #[inline]
    pub(in crate::library) fn fold(self, byte: u8) -> u8 {
        match self {
            Case::Exact => byte,
            Case::Ignored => byte.to_ascii_lowercase(),
        }
    }
}

pub(super) fn register(lib: &mut Library) {
    let rules = &lib.rules().text;
    let compare = |case: Case| {
        move |_: &mut Env<Budget>, a: TextRef, b: TextRef| {
            let difference = difference(&a, &b, case);
            if rules.compare_gives_sign { difference.signum() } else { difference }
        }
    };
    lib.function(
        "strcmp(a, b)",
        "Returns a negative number if `a` sorts before `b`, 0 if they are equal, and otherwise a positive number.",
        compare(Case::Exact),
    );
    lib.function("stricmp(a, b)", "Compares two texts like `strcmp`, but ignores case.", compare(Case::Ignored));
    lib.function(
        "strnatcmp(a, b)",
        "Compares two texts in natural order, in which \"a9\" sorts before \"a10\", and returns -1, 0 or 1.",
        |a: Text, b: Text| natural_order(&a, &b, Case::Exact) as i32,
    );
    lib.function(
        "strinatcmp(a, b)",
        "Compares two texts in natural order like `strnatcmp`, but ignores case.",
        |a: Text, b: Text| natural_order(&a, &b, Case::Ignored) as i32,
    );
}

/// Returns the difference between the first bytes that differ. The end of a text counts as the byte 0.
pub(super) fn difference(a: &[u8], b: &[u8], case: Case) -> i32 {
    let shared = a.iter().zip(b).take_while(|&(&a, &b)| case.fold(a) == case.fold(b)).count();
    let next = |text: &[u8]| text.get(shared).map_or(0, |&byte| i32::from(case.fold(byte)));
    next(a) - next(b)
}

pub(in crate::library) fn plain_order(a: &[u8], b: &[u8], case: Case) -> Ordering {
    difference(a, b, case).cmp(&0).then(a.len().cmp(&b.len()))
}

/// Compares in natural order. White space is skipped, and runs of digits compare as integers, or as fractions if they
/// start with 0.
pub(in crate::library) fn natural_order(mut a: &[u8], mut b: &[u8], case: Case) -> Ordering {
    // Equal bytes are skipped much faster than pieces, but only up to where a piece ends.
    let shared = a.iter().zip(b).take_while(|&(&a, &b)| a != 0 && case.fold(a) == case.fold(b)).count();
    let skipped = trim_end(&a[..shared], is_digit).len();
    (a, b) = (&a[skipped..], &b[skipped..]);
    loop {
        let (left, right) = (Piece::take(&mut a, case), Piece::take(&mut b, case));
        if left != right || left == Piece::END {
            return left.cmp(&right);
        }
    }
}

/// A single byte or a run of digits. The derived ordering compares the fields in this order.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct Piece<'a> {
    /// The byte, which is signed like the engine's `char`. Every run of digits counts as '0'.
    byte: i8,
    magnitude: usize,
    digits: &'a [u8],
}

impl<'a> Piece<'a> {
    const END: Piece<'static> = Piece { byte: 0, magnitude: 0, digits: &[] };

    fn take(text: &mut &'a [u8], case: Case) -> Piece<'a> {
        let start = trim_start(text, is_blank);
        let (digits, rest) = start.split_at(leading(start, is_digit));
        *text = rest;
        if let [first, ..] = digits {
            let magnitude = if *first == b'0' { 0 } else { digits.len() };
            return Piece { byte: b'0' as i8, magnitude, digits };
        }
        let byte = text
            .split_off_first()
            .map_or(0, |&byte| if case == Case::Exact { byte } else { byte.to_ascii_uppercase() });
        Piece { byte: byte as i8, ..Piece::END }
    }
}
