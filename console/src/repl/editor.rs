//! Reads entries from a terminal with rustyline.

use std::borrow::Cow;
use std::cell::{Cell, RefCell};
use std::sync::mpsc::{self, Sender};
use std::time::Duration;

use rustyline::completion::Completer;
use rustyline::error::ReadlineError;
use rustyline::highlight::{CmdKind, Highlighter};
use rustyline::hint::{Hint, Hinter};
use rustyline::history::MemHistory;
use rustyline::validate::{ValidationContext, ValidationResult, Validator};
use rustyline::{ColorMode, CompletionType, Config, Context, Editor, ExternalPrinter};
use tscript_analysis::completion::{self, Callee, Expected};
use tscript_grammar::{TokenKind, tokens};
use tscript_inspect::names::Scope;

use super::draft::Draft;
use super::history::{self, History};
use super::{Connection, Message, colour, commands, keys};
use crate::exit::{Outcome, Stop};
use crate::notice::Notice;

const PROMPT: &str = "==> ";
const INDENT: &str = "   ";

/// How long a hint or a completion waits for an interpreter that is busy with an event.
const HINT_TIMEOUT: Duration = Duration::from_millis(100);
const COMPLETION_TIMEOUT: Duration = Duration::from_secs(2);

/// The longest entry that gets colours and hints. They scan the whole entry at each key, and a terminal without
/// bracketed paste sends a pasted file as keys.
const MAX_DECORATED_BYTES: usize = 4 << 10;

/// Reads entries and sends them to the interpreter's thread, until the input ends.
pub(super) fn read(connection: &Connection) -> Outcome {
    let failed = |cause| Stop::Failed(format!("cannot use the terminal: {cause}"));
    let config = Config::builder().max_history_size(history::MAX_ENTRIES).map_err(failed)?;
    let config = config.completion_type(CompletionType::List).completion_show_all_if_ambiguous(true);
    let config =
        config.color_mode(if crate::terminal::has_colour() { ColorMode::Forced } else { ColorMode::Disabled }).build();
    let mut editor = Editor::with_history(config.clone(), MemHistory::with_config(&config)).map_err(failed)?;
    editor.set_helper(Some(EditorHelper {
        messages: connection.messages.clone(),
        marks_brackets: Cell::new(false),
        draft: RefCell::default(),
    }));
    keys::bind(&mut editor);
    let mut history = History::of_user();
    for entry in history.load() {
        let _ = editor.add_history_entry(entry);
    }
    // A dumb terminal has no external printer, and no line to redraw.
    let has_printer = editor.create_external_printer().is_ok_and(|mut printer| {
        let queue = connection.queue.clone();
        std::thread::Builder::new().spawn(move || while printer.print(queue.take()).is_ok() {}).is_ok()
    });

    let prompt = (PROMPT, colour::prompt(PROMPT));
    let mut remember = |editor: &mut Editor<_, _>, entry: &str| {
        if !entry.trim().is_empty() && editor.add_history_entry(entry.trim_end()).unwrap_or(false) {
            history.add(entry.trim_end());
        }
    };
    while let Ok(edited_code) = connection.ready.recv() {
        if let Some(code) = edited_code {
            remember(&mut editor, &code);
        }
        let entry = loop {
            connection.queue.set_editing(has_printer);
            let read = editor.readline(&prompt);
            connection.queue.set_editing(false);
            match read {
                Ok(entry) => break entry,
                Err(ReadlineError::Interrupted) => {
                    connection.interrupter.interrupt();
                    let _ = connection.messages.send(Message::Interrupt);
                }
                Err(ReadlineError::Io(cause)) if cause.kind() == std::io::ErrorKind::InvalidData => {
                    Notice::error("that is not UTF-8; write other bytes as \\xHH").print();
                }
                Err(cause) => {
                    // An event may be stuck in a loop.
                    connection.interrupter.interrupt();
                    return if matches!(cause, ReadlineError::Eof) { Ok(()) } else { Err(failed(cause)) };
                }
            }
        };
        remember(&mut editor, &entry);
        let _ = connection.messages.send(Message::Entry(entry.into_bytes()));
    }
    Ok(())
}

