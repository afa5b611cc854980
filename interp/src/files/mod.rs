//! Game files. A [`FileSystem`] stores them; [`GameFiles`] gives scripts Torque's view of it.

mod folder;
mod game;
mod memory;
pub(crate) mod name;
mod overlay;
pub(crate) mod paths;
mod read_only;
mod system;
#[cfg(test)]
mod tests;

pub use folder::Folder;
pub(crate) use game::{FileError, GameFiles};
pub use memory::MemoryFiles;
pub use overlay::Overlay;
pub(crate) use read_only::ReadOnly;
pub use system::{FileEntry, FileMetadata, FileSystem};
