//! Listing variables, fields and functions in the order of their names.

use std::ops::Range;

use tscript_sim::{Meter, MeteredVec, TextBuf};

use crate::Result;
use crate::library::array::merge_sort;
use crate::library::text::{Case, plain_order};

/// Items that are sorted by name, ignoring letter case.
pub(super) struct ByName<T> {
    names: TextBuf,
    items: MeteredVec<(Range<usize>, T)>,
}

impl<T: Clone> ByName<T> {
    pub(super) fn collect(meter: &Meter, named: impl Iterator<Item = (impl AsRef<[u8]>, T)>) -> Result<ByName<T>> {
        let (mut names, mut items) = (TextBuf::new(meter), MeteredVec::new(meter));
        for (name, item) in named {
            let start = names.len();
            names.put(name.as_ref())?;
            items.push((start..names.len(), item))?;
        }
        merge_sort(meter, &mut items, |(a, _), (b, _)| {
            meter.charge_bytes(a.len().min(b.len()));
            plain_order(&names[a.clone()], &names[b.clone()], Case::Ignored)
        })?;
        Ok(ByName { names, items })
    }

    pub(super) fn iter(&self) -> impl Iterator<Item = (&[u8], &T)> {
        self.items.iter().map(|(name, item)| (&self.names[name.clone()], item))
    }
}
