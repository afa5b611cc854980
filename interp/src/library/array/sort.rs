//! The sorting methods of arrays. All of them are stable.

use std::cmp::Ordering;

use tscript_sim::{Text, Value};

use self::Direction::{Ascending, Descending};
use super::pairs::{Pair, Side};
use super::{both, pairs, pairs_for_scan};
use crate::Result;
use crate::library::Library;
use crate::library::sort::sort_by_script;
use crate::library::text::{Case, natural_order, plain_order};
use crate::runtime::{Env, Heap, This, World};

#[derive(Clone, Copy)]
pub(super) enum Direction {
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
                rules.sort(env, this, side, order, rules.directions[usize::from(flip == Some(true))]);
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
    fn sort(self, env: &mut Env<Heap>, this: This, side: Side, order: Order, direction: Direction) {
        let (pairs, case) = pairs_for_scan(env, this);
        match order {
            Order::Text => pairs.sort_as_text(side, |a, b| direction.apply((self.text_order)(a, b, case))),
            Order::Numbers => pairs.sort_as_numbers(side, direction),
        }
    }
}

/// Sorts with a script's comparison function. That function may change or delete the array, so a copy is sorted.
fn sort_with_function(
    env: &mut Env<World>,
    this: This,
    function: Text,
    side: Side,
    direction: Direction,
) -> Result<Value> {
    let held = pairs_for_scan(env, this).0.heap_bytes();
    let mut copy: Vec<Pair> = pairs(env, this).list.iter().cloned().collect();
    // Reversing before and after keeps equal pairs in their order.
    if let Descending = direction {
        copy.reverse();
    }
    let keys = copy.iter().map(|pair| side.of(pair).clone().into()).collect();
    sort_by_script(env, function, keys, held, move |env, order| {
        let sorted = order.iter().map(|&index| copy[index].clone());
        pairs(env, this).list = match direction {
            Ascending => sorted.collect(),
            Descending => sorted.rev().collect(),
        };
    })
}
