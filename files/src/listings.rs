//! A cache of the names in folders on disk, so that a path in the wrong case does not list its folders again.

use std::collections::{BTreeSet, HashMap};
use std::ffi::OsStr;
use std::fs;
use std::path::{Path, PathBuf};
use std::time::{Duration, SystemTime, UNIX_EPOCH};

use super::{disk_name, name};

/// The size of the cache without its largest listing. Beyond it, the cache starts again.
const MAX_BYTES: usize = 8 << 20;
/// The memory of a name in addition to its text, and of a folder in addition to its path and names.
const NAME_BYTES: usize = 128;
const FOLDER_BYTES: usize = 768;
/// A folder of up to this many names is cheap enough to list whenever its listing is in doubt.
const SMALL_FOLDER: usize = 32;

/// The listings of folders, by their paths on disk. A listing is checked against its folder's [`Stamp`] at each use.
#[derive(Debug, Default)]
pub(super) struct Listings {
    folders: HashMap<PathBuf, Listing>,
    bytes: usize,
    /// The size of the largest listing since the cache was last empty.
    largest: usize,
    #[cfg(test)]
    pub(super) names_read: usize,
}

#[derive(Debug)]
struct Listing {
    /// Each name after its case-folded form, so that the spellings of a name are adjacent.
    names: BTreeSet<(String, String)>,
    bytes: usize,
    stamp: Stamp,
    trust: Trust,
    /// The lookups since the folder was listed.
    uses: usize,
}

/// How far an unchanged stamp proves that a listing is current. Two changes within one tick of the file system's clock
/// get the same stamp, so a listing from the tick of its stamp may have missed a change.
#[derive(Clone, Copy, Debug, PartialEq)]
enum Trust {
    /// The folder was listed after the tick of its stamp.
    Full,
    /// The stamp is that of this program's own change, which the listing includes. The listing serves until the tick is
    /// over, so that writing many files does not list their folder for each of them.
    OwnChange,
    None,
}

/// The time of a folder's last change, measured from the Unix epoch.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct Stamp(Duration);

impl Stamp {
    /// Reads the status change time, which an unpacker cannot set back as it does the modification time.
    #[cfg(unix)]
    pub(super) fn of(folder: &Path) -> Option<Self> {
        use std::os::unix::fs::MetadataExt;
        let found = folder.metadata().ok()?;
        Some(Self(Duration::new(found.ctime().try_into().unwrap_or(0), found.ctime_nsec().try_into().unwrap_or(0))))
    }

    #[cfg(not(unix))]
    pub(super) fn of(folder: &Path) -> Option<Self> {
        Some(Self(folder.metadata().ok()?.modified().ok()?.duration_since(UNIX_EPOCH).unwrap_or_default()))
    }

    /// Returns whether a change made now could get this same stamp.
    fn is_recent(self) -> bool {
        // A stamp in whole seconds comes from a file system such as FAT, whose clock ticks every two seconds.
        let tick = if self.0.subsec_nanos() == 0 { Duration::from_secs(2) } else { Duration::from_millis(20) };
        SystemTime::now().duration_since(UNIX_EPOCH).unwrap_or_default().abs_diff(self.0) <= tick
    }
}

fn name_bytes(name: &str) -> usize {
    NAME_BYTES + 2 * name.len()
}

impl Listing {
    fn is_current(&self, stamp: Stamp) -> bool {
        self.stamp == stamp
            && match self.trust {
                Trust::Full => true,
                // Endless writing never lets the tick end, so the folder is also listed as often as lookups pay for it.
                Trust::OwnChange => stamp.is_recent() && SMALL_FOLDER + 2 * self.uses < self.names.len(),
                Trust::None => false,
            }
    }

    fn set(&mut self, name: &OsStr, exists: bool) {
        let name = disk_name::in_game(name);
        let (bytes, entry) = (name_bytes(&name), (name::fold(&name), name));
        if exists {
            self.bytes += if self.names.insert(entry) { bytes } else { 0 };
        } else if self.names.remove(&entry) {
            self.bytes -= bytes;
        }
    }
}

impl Listings {
    /// Returns the names in `folder` that differ from `wanted` at most in letter case.
    pub(super) fn spellings(&mut self, folder: &Path, wanted: &str) -> Vec<String> {
        let Some(stamp) = Stamp::of(folder) else { return Vec::new() };
        let mut listing = match self.take(folder) {
            Some(listing) if listing.is_current(stamp) => listing,
            old => {
                let is_own = old.is_some_and(|old| old.stamp == stamp && old.trust == Trust::OwnChange);
                let Some(listing) = self.read(folder, stamp, is_own) else { return Vec::new() };
                listing
            }
        };
        listing.uses += 1;
        let wanted = name::fold(wanted);
        let from_first = listing.names.range((wanted.clone(), String::new())..);
        let found = from_first.take_while(|(folded, _)| *folded == wanted).map(|(_, name)| name.clone()).collect();
        self.keep(folder, listing);
        found
    }

    /// Records that this program created, replaced or removed `entry`, whose folder had the stamp `before`.
    pub(super) fn note_change(&mut self, entry: &Path, before: Stamp) {
        let Some((folder, name)) = entry.parent().zip(entry.file_name()) else { return };
        let listing = self.take(folder).filter(|listing| listing.stamp == before);
        if let Some((mut listing, stamp)) = listing.zip(Stamp::of(folder)) {
            listing.set(name, entry.symlink_metadata().is_ok());
            if stamp != before || stamp.is_recent() {
                (listing.stamp, listing.trust) = (stamp, Trust::OwnChange);
            }
            self.keep(folder, listing);
        }
    }

    /// Returns the memory of the cache beyond twice [`MAX_BYTES`], which only a very large folder takes.
    pub(super) fn excess_bytes(&self) -> usize {
        self.bytes.saturating_sub(2 * MAX_BYTES)
    }

    fn read(&mut self, folder: &Path, stamp: Stamp, is_own: bool) -> Option<Listing> {
        let trust = match (stamp.is_recent(), is_own) {
            (false, _) => Trust::Full,
            (true, true) => Trust::OwnChange,
            (true, false) => Trust::None,
        };
        let bytes = FOLDER_BYTES + folder.as_os_str().len();
        let mut listing = Listing { names: BTreeSet::new(), bytes, stamp, trust, uses: 0 };
        for entry in fs::read_dir(folder).ok()? {
            listing.set(&entry.ok()?.file_name(), true);
        }
        #[cfg(test)]
        {
            self.names_read += listing.names.len();
        }
        Some(listing)
    }

    fn take(&mut self, folder: &Path) -> Option<Listing> {
        self.folders.remove(folder).inspect(|listing| self.bytes -= listing.bytes)
    }

    fn keep(&mut self, folder: &Path, listing: Listing) {
        self.largest = self.largest.max(listing.bytes);
        if self.bytes + listing.bytes > MAX_BYTES + self.largest {
            (self.folders, self.bytes, self.largest) = (HashMap::new(), 0, listing.bytes);
        }
        self.bytes += listing.bytes;
        self.folders.insert(folder.to_owned(), listing);
    }
}
