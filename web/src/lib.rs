//! The WebAssembly side of the npm package. It only carries calls between JavaScript and the Rust API, and its exports
//! are internal: `js/` holds the package's API.
//!
//! Structured values cross as JSON. Their types are declared for TypeScript in `js/types.ts`.

#![cfg(target_family = "wasm")]
// wasm-bindgen exports only items that are `pub`, whichever module they are in.
#![allow(unreachable_pub)]

mod classes;
#[cfg(feature = "tools")]
mod console;
mod diagnostic;
#[cfg(feature = "tools")]
mod editor;
mod files;
#[cfg(feature = "game")]
mod game;
mod host;
mod jobs;
mod lender;
mod natives;
mod objects;
mod options;
#[cfg(feature = "tools")]
mod snapshot;
mod value;
mod vm;

use serde::Serialize;
use serde::de::DeserializeOwned;

use diagnostic::{Failure, Outcome};

/// Runs a call from JavaScript on a stack of a known size. The size of WebAssembly's own stack is unknown to `stacker`,
/// which would otherwise allocate a new one at each check.
fn with_stack<T>(work: impl FnOnce() -> T) -> T {
    stacker::maybe_grow(0, 2 << 20, work)
}

fn to_json(value: &impl Serialize) -> String {
    serde_json::to_string(value).expect("every key is text")
}

fn from_json<T: DeserializeOwned>(json: &str) -> Outcome<T> {
    serde_json::from_str(json).map_err(|cause| {
        // The position is in JSON that the user has never seen.
        let cause = cause.to_string();
        Failure::usage(cause.rsplit_once(" at line ").map_or(&*cause, |(message, _)| message))
    })
}
