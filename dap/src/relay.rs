//! Passes an editor's session on to a host's listener, so that one adapter serves both `launch` and `attach`.

use std::collections::VecDeque;
use std::io::{BufReader, Write};
use std::net::{Ipv4Addr, Shutdown, TcpStream};
use std::sync::mpsc::{self, Receiver};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::thread;

use serde::Deserialize;
use serde_json::{Value as Json, json};

use crate::inbox::{Incoming, SHUTDOWN_GRACE};
use crate::outbox::Outbox;
use crate::port::PATIENCE;
use crate::session::Ending;
use crate::wire::{self, Request};

/// The longest message that a host may send. A list of variables or a source can be far longer than any request.
const MAX_MESSAGE_BYTES: usize = 256 << 20;

#[derive(Deserialize)]
struct Attach {
    port: u16,
}

/// The requests that configured the session before `attach`. The adapter has answered them, but the host needs them too.
#[derive(Default)]
pub(crate) struct Preamble(Vec<Request>);

impl Preamble {
    pub(crate) fn record(&mut self, incoming: Option<&Incoming>) {
        const COMMANDS: [&str; 5] =
            ["initialize", "setBreakpoints", "setFunctionBreakpoints", "setExceptionBreakpoints", "configurationDone"];
        if let Some(Incoming::Request(request)) = incoming
            && COMMANDS.contains(&&*request.command)
        {
            self.0.push(request.clone());
        }
    }
}

pub(crate) struct Relay {
    host: TcpStream,
    shared: Arc<Shared>,
    /// Disconnects once the host has closed the connection, and the editor has been told.
    closed: Receiver<()>,
}

/// What the relay shares with the thread that reads from the host.
struct Shared {
    editor: Outbox,
    state: Mutex<State>,
}

#[derive(Default)]
struct State {
    /// How many requests of the preamble the host has yet to answer. A host answers in order.
    repeated: usize,
    /// The editor's requests that the host has yet to answer.
    pending: VecDeque<Request>,
    /// The reason that the host cannot answer any more.
    loss: Option<String>,
    has_terminated: bool,
}

impl Relay {
    /// Connects to the port that an `attach` request names, and sends the preamble and that request.
    pub(crate) fn connect(attach: &Request, preamble: &Preamble, editor: &Outbox) -> Result<Relay, String> {
        let Attach { port } = attach.arguments()?;
        let failed = |cause| {
            format!("cannot attach to port {port} of 127.0.0.1: {cause}. Is the program listening for a debugger?")
        };
        let host = TcpStream::connect_timeout(&(Ipv4Addr::LOCALHOST, port).into(), PATIENCE).map_err(failed)?;
        host.set_nodelay(true).and_then(|()| host.set_write_timeout(Some(PATIENCE))).map_err(failed)?;
        let state = State { repeated: preamble.0.len(), pending: [attach.clone()].into(), ..State::default() };
        let shared = Arc::new(Shared { editor: editor.clone(), state: Mutex::new(state) });
        let (input, reader, (open, closed)) = (host.try_clone().map_err(failed)?, shared.clone(), mpsc::channel());
        let read = move || {
            reader.read_from(input, port);
            drop(open);
        };
        thread::Builder::new().spawn(read).map_err(failed)?;
        let relay = Relay { host, shared, closed };
        preamble.0.iter().chain([attach]).for_each(|request| relay.write(request));
        Ok(relay)
    }

    fn write(&self, Request { seq, command, arguments }: &Request) {
        let message = json!({"seq": seq, "type": "request", "command": command, "arguments": arguments});
        if (&self.host).write_all(wire::framed(&message).as_bytes()).is_err() {
            // This ends the reading thread, which tells the editor.
            let _ = self.host.shutdown(Shutdown::Both);
        }
    }

