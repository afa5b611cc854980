//! A file system that the host implements.

use std::ffi::{CString, c_char, c_void};
use std::io::{self, ErrorKind};
use std::time::Duration;

use tscript::{FileEntry, FileMetadata, FileSystem};

use crate::handle::Handle;
use crate::options::nonzero;
use crate::sized::{self, Growable};
use crate::status::{Failure, Outcome};
use crate::{TSCRIPT_ERROR_NOT_FOUND, TSCRIPT_ERROR_USAGE, TSCRIPT_OK, text, tscript_status, tscript_vm};

/// What `stat` says about a file or a folder. Every member but `size` starts as 0.
#[repr(C)]
#[derive(Default)]
pub struct tscript_file_info {
    /// The size of this struct in the library. Do not write a member that ends beyond it.
    pub size: usize,
    /// 1 for a folder, and 0 for a file.
    pub is_folder: usize,
    /// The length of a file, in bytes.
    pub length: u64,
    /// The time of the last change, in milliseconds since 1970, or 0 if it is unknown.
    pub modified: u64,
}

/// An opaque list of a folder's entries, which `list` fills with tscript_list_entry.
#[derive(Default)]
pub struct tscript_listing {
    entries: Vec<FileEntry>,
    /// The reason that an entry was refused.
    failure: Option<Failure>,
}

/// The callbacks that store scripts' files, such as in your own archives. `stat` and `read` are required.
///
/// A path is relative to the root, has `/` between its components, and has no `.` or `..`. The root is "".
/// The callbacks may be case-sensitive, because other spellings are found through `list`.
///
/// A callback returns TSCRIPT_OK, TSCRIPT_ERROR_NOT_FOUND, or the result of tscript_fail, which is the only
/// use that it can make of `vm`.
#[repr(C)]
pub struct tscript_file_system {
    /// `sizeof(tscript_file_system)`.
    pub size: usize,
    /// Your own pointer, which is passed to the callbacks until the interpreter is freed.
    pub user: *mut c_void,
    /// Describes a file or a folder, other than the root.
    pub stat: Option<
        unsafe extern "C-unwind" fn(
            vm: *mut tscript_vm,
            user: *mut c_void,
            path: *const c_char,
            info: *mut tscript_file_info,
        ) -> tscript_status,
    >,
    /// Copies a whole file to `buffer`. `length` is what `stat` has just said.
    pub read: Option<
        unsafe extern "C-unwind" fn(
            vm: *mut tscript_vm,
            user: *mut c_void,
            path: *const c_char,
            buffer: *mut c_char,
            length: usize,
        ) -> tscript_status,
    >,
    /// Lists the files and folders directly inside a folder, in any order. Without it, folders are empty.
    pub list: Option<
        unsafe extern "C-unwind" fn(
            vm: *mut tscript_vm,
            user: *mut c_void,
            path: *const c_char,
            listing: *mut tscript_listing,
        ) -> tscript_status,
    >,
    /// Creates or replaces a file, and any missing folders above it. A failure must leave the old file whole.
    /// Without it, the files are read-only.
    pub write: Option<
        unsafe extern "C-unwind" fn(
            vm: *mut tscript_vm,
            user: *mut c_void,
            path: *const c_char,
            bytes: *const c_char,
            length: usize,
        ) -> tscript_status,
    >,
    /// Removes a file or an empty folder. Without it, nothing can be removed.
    pub remove: Option<
        unsafe extern "C-unwind" fn(vm: *mut tscript_vm, user: *mut c_void, path: *const c_char) -> tscript_status,
    >,
    /// Creates a folder and any missing folders above it, and succeeds if it exists. Without it, no empty
    /// folder can be created.
    pub create_folder: Option<
        unsafe extern "C-unwind" fn(vm: *mut tscript_vm, user: *mut c_void, path: *const c_char) -> tscript_status,
    >,
}

// SAFETY: the struct starts with its size, and any bytes are valid for its members.
unsafe impl Growable for tscript_file_system {
    const NAME: &'static str = "tscript_file_system";
}

/// The host's file system. The host keeps its callbacks valid as long as the handle.
pub(crate) struct HostFiles {
    handle: Handle,
    callbacks: tscript_file_system,
}

impl HostFiles {
    /// # Safety
    /// `given` must follow the header's rules.
    pub(crate) unsafe fn new(handle: Handle, given: *const tscript_file_system) -> Outcome<HostFiles> {
        // SAFETY: this function's own safety contract covers the call.
        let callbacks = unsafe { sized::read(given) }?;
        if callbacks.stat.is_none() || callbacks.read.is_none() {
            return Err(Failure::usage("a tscript_file_system needs `stat` and `read`"));
        }
        Ok(HostFiles { handle, callbacks })
    }

