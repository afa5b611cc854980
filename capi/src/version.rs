//! The library's version, and its dialects.

use std::ffi::{CString, c_char};
use std::ptr::null;
use std::sync::LazyLock;

use tscript::Engine;

use crate::handle::query;
use crate::text::to_c;
use crate::tscript_vm;

/// The name of each engine, in the order of `Engine::all`.
static DIALECTS: LazyLock<Vec<CString>> = LazyLock::new(|| Engine::all().map(|engine| to_c(engine.name())).collect());

/// Returns the library's version, such as "0.1.0". The text is always valid.
#[unsafe(no_mangle)]
pub extern "C" fn tscript_version() -> *const c_char {
    concat!(env!("CARGO_PKG_VERSION"), "\0").as_ptr().cast()
}

/// Returns the name of a dialect that this library has, counted from 0, or NULL after the last one. The text
/// is always valid.
#[unsafe(no_mangle)]
pub extern "C" fn tscript_dialect_name(index: usize) -> *const c_char {
    DIALECTS.get(index).map_or(null(), |name| name.as_ptr())
}

/// Returns the name of an interpreter's dialect, which for a game may have been detected. The text is always
/// valid. The result is NULL if the call fails.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tscript_dialect(vm: *mut tscript_vm) -> *const c_char {
    // SAFETY: the caller follows the header's rules for pointers.
    let index =
        unsafe { query(vm, |_, interpreter| Ok(Engine::all().position(|engine| engine == interpreter.engine()))) };
    index.map_or(null(), |index| tscript_dialect_name(index))
}
