//! Reading the value of the last job or getter.

use std::cell::UnsafeCell;
use std::ffi::c_char;
use std::mem::ManuallyDrop;

use tscript::Value;

use crate::{text, tscript_vm};

/// A value that C reads. The value is built in place, because copying one that has only just been built stalls
/// the processor.
#[derive(Default)]
pub(crate) struct ValueCell(UnsafeCell<Value>);

impl ValueCell {
    #[inline(always)]
    pub(crate) fn set(&self, value: Value) {
        let value = ManuallyDrop::new(value);
        // SAFETY: only `with` lends the value out. Dropping a value neither panics nor runs code that reaches the cell.
        unsafe { self.0.get().drop_in_place() };
        // SAFETY: as above, and the old value has been dropped.
        unsafe { self.0.get().write(ManuallyDrop::into_inner(value)) }
    }

    /// # Safety
    /// `read` must not change the cell.
    #[inline(always)]
    pub(crate) unsafe fn with<T>(&self, read: impl FnOnce(&Value) -> T) -> T {
        // SAFETY: the caller guarantees that nothing changes the value while it is borrowed.
        read(unsafe { &*self.0.get() })
    }
}

/// # Safety
/// `vm` must follow the header's rules, and `convert` must not change the result.
#[inline(always)]
unsafe fn result<T: Default>(vm: *mut tscript_vm, convert: impl FnOnce(&Value) -> T) -> T {
    // SAFETY: this function's own safety contract covers the call.
    unsafe { vm.as_ref().map(|handle| handle.result.with(convert)) }.unwrap_or_default()
}

/// Returns the value of the last job or getter as text, which is never NULL. The interpreter owns the
/// text.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tscript_result(vm: *mut tscript_vm) -> *const c_char {
    // SAFETY: the caller follows the header's rules for pointers.
    unsafe { vm.as_ref().map_or(c"".as_ptr(), |handle| result(vm, |value| handle.result_text.store(value.as_bytes()))) }
}

/// Returns the number that the value of the last job or getter starts with, or 0 if there is none.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tscript_result_number(vm: *mut tscript_vm) -> f64 {
    // SAFETY: the caller follows the header's rules for pointers.
    unsafe { result(vm, Value::as_f64) }
}

/// Returns whether the value of the last job or getter is `true` or a number other than 0.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tscript_result_bool(vm: *mut tscript_vm) -> bool {
    // SAFETY: the caller follows the header's rules for pointers.
    unsafe { result(vm, Value::as_bool) }
}

/// Stores the first three numbers of the value of the last job or getter in three floats. Missing numbers
/// are 0.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tscript_result_vector(vm: *mut tscript_vm, vector: *mut f32) {
    // SAFETY: the caller follows the header's rules for pointers.
    unsafe { text::store(vector.cast(), result(vm, Value::as_vector)) }
}
