//! The porting report. The structs here serialize to its JSON form, which `docs/port-report.md` specifies.

mod exclusions;
mod execs;
mod files;
mod html;
mod levels;
mod natives;
mod objects;
mod plan;
mod progress;
mod skeleton;
mod subsystem;
mod summary;
mod suppliers;
mod syntax;

use path_slash::PathExt;
use serde::Serialize;
use tscript::{DiagnosticKind, Engine, Interpreter};

use crate::blame::Blame;
use crate::callbacks::{self, Callback};
use crate::detect::{Start, inner_games};
use crate::emulator::Emulator;
use crate::emulator::usage::Site;
use crate::journal::Journal;
use exclusions::Excluded;
pub(crate) use exclusions::Exclusions;
use files::Files;
use natives::Entry;
pub(crate) use objects::ObjectTree;
use plan::{Setting, Step};
use progress::{Group, Survey, Tally};
use suppliers::Suppliers;

/// The version of the JSON format. Increase it when a key is removed or changes its meaning, but not when a key is
/// added.
const FORMAT_VERSION: u32 = 1;

/// The porting report, which lists what a game needs from an engine. Its `Display` form is a short summary.
#[derive(Debug)]
pub struct Report(Findings);

#[derive(Debug, Serialize)]
struct Findings {
    version: u32,
    game: GameFacts,
    ending: Ending,
    simulated_ms: u128,
    plan: Vec<Step>,
    blame: Option<Blame>,
    progress: Tally,
    /// The subsystems, in the order to build them.
    subsystems: Vec<Group>,
    excluded: Vec<Excluded>,
    natives: Vec<Entry>,
    /// The natives that should have had an effect and had none, the most called first.
    no_effect: Vec<String>,
    callbacks: Vec<Callback>,
    files: Files,
    execs: Vec<execs::Exec>,
    levels: Vec<levels::Level>,
    syntax_errors: Vec<syntax::SyntaxError>,
    warnings: Vec<Warning>,
    #[serde(flatten)]
    objects: ObjectTree,
    #[serde(skip)]
    engine: Engine,
    #[serde(skip)]
    skeleton: skeleton::Skeleton,
}

#[derive(Debug, Serialize)]
struct GameFacts {
    root: String,
    dialect: &'static str,
    dialect_reason: String,
    start: &'static str,
    main: Option<String>,
    args: Vec<String>,
    /// The subfolders that look like games, which the user may have meant if there is no main script.
    #[serde(skip)]
    inner_games: Vec<String>,
}

/// Why a boot stopped.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
pub(crate) enum Ending {
    Quit,
    Idle,
    Time,
    Error,
    /// [`Boot::run`](crate::Boot::run) has not been called: the host runs the game itself, or has not started it.
    Unfinished,
}

#[derive(Debug, Serialize)]
struct Warning {
    severity: String,
    #[serde(serialize_with = "serialize_kind")]
    kind: DiagnosticKind,
    message: String,
    site: Option<Site>,
    count: u64,
    #[serde(skip)]
    ends_boot: bool,
}

