//! The natives that keep a value for a later call: the clipboard, and Blockland's table of paint colours.

use tscript::Value;

use super::numbers::{Format, first};
use crate::emulator::Models;
use crate::emulator::call::ok;
use crate::paid::{heap_size, owns_nothing};

const COLOR_COUNT: usize = 64;
const NO_SUCH_COLOR: &str = "the index of a paint colour must be from 0 to 63";

pub(super) const MODELS: Models = &[
    ("setClipboard", |c| c.change(c.engine(), |clipboard: &mut Clipboard| clipboard.0 = c.arg(0)).and(ok(true))),
    ("getClipboard", |c| ok(c.read(c.engine(), |clipboard: &Clipboard| clipboard.0.clone()))),
    ("setColorTable", |c| match c.index(0).filter(|index| *index < COLOR_COUNT) {
        Some(index) => c.change(c.engine(), |colors: &mut Colors| colors.0[index] = first(&c.arg(1))).and(ok(())),
        None => c.fail(NO_SUCH_COLOR).and(ok(())),
    }),
    ("getColorIDTable", |c| match c.read(c.engine(), |colors: &Colors| colors.0.get(c.index(0)?).copied()) {
        Some(color) => ok(Format::Places(6).list(&color)),
        None => c.fail(NO_SUCH_COLOR).and(ok(())),
    }),
];

#[derive(Default)]
struct Clipboard(Value);
heap_size!(Clipboard(_));

#[derive(Clone, Copy)]
struct Colors([[f32; 4]; COLOR_COUNT]);
owns_nothing!(Colors);

impl Default for Colors {
    fn default() -> Self {
        Self([[0.0; 4]; COLOR_COUNT])
    }
}
