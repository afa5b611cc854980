//! The keys that the REPL adds to the line editor's own.

use std::sync::{Mutex, PoisonError};

use rustyline::history::History;
use rustyline::{
    Cmd, ConditionalEventHandler, Editor, Event, EventContext, EventHandler, Helper, KeyCode, KeyEvent, Modifiers,
    RepeatCount,
};

pub(super) fn bind(editor: &mut Editor<impl Helper, impl History>) {
    editor.bind_sequence(Event::Any, EventHandler::Conditional(Box::<Keys>::default()));
}

#[derive(Default)]
struct Keys(Mutex<LineEnds>);

impl ConditionalEventHandler for Keys {
    fn handle(&self, event: &Event, _: RepeatCount, _: bool, _: &EventContext) -> Option<Cmd> {
        let key = *event.get(0)?;
        if self.0.lock().unwrap_or_else(PoisonError::into_inner).completes_pair(key) {
            return Some(Cmd::Noop);
        }
        let KeyEvent(code, modifiers) = key;
        (is_return(KeyEvent(code, modifiers - Modifiers::ALT)) && modifiers.contains(Modifiers::ALT))
            .then_some(Cmd::Newline)
    }
}

fn is_return(key: KeyEvent) -> bool {
    matches!(key, KeyEvent(KeyCode::Enter, Modifiers::NONE) | KeyEvent(KeyCode::Char('M'), Modifiers::CTRL))
}

/// Finds the CRLF pairs in the keys. A terminal without bracketed paste sends pasted text as keys, and each half of
/// such a line end would count as Enter.
#[derive(Default)]
struct LineEnds {
    /// Whether the last key ended a line, and may be the first half of a pair.
    is_after_first_half: bool,
    /// Whether the latest line end was a pair. While an entry runs, the terminal turns each CR that arrives into LF, so
    /// the rest of a long paste has two LFs for each pair.
    is_in_pairs: bool,
}

impl LineEnds {
    fn completes_pair(&mut self, key: KeyEvent) -> bool {
        let is_line_feed = key == KeyEvent::from('\n');
        if std::mem::take(&mut self.is_after_first_half) {
            self.is_in_pairs = is_line_feed;
            if is_line_feed {
                return true;
            }
        }
        self.is_after_first_half = is_return(key) || is_line_feed && self.is_in_pairs;
        false
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_the_second_half_of_a_pair_is_dropped() {
        for (keys, kept) in [
            ("a\r\n\r\nb\r\n", "a\r\rb\r"),
            ("a\r\rb\n\nc", "a\r\rb\n\nc"),
            ("a\r\nb\n\n\n\nc\n\n", "a\rb\n\nc\n"),
            ("a\r\nb\rc\n\n", "a\rb\rc\n\n"),
        ] {
            let mut ends = LineEnds::default();
            assert_eq!(keys.chars().filter(|&key| !ends.completes_pair(key.into())).collect::<String>(), kept);
        }
    }
}
