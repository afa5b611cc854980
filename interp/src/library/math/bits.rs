//! Exact 32-bit arithmetic and bit masks.

use tscript_sim::units::{WORDS, split};
use tscript_sim::{Text, number};

use crate::DiagnosticKind;
use crate::library::Library;
use crate::runtime::{Budget, Env};

pub(super) fn register(lib: &mut Library) {
    // These functions return text, which keeps every digit. A number would lose some by passing through a float.
    lib.function("mAddS32(a, b)", "Returns the sum of two 32-bit integers, wrapping on overflow.", |a: i32, b: i32| {
        digits(a.wrapping_add(b))
    });
    lib.function(
        "mSubS32(a, b)",
        "Returns the difference of two 32-bit integers, wrapping on overflow.",
        |a: i32, b: i32| digits(a.wrapping_sub(b)),
    );
    lib.function(
        "mMulS32(a, b)",
        "Returns the product of two 32-bit integers, wrapping on overflow.",
        |a: i32, b: i32| digits(a.wrapping_mul(b)),
    );
    lib.function(
        "mDivS32(a, b)",
        "Returns the quotient of two 32-bit integers, rounded toward zero. Dividing by zero warns and returns 0.",
        |env: &mut Env<Budget>, a: i32, b: i32| {
            if b == 0 {
                env.warn(DiagnosticKind::Arguments, "mDivS32 divides by zero");
                return digits(0);
            }
            digits(a.wrapping_div(b))
        },
    );
    lib.function("mIsPow2(n)", "Returns whether `n` is a power of two.", |n: i32| n.count_ones() == 1);
    lib.function("countBits(n)", "Returns the number of bits that are set in `n`.", |n: i32| n.count_ones() as i32);
    lib.function(
        "mBinToDec(binary)",
        "Converts a text of ones and zeros to the integer that it spells in binary.",
        |binary: Text| binary.iter().fold(0_i32, |value, &digit| value << 1 | i32::from(digit == b'1')),
    );
    lib.function(
        "mDecToBin(n)",
        "Returns a positive integer written in binary, or empty text for zero or a negative number.",
        |n: i32| (n > 0).then(|| format!("{n:b}")),
    );
    lib.function("bit(index)", "Returns a mask with only the bit at `index` set.", |index: i32| digits(bit(index)));
    lib.function(
        "bits(indices)",
        "Returns a mask with the bits set whose indices are listed, separated by spaces.",
        |indices: Text| digits(split(&indices, WORDS).fold(0, |mask, index| mask | bit(number::parse_int(index)))),
    );
    lib.function("bitInverse(index)", "Returns a mask with every bit set except the one at `index`.", |index: i32| {
        digits(!bit(index))
    });
    lib.function(
        "addBitToMask(mask, index)",
        "Returns the mask with the bit at `index` set.",
        |mask: Text, index: i32| number::parse_int(&mask) | bit(index) as i32,
    );
    lib.function(
        "removeBitFromMask(mask, index)",
        "Returns the mask with the bit at `index` cleared.",
        |mask: Text, index: i32| number::parse_int(&mask) & !bit(index) as i32,
    );
}

fn bit(index: i32) -> u32 {
    1_u32.wrapping_shl(index as u32)
}

fn digits(value: impl itoa::Integer) -> Text {
    Text::from(itoa::Buffer::new().format(value))
}