impl Report {
    pub(crate) fn new(
        emulator: &Emulator,
        vm: &Interpreter,
        journal: &Journal,
        ending: Ending,
        objects: ObjectTree,
    ) -> Self {
        let game = &emulator.game;
        let (start, main) = match &game.start {
            Start::Script(main) => ("script", Some(main.clone())),
            Start::Modules => ("modules", None),
            Start::AllScripts => ("all-scripts", None),
        };
        let inner_games = if main.is_none() { inner_games(&*game.files, &game.inventory) } else { Vec::new() };
        let exclusions = emulator.usage.borrow().exclusions.clone();
        let warnings = journal.warnings.iter().filter(|((_, site), raised)| {
            raised.ends_boot || site.as_ref().is_none_or(|site| exclusions.includes(&site.file))
        });
        let warnings = warnings.map(|((message, site), raised)| Warning {
            severity: raised.severity.to_string(),
            kind: raised.kind,
            message: message.clone(),
            site: site.clone(),
            count: raised.count,
            ends_boot: raised.ends_boot,
        });
        let files = Files::of(game, journal, &exclusions);
        let levels = levels::list(game, &files.run, &exclusions);
        let scripts: Vec<_> = exclusions.scripts(&game.inventory).collect();
        let (suppliers, survey) = (Suppliers::of(emulator, vm), Survey::new(emulator, &scripts));
        let mut natives = natives::list(emulator, &scripts, &suppliers, &survey);
        let (mut subsystems, setting) =
            (survey.groups(&natives, &suppliers, &objects), Setting::of(emulator, &objects));
        setting.sort(&mut subsystems);
        natives::remove_hosted(&mut natives, emulator, &suppliers);
        let mut no_effect: Vec<_> = natives.iter().filter(|entry| entry.had_no_effect()).collect();
        no_effect.sort_by_key(|entry| std::cmp::Reverse(entry.calls));
        let mut findings = Findings {
            version: FORMAT_VERSION,
            game: GameFacts {
                root: game.root.to_slash_lossy().into_owned(),
                dialect: game.engine.name(),
                dialect_reason: game.engine_reason.clone(),
                start,
                main,
                args: game.args.clone(),
                inner_games: inner_games.into_iter().map(Into::into).collect(),
            },
            ending,
            simulated_ms: vm.time().as_millis(),
            plan: Vec::new(),
            blame: None,
            progress: Tally::of(subsystems.iter().flat_map(|group| &group.natives)),
            subsystems,
            excluded: exclusions.describe(&game.inventory),
            skeleton: skeleton::Skeleton::new(emulator, vm, &natives),
            no_effect: no_effect.iter().map(|entry| entry.native.to_string()).collect(),
            natives,
            callbacks: callbacks::list(emulator, vm, &|path| exclusions.includes(path)),
            execs: execs::list(game, journal, &exclusions),
            levels,
            syntax_errors: syntax::list(&game.inventory, journal, &exclusions),
            files,
            engine: game.engine,
            warnings: warnings.collect(),
            objects,
        };
        findings.plan = plan::steps(&findings, emulator, setting);
        Self(findings)
    }

    pub(crate) fn with_blame(mut self, blame: Option<Blame>) -> Self {
        self.0.plan.splice(..0, blame.as_ref().map(plan::blame_step));
        self.0.blame = blame;
        self
    }

    /// Returns the whole report as JSON.
    pub fn to_json(&self) -> String {
        serde_json::to_string_pretty(&self.0).expect("every key of a report is text") + "\n"
    }

    /// Returns the whole report as a self-contained HTML page.
    pub fn to_html(&self) -> String {
        html::page(&self.0)
    }
}

impl Findings {
    /// Returns the callbacks, first the known ones that the game defines most often.
    fn callbacks_by_use(&self) -> Vec<&Callback> {
        let mut callbacks: Vec<_> = self.callbacks.iter().collect();
        callbacks.sort_by_key(|callback| (!callback.known, std::cmp::Reverse(callback.definitions), callback.modelled));
        callbacks
    }
}

fn serialize_kind<S: serde::Serializer>(kind: &DiagnosticKind, serializer: S) -> Result<S::Ok, S::Error> {
    serializer.serialize_str(kind_name(*kind))
}

fn kind_name(kind: DiagnosticKind) -> &'static str {
    match kind {
        DiagnosticKind::Syntax => "syntax",
        DiagnosticKind::UnknownFunction => "unknown-function",
        DiagnosticKind::UnknownMethod => "unknown-method",
        DiagnosticKind::UnknownClass => "unknown-class",
        DiagnosticKind::MissingObject => "missing-object",
        DiagnosticKind::Arguments => "arguments",
        DiagnosticKind::Object => "object",
        DiagnosticKind::MissingFile => "missing-file",
        DiagnosticKind::WrongCase => "wrong-case",
        DiagnosticKind::File => "file",
        DiagnosticKind::Fatal => "fatal",
        _ => "other",
    }
}

/// Returns a callback as `Class::name(arguments)`.
fn signature(callback: &Callback) -> String {
    let class = callback.class.as_ref().map(|class| format!("{class}::")).unwrap_or_default();
    format!("{class}{}({})", callback.name, callback.arguments.join(", "))
}

/// Escapes the control characters of some code, but keeps its lines.
fn printable_lines(code: &str) -> String {
    code.lines().map(printable).collect::<Vec<_>>().join("\n")
}

/// Escapes control characters, so that text fits on one line of a terminal, a page or a comment.
fn printable(text: &str) -> String {
    let mut shown = String::new();
    for character in text.chars() {
        match character {
            '"' | '\'' | '\\' => shown.push(character),
            _ => shown.extend(character.escape_debug()),
        }
    }
    shown
}
