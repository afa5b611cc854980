//! The language server: a transport between the Language Server Protocol and `tscript_analysis::ide`.
//!
//! One thread handles the messages in order. An edit only changes a document's text. The document is analysed when the
//! next request needs it, and diagnostics are worked out while the editor is quiet.

mod catalog;
mod convert;
mod diagnostics;
mod edits;
mod navigation;
mod positions;
mod routes;
mod state;
mod typing;
mod watch;
mod wire;
mod workspace;

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::path::PathBuf;
use std::sync::mpsc::{self, RecvTimeoutError, Sender};
use std::time::Duration;

use lsp_server::{ErrorCode, Message, Notification, Request, Response};
use lsp_types::notification::{self as notification, Notification as _};
use lsp_types::request::{self as request, Request as _};
use lsp_types::{InitializeParams, MessageType};
use serde_json::{Value as Json, json};

use crate::exit::{Outcome, Stop};
use state::State;
use wire::Client;

/// How long the editor must be quiet before diagnostics are worked out, so that they do not delay a completion.
const QUIET: Duration = Duration::from_millis(60);

enum Event {
    Message(Message),
    /// A message that cannot be read, and its id if it has one.
    Malformed(Json, Failure),
    ChangedOnDisk(Vec<PathBuf>),
    EndOfInput,
}

/// Why a request has no result.
struct Failure(ErrorCode, String);

type Answer<T> = Result<T, Failure>;

impl Failure {
    fn new(reason: impl Into<String>) -> Self {
        Self(ErrorCode::RequestFailed, reason.into())
    }
}

enum Phase {
    Starting,
    Running(Box<State>),
    ShutDown,
}

struct Server {
    phase: Phase,
    client: Client,
    events: Sender<Event>,
}

/// Serves one editor until it says `exit` or closes the input.
pub(crate) fn serve() -> Outcome {
    let (events, inbox) = mpsc::channel();
    let sender = events.clone();
    std::thread::spawn(move || wire::read_all(&mut std::io::stdin().lock(), &sender));
    let mut server = Server { phase: Phase::Starting, client: Client::new(std::io::stdout()), events };
    let mut patience = QUIET;
    loop {
        let event = match &server.phase {
            Phase::Running(state) if state.has_idle_work() => inbox.recv_timeout(patience),
            _ => inbox.recv().map_err(RecvTimeoutError::from),
        };
        patience = if event.is_ok() { QUIET } else { Duration::ZERO };
        match event {
            Err(RecvTimeoutError::Timeout) => server.update(State::do_idle_work),
            Ok(Event::Message(Message::Notification(note))) if note.method == notification::Exit::METHOD => break,
            Ok(Event::EndOfInput) | Err(RecvTimeoutError::Disconnected) => break,
            Ok(event) => server.handle(event),
        }
    }
    // The protocol asks for status 1 unless the editor has sent `shutdown`.
    if matches!(server.phase, Phase::ShutDown) { Ok(()) } else { Err(Stop::Reported) }
}

impl Server {
    fn handle(&mut self, event: Event) {
        match event {
            Event::Message(Message::Request(request)) => {
                let id = request.id.clone();
                let answer = guarded(|| self.answer(request));
                self.client.send(match answer {
                    Ok(result) => Response { id, response_result: Ok(result) },
                    Err(Failure(code, message)) => Response::new_err(id, code as i32, message),
                });
            }
            Event::Message(Message::Notification(Notification { method, params })) => {
                self.update(|state| routes::notify(state, &method, params));
            }
            Event::Malformed(id, Failure(code, message)) => {
                self.client.write(
                    &json!({ "jsonrpc": "2.0", "id": id, "error": { "code": code as i32, "message": message } }),
                );
            }
            Event::ChangedOnDisk(paths) => self.update(|state| {
                state.changed_on_disk(paths);
                Ok(())
            }),
            Event::Message(Message::Response(_)) | Event::EndOfInput => {}
        }
    }

    fn answer(&mut self, Request { method, params, .. }: Request) -> Answer<Json> {
        match (&mut self.phase, &*method) {
            (Phase::Starting, request::Initialize::METHOD) => {
                let params: InitializeParams = routes::parse(&method, params)?;
                self.phase = Phase::Running(Box::new(State::new(params, self.client.clone(), self.events.clone())));
                let info = json!({ "name": "tscript", "version": env!("CARGO_PKG_VERSION") });
                Ok(json!({ "capabilities": routes::capabilities(), "serverInfo": info }))
            }
            (Phase::Starting, _) => Err(Failure(ErrorCode::ServerNotInitialized, "send `initialize` first".into())),
            (Phase::Running(_), request::Shutdown::METHOD) => {
                self.phase = Phase::ShutDown;
                Ok(Json::Null)
            }
            (Phase::Running(_), request::Initialize::METHOD) | (Phase::ShutDown, _) => {
                Err(Failure(ErrorCode::InvalidRequest, format!("it is too late for `{method}`")))
            }
            #[cfg(test)]
            (Phase::Running(_), "test/panic") => panic!("on purpose"),
            (Phase::Running(state), _) => routes::answer(state, &method, params),
        }
    }

    /// Does work that has no response in which to report a failure.
    fn update(&mut self, work: impl FnOnce(&mut State) -> Answer<()>) {
        if let Phase::Running(state) = &mut self.phase
            && let Err(Failure(_, message)) = guarded(|| work(state))
        {
            self.client
                .notify::<notification::LogMessage>(lsp_types::LogMessageParams { typ: MessageType::ERROR, message });
        }
    }
}

/// Turns a panic into a failure, so that one fault does not cost the user the whole server.
fn guarded<T>(work: impl FnOnce() -> Answer<T>) -> Answer<T> {
    catch_unwind(AssertUnwindSafe(work)).unwrap_or_else(|payload| {
        let cause = payload.downcast_ref::<String>().map(String::as_str).or(payload.downcast_ref::<&str>().copied());
        Err(Failure(ErrorCode::InternalError, format!("a fault in tscript: {}", cause.unwrap_or("a panic"))))
    })
}

#[cfg(test)]
mod tests {
    use std::io::{Read, Seek};

    use super::*;

    #[test]
    fn a_panic_fails_only_its_own_request() {
        let mut output = tempfile::tempfile().unwrap();
        let client = Client::new(output.try_clone().unwrap());
        let mut server = Server { phase: Phase::Starting, client, events: mpsc::channel().0 };
        let params = json!({ "capabilities": {}, "query": "" });
        for (id, method) in [(1, "initialize"), (2, "test/panic"), (3, "workspace/symbol")] {
            server.handle(Event::Message(Request::new(id.into(), method.into(), &params).into()));
        }
        let mut written = String::new();
        output.rewind().and_then(|()| output.read_to_string(&mut written)).unwrap();
        assert!(written.contains("-32603") && written.contains("a fault in tscript: on purpose"), "{written}");
        assert!(written.ends_with(r#""id":3,"result":[]}"#), "{written}");
    }
}
