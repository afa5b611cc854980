//! The third tier, as far as it needs the interpreter: choosing what to compile, recording its types, describing it to
//! `tscript_jit`, and serving the machine code that comes back.
//!
//! Threaded code counts nothing. The dispatch loop *samples* the running code instead, and replaces the functions of a
//! warm block's handlers with a *hook*. The hook records a few runs of its instruction, and then removes itself, unless
//! machine code can be entered there.

mod hook;
mod lower;
mod policy;
mod record;
mod services;
mod stretches;

pub(super) use hook::prepare_if_eager;
pub(in crate::vm) use policy::sample;
