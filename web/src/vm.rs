//! The handle by which JavaScript holds an interpreter, and what it says of the interpreter as a whole.

use std::cell::RefCell;
use std::rc::Rc;

use tscript::{DiagnosticKind, FileSystem, Interpreter, Interrupter, MemoryFiles, Overlay};
use tscript_files::name::encode;
use wasm_bindgen::prelude::*;

use crate::diagnostic::JsDiagnostic;
use crate::files::GivenFiles;
use crate::host::Host;
use crate::lender::Lender;
use crate::options::Options;
use crate::value::{from_js, text};
use crate::{Failure, Outcome, from_json, to_json, with_stack};

/// Every method takes `&self`, so that JavaScript can call one while another is running.
#[wasm_bindgen]
pub struct Vm {
    pub(crate) owner: RefCell<Owner>,
    pub(crate) lender: Rc<Lender>,
    pub(crate) files: Box<dyn FileSystem>,
    interrupter: Interrupter,
}

pub(crate) enum Owner {
    Alone(Box<Interpreter>),
    #[cfg(feature = "game")]
    Game(Box<tscript_headless::Boot>),
}

impl Owner {
    fn interpreter(&mut self) -> &mut Interpreter {
        match self {
            Self::Alone(vm) => vm,
            #[cfg(feature = "game")]
            Self::Game(boot) => boot.interpreter(),
        }
    }
}

impl Vm {
    pub(crate) fn of(mut owner: Owner, files: impl FileSystem + 'static) -> Self {
        let interrupter = owner.interpreter().interrupter();
        Self { owner: owner.into(), lender: Rc::default(), files: Box::new(files), interrupter }
    }

    /// Runs `work` with the interpreter, whether that is idle or has called the native which is running.
    pub(crate) fn with<T: 'static>(&self, work: impl FnOnce(&mut Interpreter) -> T + 'static) -> Outcome<T> {
        let result = match self.owner.try_borrow_mut() {
            Ok(mut owner) => Some(with_stack(|| work(owner.interpreter()))),
            Err(_) => self.lender.borrow(work),
        };
        let busy =
            "the interpreter is busy: a native or a hook may use it, but not an output, a clock, a file or an accessor";
        result.ok_or_else(|| Failure::usage(busy))
    }

    pub(crate) fn try_with<T: 'static>(
        &self,
        work: impl FnOnce(&mut Interpreter) -> tscript::Result<T> + 'static,
    ) -> Outcome<T> {
        Ok(self.with(work)??)
    }
}

#[wasm_bindgen]
impl Vm {
    #[wasm_bindgen(constructor)]
    pub fn new(options: &str, host: Host, given: GivenFiles) -> Outcome<Vm> {
        let options: Options = from_json(options)?;
        let files = Rc::new(Overlay::new(given).layer(MemoryFiles::new()));
        let builder = options.builder(&host)?.engine(options.engine()?.unwrap_or_default());
        let vm = with_stack(|| builder.files(Rc::clone(&files)).output(host).build());
        Ok(Vm::of(Owner::Alone(vm.into()), files))
    }

    pub fn dialect(&self) -> Outcome<String> {
        self.with(|vm| vm.engine().name().to_owned())
    }

    pub fn interrupt(&self) {
        self.interrupter.interrupt();
    }

    #[wasm_bindgen(js_name = resetInterrupt)]
    pub fn reset_interrupt(&self) {
        self.interrupter.reset();
    }

    pub fn global(&self, name: String) -> Outcome<String> {
        self.with(move |vm| text(&vm.global(&name)))
    }

    #[wasm_bindgen(js_name = setGlobal)]
    pub fn set_global(&self, name: String, value: &JsValue) -> Outcome {
        let value = from_js(value);
        self.try_with(move |vm| vm.set_global(&name, value))
    }

    pub fn globals(&self) -> Outcome<Vec<String>> {
        self.with(|vm| vm.globals())
    }

    #[wasm_bindgen(js_name = hasFunction)]
    pub fn has_function(&self, name: String) -> Outcome<bool> {
        self.with(move |vm| vm.has_function(&name))
    }

    pub fn functions(&self) -> Outcome<String> {
        let describe = |own: &tscript::FunctionInfo| {
            serde_json::json!({
                "name": own.name(),
                "namespace": own.namespace(),
                "package": own.package(),
                "signature": own.signature(),
                "help": own.help(),
                "isNative": own.is_native(),
            })
        };
        self.with(move |vm| to_json(&vm.functions().iter().map(describe).collect::<Vec<_>>()))
    }

    pub fn check(&self, name: String, script: Vec<u8>) -> Outcome<String> {
        self.with(move |vm| to_json(&vm.check(&name, &script).iter().map(JsDiagnostic::of).collect::<Vec<_>>()))
    }

    pub fn reload(&self, path: String) -> Outcome {
        self.try_with(move |vm| vm.reload(&path))
    }

    pub fn warn(&self, message: String) -> Outcome {
        self.with(move |vm| vm.warn(DiagnosticKind::Other, "", &message))
    }

    #[wasm_bindgen(js_name = forgetWarnings)]
    pub fn forget_warnings(&self) -> Outcome {
        self.with(|vm| vm.forget_warnings())
    }

    pub fn steps(&self) -> Outcome<f64> {
        self.with(|vm| vm.steps() as f64)
    }

    pub fn spend(&self, steps: f64) -> Outcome {
        self.try_with(move |vm| vm.meter().spend(steps as u64))
    }

    #[wasm_bindgen(js_name = memoryUsed)]
    pub fn memory_used(&self) -> Outcome<usize> {
        self.with(|vm| vm.memory_used())
    }
}

#[wasm_bindgen(js_name = toBytes)]
pub fn to_bytes(text: &str) -> Vec<u8> {
    encode(text)
}
