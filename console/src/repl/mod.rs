//! The REPL. Events run on the interpreter's thread while an input thread waits for the next entry. The input thread
//! runs `editor` on a terminal, and `piped` otherwise.

mod callers;
mod colour;
mod commands;
mod draft;
mod edit;
mod editor;
pub(crate) mod entry;
mod external_editor;
mod files;
mod history;
mod keys;
mod listings;
mod piped;
mod screen;
mod searches;
mod source;

use std::io::{self, IsTerminal};
use std::sync::Arc;
use std::sync::mpsc::{self, Receiver, RecvTimeoutError, Sender};
use std::thread;
use std::time::{Duration, Instant};

use tscript::{Interrupter, Job, Severity, Value};
use tscript_inspect::describe;
use tscript_inspect::entry::Code;
use tscript_inspect::names::Scope;

use crate::ctrl_c;
use crate::exit::{Outcome, Stop};
use crate::notice::{Notice, plural};
use crate::program::{Launch, Program};
use crate::reload::{Places, Scripts};
use crate::terminal;
use screen::{Queue, Screen};

/// The stack size of the interpreter's thread, which is the usual size for a main thread.
const STACK_BYTES: usize = 8 << 20;

/// With piped input, simulated time passes only after no line has arrived for this long. A file of entries therefore
/// prints the same output on every run.
const PIPE_IDLE_TIME: Duration = Duration::from_millis(250);

/// How far simulated time may lag behind real time. Beyond this, the REPL does not try to catch up.
const MAX_LAG: Duration = Duration::from_millis(250);

/// Whether simulated time passes while the prompt waits.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Pace {
    Real,
    Paused,
}

/// What happens before the first prompt, after the main script.
pub(crate) struct Start {
    /// The simulated time up to which events run.
    pub(crate) until: Duration,
    /// Whether warnings are only counted. A game's boot raises many, and `tscript port` reports them better.
    pub(crate) hides_warnings: bool,
    /// Whether the files that run are watched, and reloaded when they are saved.
    pub(crate) watches: bool,
}

/// A message to the interpreter's thread.
enum Message {
    Entry(Vec<u8>),
    /// A query for completion or a hint, which runs on the interpreter's thread.
    Question(Box<dyn FnOnce(&Scope) + Send>),
    Interrupt,
    /// The watcher has noticed that a file was saved.
    Saved,
    End(Outcome),
}

/// The input thread's connection to the interpreter's thread.
struct Connection {
    messages: Sender<Message>,
    /// Receives a signal whenever the interpreter is ready for the next entry. It carries any code that the user has
    /// just written in an editor, for the history.
    ready: Receiver<Option<String>>,
    interrupter: Interrupter,
    queue: Arc<Queue>,
}

impl Connection {
    fn end(&self, outcome: Outcome) {
        let _ = self.messages.send(Message::End(outcome));
    }
}

struct Session {
    program: Program,
    screen: Screen,
    scripts: Scripts,
    /// The latest code that was entered or edited, with which `:edit` starts.
    last_code: Vec<u8>,
    /// Code from an editor that the history does not have yet.
    edited_code: Option<String>,
    /// The `///` comments that were entered on their own, and so belong to the next entry.
    doc_comments: Vec<u8>,
    /// The rest of the latest listing, for `:more`.
    unlisted: std::vec::IntoIter<String>,
    pace: Pace,
    is_interactive: bool,
}

pub(crate) fn run(launch: Launch, start: Start, pace: Pace) -> Outcome {
    let no_thread = |cause| Stop::Failed(format!("cannot start a thread: {cause}"));
    if !is_interactive() {
        let read =
            |connection: Connection| thread::Builder::new().spawn(move || connection.end(piped::read(&connection)));
        return interpret(launch, start, pace, |connection| read(connection).map(drop).map_err(no_thread));
    }
    // The line editor runs on the main thread, which receives the signal for Ctrl-Z. On another thread, the editor
    // would restore raw mode before the process is suspended, instead of after it resumes.
    let (sender, connections) = mpsc::channel();
    let session =
        move || interpret(launch, start, pace, |connection| sender.send(connection).map_err(|_| Stop::Reported));
    let session = thread::Builder::new().stack_size(STACK_BYTES).spawn(session).map_err(no_thread)?;
    if let Ok(connection) = connections.recv() {
        connection.end(editor::read(&connection));
    }
    session.join().unwrap_or(Err(Stop::Reported))
}

