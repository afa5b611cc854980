//! Counts which lines and functions of a game its tests run.

use std::cell::RefCell;
use std::collections::{BTreeMap, HashMap};
use std::fmt::{self, Write};
use std::path::PathBuf;
use std::rc::Rc;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use tscript::{Engine, FileSystem, Interpreter, Location, StackFrame};
use tscript_analysis::{Origin, find_script};

use super::folders::{Folders, belongs_to_tests};
use super::run::Subject;
use crate::inventory::{Inventory, MAX_SCRIPT_BYTES, without_dso};

/// The lines and functions of a game, and how often tests have run each. Clones share their counts, so that tests on
/// several threads can add to them. The `Display` form is a summary of one line.
#[derive(Clone, Debug, Default)]
pub struct Coverage(Arc<Mutex<Totals>>);

#[derive(Debug, Default)]
struct Totals {
    /// The scripts of each game root, by their paths in the game, with no counts.
    games: HashMap<(PathBuf, Engine), HashMap<String, Script>>,
    /// The counts, by the path under which the user can open a script.
    scripts: BTreeMap<String, Script>,
}

#[derive(Clone, Debug, Default)]
struct Script {
    shown_path: String,
    has_run: bool,
    lines: BTreeMap<u32, u64>,
    /// The calls of each function, by its line and its name.
    functions: BTreeMap<(u32, String), u64>,
}

/// The counts of one test.
pub(super) struct Tally {
    coverage: Coverage,
    scripts: Rc<RefCell<HashMap<String, Script>>>,
}

impl Coverage {
    fn totals(&self) -> MutexGuard<'_, Totals> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }

    pub(super) fn tally(&self, subject: &Subject, engine: Engine, folders: &Folders) -> Tally {
        let mut totals = self.totals();
        let scripts = totals.games.entry((folders.root().to_owned(), engine)).or_insert_with(|| match subject {
            Subject::Folder(root, _) => scan(root, &Inventory::of(root, &[]), engine, folders),
            Subject::Game(game) => scan(&*game.files, &game.inventory, engine, folders),
        });
        Tally { coverage: self.clone(), scripts: Rc::new(scripts.clone().into()) }
    }

    /// Returns the counts as an lcov tracefile.
    pub fn to_lcov(&self) -> String {
        let mut out = String::new();
        for (path, script) in &self.totals().scripts {
            _ = writeln!(out, "TN:\nSF:{}", path.replace(char::is_control, "\u{fffd}"));
            // The format identifies a function by its name, and a package may define a name again.
            let mut seen = std::collections::HashSet::new();
            let functions = script.functions.iter().map(|((line, name), calls)| {
                (line, if seen.insert(name) { name.clone() } else { format!("{name}@{line}") }, calls)
            });
            let functions: Vec<_> = functions.collect();
            functions.iter().for_each(|(line, name, _)| _ = writeln!(out, "FN:{line},{name}"));
            functions.iter().for_each(|(_, name, calls)| _ = writeln!(out, "FNDA:{calls},{name}"));
            let (hit, found) = share(script.functions.values().copied());
            _ = writeln!(out, "FNF:{found}\nFNH:{hit}");
            script.lines.iter().for_each(|(line, count)| _ = writeln!(out, "DA:{line},{count}"));
            let (hit, found) = share(script.lines.values().copied());
            _ = writeln!(out, "LF:{found}\nLH:{hit}\nend_of_record");
        }
        out
    }
}

impl fmt::Display for Coverage {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let totals = self.totals();
        let scripts = || totals.scripts.values();
        let parts = [
            ("lines", share(scripts().flat_map(|script| script.lines.values().copied()))),
            ("functions", share(scripts().flat_map(|script| script.functions.values().copied()))),
            ("scripts", share(scripts().map(|script| script.has_run.into()))),
        ];
        let parts = parts.map(|(what, (hit, found))| {
            // The share is rounded down, so that only full coverage shows as 100%.
            let percent = (1000 * hit / found.max(1)) as f64 / 10.0;
            format!("{hit} of {found} {what} ({percent:.1}%)")
        });
        write!(f, "coverage: the tests ran {}", parts.join(", "))
    }
}

/// Returns how many counts are not zero, and how many there are.
fn share(counts: impl Iterator<Item = u64>) -> (usize, usize) {
    counts.fold((0, 0), |(hit, found), count| (hit + usize::from(count > 0), found + 1))
}

/// Lists the lines and the functions of a game's scripts. A script that does not compile has no lines.
fn scan(files: &dyn FileSystem, inventory: &Inventory, engine: Engine, folders: &Folders) -> HashMap<String, Script> {
    // Compiling decides how names are spelled from then on, so the interpreter of a test cannot do it.
    let mut vm = Interpreter::builder().engine(engine).build();
    let mut scripts = HashMap::new();
    for file in inventory.project.files().filter(|file| !belongs_to_tests(file.path())) {
        let Some(found) = find_script(files, file.path()) else { continue };
        let bytes = files.read(&found.path, MAX_SCRIPT_BYTES).unwrap_or_default();
        let lines = vm.breakpoint_lines(&found.path, &bytes).unwrap_or_default();
        let functions = file.summary().definitions.iter().filter(|function| function.origin != Origin::Text);
        let script = Script {
            shown_path: folders.shown(&found.path),
            has_run: false,
            lines: lines.into_iter().filter(|&line| line > 0).map(|line| (line, 0)).collect(),
            functions: functions.map(|function| ((file.line(function.span), function.full_name()), 0)).collect(),
        };
        scripts.insert(file.path().to_owned(), script);
    }
    scripts
}

impl Tally {
    pub(super) fn watch(&self, vm: &mut Interpreter) {
        let scripts = Rc::clone(&self.scripts);
        let change = move |path: &str, change: &dyn Fn(&mut Script)| {
            scripts.borrow_mut().get_mut(without_dso(path)).map(change);
        };
        let (on_exec, on_line, on_call) = (change.clone(), change.clone(), change);
        vm.on_exec(move |path| on_exec(path, &|script| script.has_run = true));
        vm.on_line(move |at| on_line(at.file(), &|script| script.count_line(at)));
        vm.on_call(move |call| {
            if let Some(at) = call.location() {
                on_call(at.file(), &|script| script.count_call(call, at));
            }
        });
    }

    /// Adds the counts to the totals.
    pub(super) fn finish(self) {
        let mut totals = self.coverage.totals();
        for script in self.scripts.take().into_values() {
            let total = totals.scripts.entry(script.shown_path).or_default();
            total.has_run |= script.has_run;
            script.lines.into_iter().for_each(|(line, count)| *total.lines.entry(line).or_default() += count);
            script.functions.into_iter().for_each(|(name, calls)| *total.functions.entry(name).or_default() += calls);
        }
    }
}

impl Script {
    fn count_line(&mut self, at: &Location) {
        self.lines.entry(at.line()).and_modify(|count| *count += 1);
    }

    fn count_call(&mut self, call: &StackFrame, at: &Location) {
        let from_line = self.functions.range_mut((at.line(), String::new())..);
        let mut on_line = from_line.take_while(|((line, _), _)| *line == at.line());
        if let Some((_, calls)) = on_line.find(|((_, name), _)| name.eq_ignore_ascii_case(call.function())) {
            *calls += 1;
        }
    }
}
