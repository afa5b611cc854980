//! Access to a game's files. A [`FileSystem`] stores them, and [`GameFiles`] applies Torque's rules for paths and
//! letter case on behalf of scripts.
//!
//! This crate is internal to `tscript` and makes no promise of stability, except for what `tscript` re-exports.

#[cfg(feature = "archives")]
pub mod archive;
mod disk_name;
mod folder;
mod game;
#[cfg(feature = "globs")]
mod glob;
mod listings;
mod memory;
pub mod name;
mod overlay;
pub mod paths;
mod read_only;
mod system;
#[cfg(test)]
mod tests;
mod walk;
#[cfg(all(test, windows))]
mod windows_tests;

pub use disk_name::is_device_on_windows;
pub use folder::Folder;
pub use game::{FileError, GameFiles};
#[cfg(feature = "globs")]
pub use glob::Glob;
pub use memory::MemoryFiles;
pub use overlay::Overlay;
pub use read_only::ReadOnly;
pub use system::{FileEntry, FileMetadata, FileSystem};
pub use walk::walk;
