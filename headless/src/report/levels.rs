//! Finds a game's level files, and reads where they place their objects. No level is run, so only constants count.

use std::collections::HashSet;

use serde::Serialize;
use tscript::FileSystem;
use tscript_engines::Rules;
use tscript_engines::ScriptKind;
use tscript_grammar::ast::{Expr, ExprKind, ObjectName};
use tscript_grammar::visit::{Visitor, walk_block, walk_expression};
use tscript_grammar::{decode, lossy_text, parse, parse_until_error};

use super::Exclusions;
use crate::game::OpenedGame;
use crate::inventory::{MAX_SCRIPT_BYTES, without_dso};
use crate::record_budget::{MAX_ENTRIES, shortened};
use crate::{key, xml};

/// The most levels that get a map, and the most bytes of their files.
pub(super) const MAX_MAPS: usize = 500;
const MAX_TOTAL_BYTES: usize = 32 << 20;
const MAX_NAME_CHARS: usize = 48;
/// The fields that say what an object looks like, the most telling first.
const LOOKS: [&str; 8] =
    ["dataBlock", "shapeName", "interiorFile", "terrainFile", "imageMap", "animationName", "image", "animation"];

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Format {
    /// A script that places objects in space, with Z up.
    Mission,
    /// A script of Torque Game Builder, whose Y points down.
    GameBuilder,
    /// A TAML file of Torque2D.
    Scene,
}

#[derive(Debug, Serialize)]
pub(super) struct Level {
    pub(super) file: String,
    /// Whether the boot ran the file as a script.
    pub(super) ran: bool,
    #[serde(skip)]
    pub(super) format: Format,
    /// The file's bytes, or why there are none. Only the page needs them parsed, and a game may have megabytes.
    #[serde(skip)]
    bytes: Result<Vec<u8>, String>,
}

/// A point as seen from above, with Y growing downward as on a page.
pub(super) type Point = glam::DVec2;

pub(super) struct Placed {
    pub(super) class: String,
    /// The object's name and its shape or image, if it has them.
    pub(super) label: String,
    pub(super) at: Point,
    pub(super) outline: Outline,
}

pub(super) enum Outline {
    Dot,
    Rectangle {
        size: Point,
        clockwise_degrees: f64,
    },
    /// The nodes of a road or a river.
    Line(Vec<Point>),
}

/// What a level's file holds, as far as it can be read.
#[derive(Default)]
pub(super) struct Contents {
    pub(super) objects: Vec<Placed>,
    /// The number of objects whose position is computed or is no numbers.
    pub(super) unplaced: usize,
    pub(super) fault: Option<String>,
}

/// Lists the levels, first those that the boot ran.
pub(super) fn list(game: &OpenedGame, runs: &[String], exclusions: &Exclusions) -> Vec<Level> {
    let (ran, mut seen): (HashSet<_>, _) = (runs.iter().map(|path| key(path)).collect(), HashSet::new());
    let files = game.inventory.files.iter().filter_map(|file| {
        let path = key(without_dso(file));
        let format = format_of(&path).filter(|_| exclusions.includes(file))?;
        let (has_run, is_level) = (ran.contains(&path), format != Format::Scene || is_scene(game, file));
        // A source file is listed before its `.dso` file, and so takes precedence.
        (is_level && seen.insert(path)).then_some((file, format, has_run))
    });
    let mut files: Vec<_> = files.take(MAX_ENTRIES).collect();
    files.sort_by_key(|(_, _, ran)| !ran);
    let mut room = MAX_TOTAL_BYTES;
    let levels = files.into_iter().enumerate().map(|(index, (file, format, ran))| {
        let bytes = match index < MAX_MAPS {
            true => game.files.read(file, MAX_SCRIPT_BYTES).map_err(|cause| format!("It cannot be read: {cause}")),
            false => Err(format!("Only {MAX_MAPS} levels get a map")),
        };
        let bytes = bytes.and_then(|bytes| {
            let full = || format!("Only {} MB of levels get a map", MAX_TOTAL_BYTES >> 20);
            room = room.checked_sub(bytes.len()).ok_or_else(full)?;
            Ok(bytes)
        });
        Level { file: without_dso(file).to_owned(), ran, format, bytes }
    });
    levels.collect()
}

fn format_of(path: &str) -> Option<Format> {
    match path.rsplit_once('.')? {
        (_, "t2d") => Some(Format::GameBuilder),
        _ if ScriptKind::of(path) == Some(ScriptKind::Level) => Some(Format::Mission),
        (stem, "taml") if !stem.ends_with(".asset") && !stem.ends_with("module") => Some(Format::Scene),
        _ => None,
    }
}

fn is_scene(game: &OpenedGame, file: &str) -> bool {
    let bytes = game.files.read(file, MAX_SCRIPT_BYTES).unwrap_or_default();
    let text = xml::decode(&bytes);
    let mut tags = text.split('<').skip(1).filter(|tag| tag.starts_with(|first: char| first.is_ascii_alphabetic()));
    let root = tags.next().and_then(|tag| tag.split(|c: char| !c.is_ascii_alphanumeric()).next());
    root.is_some_and(|root| root.eq_ignore_ascii_case("Scene"))
}

