//! Exports the datablocks, the level and the controls of a game. `docs/export.md` describes the formats.

mod authors;
mod classes;
mod faults;
mod files;
mod gaps;
mod gltf;
mod kinds;
mod level;
mod missions;
mod pose;
mod recorder;
mod records;
mod server;
mod spellings;
mod summary;
mod values;

use std::collections::{BTreeMap, BTreeSet};
use std::fmt;
use std::time::Duration;

use serde::Serialize;

pub(crate) use files::has_path_prefix;
pub(crate) use kinds::FieldKind;
pub(crate) use missions::is_level_file;

use crate::Boot;
use classes::ClassRecord;
use gaps::{AbsentScript, Warning};
use recorder::Recorder;
use records::Record;

/// The version of both formats. A key may be added within a version, but none is changed or removed.
const VERSION: u32 = 1;
/// The name of the group that holds the running level.
pub(crate) const LEVEL_GROUP: &str = "MissionGroup";

/// How far an export has got. The model keeps more during an export than the engine would let scripts see.
#[derive(Clone, Copy, Default)]
pub(crate) enum Stage {
    #[default]
    Inactive,
    Booting,
    LoadingLevel,
}

/// A builder that describes what [`Boot::export`] exports.
#[derive(Clone, Debug)]
#[must_use]
pub struct ExportOptions {
    end: Duration,
    mission: Option<String>,
}

impl ExportOptions {
    /// Describes an export of the game as it is at the simulated time `end`, or when it quits or has nothing to do.
    pub fn new(end: Duration) -> Self {
        Self { end, mission: None }
    }

    /// Chooses the level, by its path in the game. By default, the level is the one that the boot leaves.
    pub fn mission(self, path: impl Into<String>) -> Self {
        Self { mission: Some(path.into()), ..self }
    }
}

/// The reason why an export failed.
#[derive(Debug)]
#[non_exhaustive]
pub enum ExportError {
    /// The boot or the mission ended with an error, or the export exceeded the memory limit.
    Script(tscript::Error),
    /// The path of the mission names no file, or several. The message suggests others.
    UnknownMission(String),
    /// There is no level to export. The message says why.
    NoLevel(String),
}

impl From<tscript::Error> for ExportError {
    fn from(error: tscript::Error) -> Self {
        Self::Script(error)
    }
}

impl fmt::Display for ExportError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Script(error) => error.fmt(f),
            Self::UnknownMission(message) | Self::NoLevel(message) => f.write_str(message),
        }
    }
}

impl std::error::Error for ExportError {}

/// The datablocks, the level and the controls of a game, with typed values. Displaying it gives a summary.
#[derive(Debug)]
pub struct Export {
    document: Document,
    /// Why there is no level, if there is none.
    lack_of_level: Option<String>,
}

/// What the JSON format holds, in its order.
#[derive(Debug, Serialize)]
struct Document {
    format: &'static str,
    version: u32,
    dialect: &'static str,
    level: Option<LevelRecord>,
    /// The function that the export called so that the server's datablocks were loaded.
    server_started_by: Option<&'static str>,
    warnings: Vec<Warning>,
    datablocks: Vec<Record>,
    objects: Vec<Record>,
    guis: Vec<Record>,
    resources: Vec<Record>,
    classes: BTreeMap<String, ClassRecord>,
    absent_scripts: Vec<AbsentScript>,
    missing_files: BTreeSet<String>,
}

#[derive(Debug, Serialize)]
struct LevelRecord {
    file: Option<String>,
}

impl Export {
    /// Returns everything as JSON.
    pub fn to_json(&self) -> String {
        pretty(&self.document)
    }

    /// Returns the level as a glTF scene. This fails if there is no level.
    pub fn to_gltf(&self) -> Result<String, ExportError> {
        match &self.lack_of_level {
            Some(cause) => Err(ExportError::NoLevel(cause.clone())),
            None => Ok(pretty(&gltf::scene(&self.document))),
        }
    }

    /// Returns a message for each thing that the export lacks or could not represent.
    pub fn warnings(&self) -> Vec<String> {
        self.document.warnings.iter().map(Warning::to_string).collect()
    }
}

fn pretty(value: &impl Serialize) -> String {
    serde_json::to_string_pretty(value).expect("every key is text") + "\n"
}

impl Boot {
    /// Boots the game, loads the level that `options` choose, and returns the game's data.
    ///
    /// Call this in place of [`run`](Self::run), which lets a game that quits delete its objects, and keeps neither
    /// the objects that lack a datablock nor all the nodes of a road. The export changes the game: it starts the
    /// server if the boot has not, and a chosen level replaces the running one.
    ///
    /// ```no_run
    /// use std::time::Duration;
    /// use tscript::{Capture, Interpreter};
    /// use tscript_headless::{ExportOptions, Game};
    ///
    /// let mut boot = Game::new("MyGame").prepare(Interpreter::builder(), Capture::default())?;
    /// let export = boot.export(&ExportOptions::new(Duration::from_secs(60)).mission("levels/Outpost.mis"))?;
    /// std::fs::write("game.json", export.to_json())?;
    /// std::fs::write("outpost.gltf", export.to_gltf()?)?;
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn export(&mut self, options: &ExportOptions) -> Result<Export, ExportError> {
        self.emulator.set_export_stage(Stage::Booting);
        let export = self.boot_and_export(options);
        self.emulator.set_export_stage(Stage::Inactive);
        export
    }

    fn boot_and_export(&mut self, options: &ExportOptions) -> Result<Export, ExportError> {
        self.run_until(options.end)?;
        let (emulator, vm) = (&*self.emulator.clone(), self.interpreter());
        let mut warnings = Vec::new();
        if let Some(status) = vm.take_quit_status().filter(|status| *status != 0) {
            warnings.push(Warning::new(format!("the game quit with status {status}, so it may not have loaded all")));
        }
        let mission = options.mission.as_deref().map(|path| missions::locate(emulator, vm, path)).transpose()?;
        let running = level::running(vm)?;
        let server_started_by = match running {
            Some(_) => None,
            None => server::start(emulator, vm, mission.as_deref(), &mut warnings)?,
        };
        let level = match &mission {
            Some(path) => Some(level::load(emulator, vm, path)?),
            None => running,
        };
        if level.is_none() {
            faults::check_levels_compiled(&self.journal.borrow())?;
        }
        warnings.extend(faults::warnings(
            emulator,
            &self.journal.borrow(),
            level.as_ref().and_then(|level| level.file.as_deref()),
        ));
        let lack_of_level = level.is_none().then(|| missions::advice(emulator));
        warnings.extend(lack_of_level.clone().map(Warning::new));

        let source = level.as_ref().and_then(|level| level.source(emulator));
        let records = Recorder::new(emulator, self.interpreter(), source.as_ref()).record_all(level.as_ref())?;
        warnings.extend(source.iter().flat_map(|source| gaps::lost_objects(source, &records)));
        warnings.extend(gaps::faulty_objects(&records.objects));
        warnings.extend(gaps::garbled_texts(&records));
        let document = Document {
            format: "tscript-export",
            version: VERSION,
            dialect: emulator.game.engine.name(),
            level: level.map(|level| LevelRecord { file: level.file }),
            server_started_by,
            warnings,
            absent_scripts: gaps::absent_scripts(emulator, &records),
            datablocks: records.datablocks,
            objects: records.objects,
            guis: records.guis,
            resources: records.resources,
            classes: records.classes,
            missing_files: records.missing_files,
        };
        Ok(Export { document, lack_of_level })
    }
}
