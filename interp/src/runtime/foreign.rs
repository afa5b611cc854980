//! The files, the functions and the running calls of *foreign* languages, which are those that the host has added.

use std::rc::Rc;
use std::sync::Arc;

use foldhash::HashMap;
use tscript_sim::{Layer, Name, ObjectId};

use super::HostClosure;
use super::scheduler::Origin;
use crate::source::Source;
use crate::{Location, StackFrame};

/// The running calls of a [`Language`](crate::Language), which the interpreter reads in order to locate a message or
/// to resolve a relative path.
pub trait ForeignStack {
    /// Returns the line that the innermost running code of one of the language's files has reached.
    fn location(&self) -> Option<Location>;

    /// Returns a list of frames for each running call from the interpreter into the language. The calls, and the
    /// frames of each, are in order from the innermost.
    fn frames(&self) -> Vec<Vec<StackFrame>>;
}

/// A function that a foreign language has defined.
pub(crate) struct ForeignFunction {
    /// The index of the language in [`Foreign::languages`].
    pub(crate) language: usize,
    pub(crate) layer: Layer,
    pub(crate) name: Name,
    pub(crate) signature: String,
    pub(crate) location: Location,
    pub(crate) body: HostClosure,
}

/// A running call from the interpreter into a foreign language.
pub(crate) struct ForeignCall {
    pub(crate) language: usize,
    /// The number of the interpreter's frames that are below the call.
    pub(crate) frames_below: usize,
    /// The function that was called, or `None` for the top level of a file.
    pub(crate) function: Option<Rc<ForeignFunction>>,
    pub(crate) this: Option<ObjectId>,
}

#[derive(Default)]
pub(crate) struct Foreign {
    /// Each language, with the extension of its files.
    pub(crate) languages: Vec<(String, Rc<dyn ForeignStack>)>,
    /// The files that have run, by path. They are kept so that messages can show their lines.
    pub(crate) sources: HashMap<Arc<str>, Rc<Source>>,
    /// The running calls, innermost last.
    pub(crate) calls: Vec<ForeignCall>,
}

impl Foreign {
    /// Returns the index of the language that runs a file. The latest language for an extension wins.
    pub(crate) fn language_of(&self, path: &str) -> Option<usize> {
        let (_, extension) = path.rsplit_once('.')?;
        self.languages.iter().rposition(|(own, _)| own.eq_ignore_ascii_case(extension))
    }

    /// Returns the source and the span of a line in a foreign file.
    pub(crate) fn place_of(&self, location: &Location) -> Origin {
        let source = self.sources.get(&location.file)?;
        Some((source.clone(), source.span_of_line(location.line)?))
    }

    /// Returns the line that the innermost call has reached.
    #[cold]
    pub(crate) fn running_place(&self) -> Origin {
        let call = self.calls.last()?;
        let location = self.languages[call.language].1.location();
        self.place_of(location.as_ref().or(call.function.as_ref().map(|function| &function.location))?)
    }

    /// Returns the frames of each running call, innermost first, with the number of the interpreter's frames below it.
    pub(crate) fn frames(&self) -> Vec<(usize, Vec<StackFrame>)> {
        let mut lists: Vec<_> = self.languages.iter().map(|_| None).collect();
        let of_call = |call: &ForeignCall| {
            let of_language = || self.languages[call.language].1.frames().into_iter();
            (call.frames_below, lists[call.language].get_or_insert_with(of_language).next().unwrap_or_default())
        };
        self.calls.iter().rev().map(of_call).collect()
    }

    pub(crate) fn heap_bytes(&self) -> usize {
        self.sources.iter().map(|(path, source)| path.len() + source.heap_bytes()).sum()
    }
}
