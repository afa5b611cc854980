//! Colour fields, which also take the name of a stock colour.

use tscript::{Interpreter, Result, Value};

use super::{float_words, int_words};
use crate::emulator::scan;

const FULL: i32 = 255;

pub(super) struct StockColors {
    named: Vec<(String, [i32; 4])>,
    reads_as_name: bool,
}

impl StockColors {
    /// Takes the colours from the library, before a script can redefine its functions.
    pub(super) fn of(vm: &mut Interpreter, reads_as_name: bool) -> Result<Self> {
        let mut named = Vec::new();
        if vm.has_function("getStockColorCount") {
            for index in 0..vm.call("getStockColorCount", ())?.as_i32() {
                let (name, mut channels) = (vm.call("getStockColorName", (index,))?, [FULL; 4]);
                scan::ints(&vm.call("getStockColorI", (&name,))?.as_bytes(), &mut channels);
                named.push((name.to_string(), channels));
            }
        }
        Ok(Self { named, reads_as_name })
    }

    pub(super) fn find(&self, name: &[u8]) -> Option<[i32; 4]> {
        self.named.iter().find(|(own, _)| own.as_bytes().eq_ignore_ascii_case(name)).map(|(_, channels)| *channels)
    }

    /// Converts a colour whose channels run from 0 to 1.
    pub(super) fn fractions(&self, text: &[u8]) -> Value {
        let named = self.find(text).map(|channels| channels.map(|channel| channel as f32 / FULL as f32));
        float_words(&named.unwrap_or_else(|| scan::floats_or(text, [0.0, 0.0, 0.0, 1.0])))
    }

    /// Converts a colour whose channels are bytes.
    pub(super) fn bytes(&self, text: &[u8]) -> Value {
        let mut channels = [0, 0, 0, FULL];
        scan::ints(text, &mut channels);
        let channels = self.find(text).unwrap_or(channels.map(|channel| channel & FULL));
        let name = self.named.iter().rfind(|(_, own)| self.reads_as_name && *own == channels);
        name.map_or_else(|| int_words(&channels), |(name, _)| name.as_str().into())
    }
}
