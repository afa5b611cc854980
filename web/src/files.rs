//! The files that JavaScript gives to an interpreter. Their contents stay in JavaScript until a script reads them.

use std::io::{self, ErrorKind};

use js_sys::{Function, Uint8Array};
use tscript::{Error, FileEntry, FileMetadata, FileSystem, MemoryFiles};
use tscript_files::paths::join_path;
use wasm_bindgen::prelude::*;

use crate::Outcome;
use crate::natives::message;
use crate::vm::Vm;

#[wasm_bindgen]
pub struct GivenFiles {
    /// The tree of paths, in which the content of a file is its number.
    tree: MemoryFiles,
    sizes: Vec<u64>,
    /// Returns the bytes of a file by its number.
    read: Function,
}

/// Normalizes a path that the host has named.
fn game_path(path: &str) -> tscript::Result<String> {
    let normal = join_path("", path).filter(|path| !path.is_empty());
    normal.ok_or_else(|| file_error("use", path, "it is not a path inside the game's root"))
}

fn file_error(verb: &str, path: &str, cause: impl std::fmt::Display) -> Error {
    Error::with_kind(tscript::ErrorKind::File, format!("cannot {verb} `{path}`: {cause}"))
}

#[wasm_bindgen]
impl GivenFiles {
    #[wasm_bindgen(constructor)]
    pub fn new(paths: Vec<String>, sizes: &[f64], read: Function) -> Outcome<GivenFiles> {
        let tree = MemoryFiles::new();
        for (number, path) in paths.iter().enumerate() {
            tree.write(&game_path(path)?, &number.to_le_bytes()).map_err(|cause| file_error("add", path, cause))?;
        }
        Ok(GivenFiles { tree, sizes: sizes.iter().map(|&size| size as u64).collect(), read })
    }
}

impl GivenFiles {
    /// Returns the number and the size of a file.
    fn find(&self, path: &str) -> io::Result<(usize, u64)> {
        let number = usize::from_le_bytes(self.tree.read(path, usize::MAX)?.try_into().unwrap_or_default());
        Ok((number, self.sizes.get(number).copied().unwrap_or_default()))
    }
}

impl FileSystem for GivenFiles {
    fn read(&self, path: &str, max_bytes: usize) -> io::Result<Vec<u8>> {
        let (number, size) = self.find(path)?;
        if size > max_bytes as u64 {
            return Err(ErrorKind::FileTooLarge.into());
        }
        let content = self.read.call1(&JsValue::UNDEFINED, &number.into());
        let bytes: Uint8Array = content.map_err(|thrown| io::Error::other(message(&thrown)))?.unchecked_into();
        if bytes.length() as usize > max_bytes { Err(ErrorKind::FileTooLarge.into()) } else { Ok(bytes.to_vec()) }
    }

    fn metadata(&self, path: &str) -> io::Result<FileMetadata> {
        let found = self.tree.metadata(path)?;
        Ok(if found.is_folder() { found } else { FileMetadata::file(self.find(path)?.1) })
    }

    fn list(&self, folder: &str) -> io::Result<Vec<FileEntry>> {
        self.tree.list(folder)
    }

    fn locate(&self, path: &str) -> Option<String> {
        self.tree.locate(path)
    }
}

#[wasm_bindgen]
impl Vm {
    #[wasm_bindgen(js_name = readFile)]
    pub fn read_file(&self, path: &str) -> Outcome<Option<Vec<u8>>> {
        let Some(found) = self.files.locate(&game_path(path)?) else { return Ok(None) };
        let bytes = self.files.read(&found, crate::options::MAX_MEMORY);
        Ok(Some(bytes.map_err(|cause| file_error("read", path, cause))?))
    }

    #[wasm_bindgen(js_name = writeFile)]
    pub fn write_file(&self, path: &str, bytes: &[u8]) -> Outcome {
        let path = game_path(path)?;
        let path = self.files.locate(&path).unwrap_or(path);
        Ok(self.files.write(&path, bytes).map_err(|cause| file_error("write", &path, cause))?)
    }
}
