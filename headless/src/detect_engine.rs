//! Detects which engine a game was written for. Each engine's row says what points to it.

use std::collections::HashSet;

use tscript::{Engine, FileSystem};
use tscript_analysis::{MentionKind, Project};
use tscript_engines::{CopyForm, Detection, Rules, Sign, dso_version, own_extensions};

use crate::detect::Start;
use crate::inventory::{Inventory, MAX_SCRIPT_BYTES};
use crate::{EngineApi, key, split_path};

/// The score of a class, where a function scores 1. A class is stronger evidence, because later releases of each engine
/// gained many functions.
const CLASS_WEIGHT: usize = 4;

/// An engine, and a description of the evidence for it.
type Found = (Engine, String);

pub(crate) fn engine(files: &dyn FileSystem, inventory: &Inventory, start: &Start) -> Found {
    let evidence = Evidence::of(files, inventory);
    let extension = own_extension(inventory, start);
    let has_extension = |engine: &Engine| Rules::of(*engine).scripts.own_extension == extension;
    let mut candidates: Vec<_> = Engine::all().filter(has_extension).collect();
    if let (Some(extension), Some(&first)) = (extension, candidates.first()) {
        return evidence.by_sign(&candidates).unwrap_or((first, format!("its scripts are .{extension} files")));
    }
    // A `.dso` file beside its source may be left over from another engine, so the DSO format comes first only if at
    // least half of the scripts have no source.
    let only_compiled = inventory.scripts().filter(|script| !evidence.paths.contains(&key(script))).count();
    let is_shipped = only_compiled * 2 >= inventory.scripts().count();
    if let Some((format, by_format)) = evidence.compiled.as_ref().filter(|_| is_shipped) {
        candidates.retain(|&engine| Rules::of(engine).scripts.dso_formats.contains(format));
        return evidence.by_sign(&candidates).unwrap_or(by_format.clone());
    }
    (evidence.by_sign(&candidates))
        .or_else(|| evidence.by_natives(&candidates))
        .or(evidence.compiled.map(|(_, by_format)| by_format))
        .unwrap_or_else(|| (Engine::default(), "nothing points to another".into()))
}

/// Detects the engine from source alone, which is all that an editor has read.
pub(crate) fn of_scripts(project: &Project) -> Engine {
    let evidence = Evidence::of_scripts(project);
    let is_usual = |extension: &&str| {
        evidence.paths.iter().filter(|path| path.ends_with(&format!(".{extension}"))).count() * 2 > evidence.paths.len()
    };
    let extension = own_extensions().find(is_usual);
    let candidates: Vec<_> = Engine::all().filter(|own| Rules::of(*own).scripts.own_extension == extension).collect();
    let found = evidence.by_sign(&candidates).or_else(|| evidence.by_natives(&candidates)).map(|(engine, _)| engine);
    found.or(extension.and(candidates.first().copied())).unwrap_or_default()
}

/// Returns an engine's own script extension, if the main script or most scripts have it.
fn own_extension(inventory: &Inventory, start: &Start) -> Option<&'static str> {
    own_extensions().find(|extension| {
        let ending = format!(".{extension}");
        let is_own = |path: &str| key(path).contains(&ending);
        let is_majority = inventory.scripts().filter(|script| is_own(script)).count() * 2 > inventory.scripts().count();
        is_majority || matches!(start, Start::Script(main) if is_own(main))
    })
}

fn detection(engine: Engine) -> Detection {
    Rules::of(engine).game.detection
}

/// What a game has that tells engines apart. Paths and names are in lower case.
struct Evidence<'i> {
    project: &'i Project,
    paths: HashSet<String>,
    /// The functions and the methods that scripts call and do not define.
    functions: HashSet<String>,
    methods: HashSet<String>,
    classes: HashSet<String>,
    /// The format of the first compiled script, and the engine that it suggests.
    compiled: Option<(u32, Found)>,
}

impl<'i> Evidence<'i> {
    fn of_scripts(project: &'i Project) -> Self {
        let (mut functions, mut methods, mut classes) = (HashSet::new(), HashSet::new(), HashSet::new());
        for (_, mention) in project.mentions() {
            match mention.kind {
                MentionKind::Call => functions.insert(key(&mention.name)),
                MentionKind::MethodCall => methods.insert(key(&mention.name)),
                MentionKind::Object | MentionKind::Datablock => classes.insert(key(&mention.name)),
            };
        }
        functions.retain(|name| !project.defines(name));
        methods.retain(|name| !project.defines_method(name));
        let paths = project.files().map(|file| key(file.path())).collect();
        Self { project, paths, functions, methods, classes, compiled: None }
    }

