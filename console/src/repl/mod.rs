//! The REPL. Events run on the interpreter's thread while another waits for the next entry:
//! `editor` on a terminal, and `piped` on anything else.

mod colour;
mod commands;
mod editor;
pub(crate) mod entry;
mod history;
mod listings;
mod piped;
mod screen;

use std::cell::RefCell;
use std::io::{self, IsTerminal};
use std::rc::Rc;
use std::sync::Arc;
use std::sync::mpsc::{self, Receiver, RecvTimeoutError, Sender};
use std::thread;
use std::time::{Duration, Instant, SystemTime};

use tscript::{Interrupter, Job, Severity, Value};
use tscript_grammar::ast::ExprKind;

use crate::describe;
use crate::exit::{Outcome, Stop};
use crate::names::Scope;
use crate::notice::{Notice, plural};
use crate::program::{Launch, Program, Sources};
use crate::terminal;
use screen::{Queue, Screen};

/// What a main thread usually has.
const STACK_BYTES: usize = 8 << 20;

/// With piped input, the clock runs only when no line has come for this long. So a file of
/// entries gives the same output each time.
const PIPE_PATIENCE: Duration = Duration::from_millis(250);

/// Events that are later than this are not caught up with.
const MOST_LAG: Duration = Duration::from_millis(250);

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
    /// A game's boot gives many, which `port` reports better.
    pub(crate) hides_warnings: bool,
}

/// What the other threads tell the interpreter's.
enum Message {
    Entry(Vec<u8>),
    Question(Box<dyn FnOnce(&Scope) + Send>),
    Interrupt,
    End(Outcome),
}

/// The reading thread's end of the conversation.
struct Link {
    messages: Sender<Message>,
    /// Says that the last entry is done with.
    turns: Receiver<()>,
    interrupter: Interrupter,
    queue: Arc<Queue>,
}

impl Link {
    fn end(&self, outcome: Outcome) {
        let _ = self.messages.send(Message::End(outcome));
    }
}

/// The files that have run, and when each had last been changed then.
type Executed = Vec<(String, Option<SystemTime>)>;

struct Session {
    program: Program,
    screen: Screen,
    executed: Rc<RefCell<Executed>>,
    pace: Pace,
    is_interactive: bool,
}

pub(crate) fn run(launch: Launch, start: Start, pace: Pace) -> Outcome {
    let no_thread = |cause| Stop::Failed(format!("cannot start a thread: {cause}"));
    if !is_interactive() {
        let read = |link: Link| thread::Builder::new().spawn(move || link.end(piped::read(&link)));
        return interpret(launch, start, pace, |link| read(link).map(drop).map_err(no_thread));
    }
    // The editor has the main thread, which takes the signal of Ctrl-Z. On another, it would
    // set the terminal up again before the process stops, and not after.
    let (sender, links) = mpsc::channel();
    let session = move || interpret(launch, start, pace, |link| sender.send(link).map_err(|_| Stop::Reported));
    let session = thread::Builder::new().stack_size(STACK_BYTES).spawn(session).map_err(no_thread)?;
    if let Ok(link) = links.recv() {
        link.end(editor::read(&link));
    }
    session.join().unwrap_or(Err(Stop::Reported))
}

fn is_interactive() -> bool {
    io::stdin().is_terminal() && io::stdout().is_terminal()
}

/// Starts the program, has `start_reading` find the entries, and obeys them.
fn interpret(launch: Launch, start: Start, pace: Pace, start_reading: impl FnOnce(Link) -> Outcome) -> Outcome {
    let screen = Screen::new();
    if start.hides_warnings {
        screen.hide_warnings();
    }
    let mut session = Session::new(launch.prepare(screen.clone())?, screen, pace);
    let ((sender, messages), (next_turn, turns)) = (mpsc::channel(), mpsc::channel());
    let (interrupter, queue) = (session.program.vm().interrupter(), session.screen.queue());
    let link = Link { messages: sender.clone(), turns, interrupter: interrupter.clone(), queue };
    // Without the handler, Ctrl-C ends the process.
    let _ = ctrlc::try_set_handler(move || {
        if is_interactive() {
            // The terminal has shown `^C`.
            terminal::say("");
        }
        interrupter.interrupt();
        let _ = sender.send(Message::Interrupt);
    });

    if session.is_interactive {
        let (version, dialect) = (env!("CARGO_PKG_VERSION"), session.program.vm().engine().name());
        session.screen.say(format!("tscript {version}, dialect {dialect}. :help lists the commands; Ctrl-D leaves."));
    }
    session.start(start.until);
    start_reading(link)?;
    let outcome = session.converse(&messages, &next_turn);
    let flushed = session.screen.flush();
    // Freeing every object one by one would only delay the exit.
    std::mem::forget(session);
    flushed.and(outcome)
}

fn modified(sources: &Sources, name: &str) -> Option<SystemTime> {
    sources.on_disk(name)?.metadata().ok()?.modified().ok()
}

