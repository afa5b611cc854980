//! Compiles Lua source: Lua checks it, the rewriter changes it, and Lua compiles the result.

use mlua::chunk::ChunkMode;
use mlua::{Function, MultiValue, Table, Value};
use tscript::{Error, ErrorKind, ForeignFile, Interpreter, Location, Result};

use crate::errors::Reported;
use crate::rewrite::{self, Options, Rewritten};
use crate::state::{State, with_enough_stack};

/// Estimates of the memory that compiling takes, for each token and for each byte of the source.
const BYTES_PER_TOKEN: usize = 160;
const BYTES_PER_BYTE: usize = 4;

/// Lua walks a list of jumps for each one that it adds, so a long chain of `or` takes quadratic time to compile.
const JUMP_PAIRS_PER_STEP: u64 = 256;

/// Lua source and the settings for compiling it.
pub(crate) struct Chunk<'c> {
    /// The name that Lua keeps: `@` and a path, or `=` and any other text.
    pub(crate) name: &'c str,
    pub(crate) source: &'c [u8],
    pub(crate) is_reload: bool,
    /// The table of the global variables, if it is not the usual one.
    pub(crate) environment: Option<Table>,
}

impl Chunk<'_> {
    pub(crate) fn new<'c>(name: &'c str, source: &'c [u8]) -> Chunk<'c> {
        Chunk { name, source, is_reload: false, environment: None }
    }

    fn location(&self, line: u32) -> Location {
        Location::new(self.name.get(1..).unwrap_or_default(), line)
    }

    fn location_of_offset(&self, offset: usize) -> Location {
        let before = self.source.get(..offset).unwrap_or_default();
        let line_ends = memchr::memchr2_iter(b'\n', b'\r', before).filter(|&at| !before[at..].starts_with(b"\r\n"));
        self.location(line_ends.count() as u32 + 1)
    }
}

/// Returns a file's source without a byte-order mark and without the text of a first line that begins with `#`.
fn without_preamble(bytes: &[u8]) -> &[u8] {
    let source = bytes.strip_prefix("\u{feff}".as_bytes()).unwrap_or(bytes);
    let first_line = || memchr::memchr2(b'\n', b'\r', source).unwrap_or(source.len());
    &source[if source.starts_with(b"#") { first_line() } else { 0 }..]
}

impl State {
    /// Returns the top level of a file.
    pub(crate) fn compile_file(&self, vm: &mut Interpreter, file: &ForeignFile) -> Result<Function> {
        self.follow_limits(vm)?;
        let locals = match self.file_locals.raw_get(file.path).reported()? {
            Some(locals) => locals,
            None => self.lua.create_table().reported()?,
        };
        let name = format!("@{}", file.path);
        let chunk = Chunk { is_reload: file.is_reload, ..Chunk::new(&name, without_preamble(file.bytes)) };
        let top_level = with_enough_stack(|| self.compile(vm, &chunk, &locals))?;
        self.file_locals.raw_set(file.path, locals).reported()?;
        self.stack.titles.raw_set(&top_level, "top level").reported()?;
        Ok(top_level)
    }

    /// Compiles a script's source, under the limits and the policy. `locals` receives its top-level locals.
    pub(crate) fn compile(&self, vm: &mut Interpreter, chunk: &Chunk, locals: &Table) -> Result<Function> {
        self.make_room(vm, 0)?;
        self.budget.pay_for_bytes(chunk.source.len())?;
        let (tokens, jumps) = rewrite::count_tokens_and_jumps(chunk.source);
        self.budget.meter.spend((jumps as u64).saturating_pow(2) / JUMP_PAIRS_PER_STEP)?;
        let bytes = tokens * BYTES_PER_TOKEN + chunk.source.len() * BYTES_PER_BYTE;
        self.make_room(vm, bytes)?;
        self.budget.pay_for_bytes(bytes)?;
        self.load(chunk, "=", chunk.source)?;
        let rewritten = self.rewrite(chunk)?;
        for &(feature, offset) in &rewritten.features {
            vm.require_feature(feature).map_err(|error| error.at(chunk.location_of_offset(offset)))?;
        }
        if rewritten.has_long_string {
            self.budget.long_strings.raw_set("exists", true).reported()?;
        }
        self.link(chunk, &rewritten, locals)
    }

    /// Compiles one of the library's scripts, to which neither the limits nor the policy apply.
    pub(crate) fn compile_library(&self, chunk: &Chunk) -> Result<Function> {
        self.link(chunk, &self.rewrite(chunk)?, &self.lua.create_table().reported()?)
    }

    fn rewrite(&self, chunk: &Chunk) -> Result<Rewritten> {
        let options = Options { is_reload: chunk.is_reload, library_names: &self.library_names.borrow() };
        rewrite::rewrite(chunk.source, &options).map_err(|(message, offset)| {
            Error::with_kind(ErrorKind::Syntax, message).at(chunk.location_of_offset(offset))
        })
    }

    fn link(&self, chunk: &Chunk, rewritten: &Rewritten, locals: &Table) -> Result<Function> {
        let support = self.support()?.upvalues.iter().cloned();
        let arguments: MultiValue = std::iter::once(Value::Table(locals.clone())).chain(support).collect();
        self.load(chunk, chunk.name, &rewritten.source)?.call(arguments).reported()
    }

    /// Lets Lua compile text. It refuses a binary chunk.
    fn load(&self, chunk: &Chunk, name: &str, source: &[u8]) -> Result<Function> {
        let mut loader = self.lua.load(source).set_name(name).set_mode(ChunkMode::Text);
        if let Some(environment) = &chunk.environment {
            loader = loader.set_environment(environment.clone());
        }
        let message = match loader.into_function() {
            Err(mlua::Error::SyntaxError { message, .. } | mlua::Error::RuntimeError(message)) => message,
            other => return other.reported(),
        };
        let position =
            message.split_once(": ").and_then(|(start, rest)| Some((start.rsplit_once(':')?.1.parse().ok()?, rest)));
        let (line, cause) = position.unwrap_or((1, &message));
        let cause = if cause.starts_with("C stack overflow") { "the code is nested too deeply" } else { cause };
        Err(Error::with_kind(ErrorKind::Syntax, cause).at(chunk.location(line)))
    }
}
