//! An array element is only a name, so a table must act as a map from full names that ignores letter case.

use std::collections::BTreeMap;

use proptest::collection::vec;
use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use tscript_sim::{Index, Key, Meter, Names, Reach, Table, Value};

/// Generates a name and its indices, such that many results spell the same full name.
fn element() -> impl Strategy<Value = (String, Vec<i32>)> {
    let index = prop_oneof![4 => -2..3, 2 => 0..40, 1 => any::<i32>(), 1 => Just(i32::MIN), 1 => Just(i32::MAX)];
    ("[aA][012_-]{0,3}|a-?(9{9,10}|21474836(4[6-9])?)", vec(index, 0..5))
}

/// Returns the key as compiled code finds it: without building the name, where that is possible.
fn key(name: &str, indices: &[i32], names: &mut Names) -> Key {
    let index = match *indices {
        [only] => Index::One(only),
        [first, second] => Index::Two(first, second),
        [first, second, third] => Index::Three(first, second, third),
        _ => Index::None,
    };
    match index != Index::None && Index::is_stem(name.as_bytes()) {
        true => Key { stem: names.intern(name.as_bytes()), index },
        false => Key::intern(whole_name(name, indices).as_bytes(), names),
    }
}

fn whole_name(name: &str, indices: &[i32]) -> String {
    name.to_lowercase() + &indices.iter().map(i32::to_string).collect::<Vec<_>>().join("_")
}

proptest! {
    #![proptest_config(ProptestConfig {
        rng_seed: RngSeed::Fixed(1),
        failure_persistence: None,
        ..ProptestConfig::default()
    })]

    #[test]
    fn every_spelling_of_a_name_reaches_one_value(
        changes in vec((element(), proptest::option::weighted(0.8, any::<i32>())), 0..200),
    ) {
        let (mut names, mut table, mut model) = (Names::new(Meter::default()), Table::default(), BTreeMap::new());
        let int = |value: &Value| value.number().map(|number| number.int);
        for ((name, indices), change) in changes {
            let (key, whole) = (key(&name, &indices, &mut names), whole_name(&name, &indices));
            prop_assert_eq!(&key, &Key::intern(whole.as_bytes(), &mut names));
            prop_assert_eq!(table.get(&key).and_then(int), model.get(&whole).copied());
            let probe = |reach| table.probe(&key.stem, key.index, key.stem.hint(), reach);
            for probed in [Reach::Dense, Reach::Sparse].into_iter().filter_map(probe) {
                prop_assert_eq!(int(probed), model.get(&whole).copied());
            }
            match change {
                Some(new) => _ = (table.set(&key, Value::from_int(new)), model.insert(whole, new)),
                None => _ = (table.remove(&key), model.remove(&whole)),
            }
        }
        let spelled = |key: Key| str::from_utf8(&key.to_bytes()).unwrap().to_lowercase();
        prop_assert_eq!(table.count(), model.len());
        let meter = Meter::default();
        let entries = table.iter(&meter).filter_map(|(key, value)| Some((spelled(key), int(value)?)));
        prop_assert_eq!(entries.collect::<BTreeMap<_, _>>(), model);
    }
}
