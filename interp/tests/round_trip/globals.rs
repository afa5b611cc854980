//! The property that exported globals read back.

use proptest::prelude::*;
use tscript::FileSystem;

use crate::{Game, Loss, Observations, awkward_text, compare, config, dialect, tag_text, value};

#[derive(Clone, Debug)]
enum Name {
    Plain,
    /// An array element, with the expression for its index.
    Element(String),
    /// A name that only `setVariable` can spell, with the expression for its start.
    Computed(String),
}

fn name() -> impl Strategy<Value = Name> {
    prop_oneof![Just(Name::Plain), awkward_text().prop_map(Name::Element), awkward_text().prop_map(Name::Computed)]
}

fn marker(at: usize) -> String {
    format!("zq{at}z")
}

/// Returns the statement that sets a variable, and the expression that reads it.
fn access(at: usize, name: &Name, value: &str) -> (String, String) {
    let variable = match name {
        Name::Plain => format!("${}", marker(at)),
        Name::Element(index) => format!("${}[{index}]", marker(at)),
        Name::Computed(start) => {
            let name = format!("\"$\" @ {start} @ {}", marker(at));
            return (format!("setVariable({name}, {value});"), format!("getVariable({name})"));
        }
    };
    (format!("{variable} = {value};"), variable)
}

fn observe(game: &mut Game, variables: &[String]) -> Observations {
    let mut seen = Observations::new();
    for (at, variable) in variables.iter().enumerate() {
        game.run(&format!("$float = {variable} * 1;"));
        let float = game.vm.global("float").as_f32();
        let text = game.get(variable);
        // Only the last digits of a number may differ, so a rough form of it must stay.
        let is_number = text.parse::<f64>().is_ok_and(f64::is_finite);
        let excuse = is_number.then_some(Loss::Digits);
        seen.insert((at, excuse, "text".into()), text);
        seen.insert((at, excuse, "float".into()), format!("{float:?}"));
        // The engines leave it undefined what integer an infinity is.
        if float.is_finite() {
            seen.insert((at, excuse, "integer".into()), game.get(&format!("({variable} | 0)")));
        }
        seen.insert((at, None, "sign".into()), format!("{:?}", float.partial_cmp(&0.0)));
        seen.insert((at, Some(Loss::Tag), "tag".into()), game.get(&tag_text(variable)));
    }
    game.warnings();
    seen
}

proptest! {
    #![proptest_config(config())]

    #[test]
    fn exported_globals_read_back_or_are_named_in_a_warning(
        dialect in dialect(),
        globals in prop::collection::vec((name(), value()), 1..8),
        old_file in prop::option::of(prop::sample::select(crate::appending::odd_files())),
    ) {
        let mut game = Game::new(dialect);
        let (statements, variables): (Vec<_>, Vec<_>) =
            globals.iter().enumerate().map(|(at, (name, value))| access(at, name, value)).unzip();
        // The variable makes sure that a file is written.
        game.run(&format!("$zq = 1; {}", statements.concat()));
        let before = observe(&mut game, &variables);
        old_file.iter().for_each(|old| game.files.write("saved.cs", old).unwrap());
        game.run(&format!("export(\"$*zq*\", \"saved.cs\", {});", old_file.is_some()));
        let warnings = game.warnings();

        let mut fresh = game.reloaded(dialect);
        let markers: Vec<_> = (0..globals.len()).map(marker).collect();
        compare(&before, &observe(&mut fresh, &variables), &markers, &warnings, &game.saved());
        prop_assert_eq!(fresh.get("$old"), if old_file.is_some() { "1" } else { "" });
    }
}
