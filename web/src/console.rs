//! What a prompt needs of a running interpreter. The playground's console uses this, as the REPL uses `inspect`.

use tscript::Value;
use tscript_analysis::completion;
use tscript_files::name::{decode, encode};
use tscript_inspect::entry::{self, Code};
use tscript_inspect::names::Scope;
use tscript_inspect::{Sources, describe};
use wasm_bindgen::prelude::*;

use crate::vm::Vm;
use crate::{Outcome, to_json};

#[wasm_bindgen(js_name = isIncomplete)]
pub fn is_incomplete(text: &str) -> bool {
    crate::with_stack(|| entry::is_incomplete(text.as_bytes()))
}

/// Returns the statements of an entry, and its final expression.
#[wasm_bindgen(js_name = splitEntry)]
pub fn split_entry(text: &str) -> Vec<String> {
    let text = encode(text);
    let code = crate::with_stack(|| Code::of(&text));
    vec![decode(&code.statements), decode(code.last)]
}

#[wasm_bindgen]
impl Vm {
    /// Returns the line that shows the value of an entry's final expression, if there is anything to show.
    #[wasm_bindgen(js_name = showResult)]
    pub fn show_result(&self, expression: String, value: &str) -> Outcome<Option<String>> {
        let value = Value::from(encode(value));
        self.try_with(move |vm| {
            let expression = Code::of(expression.as_bytes()).expression();
            Ok(expression.and_then(|expression| describe::result(vm, &expression, &value)).map(|line| decode(&line)))
        })
    }

    /// Returns the length of what is typed of a name at the end of `code`, and the names that start with it.
    #[wasm_bindgen(js_name = completeEntry)]
    pub fn complete_entry(&self, code: String) -> Outcome<String> {
        self.try_with(move |vm| {
            let found = completion::complete(&code, &Scope { vm, frame: None, sources: &Sources::default() });
            Ok(to_json(&(code.get(found.start..).unwrap_or_default().encode_utf16().count(), found.candidates)))
        })
    }
}
