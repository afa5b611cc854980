//! Reads a project file, and says where it is wrong.

use std::fs::File;
use std::io::Read;
use std::ops::Range;
use std::path::{Path, PathBuf};

use path_slash::PathExt;
use toml::Spanned;
use toml::de::{DeTable, DeValue};
use tscript::Engine;
use tscript_analysis::lint::{Lint, Target};
use tscript_files::Glob;
use tscript_grammar::lossy_text;

use super::{Config, paths};
use crate::exit::{Outcome, Stop};

const VERSION: &str = "1";
const KEYS: [&str; 9] = ["version", "dialect", "root", "main", "mods", "shims", "exclude", "engine", "check"];
const CHECK_KEYS: [&str; 2] = ["allow", "target"];
const MAX_FILE_BYTES: u64 = 64 << 10;
/// The most characters of a line or a value that a message quotes.
const MAX_QUOTED_CHARS: usize = 200;

type Value<'t> = Spanned<DeValue<'t>>;
type Parsed<T = ()> = Result<T, Mistake>;

struct Mistake {
    span: Range<usize>,
    message: String,
}

fn mistake<T>(at: &Spanned<T>, message: impl Into<String>) -> Mistake {
    Mistake { span: at.span(), message: message.into() }
}

pub(super) fn read(file: &Path) -> Outcome<Config> {
    let mut bytes = Vec::new();
    let read = File::open(file).and_then(|opened| opened.take(MAX_FILE_BYTES + 1).read_to_end(&mut bytes));
    if read.map_err(|cause| Stop::unreadable(file, &cause))? as u64 > MAX_FILE_BYTES {
        return Err(Stop::Usage(format!(
            "`{}` is over the limit of {} KB",
            file.to_slash_lossy(),
            MAX_FILE_BYTES >> 10
        )));
    }
    let text = lossy_text(&tscript_grammar::decode(&bytes)).into_owned();
    let folder = file.parent().filter(|folder| !folder.as_os_str().is_empty()).unwrap_or(Path::new(".")).to_owned();
    let (full_folder, root) = (paths::resolved(&folder), folder.clone());
    let config = Config { file: file.to_owned(), folder, full_folder, root, ..Config::default() };
    let mut reader = Reader { text: &text, config };
    reader.document().map_err(|mistake| Stop::Usage(reader.describe(&mistake)))?;
    Ok(reader.config)
}

struct Reader<'t> {
    text: &'t str,
    config: Config,
}

impl Reader<'_> {
    fn document(&mut self) -> Parsed {
        let table = DeTable::parse(self.text).map_err(|error| {
            let advice = if error.message().contains("escape") { "; write a path with `/`" } else { "" };
            Mistake { span: error.span().unwrap_or(0..0), message: format!("{}{advice}", error.message()) }
        })?;
        // The version comes first, because a later version may have other keys.
        if let Some(version) = table.get_ref().get("version")
            && version.get_ref().as_integer().is_none_or(|number| number.as_str() != VERSION)
        {
            return Err(mistake(version, format!("this release of tscript reads only `version = {VERSION}`")));
        }
        table.get_ref().iter().try_for_each(|(key, value)| {
            match &**key.get_ref() {
                "version" => {}
                "dialect" => self.config.dialect = Some(choice(value, "dialect", Engine::all(), Engine::name)?),
                "root" => self.config.root = self.path(value)?,
                "main" => self.config.main = Some(path_text(value)?),
                "mods" => self.config.mods = each(value, |item| self.path(item))?,
                "shims" => self.config.shims = each(value, |item| self.path(item))?,
                "engine" => self.config.engine = each(value, |item| self.path(item))?,
                "exclude" => self.config.exclusions = each(value, glob)?,
                "check" => self.check(value)?,
                name if CHECK_KEYS.contains(&name) => return Err(mistake(key, format!("`{name}` goes under [check]"))),
                name => return Err(mistake(key, unknown("key", name, &KEYS))),
            }
            Ok(())
        })
    }

    fn check(&mut self, table: &Value) -> Parsed {
        let table = table.get_ref().as_table().ok_or_else(|| mistake(table, "expected the table [check]"))?;
        table.iter().try_for_each(|(key, value)| {
            match &**key.get_ref() {
                "allow" => self.config.allow = each(value, |item| choice(item, "lint", Lint::all(), Lint::name))?,
                "target" => self.config.target = Some(choice(value, "target", Target::engines(), Engine::name)?),
                name if KEYS.contains(&name) => return Err(mistake(key, format!("`{name}` goes above [check]"))),
                name => return Err(mistake(key, unknown("key", name, &CHECK_KEYS))),
            }
            Ok(())
        })
    }

    fn path(&mut self, value: &Value) -> Parsed<PathBuf> {
        let path = self.config.folder.join(path_text(value)?);
        let path = if path.is_absolute() { paths::absolute(&path) } else { paths::from_working_directory(&path) };
        self.config.lines.insert(path.clone(), self.line_of(value.span().start));
        Ok(path)
    }

    fn line_of(&self, offset: usize) -> usize {
        self.text.bytes().take(offset).filter(|&byte| byte == b'\n').count() + 1
    }

    /// Returns the message for a mistake as plain text, because editors show it too.
    fn describe(&self, Mistake { span, message }: &Mistake) -> String {
        let (before, after) = self.text.split_at(self.text.floor_char_boundary(span.start));
        let before = before.rsplit('\n').next().unwrap_or_default();
        let after = after.lines().next().unwrap_or_default();
        let (line, column) = (self.line_of(span.start), before.chars().count());
        let heading = format!("{}:{line}:{}: {message}", self.config.file.to_slash_lossy(), column + 1);
        if column >= MAX_QUOTED_CHARS {
            return heading;
        }
        let marked = after[..after.floor_char_boundary(span.len())].chars().count().clamp(1, MAX_QUOTED_CHARS - column);
        let (excerpt, gutter) = (quoted(&format!("{before}{after}")), " ".repeat(line.to_string().len()));
        format!("{heading}\n{line} | {excerpt}\n{gutter} | {}{}", " ".repeat(column), "^".repeat(marked))
    }
}

