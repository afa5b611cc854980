//! A stable sort that stops at a limit or an interrupt.

use std::cmp::Ordering;

use tscript_sim::{Meter, MeteredVec};

use crate::Result;

/// Sorts items, and charges a step for each comparison. `order` charges for any further work that it does. After a
/// failure the items may be incomplete, so the caller sorts a copy of whatever must last.
pub(in crate::library) fn merge_sort<T: Clone>(
    meter: &Meter,
    items: &mut [T],
    order: impl Fn(&T, &T) -> Ordering,
) -> Result<()> {
    let is_after = |a: &T, b: &T| meter.spend(1).map(|()| order(a, b).is_gt());
    let mut left = MeteredVec::new(meter);
    let mut width = 1;
    while width < items.len() {
        for runs in items.chunks_mut(2 * width).filter(|runs| runs.len() > width) {
            if !is_after(&runs[width - 1], &runs[width])? {
                continue;
            }
            left.truncate(0);
            left.extend(runs[..width].iter().cloned())?;
            let mut right = width;
            for (taken, item) in left.iter().enumerate() {
                while right < runs.len() && is_after(item, &runs[right])? {
                    runs.swap(taken + right - width, right);
                    right += 1;
                }
                runs[taken + right - width] = item.clone();
            }
        }
        width *= 2;
    }
    Ok(())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn equal_items_keep_their_order() {
        for count in 0..70 {
            let mut items: Vec<_> = (0..count).map(|at| (at * 37 % 11, at)).collect();
            let mut expected = items.clone();
            expected.sort_by_key(|item| item.0);
            merge_sort(&Meter::default(), &mut items, |a, b| a.0.cmp(&b.0)).unwrap();
            assert_eq!(items, expected);
        }
    }
}
