//! The case format: a script, then blocks of expected output.

use std::fmt::Write;
use std::path::{Path, PathBuf};

use tscript::{Dialect, Engine, Limits};
use tscript_grammar::lossy_text;

use crate::Error;

pub(crate) const HEADER: &[u8] = b"//---";
pub(crate) const OUTPUT: &[u8] = b"//>";

/// A script, and the output that it is expected to print on each engine that it tests.
#[derive(Clone, Debug)]
pub struct Case {
    /// The path under which the script runs.
    pub(crate) game_path: &'static str,
    pub(crate) script: Vec<u8>,
    pub(crate) blocks: Vec<Block>,
}

#[derive(Clone, Debug)]
pub(crate) struct Block {
    pub(crate) engines: Vec<Engine>,
    pub(crate) output: Vec<u8>,
    /// The number of the line that starts the block.
    pub(crate) line: usize,
}

impl Case {
    /// Reads a case from a file.
    pub fn read(path: impl AsRef<Path>) -> Result<Self, Error> {
        Self::parse(&path, &read_file(path.as_ref())?)
    }

    /// Parses a case from the contents of a file. `path` appears in errors, and its extension determines the name under
    /// which the script runs.
    pub fn parse(path: impl AsRef<Path>, bytes: &[u8]) -> Result<Self, Error> {
        let case = Self::parse_script(path.as_ref(), bytes)?;
        if case.blocks.is_empty() { Err(no_blocks(path.as_ref())) } else { Ok(case) }
    }

    /// Parses a case that may have no block yet.
    pub(crate) fn parse_script(path: &Path, bytes: &[u8]) -> Result<Self, Error> {
        let blocks = blocks(&tscript_grammar::decode(bytes)).map_err(|(line, cause)| {
            let path = PathBuf::from(path);
            Error::Malformed { path, line, cause }
        })?;
        let is_tscript = has_extension(path, "tscript");
        Ok(Self {
            game_path: if is_tscript { "base/case.tscript" } else { "base/case.cs" },
            script: bytes.to_vec(),
            blocks,
        })
    }

    /// Replaces the case's script with a compiled script, which runs with no source file beside it.
    #[must_use]
    pub fn compiled(self, dso: Vec<u8>) -> Self {
        Self { game_path: "base/case.cs.dso", script: dso, ..self }
    }

    /// Returns the engines for which the case has a block, in the order of [`Engine::all`].
    pub fn engines(&self) -> impl Iterator<Item = Engine> {
        Engine::all().filter(|&engine| self.expected_for(engine).is_some())
    }

    /// Returns the output that the case expects from an engine, with a newline after each line.
    pub fn expected_for(&self, engine: Engine) -> Option<&[u8]> {
        let block = self.blocks.iter().find(|block| block.engines.contains(&engine))?;
        Some(&block.output)
    }

    /// Returns the dialects for which the case has a block. A block for any other engine of a dialect's family does
    /// not count; [`Case::engines`] lists every engine.
    pub fn dialects(&self) -> impl Iterator<Item = Dialect> {
        Dialect::ALL.into_iter().filter(|&dialect| self.expected(dialect).is_some())
    }

    /// Returns the output that the case expects from the engine that `dialect` stands for.
    pub fn expected(&self, dialect: Dialect) -> Option<&[u8]> {
        self.expected_for(dialect.into())
    }
}

pub(crate) fn has_extension(path: &Path, extension: &str) -> bool {
    path.extension().is_some_and(|found| found.eq_ignore_ascii_case(extension))
}

pub(crate) fn read_file(path: &Path) -> Result<Vec<u8>, Error> {
    let read = path.metadata().and_then(|found| {
        if found.len() > Limits::default().file_bytes as u64 {
            return Err(std::io::ErrorKind::FileTooLarge.into());
        }
        std::fs::read(path)
    });
    read.map_err(|cause| Error::Unreadable { path: path.to_owned(), cause })
}

/// Splits a file into lines, which may end in LF, CRLF or CR.
pub(crate) fn lines(text: &[u8]) -> impl Iterator<Item = &[u8]> {
    text.split(|&byte| byte == b'\n')
        .flat_map(|line| line.strip_suffix(b"\r").unwrap_or(line).split(|&byte| byte == b'\r'))
}

fn blocks(source: &[u8]) -> Result<Vec<Block>, (usize, String)> {
    let mut blocks: Vec<Block> = Vec::new();
    let mut lines = lines(source).map(<[u8]>::trim_ascii_start).zip(1..).peekable();
    while let Some((line, number)) = lines.next() {
        let at_line = |cause| (number, cause);
        if let Some(names) = line.strip_prefix(HEADER) {
            let names = lossy_text(names).to_lowercase();
            let names: Vec<_> = names.split([' ', '\t', ',']).filter(|n| !n.is_empty()).collect();
            // Scripts also use `//---` for ordinary comments, such as `//--- OBJECT WRITE BEGIN ---`.
            let is_header = names.iter().any(|name| name.parse::<Engine>().is_ok())
                || lines.peek().is_some_and(|(next, _)| next.starts_with(OUTPUT));
            if is_header {
                let engines = header(&names, &blocks).map_err(at_line)?;
                blocks.push(Block { engines, output: Vec::new(), line: number });
            }
        } else if let Some(block) = blocks.last_mut() {
            if let Some(text) = line.strip_prefix(OUTPUT) {
                let text = text.strip_prefix(b" ").unwrap_or(text);
                unescape(text, &mut block.output).map_err(at_line)?;
                block.output.push(b'\n');
            } else if !line.is_empty() && !line.starts_with(b"//") {
                let cause = "a line of expected output must start with `//>`, and the script must \
                    come before the first block";
                return Err(at_line(cause.to_owned()));
            }
        }
    }
    Ok(blocks)
}