impl Session {
    fn new(mut program: Program, screen: Screen, pace: Pace) -> Self {
        let interrupter = program.vm().interrupter();
        screen.attend(&program.sources.root, interrupter);
        let executed = Rc::<RefCell<Executed>>::default();
        let (files, sources) = (executed.clone(), program.sources.clone());
        program.vm().on_exec(move |name: &str| {
            let mut files = files.borrow_mut();
            files.retain(|(known, _)| known != name);
            files.push((name.to_owned(), modified(&sources, name)));
        });
        Self { program, screen, executed, pace, is_interactive: is_interactive() }
    }

    /// Runs the main script, and its events until none is left or the clock reads `boot_time`.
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
        self.decline_quit();
    }

    fn converse(&mut self, messages: &Receiver<Message>, next_turn: &Sender<()>) -> Outcome {
        loop {
            // A Ctrl-C that stopped the last entry is done with.
            for message in messages.try_iter() {
                if let Message::End(outcome) = message {
                    return outcome;
                }
            }
            self.program.vm().interrupter().reset();
            if self.pace == Pace::Real && !self.is_interactive {
                self.pass(Duration::ZERO);
            }
            self.screen.flush()?;
            let _ = next_turn.send(());
            let Some(entry) = self.wait_for_entry(messages)? else { return Ok(()) };
            self.screen.flush()?;
            self.program.vm().interrupter().reset();
            self.obey(&entry)?;
            if let Some(status) = self.program.vm().quit_status() {
                return Err(Stop::Status(status));
            }
        }
    }

    /// Runs events as they fall due, until there is an entry or the input has ended.
    fn wait_for_entry(&mut self, messages: &Receiver<Message>) -> Outcome<Option<Vec<u8>>> {
        // The real time at which the simulated clock read what it reads now.
        let mut since = Instant::now() + if self.is_interactive { Duration::ZERO } else { PIPE_PATIENCE };
        loop {
            let delay = self.program.vm().next_event().filter(|_| self.pace == Pace::Real);
            let due = delay.and_then(|delay| since.checked_add(delay));
            match messages.recv_timeout(due.map_or(Duration::MAX, |due| due.saturating_duration_since(Instant::now())))
            {
                Ok(Message::Entry(entry)) => {
                    let waited = since.elapsed().min(delay.unwrap_or(Duration::MAX));
                    if self.pace == Pace::Real && !waited.is_zero() {
                        self.pass(waited);
                    }
                    return Ok(Some(entry));
                }
                Ok(Message::Question(answer)) => {
                    let sources = self.program.sources.clone();
                    answer(&Scope { vm: self.program.vm(), frame: None, sources: &sources });
                }
                Ok(Message::Interrupt) if self.is_interactive => self.program.vm().interrupter().reset(),
                Ok(Message::Interrupt) => return Err(Stop::Interrupted),
                Ok(Message::End(outcome)) => return outcome.map(|()| None),
                Err(RecvTimeoutError::Disconnected) => return Ok(None),
                Err(RecvTimeoutError::Timeout) => {
                    self.pass(delay.unwrap_or_default());
                    since = due.filter(|due| due.elapsed() < MOST_LAG).unwrap_or_else(Instant::now);
                    self.screen.check()?;
                }
            }
        }
    }

    /// Lets simulated time pass.
    fn pass(&mut self, time: Duration) {
        self.run(Job::advance(time));
        self.decline_quit();
    }

    /// Only code that the user enters ends the console. A game that has ended is still worth a look.
    fn decline_quit(&mut self) {
        if self.program.vm().take_quit_status().is_some() {
            self.screen.notice(&Notice::new(Severity::Note, "a script called quit(); the console stays open"));
        }
    }

    /// Gives the result of a job, or shows its error.
    fn run(&mut self, job: Job) -> Option<Value> {
        self.program.vm().run(job).inspect_err(|error| self.screen.error(error)).ok()
    }

    fn obey(&mut self, entry: &[u8]) -> Outcome {
        match entry.trim_ascii_start().strip_prefix(b":") {
            Some(command) => return self.command(&tscript_grammar::lossy_text(command)),
            None => self.evaluate(entry),
        }
        Ok(())
    }

    /// Runs code, and prints the value of the expression with which it ends.
    fn evaluate(&mut self, text: &[u8]) {
        let code = entry::Code::of(text);
        if !code.statements.is_empty() && self.run(Job::eval(&code.statements)).is_none() {
            return;
        }
        let Some(expression) = code.expression() else { return };
        let Some(value) = self.run(Job::eval(code.last)) else { return };
        let vm = self.program.vm();
        match describe::object_of(vm, &expression, &value) {
            Some(object) => self.screen.say(describe::title(vm, object)),
            None if !value.is_empty() => self.screen.say(value.as_bytes()),
            // Most functions give nothing.
            None if matches!(expression.kind, ExprKind::Call(_)) => {}
            None => self.screen.say("\"\""),
        }
    }
}
