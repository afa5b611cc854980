//! Running the files and the functions of a language that the host has added.

use std::rc::Rc;

use tscript_sim::{ObjectId, Value};

use super::calls::Invocation;
use super::{HostCall, HostFailure, Interpreter};
use crate::bytecode::ForeignRun;
use crate::runtime::{ForeignCall, ForeignFunction, ForeignStack, Function, catch_panic};
use crate::source::Source;
use crate::{ErrorKind, Result};

/// A script language besides TorqueScript, whose files `exec`, [`Job::file`](crate::Job::file) and
/// [`reload`](Interpreter::reload) can run. Its code is called *foreign*. Add it with
/// [`Builder::language`](crate::Builder::language).
///
/// Foreign code works on the interpreter through the public API, as a native does, and pays through the
/// [`Meter`](crate::Meter). A job cannot pause inside it.
pub trait Language: ForeignStack + 'static {
    /// Returns the extension of the language's files, without its dot.
    fn extension(&self) -> &str;

    /// Compiles a file without running it. An error of kind [`ErrorKind::Syntax`] or [`ErrorKind::Forbidden`] is
    /// treated like one in TorqueScript, so a script that called `exec` continues.
    fn compile(&self, vm: &mut Interpreter, file: &ForeignFile) -> Result<ForeignCode>;
}

/// The top level of a compiled file, which runs when it is called.
pub type ForeignCode = Box<dyn FnOnce(&mut Interpreter) -> Result<()>>;

/// A file for a [`Language`] to compile.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct ForeignFile<'f> {
    /// The path from the game root.
    pub path: &'f str,
    /// The contents, exactly as they were read.
    pub bytes: &'f [u8],
    /// Whether the file should only define its functions again, for [`Interpreter::reload`].
    pub is_reload: bool,
}

impl Interpreter {
    /// Adds a language to an interpreter that has been built. It replaces any language that has the same extension.
    pub fn add_language(&mut self, language: impl Language) {
        self.add_shared_language(Rc::new(language));
    }

    pub(crate) fn add_shared_language(&mut self, language: Rc<dyn Language>) {
        self.world.calls.foreign.languages.push((language.extension().to_owned(), language.clone()));
        self.languages.push(language);
    }

    /// Compiles a foreign file. An error shows the line of the file that it points to.
    pub(crate) fn compile_foreign(&mut self, language: usize, source: &Source, is_reload: bool) -> Result<ForeignCode> {
        let file = ForeignFile { path: &source.name, bytes: source.text().map_or(&[], |text| text), is_reload };
        let language = self.languages[language].clone();
        catch_panic(|| language.compile(self, &file)).map_err(|mut error| {
            let location = error.diagnostic_mut().location.as_mut().filter(|location| location.file == source.name);
            if let Some(location) = location
                && let Some(span) = source.span_of_line(location.line)
            {
                *location = source.excerpt(span);
            }
            error
        })
    }

    /// Compiles and runs a foreign file, and returns whether it ran.
    #[cold]
    pub(super) fn run_foreign_file(&mut self, language: usize, source: &Rc<Source>, run: ForeignRun) -> Result<bool> {
        let code = match self.compile_foreign(language, source, run == ForeignRun::Reload) {
            Err(error)
                if run == ForeignRun::Exec && matches!(error.kind(), ErrorKind::Syntax | ErrorKind::Forbidden) =>
            {
                self.world.report_errors(&[error]);
                return Ok(false);
            }
            compiled => compiled?,
        };
        self.world.calls.foreign.sources.insert(source.name.clone(), source.clone());
        if run == ForeignRun::Reload {
            self.world.definitions.namespaces.withdraw(|definition| {
                definition.layer.package.is_some()
                    && matches!(&definition.function, Function::Foreign(old) if old.location.file == source.name)
            });
        }
        self.in_foreign_call(language, None, None, |vm| catch_panic(|| code(vm))).map(|()| true)
    }

    /// Calls a foreign function. Like a script function, it takes any arguments, and a method's first is its object.
    #[inline(never)]
    pub(super) fn call_foreign(&mut self, function: Rc<ForeignFunction>, call: &Invocation) -> Result<()> {
        let (body, checked) = (function.body.clone(), HostCall::new(call, None, call.base..call.base + call.count));
        let run = |vm: &mut Interpreter| vm.call_closure(&body, &checked);
        match self.in_foreign_call(function.language, Some(function), call.this, run) {
            Ok(()) => self.convert_host_result(call.result, call.convert),
            Err(HostFailure::Error(error)) => Err(error),
            Err(HostFailure::Argument { .. }) => self.finish_native(Value::EMPTY, call.result, call.convert),
        }
    }

    /// Runs foreign code as the innermost call. `run` must not panic.
    fn in_foreign_call<T>(
        &mut self,
        language: usize,
        function: Option<Rc<ForeignFunction>>,
        this: Option<ObjectId>,
        run: impl FnOnce(&mut Interpreter) -> T,
    ) -> T {
        let frames_below = self.world.calls.frames.len();
        self.world.calls.foreign.calls.push(ForeignCall { language, frames_below, function, this });
        let result = run(self);
        self.world.calls.foreign.calls.pop();
        result
    }
}
