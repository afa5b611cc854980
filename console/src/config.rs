//! The project file, `tscript.toml`.
