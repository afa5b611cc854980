//! Dependencies run one way, between the crates of the workspace and between the modules of this crate.
//! `docs/architecture.md` describes the layers.

mod crates;
mod modules;
