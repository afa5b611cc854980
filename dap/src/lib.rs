//! Lets an editor debug the scripts of a program that embeds [`tscript`], through the
//! [Debug Adapter Protocol](https://microsoft.github.io/debug-adapter-protocol/). Start at [`Listener`].

// The `tscript dap` command is built from this module, which makes no promise of stability.
#[doc(hidden)]
pub mod adapter;
mod breakpoints;
mod client;
mod disk;
mod evaluator;
mod finder;
mod hit_condition;
mod inbox;
mod inspect;
mod listener;
mod log_message;
mod outbox;
mod port;
mod relay;
mod requests;
mod served;
mod session;
mod variable_name;
mod variables;
mod wire;

pub use listener::Listener;
