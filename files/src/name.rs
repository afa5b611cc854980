//! Encoding, case-insensitive comparison and splitting of file names.

/// A byte that is not valid UTF-8 is stored as the private-use character with this code point plus the byte.
const RAW_BYTES: u32 = 0xF700;

fn raw_byte(character: char) -> Option<u8> {
    let byte = u8::try_from(u32::from(character).checked_sub(RAW_BYTES)?).ok()?;
    (!byte.is_ascii()).then_some(byte)
}

/// Converts the bytes of a path to a string without loss. [`encode`] reverses the conversion.
pub fn decode(bytes: &[u8]) -> String {
    let escape = |&byte: &u8| char::from_u32(RAW_BYTES + u32::from(byte));
    let mut text = String::with_capacity(bytes.len());
    for chunk in bytes.utf8_chunks() {
        for character in chunk.valid().chars() {
            if raw_byte(character).is_some() {
                let mut buffer = [0; 4];
                let encoded = character.encode_utf8(&mut buffer).as_bytes();
                text.extend(encoded.iter().filter_map(escape));
            } else {
                text.push(character);
            }
        }
        text.extend(chunk.invalid().iter().filter_map(escape));
    }
    text
}

/// Converts a path back to the bytes that scripts and the operating system use.
pub fn encode(path: &str) -> Vec<u8> {
    let mut bytes = Vec::with_capacity(path.len());
    for character in path.chars() {
        match raw_byte(character) {
            Some(byte) => bytes.push(byte),
            None => bytes.extend_from_slice(character.encode_utf8(&mut [0; 4]).as_bytes()),
        }
    }
    bytes
}

/// Returns the case-folded characters by which names are compared. Raw bytes are read as Latin-1, so that an old script
/// still finds a file whose name was converted to UTF-8 when the game was unpacked.
pub(super) fn folded(name: &str) -> impl Iterator<Item = char> {
    name.chars().map(|character| raw_byte(character).map_or(character, char::from)).flat_map(char::to_lowercase)
}

/// Returns the case-folded form of a name, for use as a key.
pub fn fold(name: &str) -> String {
    if name.is_ascii() { name.to_ascii_lowercase() } else { folded(name).collect() }
}

/// Returns whether two names are equal after case folding.
pub fn same(a: &str, b: &str) -> bool {
    a == b || folded(a).eq(folded(b))
}

/// Joins a folder and a name with a slash. An empty folder is the root, and adds no slash.
pub fn join(folder: &str, name: &str) -> String {
    if folder.is_empty() { name.to_owned() } else { format!("{folder}/{name}") }
}

/// Splits a path into its folder and its last component.
pub fn split(path: &str) -> (&str, &str) {
    path.rsplit_once('/').unwrap_or(("", path))
}

/// Returns the rest of `path` after `folder` and its slash, if `path` is that folder or is inside it.
pub fn below<'p>(path: &'p str, folder: &str) -> Option<&'p str> {
    let (start, rest) = path.split_at_checked(folder.len())?;
    let rest = if rest.is_empty() { rest } else { rest.strip_prefix('/')? };
    same(start, folder).then_some(rest)
}

/// Strips `folder` from a path that a walk of `folder` returned. Components are counted and not compared, because the
/// two may be spelled differently.
pub fn inside<'p>(path: &'p str, folder: &str) -> &'p str {
    let depth = folder.split_terminator('/').count();
    path.splitn(depth + 1, '/').last().unwrap_or(path)
}

/// Returns whether a path has the form that [`FileSystem`](super::FileSystem) requires.
pub(super) fn is_normal(path: &str) -> bool {
    path.is_empty() || path.split('/').all(|part| !matches!(part, "" | "." | ".."))
}