fn quoted(text: &str) -> String {
    text.chars().take(MAX_QUOTED_CHARS).map(|c| if c.is_control() { ' ' } else { c }).collect()
}

fn text<'v>(value: &'v Value) -> Parsed<&'v str> {
    let found = value.get_ref();
    found.as_str().ok_or_else(|| mistake(value, format!("expected text in quotes, not this {}", found.type_str())))
}

/// Returns a path with forward slashes, so that a file written on Windows works everywhere.
fn path_text(value: &Value) -> Parsed<String> {
    match text(value)? {
        "" => Err(mistake(value, "the path is empty")),
        path if path.contains(char::is_control) => Err(mistake(value, "`\\` starts an escape; write a path with `/`")),
        path if path.contains(char::REPLACEMENT_CHARACTER) => Err(mistake(value, "the path is not in UTF-8")),
        path => Ok(path.replace('\\', "/")),
    }
}

fn glob(value: &Value) -> Parsed<Glob> {
    Glob::new(&path_text(value)?).map_err(|cause| mistake(value, format!("this is no glob: {}", quoted(&cause))))
}

/// Reads each item of an array. A single value counts as an array of one.
fn each<T>(value: &Value, read: impl FnMut(&Value) -> Parsed<T>) -> Parsed<Vec<T>> {
    value.get_ref().as_array().map_or(std::slice::from_ref(value), |items| items).iter().map(read).collect()
}

/// Reads the name of one of `all`, in any letter case.
fn choice<T: Copy>(value: &Value, noun: &str, all: impl Iterator<Item = T>, name: fn(T) -> &'static str) -> Parsed<T> {
    let (written, all): (_, Vec<_>) = (text(value)?, all.collect());
    let found = all.iter().copied().find(|&item| name(item).eq_ignore_ascii_case(written));
    found.ok_or_else(|| mistake(value, unknown(noun, written, &all.into_iter().map(name).collect::<Vec<_>>())))
}

/// Returns the message for a name that is none of `known`, with the nearest one or else all of them.
fn unknown(noun: &str, written: &str, known: &[&str]) -> String {
    const LEAST_SIMILARITY: f64 = 0.75;
    let written = quoted(written);
    let similarities = known.iter().map(|name| (strsim::jaro_winkler(&written.to_lowercase(), name), name));
    match similarities.max_by(|a, b| a.0.total_cmp(&b.0)).filter(|(similarity, _)| *similarity >= LEAST_SIMILARITY) {
        Some((_, near)) => format!("unknown {noun} `{written}`; did you mean `{near}`?"),
        None => format!("unknown {noun} `{written}`; choose from {}", known.join(", ")),
    }
}
