//! Converts between the names in a game's paths and the names on disk.

use std::ffi::{OsStr, OsString};
use std::io::{self, ErrorKind};
use std::path::{Component, Path};

use super::name;

/// The names that stand for a device in every folder of Windows, with any extension.
const DEVICES: [&str; 6] = ["CON", "CONIN$", "CONOUT$", "PRN", "AUX", "NUL"];
/// The devices that have a number.
const PORTS: [&str; 2] = ["COM", "LPT"];

/// Returns the name by which scripts know a file on disk.
pub(super) fn in_game(name: &OsStr) -> String {
    name::decode(name.as_encoded_bytes())
}

/// Returns the name on disk for one component of a game's path. Fails if the system would take it for anything but an
/// entry of a folder.
pub(super) fn on_disk(part: &str) -> io::Result<OsString> {
    let name = from_bytes(name::encode(part));
    // Requiring one normal component also rejects parts that only Windows reads as paths, such as `C:` and `a\b`.
    if Path::new(&name).components().ne([Component::Normal(&name)]) {
        return Err(outside_root());
    }
    match cfg!(windows).then(|| fault_on_windows(part)).flatten() {
        Some(fault) => Err(io::Error::new(ErrorKind::InvalidFilename, fault)),
        None => Ok(name),
    }
}

pub(super) fn outside_root() -> io::Error {
    io::Error::new(ErrorKind::PermissionDenied, "it leads outside the game root")
}

/// Returns why Windows cannot have an ordinary file of this name, if it cannot.
fn fault_on_windows(name: &str) -> Option<&'static str> {
    if name.contains(|c| c < ' ' || r#"<>:"\|?*"#.contains(c)) {
        // A colon would open a hidden stream of another file.
        Some(r#"Windows allows no control character and none of < > : " \ | ? * in a name"#)
    } else if name.ends_with(['.', ' ']) {
        Some("Windows allows no dot or space at the end of a name")
    } else {
        is_device_on_windows(name).then_some("Windows reserves the name for a device")
    }
}

/// Returns whether Windows takes a file's name, such as `con.txt`, for a device.
pub fn is_device_on_windows(name: &str) -> bool {
    let stem = name::fold(name.split('.').next().unwrap_or(name).trim_end_matches(' '));
    let is_among = |word: &str, words: &[&str]| words.iter().any(|own| own.eq_ignore_ascii_case(word));
    let port = stem.strip_suffix(|c: char| c.is_ascii_digit() || "¹²³".contains(c));
    is_among(&stem, &DEVICES) || port.is_some_and(|port| is_among(port, &PORTS))
}

#[cfg(all(unix, not(target_vendor = "apple")))]
fn from_bytes(bytes: Vec<u8>) -> OsString {
    std::os::unix::ffi::OsStringExt::from_vec(bytes)
}

/// The names of Windows and macOS are Unicode. A byte that is not UTF-8 is stored as Latin-1, which is how names are
/// compared, so the script that wrote the file finds it again.
#[cfg(not(all(unix, not(target_vendor = "apple"))))]
fn from_bytes(bytes: Vec<u8>) -> OsString {
    let chunks = bytes.utf8_chunks();
    let letters = chunks.flat_map(|chunk| chunk.valid().chars().chain(chunk.invalid().iter().map(|&byte| byte.into())));
    letters.collect::<String>().into()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn windows_has_no_files_of_some_names() {
        let devices = ["CON", "nul", "con.txt", "Aux.tar.gz", "nul .cs", "COM1", "lpt9.log", "com²", "conout$"];
        for name in devices.into_iter().chain(["a.", "a ", ".. ", "a:b", "a::$DATA", "a*", "a?", "a<", "a|b", "a\tb"]) {
            assert!(fault_on_windows(name).is_some(), "{name}");
        }
        for name in ["console.cs", "a.con", "com", "com10", "nul1", ".nul", " a", "a b.cs", "a~1.cs", "$a", "é"] {
            assert_eq!(fault_on_windows(name), None, "{name}");
        }
    }
}
