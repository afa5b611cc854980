//! Cranelift's settings, and the step from its output to executable memory.

use cranelift_codegen::control::ControlPlane;
use cranelift_codegen::isa::OwnedTargetIsa;
use cranelift_codegen::settings::{self, Configurable};
use memmap2::{Mmap, MmapMut};

use crate::layout::Layout;
use crate::run::Helpers;
use crate::{Failure, Plan, translate};

/// The most of the Rust stack that one compiled function takes. Less than a page needs no stack probe.
const MAX_FRAME_BYTES: u32 = 2048;

/// A plan, with the addresses and the numbers that its machine code will contain.
pub(crate) struct Job {
    pub(crate) plan: Plan,
    pub(crate) helpers: Helpers,
    /// The address of the table of calls.
    pub(crate) call_table: usize,
    /// The address of the table of keys, if the plan needs it.
    pub(crate) key_table: usize,
    /// The key of instruction 0 in both tables. The other instructions follow.
    pub(crate) first_site: u64,
    /// By instruction, the address of its [`Runtime::Stretch`](crate::Runtime::Stretch).
    pub(crate) stretches: Vec<usize>,
}

/// A code generator for this processor.
pub(crate) struct Backend {
    isa: OwnedTargetIsa,
    layout: Layout,
    context: cranelift_codegen::Context,
}

impl Backend {
    pub(crate) fn new() -> Result<Backend, Failure> {
        let mut flags = settings::builder();
        // The translation removes redundant guards and loads itself, so Cranelift's optimiser would gain little.
        let verifies = if cfg!(debug_assertions) { "true" } else { "false" };
        for (name, value) in [("opt_level", "none"), ("enable_verifier", verifies), ("unwind_info", "false")] {
            flags.set(name, value).map_err(|_| Failure::Unsupported)?;
        }
        let builder = cranelift_native::builder().ok().filter(|_| cfg!(target_arch = "x86_64"));
        let isa = builder.and_then(|builder| builder.finish(settings::Flags::new(flags)).ok());
        let (isa, layout) = isa.zip(Layout::probe()).ok_or(Failure::Unsupported)?;
        Ok(Backend { isa, layout, context: cranelift_codegen::Context::new() })
    }

    /// Compiles a plan. The memory is filled before it becomes executable, and is never writable again.
    pub(crate) fn compile(&mut self, job: &Job) -> Result<Mmap, Failure> {
        self.context.clear();
        translate::translate(job, self.layout, self.isa.default_call_conv(), &mut self.context.func);
        let code = match self.context.compile(&*self.isa, &mut ControlPlane::default()) {
            Ok(code) => code,
            Err(error) => return Err(Failure::Bug(format!("{:?}\n{}", error.inner, error.func))),
        };
        if !code.buffer.relocs().is_empty() {
            return Err(Failure::Bug("the code needs relocation".into()));
        }
        if code.buffer.frame_layout().is_some_and(|frame| frame.frame_to_fp_offset > MAX_FRAME_BYTES) {
            return Err(Failure::TooLarge);
        }
        let mut memory = MmapMut::map_anon(code.code_buffer().len()).map_err(|_| Failure::Unsupported)?;
        memory.copy_from_slice(code.code_buffer());
        memory.make_exec().map_err(|_| Failure::Unsupported)
    }
}
