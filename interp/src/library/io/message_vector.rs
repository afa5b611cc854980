//! The MessageVector class: a list of lines, each with a number as its tag, such as the lines of a chat.

use std::collections::VecDeque;

use tscript_sim::{NativeData, Text, TextBuf};

use super::lines::LINE_END;
use super::{expand_from, files, or_warn};
use crate::library::Library;
use crate::library::text::{expand_escapes, int, position};
use crate::runtime::{Env, Heap, Host, This, Uses};
use crate::{DiagnosticKind, Result};

#[derive(Clone, Default)]
struct Line {
    text: Text,
    tag: i32,
}

#[derive(Default)]
struct Lines(VecDeque<Line>);

impl NativeData for Lines {
    fn heap_bytes(&self) -> usize {
        self.0.capacity() * size_of::<Line>() + self.0.iter().map(|line| line.text.heap_bytes()).sum::<usize>()
    }
}

fn lines<'e>(env: &'e mut Env<impl Uses<Heap>>, this: This) -> &'e mut VecDeque<Line> {
    &mut env.data::<Lines>(this).0
}

pub(super) fn register(lib: &mut Library) {
    lib.class("MessageVector", "SimObject");
    adding(lib);
    removing(lib);
    reading(lib);
    lib.method(
        "MessageVector::dump(path, header)",
        "Writes a file with the header, the number of lines, and each line as its tag, a space and its escaped text.",
        dump,
    );
}

/// Charges for moving the lines between a position and the nearer end.
fn charge_for_moving(env: &mut Env<Heap>, this: This, index: usize) {
    let moved = index.min(lines(env, this).len().saturating_sub(index));
    env.meter().charge_bytes(moved * size_of::<Line>());
}

/// Inserts a line, and returns false if the index is past the end.
fn insert(env: &mut Env<Heap>, this: This, index: usize, text: Text, tag: Option<i32>) -> Result<bool> {
    let (count, capacity) = (lines(env, this).len(), lines(env, this).capacity());
    if index > count {
        return Ok(false);
    }
    let _growth = env.reserve(if count == capacity { 2 * capacity * size_of::<Line>() } else { 0 })?;
    charge_for_moving(env, this, index);
    lines(env, this).insert(index, Line { text, tag: tag.unwrap_or(0) });
    Ok(true)
}

fn adding(lib: &mut Library) {
    lib.method(
        "MessageVector::pushBackLine(text, tag)",
        "Adds a line at the end. `tag` is an integer, and 0 by default.",
        |env: &mut Env<Heap>, this: This, text: Text, tag: Option<i32>| {
            let end = lines(env, this).len();
            insert(env, this, end, text, tag).map(drop)
        },
    );
    lib.method(
        "MessageVector::pushFrontLine(text, tag)",
        "Adds a line at the start.",
        |env: &mut Env<Heap>, this: This, text: Text, tag: Option<i32>| insert(env, this, 0, text, tag).map(drop),
    );
    lib.method(
        "MessageVector::insertLine(index, text, tag)",
        "Inserts a line at `index`. Returns false if that is past the end.",
        |env: &mut Env<Heap>, this: This, index: i32, text: Text, tag: Option<i32>| {
            insert(env, this, index as usize, text, tag)
        },
    );
}

/// Warns if a line is missing.
fn expect_line(env: &mut Env<Heap>, line: Option<Line>) -> Option<Line> {
    if line.is_none() {
        env.warn(DiagnosticKind::Arguments, "the MessageVector has no such line");
    }
    line
}

fn removing(lib: &mut Library) {
    let pop = |pop: fn(&mut VecDeque<Line>) -> Option<Line>| {
        move |env: &mut Env<Heap>, this: This| {
            let line = pop(lines(env, this));
            expect_line(env, line).is_some()
        }
    };
    lib.method(
        "MessageVector::popBackLine()",
        "Removes the last line. If there is none, warns and returns false.",
        pop(VecDeque::pop_back),
    );
    lib.method(
        "MessageVector::popFrontLine()",
        "Removes the first line. If there is none, warns and returns false.",
        pop(VecDeque::pop_front),
    );
    lib.method(
        "MessageVector::deleteLine(index)",
        "Removes the line at `index`, and returns whether there was one.",
        |env: &mut Env<Heap>, this: This, index: i32| {
            charge_for_moving(env, this, index as usize);
            lines(env, this).remove(index as usize).is_some()
        },
    );
    lib.method("MessageVector::clear()", "Removes all lines.", |env: &mut Env<Heap>, this: This| {
        let count = std::mem::take(lines(env, this)).len();
        env.meter().charge_bytes(count * size_of::<Line>());
    });
}

fn reading(lib: &mut Library) {
    let line_at = |env: &mut Env<Heap>, this: This, index: i32| {
        let line = lines(env, this).get(index as usize).cloned();
        expect_line(env, line).unwrap_or_default()
    };
    let index_of = |env: &mut Env<Heap>, this: This, tag: i32| {
        env.meter().clone().each(lines(env, this).iter()).position(|line| line.tag == tag)
    };
    lib.method("MessageVector::getNumLines()", "Returns the number of lines.", |env: &mut Env<Heap>, this: This| {
        int(lines(env, this).len())
    });
    lib.method(
        "MessageVector::getLineText(index)",
        "Returns the text of the line at `index`. If there is none, warns and returns empty text.",
        move |env: &mut Env<Heap>, this: This, index: i32| line_at(env, this, index).text,
    );
    lib.method(
        "MessageVector::getLineTag(index)",
        "Returns the tag of the line at `index`. If there is none, warns and returns 0.",
        move |env: &mut Env<Heap>, this: This, index: i32| line_at(env, this, index).tag,
    );
    lib.method(
        "MessageVector::getLineIndexByTag(tag)",
        "Returns the index of the first line with this tag, or -1.",
        move |env: &mut Env<Heap>, this: This, tag: i32| position(index_of(env, this, tag)),
    );
    lib.method(
        "MessageVector::getLineTextByTag(tag)",
        "Returns the text of the first line with this tag, or empty text.",
        move |env: &mut Env<Heap>, this: This, tag: i32| {
            index_of(env, this, tag).map(|index| lines(env, this)[index].text.clone())
        },
    );
}

fn dump(env: &mut Env<(Heap, Host)>, this: This, path: Text, header: Option<Text>) -> Result<()> {
    let path = expand_from(env, &path, None);
    let Some(path) = or_warn(env, path) else { return Ok(()) };
    let (mut file, count) = (TextBuf::new(env.meter()), lines(env, this).len());
    file.put_all([&header.unwrap_or_default()[..], LINE_END, count.to_string().as_bytes(), LINE_END])?;
    for index in 0..count {
        env.meter().spend(2)?;
        let Line { text, tag } = lines(env, this)[index].clone();
        file.put_all([format!("{tag} ").as_bytes(), &expand_escapes(env, text)?, LINE_END])?;
    }
    files::write(env, &path, &file).map(drop)
}