    fn of(files: &dyn FileSystem, inventory: &'i Inventory) -> Self {
        let compiled = inventory.files.iter().find(|file| key(file).ends_with(".dso")).and_then(|file| {
            let bytes = files.read(file, MAX_SCRIPT_BYTES).ok()?;
            Some((dso_version(&bytes)?, (Engine::of_dso(&bytes)?, format!("that is the format of `{file}`"))))
        });
        let paths = inventory.files.iter().map(|file| key(file)).collect();
        Self { paths, compiled, ..Self::of_scripts(&inventory.project) }
    }

    fn shows(&self, sign: Sign) -> bool {
        let mut scripts = self.project.files();
        match sign {
            Sign::Folder(name) => self.paths.iter().any(|path| path.split_once('/').is_some_and(|p| p.0 == key(name))),
            Sign::FilesTogether(first, second) => {
                self.paths.iter().map(|path| split_path(path)).any(|(folder, file)| {
                    file == first && crate::join_path(folder, second).is_some_and(|other| self.paths.contains(&other))
                })
            }
            Sign::Extension(own) => self.paths.iter().any(|path| path.rsplit_once('.').is_some_and(|p| p.1 == own)),
            Sign::DsoFormat(format) => self.compiled.as_ref().is_some_and(|(own, _)| *own == format),
            Sign::ClassPrefix(prefix) => self.classes.iter().any(|class| class.starts_with(&key(prefix))),
            Sign::Call(name) => self.functions.contains(&key(name)) || self.methods.contains(&key(name)),
            Sign::Copy(form) => scripts.any(|script| script.copy_form() == Some(form)),
            Sign::DefaultArgument => scripts.any(|script| script.summary().has_default_arguments),
        }
    }

    fn rules_out(&self, engine: Engine) -> bool {
        detection(engine).ruled_out_by.iter().any(|&sign| self.shows(sign))
    }

    fn by_sign(&self, candidates: &[Engine]) -> Option<Found> {
        candidates.iter().filter(|&&engine| !self.rules_out(engine)).find_map(|&engine| {
            detection(engine).signs.iter().find(|&&sign| self.shows(sign)).map(|&sign| (engine, describe(sign)))
        })
    }

    /// Returns the engine that provides the most of the functions and classes that the scripts use.
    fn by_natives(&self, candidates: &[Engine]) -> Option<Found> {
        let score = |engine| {
            let tables = [Some(Rules::of(engine).game.natives), detection(engine).also_counted];
            let apis: Vec<_> = tables.into_iter().flatten().map(EngineApi::of_table).collect();
            let functions = self.functions.iter().filter(|name| apis.iter().any(|api| api.function(name).is_some()));
            let classes = self.classes.iter().filter(|name| apis.iter().any(|api| api.has_class(name)));
            functions.count() + CLASS_WEIGHT * classes.count()
        };
        let ranked = candidates.iter().copied().filter(|&engine| detection(engine).rank_by_natives.is_some());
        let (ruled_out, others): (Vec<_>, Vec<_>) = ranked.partition(|&engine| self.rules_out(engine));
        let scores: Vec<_> = others.into_iter().map(|engine| (score(engine), engine)).collect();
        // `max_by_key` returns the last of equal elements, but the first engine must win a tie.
        let &(best, engine) =
            scores.iter().rev().max_by_key(|(score, engine)| (*score, detection(*engine).rank_by_natives))?;
        let is_conclusive = ruled_out.contains(&Engine::default()) || scores.iter().any(|(score, _)| *score < best);
        is_conclusive.then(|| (engine, "its engine has the most of the natives that the scripts use".into()))
    }
}

fn describe(sign: Sign) -> String {
    match sign {
        Sign::Folder(name) => format!("it has a folder `{name}`"),
        Sign::FilesTogether(first, second) => format!("it has a `{first}` beside a `{second}`"),
        Sign::Extension(extension) => format!("it has .{extension} files"),
        Sign::DsoFormat(format) => format!("its compiled scripts have format {format}"),
        Sign::ClassPrefix(prefix) => format!("it uses classes named `{prefix}...`"),
        Sign::Call(name) => format!("it calls `{name}`"),
        Sign::Copy(CopyForm::AfterHeader) => "it declares copies as `Class(Name) : Source`".into(),
        Sign::Copy(CopyForm::InHeader) => "it declares copies as `Class(Name : Source)`".into(),
        Sign::DefaultArgument => "its functions have default arguments".into(),
    }
}
