//! The `save` method, which writes an object and its members as a script that recreates them.

mod layout;
mod writer;

use tscript_files::FileError;
use tscript_sim::{ObjectId, Text, TextBuf};

use self::layout::Layout;
use super::lines::{LINE_END, lines};
use super::script_text::Script;
use super::{expand, files, or_warn};
use crate::library::Library;
use crate::runtime::{Definitions, Env, Heap, Host, This};
use crate::{DiagnosticKind, Result};

const BEGIN: &[u8] = b"//--- OBJECT WRITE BEGIN ---";
const END: &[u8] = b"//--- OBJECT WRITE END ---";
/// The levels of source nesting that a field's value needs beyond those of its object.
const VALUE_NESTING: usize = 8;

type SaveEnv<'v> = Env<'v, (Heap, Definitions, Host)>;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Members {
    All,
    Selected,
}

pub(super) fn register(lib: &mut Library) {
    lib.method(
        "SimObject::save(path, selectedOnly, prefix)",
        "Writes script code that recreates the object and its members, and returns whether it succeeded. In \
         an existing file, code outside the `OBJECT WRITE` marker comments is kept.",
        |env: &mut SaveEnv, This(id): This, path: Text, selected_only: Option<bool>, prefix: Option<Text>| {
            let members = if selected_only == Some(true) { Members::Selected } else { Members::All };
            let Some(script) = script(env, id, members)? else { return Ok(false) };
            let path = expand(env, &path);
            let Some(path) = or_warn(env, path) else { return Ok(false) };
            let old = match files::read_for_decoding(env, &path)? {
                Err(FileError::NotFound(_)) => Ok(None),
                old => old.map(Some),
            };
            let Some(old) = or_warn(env, old) else { return Ok(false) };
            let source = tscript_grammar::decode(old.as_ref().map_or(&[], |(bytes, _)| bytes));
            let prefix = prefix.filter(|_| !script.is_empty()).unwrap_or_default();
            let new = between_markers(env, &path, &source, [&prefix, &script])?;
            files::write(env, &path, &new)
        },
    );
}

/// Returns `old` with `parts` in place of the text between its markers. If `old` has no markers, appends a marked
/// section.
fn between_markers(env: &mut SaveEnv, path: &str, old: &[u8], parts: [&[u8]; 2]) -> Result<TextBuf> {
    let meter = env.meter().clone();
    let (mut new, mut lines) = (TextBuf::new(&meter), meter.each(lines(old)).peekable());
    while let Some(line) = lines.next_if(|line| line.trim_ascii() != BEGIN) {
        new.put_all([line, LINE_END])?;
    }
    new.make_room(BEGIN.len() + parts[0].len() + parts[1].len() + END.len() + 2 * LINE_END.len())?;
    new.put_all([BEGIN, LINE_END, parts[0], parts[1], END, LINE_END])?;
    if lines.next().is_some() && !lines.any(|line| line.trim_ascii() == END) {
        let message =
            format!("`{path}` has no `OBJECT WRITE END` marker, so all that follows the first marker is replaced");
        env.warn(DiagnosticKind::File, message);
    }
    new.put_all(lines.flat_map(|line| [line, LINE_END]))?;
    Ok(new)
}

/// Returns the script that recreates an object, and warns about what it leaves out. Warns and returns `None` if the
/// script would nest too deeply to parse.
pub(super) fn script(env: &mut SaveEnv, id: ObjectId, members: Members) -> Result<Option<Script>> {
    let layout = Layout::new(env, id, members)?;
    let max_nesting = env.limits().nesting;
    if layout.nodes.iter().any(|node| node.depth + VALUE_NESTING > max_nesting) {
        env.warn(DiagnosticKind::File, "nothing is written: the objects nest too deeply to be read back");
        return Ok(None);
    }
    let (script, losses) = writer::write(env, &layout)?;
    losses.warn(env);
    Ok(Some(script))
}
