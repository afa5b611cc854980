//! Running jobs, whole or in slices, and simulated time.

use js_sys::Array;
use tscript::{EventInfo, Job, Progress};
use tscript_files::name::encode;
use wasm_bindgen::prelude::*;

use crate::diagnostic::JsLocation;
use crate::host::{duration, milliseconds};
use crate::value::{all_from_js, object_of, text};
use crate::vm::Vm;
use crate::{Outcome, to_json};

#[wasm_bindgen]
pub struct Work(Job);

#[wasm_bindgen]
impl Vm {
    #[wasm_bindgen(js_name = evalJob)]
    pub fn eval_job(&self, code: &str) -> Work {
        Work(Job::eval(encode(code)))
    }

    #[wasm_bindgen(js_name = fileJob)]
    pub fn file_job(&self, path: &str) -> Work {
        Work(Job::file(path))
    }

    #[wasm_bindgen(js_name = sourceJob)]
    pub fn source_job(&self, name: &str, script: Vec<u8>) -> Work {
        Work(Job::source(name, script))
    }

    #[wasm_bindgen(js_name = callJob)]
    pub fn call_job(&self, object: Option<u32>, name: String, args: Vec<JsValue>) -> Outcome<Work> {
        let args = all_from_js(&args);
        self.try_with(move |vm| match object {
            Some(id) => Ok(Work(Job::method(object_of(vm, id)?, &name, args))),
            None => Ok(Work(Job::call(&name, args))),
        })
    }

    #[wasm_bindgen(js_name = advanceJob)]
    pub fn advance_job(&self, time: f64) -> Work {
        Work(Job::advance(duration(time)))
    }

    /// Calls a function without a job object, which JavaScript would have to wrap.
    pub fn call(&self, name: String, args: Vec<JsValue>) -> Outcome<String> {
        let args = all_from_js(&args);
        self.try_with(move |vm| Ok(text(&vm.call(&name, args)?)))
    }

    pub fn run(&self, work: Work) -> Outcome<String> {
        self.try_with(move |vm| Ok(text(&vm.run(work.0)?)))
    }

    pub fn start(&self, work: Work) -> Outcome {
        self.try_with(move |vm| vm.start(work.0))
    }

    /// Returns the job's result, once it has ended.
    pub fn resume(&self, steps: f64) -> Outcome<Option<String>> {
        self.try_with(move |vm| match vm.resume(steps as u64)? {
            Progress::Done(result) => Ok(Some(text(&result))),
            _ => Ok(None),
        })
    }

    #[wasm_bindgen(js_name = isPaused)]
    pub fn is_paused(&self) -> Outcome<bool> {
        self.with(|vm| vm.is_paused())
    }

    pub fn location(&self) -> Outcome<String> {
        self.with(|vm| to_json(&vm.location().as_ref().map(JsLocation::of)))
    }

    pub fn abort(&self) -> Outcome {
        self.with(|vm| vm.abort())
    }

    pub fn schedule(&self, delay: f64, work: Work) -> Outcome<u32> {
        self.with(move |vm| vm.schedule(duration(delay), work.0))
    }

    pub fn cancel(&self, event: u32) -> Outcome<bool> {
        self.with(move |vm| vm.cancel(event))
    }

    /// Returns the id, the delay and the description of each event.
    pub fn events(&self) -> Outcome<Array> {
        let row =
            |own: EventInfo| Array::of3(&own.id().into(), &milliseconds(own.delay()).into(), &own.description().into());
        self.with(move |vm| vm.pending_events().map(row).collect())
    }

    pub fn time(&self) -> Outcome<f64> {
        self.with(|vm| milliseconds(vm.time()))
    }

    #[wasm_bindgen(js_name = nextEvent)]
    pub fn next_event(&self) -> Outcome<Option<f64>> {
        self.with(|vm| vm.next_event().map(milliseconds))
    }

    #[wasm_bindgen(js_name = quitStatus)]
    pub fn quit_status(&self) -> Outcome<Option<i32>> {
        self.with(|vm| vm.quit_status())
    }

    #[wasm_bindgen(js_name = takeQuitStatus)]
    pub fn take_quit_status(&self) -> Outcome<Option<i32>> {
        self.with(|vm| vm.take_quit_status())
    }
}