fn is_interactive() -> bool {
    io::stdin().is_terminal() && io::stdout().is_terminal()
}

/// Starts the program, calls `start_reading` to start the input, and executes entries until the REPL ends.
fn interpret(launch: Launch, start: Start, pace: Pace, start_reading: impl FnOnce(Connection) -> Outcome) -> Outcome {
    let screen = Screen::new();
    if start.hides_warnings {
        screen.hide_warnings();
    }
    let mut session = Session::new(launch.prepare(screen.clone())?, screen, pace);
    let ((sender, messages), (ready_sender, ready)) = (mpsc::channel(), mpsc::channel());
    let (interrupter, queue) = (session.program.vm().interrupter(), session.screen.queue());
    let connection = Connection { messages: sender.clone(), ready, interrupter: interrupter.clone(), queue };
    if start.watches {
        let sender = sender.clone();
        session.scripts.watch(move || _ = sender.send(Message::Saved))?;
    }
    let stop = move || {
        interrupter.interrupt();
        let _ = sender.send(Message::Interrupt);
    };
    if session.is_interactive {
        ctrl_c::stop_or_offer_exit(move || {
            // End the line on which the terminal has echoed `^C`.
            let _ = terminal::print("\n");
            stop();
        });
        let (version, dialect) = (env!("CARGO_PKG_VERSION"), session.program.vm().engine().name());
        session.screen.say(format!("tscript {version}, dialect {dialect}. :help lists the commands; Ctrl-D leaves."));
    } else {
        ctrl_c::stop_or_exit(stop);
    }
    session.start(start.until);
    if start.watches {
        let files = plural(session.scripts.count_on_disk(), "file");
        session.screen.notice(&Notice::new(Severity::Note, format!("watching {files}, and each file that runs later")));
    }
    start_reading(connection)?;
    let outcome = session.read_eval_loop(&messages, &ready_sender);
    let flushed = session.screen.flush();
    // Freeing every object one by one would only delay the exit.
    std::mem::forget(session);
    flushed.and(outcome)
}

impl Session {
    fn new(mut program: Program, screen: Screen, pace: Pace) -> Self {
        let interrupter = program.vm().interrupter();
        screen.attach(program.folders(), interrupter);
        let places = Places::new(program.folders());
        Self {
            scripts: Scripts::follow(program.vm(), places),
            program,
            screen,
            last_code: Vec::new(),
            edited_code: None,
            doc_comments: Vec::new(),
            unlisted: Default::default(),
            pace,
            is_interactive: is_interactive(),
        }
    }

    /// Runs the main script, and then its events until none is left or simulated time reaches `boot_time`.
    fn start(&mut self, boot_time: Duration) {
        let mut next = self.program.main.take();
        while let Some(job) = next.filter(|_| self.program.vm().quit_status().is_none()) {
            if self.run(job).is_none() {
                break;
            }
            let vm = self.program.vm();
            let left = boot_time.saturating_sub(vm.time());
            next = vm.next_event().filter(|_| !left.is_zero()).map(|delay| Job::advance(delay.min(left)));
        }
        if let count @ 1.. = self.screen.show_warnings() {
            let message = format!("the boot gave {}; --verbose shows them", plural(count, "warning"));
            self.screen.notice(&Notice::new(Severity::Note, message));
        }
        self.ignore_quit();
        self.scripts.add_unannounced(self.program.vm());
        if let Some(game) = self.program.game() {
            let warn_of_typos = game.typo_switch();
            warn_of_typos(true);
        }
    }

    /// Executes entries until the input ends or an entry quits.
    fn read_eval_loop(&mut self, messages: &Receiver<Message>, ready_sender: &Sender<Option<String>>) -> Outcome {
        loop {
            let mut was_saved = false;
            // Discard any Ctrl-C that was meant for the last entry.
            for message in messages.try_iter() {
                match message {
                    Message::End(outcome) => return outcome,
                    Message::Interrupt => ctrl_c::acknowledge(),
                    Message::Saved => was_saved = true,
                    Message::Entry(_) | Message::Question(_) => {}
                }
            }
            self.program.vm().interrupter().reset();
            if was_saved {
                self.reload_saved();
            }
            if self.pace == Pace::Real && !self.is_interactive {
                self.advance_time(Duration::ZERO);
            }
            self.screen.flush()?;
            let _ = ready_sender.send(self.edited_code.take());
            let Some(entry) = self.wait_for_entry(messages)? else { return Ok(()) };
            self.screen.flush()?;
            self.program.vm().interrupter().reset();
            self.execute_entry(&entry)?;
            if let Some(status) = self.program.vm().quit_status() {
                return Err(Stop::Status(status));
            }
        }
    }

