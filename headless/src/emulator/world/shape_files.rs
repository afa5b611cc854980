//! Reads the box of a shape from the header of its DTS file.

use tscript::{FileSystem, Result, Value};

use super::boxes::Bounds;
use crate::emulator::Call;
use crate::emulator::call::FILE_STEPS;
use crate::emulator::geometry::Vector;
use crate::emulator::indexed_list::{IndexedList, Key};
use crate::paid::{heap_size, spend};
use crate::{MAX_PATH_BYTES, key};

/// A larger file is not read.
const MAX_FILE_BYTES: usize = 8 << 20;
/// The first version whose header has the layout that is read here.
const FIRST_VERSION: u32 = 19;
/// The words in which the counts of a header can end, which depends on its version.
const ENDS_OF_COUNTS: std::ops::Range<usize> = 16..26;

#[derive(Default)]
struct KnownShapes(IndexedList<Bounds>);
heap_size!(KnownShapes(_));

/// Returns the box of the shape that a field names, or the unit box if it is no DTS file that can be read. Torque3D
/// keeps such a file beside each Collada model that it has loaded.
pub(super) fn bounds(call: &Call, name: &Value) -> Result<Bounds> {
    if name.as_bytes().len() > MAX_PATH_BYTES {
        return Ok(Bounds::UNIT);
    }
    let mut path = key(&call.string(name)?);
    if let Some(stem) = path.strip_suffix(".dae") {
        path = format!("{stem}.cached.dts");
    }
    let known = Key::of(&path);
    if let Some(bounds) = call.read(call.engine(), |shapes: &KnownShapes| shapes.0.find(known).copied()) {
        return Ok(bounds);
    }
    let bounds = read(call, &path)?.unwrap_or(Bounds::UNIT);
    call.change(call.engine(), |shapes: &mut KnownShapes| shapes.0.push(bounds, &[known]))?;
    Ok(bounds)
}

fn read(call: &Call, path: &str) -> Result<Option<Bounds>> {
    spend(call.meter(), FILE_STEPS, 0)?;
    let files = &call.emulator.game.files;
    let Some(path) = crate::join_path("", path).filter(|path| path.ends_with(".dts")) else { return Ok(None) };
    let size = files.metadata(&path).ok().and_then(|file| usize::try_from(file.size()).ok());
    let Some(size) = size.filter(|size| *size <= MAX_FILE_BYTES) else { return Ok(None) };
    let _bytes = call.meter().reserve(size)?;
    Ok(files.read(&path, size).ok().and_then(|bytes| from_header(&bytes)))
}

/// The header is a list of 32-bit words: the version, three sizes, the counts, the guard word 0, two radii, the
/// centre, the box, and the guard word 1.
fn from_header(bytes: &[u8]) -> Option<Bounds> {
    let word = |at: usize| Some(u32::from_le_bytes(*bytes.get(4 * at..)?.first_chunk()?));
    (word(0)? & 0xff >= FIRST_VERSION).then_some(())?;
    let guard = ENDS_OF_COUNTS.into_iter().rfind(|&at| word(at) == Some(0) && word(at + 12) == Some(1))?;
    let corner = |at: usize| Some(Vector([word(at)?, word(at + 1)?, word(at + 2)?].map(f32::from_bits)));
    let bounds = Bounds { min: corner(guard + 6)?, max: corner(guard + 9)? };
    bounds.size().0.iter().all(|side| (0.0..f32::INFINITY).contains(side)).then_some(bounds)
}
