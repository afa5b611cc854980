//! Checksums of text.

use tscript_sim::Text;

use crate::library::Library;

pub(super) fn register(lib: &mut Library) {
    lib.function(
        "sha1(text)",
        "Returns the SHA-1 digest of the text as 40 lower-case hexadecimal digits.",
        |text: Text| sha1_smol::Sha1::from(&text).digest().to_string(),
    );
    lib.function(
        "getStringCRC(text)",
        "Returns the text's CRC-32 without the usual final inversion, as `getFileCRC` does for a file.",
        |text: Text| !crc32fast::hash(&text) as i32,
    );
}
