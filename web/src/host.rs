//! An interpreter's output and clock, which are methods of a JavaScript object. None of them throws.

use std::time::Duration;

use tscript::{Clock, Diagnostic, Level, Output};
use tscript_files::name::decode;
use wasm_bindgen::prelude::*;

use crate::diagnostic::JsDiagnostic;
use crate::to_json;

#[wasm_bindgen]
extern "C" {
    /// The `Host` of `js/host.ts`.
    #[derive(Clone)]
    pub type Host;

    #[wasm_bindgen(method, js_name = print)]
    fn print_line(this: &Host, level: u8, line: &str);

    #[wasm_bindgen(method, js_name = diagnostic)]
    fn report(this: &Host, json: &str);

    #[wasm_bindgen(method, js_name = now)]
    fn milliseconds(this: &Host) -> f64;

    #[wasm_bindgen(method, js_name = utcOffset)]
    fn offset(this: &Host) -> i32;
}

impl Output for Host {
    fn print(&mut self, level: Level, line: &[u8]) {
        let level = match level {
            Level::Warning => 1,
            Level::Error => 2,
            _ => 0,
        };
        self.print_line(level, &decode(line));
    }

    fn diagnostic(&mut self, diagnostic: &Diagnostic) {
        self.report(&to_json(&JsDiagnostic::of(diagnostic)));
    }
}

impl Clock for Host {
    fn now(&self) -> Duration {
        duration(self.milliseconds())
    }

    fn utc_offset(&self) -> i32 {
        self.offset()
    }
}

/// Converts JavaScript's unit of time, to the nearest nanosecond.
pub(crate) fn duration(milliseconds: f64) -> Duration {
    Duration::try_from_secs_f64(milliseconds.max(0.0) / 1e3).unwrap_or(Duration::MAX)
}

pub(crate) fn milliseconds(duration: Duration) -> f64 {
    duration.as_nanos() as f64 / 1e6
}
