//! Letting an editor attach to the interpreter.

use std::ffi::c_char;
use std::rc::Rc;
use std::time::Duration;

use tscript_dap::Listener;

use crate::handle::{act, query};
use crate::status::{Failure, Outcome};
use crate::{TSCRIPT_ERROR_FILE, text, tscript_status, tscript_vm};

impl tscript_vm {
    /// Returns a reference of its own, because a native may close the port while the listener runs it.
    fn listener(&self) -> Option<Rc<Listener>> {
        self.listener.borrow().clone()
    }

    fn require_listener(&self) -> Outcome<Rc<Listener>> {
        self.listener().ok_or_else(|| Failure::usage("no port is open: call tscript_debug_listen first"))
    }
}

/// Lets an editor attach on a port of 127.0.0.1, or on a free one if `port` is 0. There is no password: any
/// user of the machine can then attach, and run script. A breakpoint blocks your call of the interpreter
/// until the editor continues. A port that cannot be opened fails with TSCRIPT_ERROR_FILE.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tscript_debug_listen(vm: *mut tscript_vm, port: u16) -> tscript_status {
    // SAFETY: the caller follows the header's rules for pointers.
    unsafe {
        act(vm, |handle, interpreter| {
            if let Some(listener) = handle.listener() {
                return Err(Failure::usage(format!("the port {} is open already", listener.port())));
            }
            let failure = |cause| Failure::new(TSCRIPT_ERROR_FILE, format!("cannot listen on port {port}: {cause}"));
            let listener = Listener::open(interpreter, port).map_err(failure)?;
            // An archive is no folder. The editor gets its scripts from the interpreter.
            handle.script_folders.borrow().iter().for_each(|path| _ = listener.add_folder(path));
            handle.listener.replace(Some(Rc::new(listener)));
            Ok(())
        })
    }
}

/// Returns the port that tscript_debug_listen has opened, or 0 if none is open.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tscript_debug_port(vm: *mut tscript_vm) -> u16 {
    // SAFETY: the caller follows the header's rules for pointers.
    unsafe { query(vm, |handle, _| Ok(handle.listener().map(|listener| listener.port()))) }.unwrap_or(0)
}

/// Names a folder on disk in which the editor can open your scripts. This is needed only with your own `files`
/// or with tscript_exec_bytes, because the `root` and a game's folders are known. A later folder takes priority.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tscript_debug_add_folder(vm: *mut tscript_vm, path: *const c_char) -> tscript_status {
    // SAFETY: the caller follows the header's rules for pointers.
    unsafe {
        act(vm, |handle, _| {
            let path = text::name(path, "the folder")?;
            let failure = |cause| Failure::new(TSCRIPT_ERROR_FILE, format!("cannot open the folder `{path}`: {cause}"));
            handle.require_listener()?.add_folder(&path).map_err(failure)
        })
    }
}

/// Answers the editor's requests. Call this once in each frame. It does nothing if no port is open, and blocks
/// only while the editor has paused the program.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tscript_debug_poll(vm: *mut tscript_vm) -> tscript_status {
    // SAFETY: the caller follows the header's rules for pointers.
    unsafe {
        act(vm, |handle, interpreter| {
            handle.listener().into_iter().for_each(|listener| listener.poll(interpreter));
            Ok(())
        })
    }
}

/// Blocks until an editor has attached and set its breakpoints, for at most this long. Returns whether one is
/// attached, so 0 milliseconds only asks. The result is false, and the call fails, if no port is open.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tscript_debug_wait(vm: *mut tscript_vm, milliseconds: u64) -> bool {
    let timeout = Duration::from_millis(milliseconds);
    // SAFETY: the caller follows the header's rules for pointers.
    unsafe {
        query(vm, |handle, interpreter| Ok(Some(handle.require_listener()?.wait_for_editor(interpreter, timeout))))
    }
    .unwrap_or(false)
}

/// Closes the port, if one is open, and ends the editor's session. tscript_free does this too.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tscript_debug_close(vm: *mut tscript_vm) -> tscript_status {
    // SAFETY: the caller follows the header's rules for pointers.
    unsafe {
        act(vm, |handle, _| {
            handle.listener.take();
            Ok(())
        })
    }
}
