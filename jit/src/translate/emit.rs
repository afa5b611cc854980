//! A thin layer over Cranelift's instructions, in which every integer has 64 bits.

use cranelift_codegen::cursor::{Cursor, FuncCursor};
use cranelift_codegen::ir::condcodes::IntCC;
use cranelift_codegen::ir::types::{F32, F64, I64};
use cranelift_codegen::ir::{
    self, AbiParam, Block, BlockArg, InstBuilder, MemFlagsData, SigRef, Signature, Type, Value,
};
use cranelift_codegen::isa::CallConv;

const MEMORY: MemFlagsData = MemFlagsData::trusted();

/// A pointer and a constant offset from it.
#[derive(Clone, Copy, PartialEq)]
pub(super) struct Address(pub(super) Value, pub(super) i32);

impl Address {
    pub(super) fn of(pointer: Value, offset: usize) -> Address {
        Address(pointer, offset as i32)
    }

    pub(super) fn plus(self, offset: i32) -> Address {
        Address(self.0, self.1 + offset)
    }
}

/// A block to jump to, with its arguments.
#[derive(Clone)]
pub(super) struct Jump(pub(super) Block, pub(super) Vec<Value>);

impl From<Block> for Jump {
    fn from(block: Block) -> Jump {
        Jump(block, Vec::new())
    }
}

impl Jump {
    fn arguments(&self) -> Vec<BlockArg> {
        self.1.iter().map(|&value| value.into()).collect()
    }
}

/// Appends instructions to one block of a function at a time.
pub(super) struct Emitter<'f> {
    cursor: FuncCursor<'f>,
    convention: CallConv,
    /// The signatures of calls, by the number of arguments and the type of the result.
    signatures: Vec<((usize, Option<Type>), SigRef)>,
    block: Block,
    /// Whether the current block seldom runs. So do the blocks that continue it.
    is_cold: bool,
}

fn signature(convention: CallConv, arguments: usize, result: Option<Type>) -> Signature {
    let (params, returns) = (vec![AbiParam::new(I64); arguments], result.map(AbiParam::new).into_iter().collect());
    Signature { params, returns, call_conv: convention }
}

impl<'f> Emitter<'f> {
    /// Starts a function that takes `N` integers and returns one. Returns its parameters too.
    pub(super) fn new<const N: usize>(function: &'f mut ir::Function, convention: CallConv) -> (Self, [Value; N]) {
        function.signature = signature(convention, N, Some(I64));
        let block = function.dfg.make_block();
        let parameters = std::array::from_fn(|_| function.dfg.append_block_param(block, I64));
        let cursor = FuncCursor::new(function);
        let mut emitter = Emitter { cursor, convention, signatures: Vec::new(), block, is_cold: false };
        emitter.switch_to(block);
        (emitter, parameters)
    }