impl Level {
    pub(super) fn read(&self, engine: tscript::Engine) -> Contents {
        let mut reader = Reader { format: self.format, objects: Vec::new(), unplaced: 0 };
        let outcome = self.bytes.as_ref().map_err(String::clone).and_then(|bytes| match self.format {
            Format::Scene => reader.scene(bytes),
            Format::Mission | Format::GameBuilder => reader.script(bytes, engine),
        });
        Contents { objects: reader.objects, unplaced: reader.unplaced, fault: outcome.err() }
    }
}

struct Reader {
    format: Format,
    objects: Vec<Placed>,
    unplaced: usize,
}

impl Reader {
    fn scene(&mut self, bytes: &[u8]) -> Result<(), String> {
        let root = xml::parse(bytes).map_err(|fault| format!("It cannot be read: {fault}"))?;
        // A name with a dot is a property of the scene, such as its joints.
        for element in root.children.iter().filter(|element| !element.name.contains('.')) {
            self.place(&element.name, element.get("Name"), &element.attributes);
        }
        Ok(())
    }

    fn script(&mut self, bytes: &[u8], engine: tscript::Engine) -> Result<(), String> {
        let text = match tscript_engines::dso_version(bytes) {
            Some(_) => tscript::decompile(bytes).map_err(|error| error.diagnostic().message().to_owned())?.into(),
            None => decode(bytes),
        };
        let options = Rules::of(engine).syntax.options();
        let prefix = parse_until_error(&text, options);
        let Some(error) = prefix.error else {
            walk_block(self, &prefix.statements);
            return Ok(());
        };
        walk_block(self, &parse(&text, options).statements);
        let line = tscript_grammar::LineIndex::new(&text).line(error.span.start);
        Err(format!("A syntax error on line {line} may hide objects: {}", error.message))
    }

    /// Adds an object, if its fields give it a place.
    fn place(&mut self, class: &str, name: &str, fields: &[(String, String)]) {
        let all = |wanted: &'static str| {
            let fields = fields.iter().filter(move |(field, _)| field.eq_ignore_ascii_case(wanted));
            fields.map(|(_, value)| value.as_str())
        };
        let field = |wanted| all(wanted).next_back();
        let number = |wanted| field(wanted).and_then(|value| numbers(value).next()).unwrap_or(0.0);
        let flip = Point::new(1.0, if self.format == Format::GameBuilder { 1.0 } else { -1.0 });
        let at = field("position").and_then(point).map(|at| at * flip);
        let (at, outline) = if self.format == Format::Mission {
            let nodes: Vec<_> = all("node").filter_map(point).map(|node| node * flip).collect();
            match field("area").map(|area| numbers(area).take(4).collect::<Vec<_>>()).as_deref() {
                Some(&[x, y, width, height]) => {
                    let size = Point::new(width, height);
                    let outline = Outline::Rectangle { size: size.abs(), clockwise_degrees: 0.0 };
                    (Some((Point::new(x, y) + size / 2.0) * flip), outline)
                }
                _ if nodes.len() > 1 => (nodes.first().copied(), Outline::Line(nodes)),
                _ => (at, Outline::Dot),
            }
        } else {
            // The editors do not write a position that is the default.
            let size = field("size").and_then(|size| point(size).or(numbers(size).next().map(Point::splat)));
            let clockwise_degrees = number("rotation") - number("angle");
            let outline = size.map_or(Outline::Dot, |size| Outline::Rectangle { size: size.abs(), clockwise_degrees });
            (at.or(size.and(field("position").is_none().then_some(Point::ZERO))), outline)
        };
        if let Some(at) = at {
            let look = LOOKS.into_iter().filter_map(field).find(|look| !look.is_empty()).unwrap_or_default();
            let parts = [name, look.rsplit(['/', '=']).next().unwrap_or(look)].into_iter().filter(|p| !p.is_empty());
            let label = parts.map(|part| shortened(part, MAX_NAME_CHARS)).collect::<Vec<_>>().join(", ");
            self.objects.push(Placed { class: shortened(class, MAX_NAME_CHARS), label, at, outline });
        } else if field("position").is_some() {
            self.unplaced += 1;
        }
    }
}

impl<'t> Visitor<'t> for Reader {
    fn expression(&mut self, expression: &'t Expr<'t>) {
        if let ExprKind::Object(object) = &expression.kind {
            let name = object.name.as_ref().map(|(ObjectName::Global(name) | ObjectName::Internal(name))| name);
            let fields = object.fields.iter().map(|field| (field.name.text.to_string(), constant(&field.value)));
            let (class, name) = (constant(&object.class), name.map(constant).unwrap_or_default());
            self.place(&class, &name, &fields.collect::<Vec<_>>());
        }
        walk_expression(self, expression);
    }
}

/// Returns the text of a constant, or an empty text for any other expression.
fn constant(expression: &Expr) -> String {
    match &expression.kind {
        ExprKind::Text(text) => lossy_text(text).into_owned(),
        ExprKind::Word(word) => word.to_string(),
        ExprKind::Decimal(number) => number.to_string(),
        ExprKind::Float(number) => number.to_string(),
        _ => String::new(),
    }
}

/// Returns the numbers at the start of a text, as far as an engine's floats can hold them.
fn numbers(text: &str) -> impl Iterator<Item = f64> {
    let numbers = text.split_ascii_whitespace().map(|word| word.parse::<f32>().ok().filter(|own| own.is_finite()));
    numbers.map_while(|number| number.map(f64::from))
}

fn point(text: &str) -> Option<Point> {
    let mut numbers = numbers(text);
    Some(Point::new(numbers.next()?, numbers.next()?))
}
