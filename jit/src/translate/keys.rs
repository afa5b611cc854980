//! Finding the key of an element whose indices are text.

use std::mem::offset_of;

use cranelift_codegen::ir::condcodes::IntCC;
use cranelift_codegen::ir::types::I64;
use cranelift_codegen::ir::{InstBuilder, Value};

use super::Translator;
use super::emit::Address;
use crate::Input;
use crate::run::KeyLine;
use crate::seen::Classes;

/// Odd numbers with well mixed bits, one for each word of the indices.
const FACTORS: [u64; 2 * KeyLine::MAX_INDICES] =
    [0x9e37_79b9_7f4a_7c15, 0xbf58_476d_1ce4_e5b9, 0x94d0_49bb_1331_11eb, 0xd6e8_feb8_6659_fd93];

impl Translator<'_> {
    /// Guards that the table of keys has a line for these indices at this instruction, or that the interpreter can
    /// supply one. Returns the address of the line's stem.
    pub(super) fn keyed_stem(&mut self, pc: u32, indices: &[Input]) -> Address {
        let mut words = Vec::new();
        for &index in indices {
            // These classes leave no byte undefined, and equal bytes mean equal text.
            let mut known = self.operand(index).known;
            self.guard_classes(&mut known, Classes::SHORT | Classes::NUMBERS);
            words.extend([self.head(&mut known), self.payload(&mut known)]);
        }
        let site = (self.job.first_site + u64::from(pc)) as i64;
        let mut hash = self.code.int(site.wrapping_mul(FACTORS[0] as i64));
        for (&word, factor) in words.iter().zip(FACTORS) {
            let product = self.code.ins().imul_imm_s(word, factor as i64);
            hash = self.code.ins().iadd(hash, product);
        }
        let position = self.code.ins().ushr_imm_u(hash, i64::from(u64::BITS - KeyLine::COUNT.ilog2()));
        let table = self.code.int(self.job.key_table as i64);
        let line = self.code.element(table, position, size_of::<KeyLine>());
        let word_at = |at: usize| line.plus((offset_of!(KeyLine, words) + at * size_of::<u64>()) as i32);
        let site = (line.plus(offset_of!(KeyLine, site) as i32), self.code.int(site));
        let parts: Vec<(Address, Value)> =
            words.iter().enumerate().map(|(at, &word)| (word_at(at), word)).chain([site]).collect();

        let mut difference = None;
        for &(address, wanted) in &parts {
            let own = self.code.load(address);
            let bits = self.code.ins().bxor(own, wanted);
            difference = Some(difference.map_or(bits, |earlier| self.code.ins().bor(earlier, bits)));
        }
        let (refill, found) = (self.code.new_block(), self.code.new_block());
        let is_hit = difference.map_or(site.1, |difference| self.code.compare(IntCC::Equal, difference, 0));
        self.code.branch(is_hit, found, refill);
        self.aside(self.state.clone(), |this| {
            this.code.switch_to_cold(refill);
            this.flush(this.live[pc as usize]);
            let stretch = this.code.int(this.job.stretches[pc as usize] as i64);
            let arguments = [this.registers, this.slots, stretch, line.0];
            let is_filled = this.code.call(this.helpers.find_key, &arguments, I64);
            this.guard(is_filled);
            parts.iter().for_each(|&(address, word)| this.code.store(address, word));
            this.code.jump(found);
        });
        self.code.continue_in(found);
        line.plus(offset_of!(KeyLine, stem) as i32)
    }
}
