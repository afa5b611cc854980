//! Lets JavaScript use an interpreter that is running and has called it.
//!
//! A native receives the only reference to its interpreter. The native lends that reference as a closure, which
//! wasm-bindgen invalidates when the loan ends. A call from JavaScript then runs inside that closure.

use std::cell::Cell;
use std::rc::Rc;

use js_sys::Function;
use tscript::Interpreter;
use wasm_bindgen::prelude::*;

type Work = Box<dyn FnOnce(&mut Interpreter)>;

#[derive(Default)]
pub(crate) struct Lender {
    /// The innermost loan, unless it is in use.
    loan: Cell<Option<Function>>,
    /// What the loan's closure runs when it is called.
    work: Cell<Option<Work>>,
}

impl Lender {
    /// Lends the interpreter while `call` runs JavaScript.
    pub(crate) fn lend<T>(&self, vm: &mut Interpreter, call: impl FnOnce() -> T) -> T {
        let mut run = || self.work.take().map_or((), |work| work(vm));
        let closure: ScopedClosure<dyn FnMut()> = ScopedClosure::borrow_mut_aborting(&mut run);
        let outer = self.loan.replace(Some(closure.as_js_value().clone().unchecked_into()));
        let result = call();
        self.loan.set(outer);
        result
    }

    /// Runs `work` with the lent interpreter. Returns `None` if there is no loan.
    pub(crate) fn borrow<T: 'static>(&self, work: impl FnOnce(&mut Interpreter) -> T + 'static) -> Option<T> {
        let result = Rc::new(Cell::new(None));
        let slot = Rc::clone(&result);
        self.run(Box::new(move |vm| slot.set(Some(work(vm)))));
        result.take()
    }

    fn run(&self, work: Work) {
        let Some(loan) = self.loan.take() else { return };
        self.work.set(Some(work));
        if let Err(trap) = loan.call0(&JsValue::UNDEFINED) {
            wasm_bindgen::throw_val(trap);
        }
        self.loan.set(Some(loan));
    }
}
