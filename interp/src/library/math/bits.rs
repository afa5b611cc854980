//! Exact 32-bit arithmetic and bit masks.

use tscript_sim::{Text, number};

use crate::DiagnosticKind;
use crate::library::Library;
use crate::library::text::words;
use crate::runtime::{Budget, Env};

pub(super) fn register(lib: &mut Library) {
    // These functions return text, which keeps every digit. A number would lose some by passing through a float.
    lib.function("mAddS32(a, b)", "The sum of two 32-bit integers.", |a: i32, b: i32| digits(a.wrapping_add(b)));
    lib.function("mSubS32(a, b)", "The difference of two 32-bit integers.", |a: i32, b: i32| digits(a.wrapping_sub(b)));
    lib.function("mMulS32(a, b)", "The product of two 32-bit integers.", |a: i32, b: i32| digits(a.wrapping_mul(b)));
    lib.function(
        "mDivS32(a, b)",
        "The quotient of two 32-bit integers, cut toward zero.",
        |env: &mut Env<Budget>, a: i32, b: i32| {
            if b == 0 {
                env.warn(DiagnosticKind::Arguments, "mDivS32 divides by zero");
                return digits(0);
            }
            digits(a.wrapping_div(b))
        },
    );
    lib.function("mIsPow2(n)", "Whether n is a power of two.", |n: i32| n.count_ones() == 1);
    lib.function("countBits(n)", "How many bits of n are set.", |n: i32| n.count_ones() as i32);
    lib.function("mBinToDec(binary)", "The value of a text of ones and zeros.", |binary: Text| {
        binary.iter().fold(0_i32, |value, &digit| value << 1 | i32::from(digit == b'1'))
    });
    lib.function("mDecToBin(n)", "A positive integer in binary; nothing for any other.", |n: i32| {
        (n > 0).then(|| format!("{n:b}"))
    });
    lib.function("bit(index)", "The mask with one bit set.", |index: i32| digits(bit(index)));
    lib.function("bits(indices)", "The mask with each bit of a word list set.", |indices: Text| {
        digits(words(&indices).fold(0, |mask, index| mask | bit(number::parse_int(index))))
    });
    lib.function("bitInverse(index)", "The mask with all bits set but one.", |index: i32| digits(!bit(index)));
    lib.function("addBitToMask(mask, index)", "Sets one bit of a mask.", |mask: Text, index: i32| {
        number::parse_int(&mask) | bit(index) as i32
    });
    lib.function("removeBitFromMask(mask, index)", "Clears one bit of a mask.", |mask: Text, index: i32| {
        number::parse_int(&mask) & !bit(index) as i32
    });
}

fn bit(index: i32) -> u32 {
    1_u32.wrapping_shl(index as u32)
}

fn digits(value: impl itoa::Integer) -> Text {
    Text::from(itoa::Buffer::new().format(value))
}
