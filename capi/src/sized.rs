//! Reading the structs that start with their size, and that can therefore grow.
//!
//! Such a struct gains members only at its end, and 0 must mean the old behaviour. It must have no padding,
//! because padding holds arbitrary bytes that an older or a newer library would take for a member.

use std::mem::MaybeUninit;

use crate::status::{Failure, Outcome};

/// A size beyond this one is taken for a member that was never set.
const MAX_BYTES: usize = 4096;

/// A struct of the header that can grow.
///
/// # Safety
/// The struct must start with a `usize`, and any bytes must be valid for its members.
pub(crate) unsafe trait Growable {
    /// The struct's name in the header.
    const NAME: &'static str;
}

/// Copies a struct from C. The members that an older header lacks are 0. The members that only a newer
/// header has must be 0, because this library cannot do what they ask for.
///
/// # Safety
/// `given` must be NULL, or point to as many bytes as its first member says.
pub(crate) unsafe fn read<T: Growable>(given: *const T) -> Outcome<T> {
    let name = T::NAME;
    // SAFETY: the struct starts with its size.
    let size =
        *unsafe { given.cast::<usize>().as_ref() }.ok_or_else(|| Failure::usage(format!("the {name} is NULL")))?;
    if !(1..=MAX_BYTES).contains(&size) || !size.is_multiple_of(align_of::<usize>()) {
        return Err(Failure::usage(format!("the `size` of a {name} is {size}, and must be sizeof({name})")));
    }
    // SAFETY: the caller guarantees that the struct has this size.
    let bytes = unsafe { std::slice::from_raw_parts(given.cast::<u8>(), size) };
    let (known, newer) = bytes.split_at(size.min(size_of::<T>()));
    if newer.iter().any(|&byte| byte != 0) {
        let version = env!("CARGO_PKG_VERSION");
        return Err(Failure::usage(format!(
            "the {name} sets a member that is newer than this library, tscript {version}"
        )));
    }
    let mut copy = MaybeUninit::<T>::zeroed();
    // SAFETY: `known` is no longer than a `T`, and any bytes are a valid `T`.
    unsafe {
        copy.as_mut_ptr().cast::<u8>().copy_from_nonoverlapping(known.as_ptr(), known.len());
        Ok(copy.assume_init())
    }
}
