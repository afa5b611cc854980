//! The host's side of attaching.

use std::cell::{Cell, RefCell};
use std::path::Path;
use std::rc::{Rc, Weak};
use std::time::{Duration, Instant};
use std::{fmt, io};

use serde_json::json;
use tscript::{Debugger, Interpreter, Proceed, StopReason};
use tscript_inspect::Sources;

use crate::client::ScriptOutput;
use crate::port::{Connection, Port, Socket};
use crate::session::{Phase, Role, Session};

/// A port on which an editor can attach to an interpreter.
///
/// The port is on 127.0.0.1 only, but has no password: **any user of the machine can attach, and run script.** Open it
/// only when your user asks for it.
///
/// Breakpoints stop every script that the interpreter runs, and your call into it blocks until the editor continues.
/// An editor that disconnects or dies takes its breakpoints with it, and the next one can then attach. Dropping the
/// listener closes the port and ends the editor's session.
///
/// ```
/// use std::time::Duration;
///
/// let mut vm = tscript::Interpreter::new();
/// let listener = tscript_dap::Listener::open(&mut vm, 0)?;
/// println!("attach to port {}", listener.port());
/// for _frame in 0..3 {
///     listener.poll(&mut vm);
///     vm.advance(Duration::from_millis(16))?;
/// }
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub struct Listener(Rc<Shared>);

struct Shared {
    sources: RefCell<Sources>,
    /// Script that runs while this is borrowed is the editor's own, and does not stop.
    editor: RefCell<Option<Editor>>,
    is_attached: Cell<bool>,
    /// The port comes last, so that it is dropped after the editor.
    port: Port,
}

struct Editor {
    session: Session,
    _socket: Socket,
}

impl Listener {
    /// Listens on a port of 127.0.0.1, or on a free one if `port` is 0. The listener becomes the interpreter's
    /// [`Debugger`], in place of any other. Pass the same interpreter to the other methods.
    pub fn open(vm: &mut Interpreter, port: u16) -> io::Result<Listener> {
        let (sources, editor, is_attached) = Default::default();
        let shared = Rc::new(Shared { port: Port::open(port)?, sources, editor, is_attached });
        // An earlier listener may have left its editor's copy behind.
        vm.copy_output(None);
        vm.attach_debugger(Hooks(Rc::downgrade(&shared)));
        Ok(Listener(shared))
    }

    /// Returns the number of the port.
    pub fn port(&self) -> u16 {
        self.0.port.number()
    }

    /// Names a folder on disk that holds the game's scripts, for the editors that attach from now on. Add the game
    /// first, and then its mods.
    ///
    /// Breakpoints work without this. But until one has revealed the folder, the editor may show read-only copies of
    /// the scripts in place of their files.
    pub fn add_folder(&self, path: impl AsRef<Path>) -> io::Result<()> {
        self.0.sources.borrow_mut().add_folder(path.as_ref())
    }

    /// Answers the requests that have arrived. Call this each frame, because the listener otherwise answers only while
    /// a long script runs. The call blocks only while the editor has paused the program.
    pub fn poll(&self, vm: &mut Interpreter) {
        self.0.with_session(vm, |session, vm| {
            // No line has run since the previous call, so the program pauses here.
            if session.requested_stop == Some("pause") {
                session.pause_between_events(vm);
            }
        });
        self.0.poll(vm);
    }

    /// Blocks until an editor has attached and set its breakpoints, or until the time is up. Returns whether one is
    /// attached.
    pub fn wait_for_editor(&self, vm: &mut Interpreter, timeout: Duration) -> bool {
        let start = Instant::now();
        while !self.is_attached() && self.0.prepare(vm, timeout.saturating_sub(start.elapsed())) {}
        self.is_attached()
    }

    /// Returns whether an editor is attached, as far as the listener has noticed.
    pub fn is_attached(&self) -> bool {
        self.0.is_attached.get()
    }
}

impl fmt::Debug for Listener {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Listener").field("port", &self.port()).field("is_attached", &self.is_attached()).finish()
    }
}

impl Shared {
    /// Lends the session out, if there is one. Afterwards it is started if it is ready, and removed if it is over.
    fn with_session<T>(
        &self,
        vm: &mut Interpreter,
        work: impl FnOnce(&mut Session, &mut Interpreter) -> T,
    ) -> Option<T> {
        let mut editor = self.editor.try_borrow_mut().ok()?;
        let session = &mut editor.as_mut()?.session;
        let result = work(session, vm);
        match session.phase {
            Phase::READY => {
                vm.copy_output(Some(Box::new(ScriptOutput(session.client.clone()))));
                session.start(vm);
                self.is_attached.set(true);
            }
            Phase::Over => {
                *editor = None;
                vm.set_breakpoints([]);
                vm.request_stop(false);
                vm.copy_output(None);
                self.is_attached.set(false);
            }
            _ => {}
        }
        Some(result)
    }

    /// Takes one step toward an attached editor: accepts a connection, or answers one of its first requests. Returns
    /// whether there was such a step within `timeout`.
    fn prepare(&self, vm: &mut Interpreter, timeout: Duration) -> bool {
        if let Some(has_answered) = self.with_session(vm, |session, vm| session.answer_next(vm, timeout)) {
            return has_answered;
        }
        let Ok(mut editor) = self.editor.try_borrow_mut() else { return false };
        let connections = &self.port.connections;
        // Only `try_recv` is so cheap that a host can afford it in each frame: it does not read the clock.
        let connection =
            if timeout.is_zero() { connections.try_recv().ok() } else { connections.recv_timeout(timeout).ok() };
        *editor = connection.map(|Connection { socket, outbox, inbox, canceller }| {
            canceller.attach(vm.interrupter(), false);
            let session = Session::new(Role::Guest, outbox, inbox, canceller);
            session.client.disk.borrow_mut().sources = self.sources.borrow().clone();
            Editor { session, _socket: socket }
        });
        editor.is_some()
    }

    fn poll(&self, vm: &mut Interpreter) {
        while !self.is_attached.get() && self.prepare(vm, Duration::ZERO) {}
        self.with_session(vm, Session::poll);
    }
}

impl Drop for Editor {
    fn drop(&mut self) {
        if self.session.ending.is_none() {
            self.session.client.outbox.event("terminated", json!({}));
        }
    }
}

/// The listener in its role as the interpreter's [`Debugger`].
struct Hooks(Weak<Shared>);

impl Hooks {
    /// Returns the listener. If the host has dropped it, this removes what it has left in the interpreter.
    fn listener(&self, vm: &mut Interpreter) -> Option<Rc<Shared>> {
        let listener = self.0.upgrade();
        if listener.is_none() {
            vm.detach_debugger();
            vm.copy_output(None);
        }
        listener
    }
}

impl Debugger for Hooks {
    fn stopped(&mut self, vm: &mut Interpreter, reason: StopReason) -> Proceed {
        let proceed =
            self.listener(vm).and_then(|listener| listener.with_session(vm, |session, vm| session.stopped(vm, reason)));
        proceed.unwrap_or(Proceed::Continue)
    }

    fn should_stop(&mut self, vm: &mut Interpreter, breakpoint: usize) -> bool {
        let stops = self
            .listener(vm)
            .and_then(|listener| listener.with_session(vm, |session, vm| session.should_stop(vm, breakpoint)));
        stops.unwrap_or(false)
    }

    fn poll(&mut self, vm: &mut Interpreter) {
        if let Some(listener) = self.listener(vm) {
            listener.poll(vm);
        }
    }
}