    /// Runs events as they become due, until an entry arrives. Returns `None` at the end of the input.
    fn wait_for_entry(&mut self, messages: &Receiver<Message>) -> Outcome<Option<Vec<u8>>> {
        // The real time that corresponds to the current simulated time.
        let mut since = Instant::now() + if self.is_interactive { Duration::ZERO } else { PIPE_IDLE_TIME };
        loop {
            let delay = self.program.vm().next_event().filter(|_| self.pace == Pace::Real);
            let due = delay.and_then(|delay| since.checked_add(delay));
            match messages.recv_timeout(due.map_or(Duration::MAX, |due| due.saturating_duration_since(Instant::now())))
            {
                Ok(Message::Entry(entry)) => {
                    let waited = since.elapsed().min(delay.unwrap_or(Duration::MAX));
                    if self.pace == Pace::Real && !waited.is_zero() {
                        self.advance_time(waited);
                    }
                    return Ok(Some(entry));
                }
                Ok(Message::Question(answer)) => {
                    let sources = self.program.sources.clone();
                    answer(&Scope { vm: self.program.vm(), frame: None, sources: &sources });
                }
                Ok(Message::Saved) => {
                    self.reload_saved();
                    self.screen.check()?;
                }
                Ok(Message::Interrupt) if self.is_interactive => {
                    ctrl_c::acknowledge();
                    self.program.vm().interrupter().reset();
                }
                Ok(Message::Interrupt) => return Err(Stop::Interrupted),
                Ok(Message::End(outcome)) => return outcome.map(|()| None),
                Err(RecvTimeoutError::Disconnected) => return Ok(None),
                Err(RecvTimeoutError::Timeout) => {
                    self.advance_time(delay.unwrap_or_default());
                    since = due.filter(|due| due.elapsed() < MAX_LAG).unwrap_or_else(Instant::now);
                    self.screen.check()?;
                }
            }
        }
    }

    /// Advances simulated time, and runs the events that become due.
    fn advance_time(&mut self, time: Duration) {
        self.run(Job::advance(time));
        self.ignore_quit();
    }

    /// Cancels a `quit()` from the main script or an event. Only code that the user enters ends the REPL, because a
    /// game that has ended is still worth inspecting.
    fn ignore_quit(&mut self) {
        if self.program.vm().take_quit_status().is_some() {
            self.screen.notice(&Notice::new(Severity::Note, "a script called quit(); the console stays open"));
        }
    }

    /// Runs a job and returns its result. On an error, prints it and returns `None`.
    fn run(&mut self, job: Job) -> Option<Value> {
        self.program.vm().run(job).inspect_err(|error| self.screen.error(error)).ok()
    }

    fn execute_entry(&mut self, entry: &[u8]) -> Outcome {
        let comments = std::mem::take(&mut self.doc_comments);
        if let Some(command) = entry.trim_ascii_start().strip_prefix(b":") {
            return self.command(&tscript_grammar::lossy_text(command));
        }
        match draft::code_tokens(entry).next().map(|first| first.text(entry)) {
            None => {
                self.doc_comments = comments;
                for line in entry.split(|&byte| byte == b'\n') {
                    match line.trim_ascii_start().starts_with(b"///") {
                        true => self.doc_comments.extend(line.iter().chain(b"\n")),
                        false => self.doc_comments.clear(),
                    }
                }
            }
            Some(first) => {
                let code = if first == b"function" { [&comments, entry].concat() } else { entry.to_vec() };
                self.evaluate(&code);
                self.last_code = code;
            }
        }
        Ok(())
    }

    /// Runs code, and prints the value of the expression with which it ends.
    fn evaluate(&mut self, text: &[u8]) {
        let code = Code::of(text);
        if !code.statements.is_empty() && self.run(Job::eval(&code.statements)).is_none() {
            return;
        }
        let Some(expression) = code.expression() else { return };
        let Some(value) = self.run(Job::eval(code.last)) else { return };
        if let Some(line) = describe::result(self.program.vm(), &expression, &value) {
            self.screen.say(line);
        }
    }
}
