//! The threads behind a listener's port. They admit one editor at a time, and never touch the interpreter. None of them
//! outlives the port.

use std::io::{self, BufReader, Read};
use std::net::{Ipv4Addr, Shutdown, SocketAddr, TcpListener, TcpStream};
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::mpsc::{self, Receiver, Sender, SyncSender, TrySendError};
use std::sync::{Arc, Condvar, Mutex, PoisonError, Weak};
use std::thread::{self, JoinHandle};
use std::time::Duration;

use crate::inbox::{self, Canceller, Incoming, SHUTDOWN_GRACE};
use crate::outbox::Outbox;
use crate::wire::{self, MAX_REQUEST_BYTES, Request};

/// How long a peer may take to start its first message, or to take a message that is sent to it.
pub(crate) const PATIENCE: Duration = Duration::from_secs(10);
/// How long a new editor waits for the previous one to be noticed as gone.
const HANDOVER: Duration = Duration::from_secs(1);
/// The most connections that are open at once. Each takes a thread.
const MAX_CONNECTIONS: usize = 32;

/// An editor that has sent its first request.
pub(crate) struct Connection {
    pub(crate) socket: Socket,
    pub(crate) outbox: Outbox,
    pub(crate) inbox: Receiver<Incoming>,
    pub(crate) canceller: Canceller,
}

/// Closes a connection when it is dropped, which ends the thread that reads from it.
pub(crate) struct Socket {
    stream: Arc<TcpStream>,
    /// Dropping this sender tells that thread that the session is over.
    _session: Sender<()>,
}

impl Drop for Socket {
    fn drop(&mut self) {
        let _ = self.stream.shutdown(Shutdown::Both);
    }
}

/// An open port. Drop it after the connections that it has given out, because it waits for their threads.
pub(crate) struct Port {
    pub(crate) connections: Receiver<Connection>,
    acceptor: Acceptor,
}

struct Acceptor {
    address: SocketAddr,
    is_closed: Arc<AtomicBool>,
    thread: Option<JoinHandle<()>>,
}

/// What the threads of the connections share.
struct Door {
    connections: SyncSender<Connection>,
    has_editor: Mutex<bool>,
    editor_left: Condvar,
}

impl Port {
    pub(crate) fn open(port: u16) -> io::Result<Port> {
        let listener = TcpListener::bind((Ipv4Addr::LOCALHOST, port))?;
        let (address, is_closed) = (listener.local_addr()?, Arc::new(AtomicBool::new(false)));
        let ((sender, connections), has_closed) = (mpsc::sync_channel(1), is_closed.clone());
        let door = Arc::new(Door { connections: sender, has_editor: Mutex::new(false), editor_left: Condvar::new() });
        let thread =
            thread::Builder::new().name("tscript-dap".into()).spawn(move || accept(&listener, &door, &has_closed))?;
        Ok(Port { connections, acceptor: Acceptor { address, is_closed, thread: Some(thread) } })
    }

    pub(crate) fn number(&self) -> u16 {
        self.acceptor.address.port()
    }
}

impl Drop for Acceptor {
    fn drop(&mut self) {
        self.is_closed.store(true, Ordering::SeqCst);
        // Only a connection wakes the accepting thread. Once that thread has ended, the port can be opened again.
        if TcpStream::connect_timeout(&self.address, PATIENCE).is_ok() {
            let _ = self.thread.take().map(JoinHandle::join);
        }
    }
}

/// Gives each connection a thread until the port is closed, and then ends those threads.
fn accept(listener: &TcpListener, door: &Arc<Door>, is_closed: &AtomicBool) {
    let mut open: Vec<(Weak<TcpStream>, JoinHandle<_>)> = Vec::new();
    for stream in listener.incoming().take_while(|_| !is_closed.load(Ordering::SeqCst)) {
        open.retain(|(_, thread)| !thread.is_finished());
        match stream.map(Arc::new) {
            Ok(_) if open.len() >= MAX_CONNECTIONS => {}
            Ok(stream) => {
                let (door, weak) = (door.clone(), Arc::downgrade(&stream));
                // A connection that fails, or gets no thread, is closed. That is all that its peer can be told.
                open.extend(thread::Builder::new().spawn(move || door.admit(&stream)).map(|thread| (weak, thread)));
            }
            // An error such as a lack of file descriptors may last, and must not make this loop spin.
            Err(_) => thread::sleep(Duration::from_millis(100)),
        }
    }
    open.iter().filter_map(|(stream, _)| stream.upgrade()).for_each(|stream| _ = stream.shutdown(Shutdown::Both));
    open.into_iter().for_each(|(_, thread)| _ = thread.join());
}

impl Door {
    /// Reads the requests of a connection until it ends, unless it is no editor's or another editor is attached.
    fn admit(&self, stream: &Arc<TcpStream>) -> io::Result<()> {
        stream.set_nodelay(true)?;
        stream.set_read_timeout(Some(PATIENCE))?;
        stream.set_write_timeout(Some(PATIENCE))?;
        let mut input = BufReader::new(&**stream);
        let Some(first) = wire::read_first_request(&mut input) else { return Ok(()) };
        let outbox = Outbox::new(stream.try_clone()?);
        let Some(turn) = self.take_turn() else { return refuse(&first, &outbox, stream) };
        stream.set_read_timeout(None)?;
        let ((sender, inbox), canceller) = (inbox::channel(), Canceller::default());
        let (session, session_end) = mpsc::channel();
        let socket = Socket { stream: stream.clone(), _session: session };
        if self.connections.send(Connection { socket, outbox, inbox, canceller: canceller.clone() }).is_err() {
            return Ok(());
        }
        let mut next = Incoming::Request(first);
        while !next.is_farewell() {
            if sender.send(next).is_err() {
                return Ok(());
            }
            next = match inbox::read(&mut input, &canceller) {
                Incoming::Malformed(cause) => {
                    Incoming::End(Err(io::Error::other(format!("a message is no request: {cause}"))))
                }
                incoming => incoming,
            };
        }
        drop(turn);
        // The inbox may be full behind an evaluation that only giving up can end.
        let sent = sender.try_send(next);
        let _ = session_end.recv_timeout(SHUTDOWN_GRACE);
        canceller.give_up();
        if let Err(TrySendError::Full(farewell)) = sent {
            let _ = sender.send(farewell);
        }
        Ok(())
    }

    fn take_turn(&self) -> Option<Turn<'_>> {
        let has_editor = self.has_editor.lock().ok()?;
        let (mut has_editor, _) =
            self.editor_left.wait_timeout_while(has_editor, HANDOVER, |has_editor| *has_editor).ok()?;
        (!std::mem::replace(&mut *has_editor, true)).then(|| Turn(self))
    }
}

/// The right to be the one editor.
struct Turn<'a>(&'a Door);

impl Drop for Turn<'_> {
    fn drop(&mut self) {
        *self.0.has_editor.lock().unwrap_or_else(PoisonError::into_inner) = false;
        self.0.editor_left.notify_one();
    }
}

fn refuse(request: &Request, outbox: &Outbox, stream: &TcpStream) -> io::Result<()> {
    outbox.respond(request, Err("another editor is attached".into()));
    stream.shutdown(Shutdown::Write)?;
    // Closing a connection with unread input resets it, and the peer could then lose the response.
    io::copy(&mut stream.take(MAX_REQUEST_BYTES as u64), &mut io::sink()).map(drop)
}
