//! The sorting methods of arrays. All of them are stable.

use std::cmp::Ordering;

use tscript_sim::{MeteredVec, Text, Value, number};

use self::Direction::{Ascending, Descending};
use super::pairs::Side;
use super::{both, case_of, copy_of, merge_sort, metered};
use crate::Result;
use crate::library::Library;
use crate::library::sort::sort_by_script;
use crate::library::text::{Case, natural_order, plain_order};
use crate::runtime::{Env, Heap, This, World};

#[derive(Clone, Copy)]
enum Direction {
    Ascending,
    Descending,
}

impl Direction {
    fn apply(self, order: Ordering) -> Ordering {
        match self {
            Direction::Ascending => order,
            Direction::Descending => order.reverse(),
        }
    }
}

#[derive(Clone, Copy)]
enum Order {
    Text,
    Numbers,
}

/// The ways in which sorting differs between `ArrayObject` and `Array`.
#[derive(Clone, Copy)]
struct SortRules {
    text_order: fn(&[u8], &[u8], Case) -> Ordering,
    /// The direction of `sort` when its `flip` argument is false, and when it is true.
    directions: [Direction; 2],
}

/// The rules of `ArrayObject` and of `Array`, in the order in which [`both`] lists their signatures.
const SORT_RULES: [SortRules; 2] = [
    SortRules { text_order: natural_order, directions: [Descending, Ascending] },
    SortRules { text_order: plain_order, directions: [Ascending, Descending] },
];

pub(super) fn register(lib: &mut Library) {
    for (signatures, help, side, order) in [
        (
            both!("sort(flip)"),
            "Sorts by value as text: an ArrayObject in descending natural order, and an Array in ascending \
             order. If `flip` is true, the direction is reversed.",
            Side::Value,
            Order::Text,
        ),
        (both!("sortk(flip)"), "Sorts by key as text, in the same direction as `sort`.", Side::Key, Order::Text),
        (
            both!("sortn(flip)"),
            "Sorts by value as a number, in the same direction as `sort`.",
            Side::Value,
            Order::Numbers,
        ),
        (
            both!("sortnk(flip)"),
            "Sorts by key as a number, in the same direction as `sort`.",
            Side::Key,
            Order::Numbers,
        ),
    ] {
        for (signature, rules) in signatures.into_iter().zip(SORT_RULES) {
            lib.method(signature, help, move |env: &mut Env<Heap>, this: This, flip: Option<bool>| {
                rules.sort(env, this, side, order, rules.directions[usize::from(flip == Some(true))])
            });
        }
    }
    for (signatures, help, side, order, direction) in [
        (both!("sorta()"), "Sorts by value as text, in ascending order.", Side::Value, Order::Text, Ascending),
        (both!("sortd()"), "Sorts by value as text, in descending order.", Side::Value, Order::Text, Descending),
        (both!("sortka()"), "Sorts by key as text, in ascending order.", Side::Key, Order::Text, Ascending),
        (both!("sortkd()"), "Sorts by key as text, in descending order.", Side::Key, Order::Text, Descending),
        (both!("sortna()"), "Sorts by value as a number, in ascending order.", Side::Value, Order::Numbers, Ascending),
        (
            both!("sortnd()"),
            "Sorts by value as a number, in descending order.",
            Side::Value,
            Order::Numbers,
            Descending,
        ),
        (both!("sortnka()"), "Sorts by key as a number, in ascending order.", Side::Key, Order::Numbers, Ascending),
        (both!("sortnkd()"), "Sorts by key as a number, in descending order.", Side::Key, Order::Numbers, Descending),
    ] {
        for (signature, rules) in signatures.into_iter().zip(SORT_RULES) {
            lib.method(signature, help, move |env: &mut Env<Heap>, this: This| {
                rules.sort(env, this, side, order, direction)
            });
        }
    }
    for (signature, help, side, direction) in [
        (
            "ArrayObject::sortf(function)",
            "Sorts by value with a comparison function, which must return a positive integer if its first \
             argument belongs after its second.",
            Side::Value,
            Ascending,
        ),
        (
            "ArrayObject::sortfd(function)",
            "Sorts by value with a comparison function like `sortf`, but in descending order.",
            Side::Value,
            Descending,
        ),
        (
            "ArrayObject::sortfk(function)",
            "Sorts by key with a comparison function like `sortf`.",
            Side::Key,
            Ascending,
        ),
        (
            "ArrayObject::sortfkd(function)",
            "Sorts by key with a comparison function like `sortf`, but in descending order.",
            Side::Key,
            Descending,
        ),
    ] {
        lib.method(signature, help, move |env: &mut Env<World>, this: This, function: Text| {
            sort_with_function(env, this, function, side, direction)
        });
    }
}

impl SortRules {
    /// Sorts a list of positions, so that the array is unchanged if a limit stops the sort.
    fn sort(self, env: &mut Env<Heap>, this: This, side: Side, order: Order, direction: Direction) -> Result<()> {
        let (case, (meter, pairs)) = (case_of(env, this), metered(env, this));
        let text = |at: u32| side.of(&pairs.list()[at as usize]);
        let mut ranked = MeteredVec::collect(&meter, (0..pairs.list().len() as u32).map(|at| (0, at)))?;
        match order {
            Order::Text => merge_sort(&meter, &mut ranked, |&(_, a), &(_, b)| {
                meter.charge_bytes(text(a).len() + text(b).len());
                direction.apply((self.text_order)(text(a), text(b), case))
            })?,
            Order::Numbers => {
                for (rank, at) in ranked.iter_mut() {
                    meter.spend_bytes(text(*at).len())?;
                    *rank = rank_of_number(text(*at));
                }
                merge_sort(&meter, &mut ranked, |a, b| direction.apply(a.0.cmp(&b.0)))?;
            }
        }
        let sorted = MeteredVec::collect(&meter, ranked.iter().map(|&(_, at)| pairs.list()[at as usize].clone()))?;
        pairs.replace(&meter, sorted.into_vec());
        Ok(())
    }
}

/// Returns an integer that sorts as a text's number does. Ranking by sign and magnitude makes -0 equal to 0.
fn rank_of_number(text: &[u8]) -> i32 {
    let number = number::parse_float(text) as f32;
    let magnitude = number.abs().to_bits() as i32;
    if number.is_sign_negative() { -magnitude } else { magnitude }
}

/// Sorts with a script's comparison function. That function may change or delete the array, so a copy is sorted.
fn sort_with_function(
    env: &mut Env<World>,
    this: This,
    function: Text,
    side: Side,
    direction: Direction,
) -> Result<Value> {
    let mut copy = copy_of(env, this)?;
    // The texts outlive the array if the function deletes it.
    let held = copy.iter().map(|pair| pair.key.heap_bytes() + pair.value.heap_bytes()).sum();
    // Reversing before and after keeps equal pairs in their order.
    if let Descending = direction {
        copy.reverse();
    }
    let keys = env.collect(copy.iter().map(|pair| side.of(pair).clone().into()))?.into_vec();
    sort_by_script(env, function, keys, held, move |env, order| {
        let sorted = order.iter().map(|&index| copy[index].clone());
        let sorted: Vec<_> = match direction {
            Ascending => sorted.collect(),
            Descending => sorted.rev().collect(),
        };
        let (meter, pairs) = metered(env, this);
        meter.charge_memory(size_of_val(&*sorted));
        pairs.replace(&meter, sorted);
    })
}
