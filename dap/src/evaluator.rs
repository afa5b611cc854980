//! Runs the code that the user enters in the editor: expressions, conditions and log messages.

use std::rc::Rc;

use crate::inbox::Canceller;

pub(crate) struct Evaluator {
    canceller: Canceller,
    pub(crate) warn_of_typos: Rc<dyn Fn(bool)>,
}

impl Evaluator {
    pub(crate) fn new(canceller: Canceller) -> Self {
        Self { canceller, warn_of_typos: Rc::new(drop) }
    }

    /// Runs an evaluation. The editor can interrupt it, and a typo in it gets no stand-in.
    pub(crate) fn run<T>(&self, evaluation: impl FnOnce() -> tscript::Result<T>) -> Result<T, String> {
        (self.warn_of_typos)(true);
        let result = self.canceller.during(evaluation);
        (self.warn_of_typos)(false);
        result
    }
}
