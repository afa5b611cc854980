//! Checks the event queue against a sorted list.

use proptest::collection::vec;
use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use tscript_sim::{Event, EventId, Events, IdSyntax, Meter, Registry, RegistryRules, Removal, Ties};

proptest! {
    #![proptest_config(ProptestConfig {
        rng_seed: RngSeed::Fixed(1),
        failure_persistence: None,
        ..ProptestConfig::default()
    })]

    #[test]
    fn events_run_by_time_and_then_by_the_order_of_ties(steps in vec((0..4, 0..40u32), 0..200), newest_first: bool) {
        let rules = RegistryRules { first_id: 10, id_syntax: IdSyntax::Strict, removal: Removal::KeepsOrder };
        let objects = Registry::new(rules, Meter::default());
        let mut events = Events::new(if newest_first { Ties::NewestFirst } else { Ties::OldestFirst }, Meter::default());
        let mut model: Vec<(u64, EventId)> = Vec::new();
        for (step, number) in steps {
            let due = u64::from(number % 5);
            match step {
                0 | 1 => {
                    let id = events.schedule(Event { start: 0, due, owner: None, action: () }, &objects);
                    let place = model.partition_point(|&(other, _)| other < due || (other == due && !newest_first));
                    model.insert(place, (due, id));
                }
                2 => {
                    events.cancel(EventId(number));
                    model.retain(|&(_, id)| id != EventId(number));
                }
                _ => {
                    let expected = model.first().is_some_and(|&(first, _)| first <= due).then(|| model.remove(0).0);
                    prop_assert_eq!(events.pop_due(due, &objects).map(|event| event.due), expected);
                }
            }
            let listed: Vec<_> = events.list(&objects).into_iter().map(|(id, event)| (event.due, id)).collect();
            prop_assert_eq!(&listed, &model);
            prop_assert!(model.iter().all(|&(_, id)| events.get(id, &objects).is_some()));
        }
    }
}
