//! The threads behind a listener's port. They admit one editor at a time, and never touch the interpreter.

use std::io::{self, BufReader, Read};
use std::net::{Ipv4Addr, Shutdown, SocketAddr, TcpListener, TcpStream};
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::mpsc::{self, Receiver, SyncSender};
use std::sync::{Arc, Condvar, Mutex, PoisonError};
use std::thread::{self, JoinHandle};
use std::time::Duration;

use crate::inbox::{self, Canceller, Incoming};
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
pub(crate) struct Socket(TcpStream);

impl Drop for Socket {
    fn drop(&mut self) {
        let _ = self.0.shutdown(Shutdown::Both);
    }
}

pub(crate) struct Port {
    pub(crate) address: SocketAddr,
    pub(crate) connections: Receiver<Connection>,
    is_closed: Arc<AtomicBool>,
    acceptor: Option<JoinHandle<()>>,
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
        let acceptor = thread::Builder::new().name("tscript-dap".into()).spawn(move || {
            for stream in listener.incoming().take_while(|_| !has_closed.load(Ordering::SeqCst)) {
                match stream {
                    Ok(_) if Arc::strong_count(&door) > MAX_CONNECTIONS => {}
                    Ok(stream) => {
                        let door = door.clone();
                        // A connection that fails, or gets no thread, is closed. That is all that its peer can be told.
                        let _ = thread::Builder::new().spawn(move || door.admit(stream));
                    }
                    // An error such as a lack of file descriptors may last, and must not make this loop spin.
                    Err(_) => thread::sleep(Duration::from_millis(100)),
                }
            }
        })?;
        Ok(Port { address, connections, is_closed, acceptor: Some(acceptor) })
    }
}

impl Drop for Port {
    fn drop(&mut self) {
        self.is_closed.store(true, Ordering::SeqCst);
        // Only a connection wakes the accepting thread. Once that thread has ended, the port can be opened again.
        if TcpStream::connect_timeout(&self.address, PATIENCE).is_ok() {
            let _ = self.acceptor.take().map(JoinHandle::join);
        }
    }
}

impl Door {
    /// Reads the requests of a connection until it ends, unless it is no editor's or another editor is attached.
    fn admit(&self, stream: TcpStream) -> io::Result<()> {
        stream.set_nodelay(true)?;
        stream.set_read_timeout(Some(PATIENCE))?;
        stream.set_write_timeout(Some(PATIENCE))?;
        let mut input = BufReader::new(stream.try_clone()?);
        let Some(first) = wire::read_first_request(&mut input) else { return Ok(()) };
        let outbox = Outbox::new(stream.try_clone()?);
        let Some(turn) = self.take_turn() else { return refuse(&first, &outbox, &stream) };
        stream.set_read_timeout(None)?;
        let ((sender, inbox), canceller) = (inbox::channel(), Canceller::default());
        let connection = Connection { socket: Socket(stream), outbox, inbox, canceller: canceller.clone() };
        if self.connections.send(connection).is_err() {
            return Ok(());
        }
        let mut next = Incoming::Request(first);
        let last = loop {
            match next {
                Incoming::Request(ref request) if request.command != "disconnect" => {
                    if sender.send(next).is_err() {
                        return Ok(());
                    }
                }
                Incoming::Malformed(cause) => {
                    break Incoming::End(Err(io::Error::other(format!("a message is no request: {cause}"))));
                }
                last => break last,
            }
            next = inbox::read(&mut input, &canceller);
        };
        canceller.give_up_after_grace();
        drop(turn);
        let _ = sender.send(last);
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
