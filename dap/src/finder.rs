//! Finds the script and the line that an editor's breakpoint refers to.

use std::path::Path;
use std::sync::Arc;

use tscript::{Breakpoint, Interpreter};

use crate::client::Client;
use crate::disk::{self, Standing};
use crate::served::{self, Served, Source};

pub(crate) struct Finder<'a> {
    pub(crate) vm: &'a mut Interpreter,
    pub(crate) client: &'a Client,
    pub(crate) served: &'a Served,
    /// Whether `vm` is the program's. Before a launch it is an empty interpreter, which can only find lines.
    pub(crate) has_program: bool,
}

/// The script that an editor's source stands for.
pub(crate) struct Target {
    /// The names under which the interpreter may run the script.
    names: Vec<String>,
    /// The text, if another script may have one of those names.
    text: Option<Arc<[u8]>>,
    /// The lines at which a run can stop, in order.
    lines: Vec<u32>,
    /// The reason that the program may never run the script.
    pub(crate) doubt: Option<&'static str>,
}

impl Finder<'_> {
    pub(crate) fn target(&mut self, source: &Source) -> Result<Target, String> {
        let path = source.path.as_deref().filter(|_| source.source_reference.unwrap_or(0) == 0);
        match path.and_then(|path| Some((path, disk::read(path.as_ref())?))) {
            Some((path, bytes)) => self.on_disk(path, &bytes),
            None => self.served(source),
        }
    }

    fn on_disk(&mut self, path: &str, bytes: &[u8]) -> Result<Target, String> {
        let text = served::text_of(path, bytes)?;
        let lines = self.lines(&Path::new(path).file_name().unwrap_or_default().to_string_lossy(), &text)?;
        match self.client.disk.borrow_mut().standing(self.vm, path.as_ref(), bytes) {
            Standing::Script(names) => Ok(Target { names, text: None, lines, doubt: None }),
            Standing::Replaced(name) => Err(format!("this file does not run, because another `{name}` replaces it")),
            Standing::Outside(names) => {
                let doubt = self.has_program.then_some("this file is none of the program's files");
                Ok(Target { names, text: Some(text.into()), lines, doubt })
            }
        }
    }

    fn served(&mut self, source: &Source) -> Result<Target, String> {
        let script = self.served.find(source, self.vm)?;
        // A path that is not on disk must not stand for a file that is, just because it ends with the same name.
        if source.source_reference.unwrap_or(0) == 0
            && self.client.disk.borrow().file_of(self.vm, &script.name).is_some()
        {
            return Err("this file cannot be read".into());
        }
        let lines = self.lines(&script.name, &script.text)?;
        Ok(Target { names: vec![script.name.clone()], text: Some(script.text[..].into()), lines, doubt: None })
    }

    fn lines(&mut self, name: &str, text: &[u8]) -> Result<Vec<u32>, String> {
        let name = tscript_dso::source_path(name).unwrap_or(name);
        self.vm.breakpoint_lines(name, text).map_err(|error| error.to_string())
    }
}

impl Target {
    /// Returns the first line with code from a line in the editor's numbering on.
    pub(crate) fn line_from(&self, line: u32, client: &Client) -> Result<u32, String> {
        let next = self.lines.get(self.lines.partition_point(|&with_code| client.line(with_code) < line));
        next.copied().ok_or("there is no code from this line on".to_owned())
    }

    pub(crate) fn breakpoints(&self, line: u32) -> Vec<Breakpoint> {
        let in_text = |breakpoint| {
            self.text.iter().fold(breakpoint, |breakpoint: Breakpoint, text| breakpoint.in_text(text.clone()))
        };
        self.names.iter().map(|name| in_text(Breakpoint::line(name, line))).collect()
    }
}