/// The rustyline helper, which provides completion, hints, highlighting and multi-line input.
struct EditorHelper {
    messages: Sender<Message>,
    marks_brackets: Cell<bool>,
    /// The entry as it was when Enter was last pressed.
    draft: RefCell<Draft>,
}

impl EditorHelper {
    /// Asks the interpreter's thread about the code before the cursor.
    fn ask<T: Send + 'static>(&self, code: &str, timeout: Duration, question: fn(&Scope, &str) -> T) -> Option<T> {
        let ((sender, answer), code) = (mpsc::channel(), code.to_owned());
        self.messages.send(Message::Question(Box::new(move |scope| drop(sender.send(question(scope, &code)))))).ok()?;
        answer.recv_timeout(timeout).ok()
    }
}

impl rustyline::Helper for EditorHelper {}

impl Completer for EditorHelper {
    type Candidate = String;

    fn complete(&self, line: &str, cursor: usize, _: &Context) -> rustyline::Result<(usize, Vec<String>)> {
        let code = &line[..cursor];
        if let Some(space) = space_for_tab(code) {
            return Ok((cursor, vec![space.to_owned()]));
        }
        let found = self.ask(code, COMPLETION_TIMEOUT, commands::complete).unwrap_or_default();
        Ok((found.start, found.candidates))
    }
}

/// Returns what Tab inserts after `code` if there is no name to complete. Without bracketed paste, the tabs that align
/// pasted code arrive as keys, and a list of every name would swallow the text that follows.
fn space_for_tab(code: &str) -> Option<&'static str> {
    if code.rsplit('\n').next().unwrap_or_default().trim().is_empty() {
        return Some(INDENT);
    }
    let is_in_comment = tokens(code.as_bytes()).last().is_some_and(|last| {
        matches!(last.kind, TokenKind::Comment | TokenKind::DocComment) && last.span.end as usize == code.len()
    });
    let has_no_name = completion::Context::at_end_of(code)
        .is_none_or(|at| at.expected == Expected::Word && at.start == code.len() && !code.ends_with('('));
    ((is_in_comment || has_no_name) && !code.trim_start().starts_with(':')).then_some("\t")
}

/// A hint that shows a function's signature. Unlike a `String` hint, the right arrow key does not insert it.
struct Signature(String);

impl Hint for Signature {
    fn display(&self) -> &str {
        &self.0
    }

    fn completion(&self) -> Option<&str> {
        None
    }
}

impl Hinter for EditorHelper {
    type Hint = Signature;

    fn hint(&self, line: &str, cursor: usize, _: &Context) -> Option<Signature> {
        if cursor < line.len() || line.len() > MAX_DECORATED_BYTES || Callee::at_end_of(line).is_none() {
            return None;
        }
        let signature =
            |scope: &Scope, code: &str| Some(Signature(format!("  // {}", scope.callee(code)?.signature())));
        self.ask(line, HINT_TIMEOUT, signature)?
    }
}

impl Highlighter for EditorHelper {
    fn highlight<'l>(&self, line: &'l str, cursor: usize) -> Cow<'l, str> {
        if line.len() > MAX_DECORATED_BYTES {
            return line.into();
        }
        colour::code(line, self.marks_brackets.get().then_some(cursor)).into()
    }

    fn highlight_hint<'h>(&self, hint: &'h str) -> Cow<'h, str> {
        colour::hint(hint).into()
    }

    fn highlight_char(&self, line: &str, _: usize, kind: CmdKind) -> bool {
        self.marks_brackets.set(kind != CmdKind::ForcedRefresh);
        line.len() <= MAX_DECORATED_BYTES
    }
}

impl Validator for EditorHelper {
    fn validate(&self, context: &mut ValidationContext) -> rustyline::Result<ValidationResult> {
        let mut draft = self.draft.take();
        draft.set_text(context.input().as_bytes());
        if !draft.is_incomplete() {
            return Ok(ValidationResult::Valid(None));
        }
        self.draft.replace(draft);
        Ok(ValidationResult::Incomplete)
    }
}
