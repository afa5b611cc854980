//! Writes new expected output into a case's file, and keeps every other byte of it.

use std::io;
use std::path::Path;

use tscript::{Engine, FileSystem, Folder};
use tscript_grammar::{Encoding, decode, lossy_text};

use crate::Case;
use crate::case::{Block, HEADER, OUTPUT, escape, read_file};

/// The new output of some engines.
type Recorded = [(Engine, Vec<u8>)];

/// Replaces a case's file atomically. `path` has no symbolic links.
pub(crate) fn save(path: &Path, case: &Case, recorded: &Recorded) -> io::Result<()> {
    let old_text = decode(&case.script);
    let bytes = encoded_like(&case.script, &old_text, &rewritten(&old_text, &case.blocks, recorded));
    let bytes = bytes.ok_or_else(|| io::Error::other("its text is not valid UTF-16"))?;
    if read_file(path).map_err(io::Error::other)? != case.script {
        return Err(io::Error::other("it was changed while it ran"));
    }
    let name = path.file_name().and_then(|name| name.to_str());
    let (folder, name) = path.parent().zip(name).ok_or(io::ErrorKind::InvalidFilename)?;
    Folder::new(folder)?.write(name, &bytes)
}

/// Returns the lines of a text with their ends, which may be LF, CRLF or CR.
fn whole_lines(text: &[u8]) -> Vec<&[u8]> {
    let is_one_line = |&before: &u8, &after: &u8| before != b'\n' && (before != b'\r' || after == b'\n');
    text.chunk_by(is_one_line).collect()
}

fn line_end(line: &[u8]) -> &[u8] {
    &line[line.iter().position(|byte| b"\r\n".contains(byte)).unwrap_or(line.len())..]
}

/// Returns the text of a case with the recorded output. An engine keeps its block if every engine of the block has
/// changed, and otherwise moves to a new block at the end.
fn rewritten(text: &[u8], blocks: &[Block], recorded: &Recorded) -> Vec<u8> {
    let lines = whole_lines(text);
    let end = lines.iter().rev().map(|line| line_end(line)).find(|end| !end.is_empty()).unwrap_or(b"\n");
    let mut writer = Writer { text: Vec::new(), end };
    let mut unplaced: Vec<_> = recorded.iter().collect();
    let is_changed = |engine: &Engine| recorded.iter().any(|(changed, _)| changed == engine);
    let mut drops_output = false;
    for (line, number) in lines.into_iter().zip(1..) {
        let Some(block) = blocks.iter().find(|block| block.line == number) else {
            if !(drops_output && line.trim_ascii_start().starts_with(OUTPUT)) {
                writer.text.extend(line);
            }
            continue;
        };
        let kept: Vec<_> = block.engines.iter().copied().filter(|engine| !is_changed(engine)).collect();
        let first = recorded.iter().find(|(engine, _)| block.engines.contains(engine));
        drops_output = kept.is_empty();
        match first {
            None => writer.text.extend(line),
            Some((_, output)) if kept.is_empty() => {
                let stays = |(engine, own): &mut &(Engine, Vec<u8>)| own == output && block.engines.contains(engine);
                writer.block(unplaced.extract_if(.., stays).map(|(engine, _)| *engine), output);
            }
            Some(_) => writer.block(kept.into_iter(), b""),
        }
    }
    while let Some(&(_, output)) = unplaced.first() {
        writer.leave_empty_line();
        writer.block(unplaced.extract_if(.., |(_, own)| own == output).map(|(engine, _)| *engine), output);
    }
    writer.text
}

struct Writer<'a> {
    text: Vec<u8>,
    end: &'a [u8],
}

impl Writer<'_> {
    fn line(&mut self, start: &[u8], rest: &str) {
        let space = if rest.is_empty() { "" } else { " " };
        self.text.extend([start, space.as_bytes(), rest.as_bytes(), self.end].concat());
    }

    fn block(&mut self, engines: impl Iterator<Item = Engine>, output: &[u8]) {
        self.line(HEADER, &engines.map(Engine::name).collect::<Vec<_>>().join(" "));
        for line in output.split_inclusive(|&byte| byte == b'\n') {
            self.line(OUTPUT, &escape(line.strip_suffix(b"\n").unwrap_or(line)));
        }
    }

    fn leave_empty_line(&mut self) {
        let Some(last) = whole_lines(&self.text).pop() else { return };
        let missing = usize::from(line_end(last).is_empty()) + usize::from(!last.trim_ascii().is_empty());
        self.text.extend(self.end.repeat(missing));
    }
}

/// Returns `new_text` in the encoding of `file`, between the byte order mark and the padding that `old_text` has there.
fn encoded_like(file: &[u8], old_text: &[u8], new_text: &[u8]) -> Option<Vec<u8>> {
    let encode = |text: &[u8]| match Encoding::of(file) {
        Encoding::Utf16Le => lossy_text(text).encode_utf16().flat_map(u16::to_le_bytes).collect(),
        Encoding::Utf16Be => lossy_text(text).encode_utf16().flat_map(u16::to_be_bytes).collect(),
        Encoding::Utf8 | Encoding::Windows1252 => text.to_vec(),
    };
    let mark = Some(encode("\u{feff}".as_bytes())).filter(|mark| file.starts_with(mark)).unwrap_or_default();
    let padding = file.strip_prefix(&*mark)?.strip_prefix(&*encode(old_text))?;
    Some([&mark, &encode(new_text), padding].concat())
}
