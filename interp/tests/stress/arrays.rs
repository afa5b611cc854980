//! Tests of large array objects.

use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use tscript::{Dialect, Limits};

use crate::Game;
use crate::files::assert_linear;

const FILL: &str = "$a = new ArrayObject(); for ($i = 0; $i < $n; $i++) $a.add(k @ $i, v @ $i);";

#[test]
fn using_an_array_as_a_map_or_a_queue_takes_linear_steps() {
    for statement in [
        "$a.getValueFromKey(k @ $i); $a.countValue(v @ $i);",
        "if ($a.getIndexFromKey(x @ $i) < 0) $a.add(x @ $i);",
        "$a.setValue(w @ $i, $a.getIndexFromValue(v @ $i));",
        "$a.countKey(x); $a.erase(0);",
        "$a.countKey(x); $a.push_front(y @ $i); $a.erase($a.count() - 1);",
    ] {
        assert_linear(&format!("{FILL} for ($i = 0; $i < $n; $i++) {{ {statement} }}"));
    }
}

#[test]
fn work_on_long_keys_stops_at_the_step_limit_and_changes_nothing() {
    for call in ["sortka()", "sortnka()", "uniqueKey()", "crop($a)", "countKey($long)", "echo()"] {
        let mut game = Game::new(Dialect::default(), Limits::default());
        game.run(
            "$long = strrepeat(1, 64000); $a = new ArrayObject(); for ($i = 0; $i < 500; $i++) $a.add($long, $i);",
        )
        .unwrap();
        let (mut limits, start) = (Limits::default(), game.vm.steps());
        limits.steps = Some(20_000);
        game.vm.set_limits(limits);
        assert!(game.run(format!("$a.{call};")).is_err(), "{call}");
        assert!(game.vm.steps() - start < 25_000, "{call}");
        assert_eq!(game.run("echo($a.count() SPC $a.getValue(0) SPC $a.getValue(499));").unwrap(), "500 0 499");
    }
}

fn change() -> impl Strategy<Value = String> {
    let calls = "add(@, @)|push_front(@, @)|insert(@, @, #)|erase(#)|pop_back()|pop_front()|setKey(@, #)|setValue(@, #)|\
        setCurrent(#)|key[@] = 1|caseSensitive = # % 2|sortka()|append($b)";
    (prop::sample::select(calls.split('|').collect::<Vec<_>>()), "[abAB]", 0..45_u32).prop_map(|(call, key, at)| {
        format!("$a.{call}; check();").replace('@', &format!("\"{key}\"")).replace('#', &at.to_string())
    })
}

proptest! {
    #![proptest_config(ProptestConfig {
        cases: 24,
        rng_seed: RngSeed::Fixed(1),
        failure_persistence: None,
        ..ProptestConfig::default()
    })]

    /// A fresh copy of the array has no index, so it gives the results of a scan.
    #[test]
    fn an_indexed_search_finds_what_a_scan_finds(changes in prop::collection::vec(change(), 20)) {
        let check = r#"function results(%a) {
                return %a.getIndexFromKey("a") SPC %a.getIndexFromValue("B") SPC %a.countKey("b") SPC %a.countValue("A");
            }
            function check() {
                $copy.duplicate($a);
                $copy.caseSensitive = $a.caseSensitive;
                for (%i = 0; %i < 17; %i++) if (results($a) !$= (%scanned = %i ? %scanned : results($copy))) echo(differs);
            }
            $copy = new ArrayObject(); $b = new ArrayObject(); $b.add("a", "B"); $n = 40;"#;
        let printed = Game::new(Dialect::default(), Limits::default()).run(format!("{check} {FILL} {}", changes.concat()));
        prop_assert_eq!(printed.unwrap(), "");
    }
}
