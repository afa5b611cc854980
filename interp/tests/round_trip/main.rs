//! Tests that what scripts write reads back in a fresh interpreter, or that a warning says what is left out.

mod appending;
mod cases;
mod first_release;
mod globals;
mod objects;

use std::cell::RefCell;
use std::collections::{BTreeMap, BTreeSet};
use std::rc::Rc;

use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use tscript::{Diagnostic, Engine, FileSystem, Interpreter, Level, Limits, MemoryFiles, Output};

#[derive(Clone, Default)]
struct Warnings(Rc<RefCell<Vec<String>>>);

impl Output for Warnings {
    fn print(&mut self, _: Level, _: &[u8]) {}

    fn diagnostic(&mut self, diagnostic: &Diagnostic) {
        self.0.borrow_mut().push(diagnostic.message().to_owned());
    }
}

struct Game {
    vm: Interpreter,
    files: Rc<MemoryFiles>,
    warnings: Warnings,
}

impl Game {
    fn new(dialect: Engine) -> Game {
        Game::with(dialect, Limits::default(), Rc::new(MemoryFiles::new()))
    }

    fn with(dialect: Engine, limits: Limits, files: Rc<MemoryFiles>) -> Game {
        let warnings = Warnings::default();
        let builder = Interpreter::builder().engine(dialect).limits(limits);
        Game { vm: builder.files(files.clone()).output(warnings.clone()).build(), files, warnings }
    }

    /// Returns a fresh interpreter that has run `saved.cs` without a warning.
    #[track_caller]
    fn reloaded(&self, dialect: Engine) -> Game {
        let mut game = Game::with(dialect, Limits::default(), self.files.clone());
        game.vm.exec("saved.cs").unwrap_or_else(|error| panic!("{error}\n{}", self.saved()));
        assert_eq!(game.warnings(), [""; 0], "{}", self.saved());
        game
    }

    #[track_caller]
    fn run(&mut self, code: &str) {
        self.vm.eval(code).unwrap();
    }

    /// Returns the value of an expression, with any unusual byte escaped.
    #[track_caller]
    fn get(&mut self, expression: &str) -> String {
        self.vm.eval(format!("return \"\" @ {expression};")).unwrap().as_bytes().escape_ascii().to_string()
    }

    fn warnings(&self) -> Vec<String> {
        self.warnings.0.take()
    }

    fn file(&self, path: &str) -> Vec<u8> {
        self.files.read(path, usize::MAX).unwrap()
    }

    fn saved(&self) -> String {
        tscript_grammar::lossy_text(&self.file("saved.cs")).into_owned()
    }
}

/// A kind of data that may be left out with a warning.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
enum Loss {
    Digits,
    Tag,
    NativeState,
}

/// What a script can observe, by the number of the variable or object, the loss that would excuse a change, and a label.
type Observations = BTreeMap<(usize, Option<Loss>, String), String>;

/// Checks that the warnings name exactly what differs. `markers` has the text by which a warning names each variable or
/// object.
fn compare(before: &Observations, after: &Observations, markers: &[String], warnings: &[String], file: &str) {
    let changed: Vec<_> = before.keys().chain(after.keys()).filter(|key| before.get(key) != after.get(key)).collect();
    let differences: BTreeSet<_> = changed.iter().map(|key| (key.0, key.1)).collect();
    let mut reported = BTreeSet::new();
    for warning in warnings {
        let losses = [("digits", Loss::Digits), ("tagged", Loss::Tag), ("native state", Loss::NativeState)];
        let (_, loss) = losses.into_iter().find(|(word, _)| warning.contains(word)).expect(warning);
        let text = warning.replace(',', " ");
        let named: Vec<_> = (0..markers.len()).filter(|&at| text.contains(&markers[at])).collect();
        assert!(!named.is_empty(), "{warning}");
        reported.extend(named.into_iter().map(|at| (at, Some(loss))));
    }
    let details: Vec<_> = changed.iter().map(|key| (key, before.get(key), after.get(key))).collect();
    assert_eq!(differences, reported, "\n{details:?}\n{warnings:?}\n{file}");
}

fn config() -> ProptestConfig {
    ProptestConfig { rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..ProptestConfig::default() }
}

fn dialect() -> impl Strategy<Value = Engine> {
    prop::sample::select(Engine::all().collect::<Vec<_>>())
}

/// Returns an expression for any bytes, without relying on the escaping that is under test.
fn spelled(bytes: &[u8]) -> String {
    format!("collapseEscape(\"{}\")", bytes.iter().map(|byte| format!("\\\\x{byte:02x}")).collect::<String>())
}

/// Generates an expression for text that is hard to write as source.
fn awkward_text() -> impl Strategy<Value = String> {
    const PIECES: &[u8] =
        b"a|B|_|0|007|17|1e+06|-|.|::|:| |\"|'|\\|\\c0|\n|\r|\t|\x01x|\x02\x01x|\x0f|\0|\x1a|\xc3\xa9|\xe9|\
        \xff|$|%|[|]|[1]|/|/*|//|new|if|true|SPC|datablock|singleton|foreach|in|assert|TypeF32|key|class|name|SimSet|\
        \n//--- OBJECT WRITE END ---\n";
    let pieces: Vec<_> = PIECES.split(|&byte| byte == b'|').collect();
    prop::collection::vec(prop::sample::select(pieces), 0..4).prop_map(|pieces| spelled(&pieces.concat()))
}

/// Generates an expression for the value of a variable or a field.
fn value() -> impl Strategy<Value = String> {
    const EDGES: &str = "0|-0|0 * -1|1 / 3|0.1|1e30 * 1e30|-1e30 * 1e30|(1e30 * 1e30) - (1e30 * 1e30)|1e-40|~0|1 << 31|\
        1 << 40|16777217|999999 + 1|1234566 + 1|0xFFFFFFFF|vectorAdd(\"1 2 3\", \"0.5 0 1e7\")|strrepeat(12, 200)";
    prop_oneof![
        6 => awkward_text(),
        3 => prop::sample::select(EDGES.split('|').collect::<Vec<_>>()).prop_map(str::to_owned),
        1 => any::<u32>().prop_map(|bits| format!("~{bits:#x}")),
        1 => any::<i32>().prop_map(|int| int.to_string()),
        1 => (-1000..1000, 1..1000).prop_map(|(a, b)| format!("{a} / {b}")),
        1 => Just("'a tag'".to_owned()),
    ]
}

/// Returns an expression for the text behind a value, if the value is a tagged string.
fn tag_text(value: &str) -> String {
    format!("(strcmp(getSubStr({value}, 0, 1), \"\\x01\") ? \"\" : getTaggedString({value}))")
}