    /// Passes on the editor's requests until it leaves.
    pub(crate) fn run(self, inbox: &Receiver<Incoming>) -> Ending {
        let editor = &self.shared.editor;
        let ending = loop {
            match inbox.recv().unwrap_or(Incoming::End(Ok(()))) {
                Incoming::Request(request) => {
                    self.pass_on(&request);
                    if request.command == "disconnect" {
                        break Ending::Disconnected;
                    }
                }
                Incoming::Malformed(cause) => editor.output("console", &format!("a message was ignored: {cause}")),
                Incoming::End(Ok(())) => break Ending::Disconnected,
                Incoming::End(Err(cause)) => {
                    editor.output("console", &cause.to_string());
                    break Ending::Input(cause);
                }
            }
            if let Some(cause) = editor.take_failure() {
                break Ending::Output(cause);
            }
        };
        // A host that is busy with its own work must not keep the editor waiting.
        let _ = self.host.shutdown(Shutdown::Write);
        let _ = self.closed.recv_timeout(SHUTDOWN_GRACE);
        self.shared.lose("the program does not answer".into());
        ending
    }

    fn pass_on(&self, request: &Request) {
        let mut state = self.shared.lock();
        match &state.loss {
            Some(cause) => self.shared.answer_for_host(request, cause),
            None => {
                state.pending.push_back(request.clone());
                drop(state);
                self.write(request);
            }
        }
    }
}

impl Shared {
    fn lock(&self) -> MutexGuard<'_, State> {
        self.state.lock().unwrap_or_else(PoisonError::into_inner)
    }

    fn read_from(&self, host: TcpStream, port: u16) {
        let mut input = BufReader::new(host);
        let cause = loop {
            let message = match wire::read_body(&mut input, MAX_MESSAGE_BYTES) {
                Ok(Some(body)) => serde_json::from_slice(&body).ok().filter(Json::is_object),
                Ok(None) => break "it has closed the connection".to_owned(),
                Err(cause) => break cause.to_string(),
            };
            match message.map(|message| self.deliver(message)) {
                Some(Ok(())) => {}
                Some(Err(refusal)) => break refusal,
                None => break "it does not speak the Debug Adapter Protocol".to_owned(),
            }
        };
        let _ = input.get_ref().shutdown(Shutdown::Both);
        self.lose(format!("cannot debug the program on port {port}: {cause}"));
    }

    /// Passes a message of the host on to the editor. Fails if the host has refused the session.
    fn deliver(&self, message: Json) -> Result<(), String> {
        let mut state = self.lock();
        let is_response = message["type"] == "response";
        if is_response && state.repeated > 0 {
            state.repeated -= 1;
            if message["command"] == "initialize" && message["success"] == false {
                return Err(message["message"].as_str().unwrap_or("it has refused the editor").to_owned());
            }
            // The host gives the breakpoints the same ids as the adapter did, but knows better where they belong.
            let breakpoints = message["body"]["breakpoints"].as_array().into_iter().flatten();
            breakpoints.for_each(|breakpoint| self.editor.breakpoint_changed(breakpoint));
        } else if state.loss.is_none() && message["event"] != "initialized" {
            let answered = if is_response { state.pending.pop_front() } else { None };
            state.has_terminated |=
                message["event"] == "terminated" || answered.is_some_and(|request| request.command == "disconnect");
            self.editor.send(message);
        }
        Ok(())
    }

    /// Answers the requests that the host has left, and tells the editor that the session is over.
    fn lose(&self, cause: String) {
        let mut state = self.lock();
        if state.loss.is_none() {
            let is_leaving = state.pending.iter().any(|request| request.command == "disconnect");
            state.pending.drain(..).for_each(|request| self.answer_for_host(&request, &cause));
            if !state.has_terminated && !is_leaving {
                self.editor.event("terminated", json!({}));
            }
            state.loss = Some(cause);
        }
    }

    fn answer_for_host(&self, request: &Request, cause: &str) {
        self.editor.respond(request, if request.is_farewell() { Ok(json!({})) } else { Err(cause.to_owned()) });
    }
}