    pub(super) fn ins(&mut self) -> impl InstBuilder<'_> {
        self.cursor.ins()
    }

    pub(super) fn new_block(&mut self) -> Block {
        self.cursor.func.dfg.make_block()
    }

    pub(super) fn add_parameter(&mut self, block: Block, kind: Type) -> Value {
        self.cursor.func.dfg.append_block_param(block, kind)
    }

    pub(super) fn block(&self) -> Block {
        self.block
    }

    pub(super) fn switch_to(&mut self, block: Block) {
        if !self.cursor.func.layout.is_block_inserted(block) {
            self.cursor.func.layout.append_block(block);
        }
        (self.block, self.is_cold) = (block, self.cursor.func.layout.is_cold(block));
        self.cursor.goto_bottom(block);
    }

    pub(super) fn switch_to_cold(&mut self, block: Block) {
        self.switch_to(block);
        self.cursor.func.layout.set_cold(block);
        self.is_cold = true;
    }

    /// Switches to a block that runs as often as the current one.
    pub(super) fn continue_in(&mut self, block: Block) {
        if self.is_cold { self.switch_to_cold(block) } else { self.switch_to(block) }
    }

    pub(super) fn jump(&mut self, to: impl Into<Jump>) {
        let to = to.into();
        self.ins().jump(to.0, &to.arguments());
    }

    pub(super) fn branch(&mut self, condition: Value, then: impl Into<Jump>, otherwise: impl Into<Jump>) {
        let (then, otherwise) = (then.into(), otherwise.into());
        self.ins().brif(condition, then.0, &then.arguments(), otherwise.0, &otherwise.arguments());
    }

    /// Jumps if the condition equals `when`, and otherwise continues in a new block.
    pub(super) fn jump_if(&mut self, condition: Value, when: bool, to: impl Into<Jump>) {
        let next = self.new_block();
        if when {
            self.branch(condition, to, next)
        } else {
            self.branch(condition, next, to)
        }
        self.continue_in(next);
    }

    /// Runs what `body` emits if the condition holds, which it seldom does.
    pub(super) fn rarely(&mut self, condition: Value, body: impl FnOnce(&mut Self)) {
        let cold = self.new_block();
        self.jump_if(condition, true, cold);
        let next = self.block;
        self.switch_to_cold(cold);
        body(self);
        self.jump(next);
        self.switch_to(next);
    }

    pub(super) fn int(&mut self, int: i64) -> Value {
        self.ins().iconst(I64, int)
    }

    pub(super) fn pointer(&mut self, Address(base, offset): Address) -> Value {
        self.add(base, offset.into())
    }

    pub(super) fn add(&mut self, value: Value, amount: i64) -> Value {
        if amount == 0 { value } else { self.ins().iadd_imm_s(value, amount) }
    }

    pub(super) fn and(&mut self, value: Value, mask: i64) -> Value {
        self.ins().band_imm_s(value, mask)
    }

    /// Returns the address of an element of an array.
    pub(super) fn element(&mut self, array: Value, index: Value, size: usize) -> Address {
        let offset = match size.is_power_of_two() {
            true => self.ins().ishl_imm_u(index, i64::from(size.ilog2())),
            false => self.ins().imul_imm_u(index, size as i64),
        };
        Address(self.ins().iadd(array, offset), 0)
    }

    pub(super) fn compare(&mut self, condition: IntCC, value: Value, constant: i64) -> Value {
        self.ins().icmp_imm_s(condition, value, constant)
    }

    pub(super) fn equals(&mut self, value: Value, constant: i64) -> Value {
        self.compare(IntCC::Equal, value, constant)
    }

    /// Tests `min <= value <= max`.
    pub(super) fn is_between(&mut self, value: Value, min: i64, max: i64) -> Value {
        let distance = self.add(value, -min);
        self.compare(IntCC::UnsignedLessThanOrEqual, distance, max - min)
    }

    pub(super) fn select_ints(&mut self, condition: Value, then: i64, otherwise: Value) -> Value {
        let then = self.int(then);
        self.ins().select(condition, then, otherwise)
    }

    /// Returns the low 32 bits of an integer, as a signed or an unsigned number.
    pub(super) fn low_half(&mut self, value: Value, is_signed: bool) -> Value {
        let low = self.ins().ireduce(ir::types::I32, value);
        if is_signed { self.ins().sextend(I64, low) } else { self.ins().uextend(I64, low) }
    }

    pub(super) fn bits_of(&mut self, float: Value) -> Value {
        self.ins().bitcast(I64, MemFlagsData::new(), float)
    }

    pub(super) fn float_with_bits(&mut self, bits: Value) -> Value {
        self.ins().bitcast(F64, MemFlagsData::new(), bits)
    }

    /// Applies an operation to a float that has been rounded to 32 bits.
    pub(super) fn as_single(&mut self, float: Value, operation: impl FnOnce(&mut Self, Value) -> Value) -> Value {
        let single = self.ins().fdemote(F32, float);
        let result = operation(self, single);
        self.ins().fpromote(F64, result)
    }

    /// Converts an integer to the nearest 32-bit float.
    pub(super) fn single_of_int(&mut self, int: Value) -> Value {
        let single = self.ins().fcvt_from_sint(F32, int);
        self.ins().fpromote(F64, single)
    }

    pub(super) fn load(&mut self, Address(base, offset): Address) -> Value {
        self.ins().load(I64, MEMORY, base, offset)
    }

    pub(super) fn load_float(&mut self, Address(base, offset): Address) -> Value {
        self.ins().load(F64, MEMORY, base, offset)
    }

    pub(super) fn load_u8(&mut self, Address(base, offset): Address) -> Value {
        self.ins().uload8(I64, MEMORY, base, offset)
    }

    pub(super) fn load_u16(&mut self, Address(base, offset): Address) -> Value {
        self.ins().uload16(I64, MEMORY, base, offset)
    }

    pub(super) fn load_u32(&mut self, Address(base, offset): Address) -> Value {
        self.ins().uload32(MEMORY, base, offset)
    }

    pub(super) fn load_i32(&mut self, Address(base, offset): Address) -> Value {
        self.ins().sload32(MEMORY, base, offset)
    }

    pub(super) fn store(&mut self, Address(base, offset): Address, value: Value) {
        self.ins().store(MEMORY, value, base, offset);
    }

    pub(super) fn store_u32(&mut self, Address(base, offset): Address, value: Value) {
        self.ins().istore32(MEMORY, value, base, offset);
    }

    fn call_any(&mut self, callee: Value, arguments: &[Value], result: Option<Type>) -> ir::Inst {
        let key = (arguments.len(), result);
        let known = self.signatures.iter().find(|(own, _)| *own == key).map(|&(_, signature)| signature);
        let signature = known.unwrap_or_else(|| {
            let new = self.cursor.func.import_signature(signature(self.convention, arguments.len(), result));
            self.signatures.push((key, new));
            new
        });
        self.ins().call_indirect(signature, callee, arguments)
    }

    pub(super) fn call_pointer(&mut self, callee: Value, arguments: &[Value], result: Type) -> Value {
        let call = self.call_any(callee, arguments, Some(result));
        self.cursor.func.dfg.first_result(call)
    }

    pub(super) fn call(&mut self, helper: usize, arguments: &[Value], result: Type) -> Value {
        let callee = self.int(helper as i64);
        self.call_pointer(callee, arguments, result)
    }

    pub(super) fn call_for_effect(&mut self, helper: usize, arguments: &[Value]) {
        let callee = self.int(helper as i64);
        self.call_any(callee, arguments, None);
    }
}