/// Returns the error for a script that has no expected output.
pub(crate) fn no_blocks(path: &Path) -> Error {
    let cause = format!(
        "this case has no expected output: end it with a line such as `//--- {}` \
        and a `//> ` line for each line that it prints",
        Engine::default()
    );
    Error::Malformed { path: path.to_owned(), line: 1, cause }
}

fn header(names: &[&str], earlier: &[Block]) -> Result<Vec<Engine>, String> {
    if names.is_empty() {
        return Err("this block names no dialect".to_owned());
    }
    let parse = |name: &&str| {
        let engine = parse_engine(name)?;
        if earlier.iter().any(|block| block.engines.contains(&engine)) {
            return Err(format!("`{engine}` already has a block"));
        }
        Ok(engine)
    };
    names.iter().map(parse).collect()
}

pub(crate) fn parse_engine(name: &str) -> Result<Engine, String> {
    name.parse().map_err(|_| {
        let known = Engine::all().map(Engine::name).collect::<Vec<_>>().join(", ");
        format!("`{}` is not a dialect; they are {known}", name.escape_debug())
    })
}

fn unescape(mut text: &[u8], out: &mut Vec<u8>) -> Result<(), String> {
    let digit = |byte: &u8| char::from(*byte).to_digit(16);
    loop {
        text = match text {
            [] => return Ok(()),
            [b'\\', rest @ ..] => {
                let byte = match rest {
                    [b'x', high, low, ..] => digit(high).zip(digit(low)),
                    _ => None,
                };
                let (high, low) =
                    byte.ok_or(r"a backslash must start `\xHH`; write `\x5c` for the backslash itself")?;
                out.push((high << 4 | low) as u8);
                &rest[3..]
            }
            [byte, rest @ ..] => {
                out.push(*byte);
                rest
            }
        };
    }
}

/// Escapes a line of output as it would be written in a block.
pub(crate) fn escape(line: &[u8]) -> String {
    let mut text = String::new();
    for (at, &byte) in line.iter().enumerate() {
        let is_inner_space = byte == b' ' && at + 1 < line.len();
        if is_inner_space || byte.is_ascii_graphic() && byte != b'\\' {
            text.push(char::from(byte));
        } else {
            let _ = write!(text, "\\x{byte:02x}");
        }
    }
    text
}

#[cfg(test)]
mod tests {
    use super::*;

    const CASE: &str = "//--- OBJECT WRITE BEGIN ---\necho(1);\n\n//--- tge t3d3\n//> a\\x5c\\x20\n//>\n\n//--- t2d\n";

    #[test]
    fn a_case_reads_the_same_however_it_was_saved() {
        let utf16 = "\u{feff}".encode_utf16().chain(CASE.encode_utf16());
        for bytes in [
            CASE.into(),
            CASE.trim_end().into(),
            CASE.replace('\n', "\r\n").into(),
            CASE.replace('\n', "\r").into(),
            format!("\u{feff}{CASE}\x1a\0\0").into(),
            utf16.flat_map(u16::to_le_bytes).collect::<Vec<u8>>(),
        ] {
            let case = Case::parse("a.cs", &bytes).unwrap();
            assert_eq!(case.expected(Dialect::T3d3), Some(&b"a\\ \n\n"[..]));
            assert_eq!(case.expected(Dialect::T2d), Some(&b""[..]));
            assert_eq!(case.expected(Dialect::T3d4), None);
        }
    }

    #[test]
    fn a_malformed_case_names_its_line() {
        for (source, message) in [
            ("echo(1);", "a.cs:1: this case has no expected output"),
            ("\n//--- t3d5\n//> 1", "a.cs:2: `t3d5` is not a dialect"),
            ("//--- tge\n//--- t2d tge", "a.cs:2: `tge` already has a block"),
            ("//---\n//> 1", "a.cs:1: this block names no dialect"),
            ("//--- tge\n//> a\\b", "a.cs:2: a backslash must start"),
            ("//--- tge\n//> 1\n2", "a.cs:3: a line of expected output"),
        ] {
            let error = Case::parse("a.cs", source.as_bytes()).unwrap_err().to_string();
            assert!(error.starts_with(message), "{error}");
        }
    }

    #[test]
    fn every_byte_survives_escaping() {
        let line: Vec<u8> = (0..=255).chain([b' ']).collect();
        let mut read = Vec::new();
        unescape(escape(&line).trim_end().as_bytes(), &mut read).unwrap();
        assert_eq!(read, line);
    }
}