    /// Runs `call` with a callback and the arguments that all callbacks start with.
    fn call<F>(
        &self,
        callback: Option<F>,
        path: &str,
        call: impl FnOnce(F, *mut tscript_vm, *mut c_void, *const c_char) -> tscript_status,
    ) -> io::Result<()> {
        let (callback, path) = (callback.ok_or(ErrorKind::ReadOnlyFilesystem)?, CString::new(path)?);
        match self.handle.call_restricted(|| call(callback, self.handle.pointer(), self.callbacks.user, path.as_ptr()))
        {
            (_, Some(error)) => Err(self.handle.file_error(error)),
            (TSCRIPT_OK, None) => Ok(()),
            (TSCRIPT_ERROR_NOT_FOUND, None) => Err(ErrorKind::NotFound.into()),
            (status, None) => Err(io::Error::other(format!("the file system returned the status {status}"))),
        }
    }
}

impl FileSystem for HostFiles {
    fn read(&self, path: &str, max_bytes: usize) -> io::Result<Vec<u8>> {
        let metadata = self.metadata(path)?;
        if metadata.is_folder() {
            return Err(ErrorKind::IsADirectory.into());
        }
        let length = usize::try_from(metadata.size()).ok().filter(|&length| length <= max_bytes);
        let (length, mut bytes) = (length.ok_or(ErrorKind::FileTooLarge)?, Vec::<u8>::new());
        bytes.try_reserve_exact(length)?;
        bytes.resize(length, 0);
        let buffer = bytes.as_mut_ptr().cast();
        // SAFETY: the host keeps the callback valid, and the buffer has this length.
        self.call(self.callbacks.read, path, |read, vm, user, path| unsafe { read(vm, user, path, buffer, length) })?;
        Ok(bytes)
    }

    fn metadata(&self, path: &str) -> io::Result<FileMetadata> {
        if path.is_empty() {
            return Ok(FileMetadata::folder());
        }
        let mut info = tscript_file_info { size: size_of::<tscript_file_info>(), ..Default::default() };
        // SAFETY: the host keeps the callback valid.
        self.call(self.callbacks.stat, path, |stat, vm, user, path| unsafe { stat(vm, user, path, &mut info) })?;
        let metadata = if info.is_folder == 0 { FileMetadata::file(info.length) } else { FileMetadata::folder() };
        Ok(nonzero(info.modified).map_or(metadata, |time| metadata.with_modified(Duration::from_millis(time))))
    }

    fn list(&self, folder: &str) -> io::Result<Vec<FileEntry>> {
        let mut listing = tscript_listing::default();
        if self.callbacks.list.is_some() {
            // SAFETY: the host keeps the callback valid.
            let listed = self.call(self.callbacks.list, folder, |list, vm, user, path| unsafe {
                list(vm, user, path, &mut listing)
            });
            listing.failure.map_or(listed, |failure| Err(self.handle.file_error(failure.error)))?;
        }
        Ok(listing.entries)
    }

    fn write(&self, path: &str, bytes: &[u8]) -> io::Result<()> {
        let (first, length) = (bytes.as_ptr().cast(), bytes.len());
        // SAFETY: the host keeps the callback valid.
        self.call(self.callbacks.write, path, |write, vm, user, path| unsafe { write(vm, user, path, first, length) })
    }

    fn remove(&self, path: &str) -> io::Result<()> {
        // SAFETY: the host keeps the callback valid.
        self.call(self.callbacks.remove, path, |remove, vm, user, path| unsafe { remove(vm, user, path) })
    }

    fn create_folder(&self, path: &str) -> io::Result<()> {
        // SAFETY: the host keeps the callback valid.
        self.call(self.callbacks.create_folder, path, |create, vm, user, path| unsafe { create(vm, user, path) })
    }

    fn is_writable(&self) -> bool {
        self.callbacks.write.is_some()
    }
}

impl Handle {
    /// Converts the message of a failed callback. It also becomes a warning, because the interpreter takes a
    /// path that it cannot look up for one that does not exist, and many built-ins only return false.
    fn file_error(self, error: tscript::Error) -> io::Error {
        let converted = io::Error::other(error.diagnostic().message());
        self.report_later(error);
        converted
    }
}

/// Adds a file or a folder to a listing. `name` is its name without its folder. If the name is invalid, the
/// whole listing fails.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tscript_list_entry(
    listing: *mut tscript_listing,
    name: *const c_char,
    is_folder: bool,
) -> tscript_status {
    // SAFETY: the caller follows the header's rules for pointers.
    let (listing, name) = unsafe { (listing.as_mut(), text::name(name, "the name of a listed file")) };
    let Some(listing) = listing else { return TSCRIPT_ERROR_USAGE };
    let name = name.and_then(|name| match matches!(&*name, "" | "." | "..") || name.contains('/') {
        true => Err(Failure::usage(format!("`{name}` cannot be the name of a listed file"))),
        false => Ok(name),
    });
    match name {
        Ok(name) => listing.entries.push(if is_folder { FileEntry::folder(name) } else { FileEntry::file(name) }),
        Err(failure) => return listing.failure.insert(failure).status,
    }
    TSCRIPT_OK
}
