//! The interpreter in which probes run, and the upkeep of its large objects.

use std::fs;

use tempfile::TempDir;
use tscript::{Engine, Interpreter, Level, Limits, MemoryFiles, Mode, Object};

use super::probes::Probe;
use crate::Game;

const FIXTURES: [&str; 4] =
    [include_str!("fixture.cs"), include_str!("gui.cs"), include_str!("scene2d.cs"), include_str!("world.cs")];

/// What runs the probes.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Kind {
    Baseline,
    Threaded,
    /// An interpreter with the stand-ins of its engine.
    Headless,
}

#[derive(Clone, Copy)]
pub(super) struct Size {
    /// The items in a large collection.
    pub(super) items: usize,
    /// The length of a long text.
    pub(super) bytes: usize,
}

pub(super) struct World {
    pub(super) vm: Interpreter,
    kind: Kind,
    engine: Engine,
    size: Size,
    /// The large object on which methods are called, and its class.
    target: Option<(Object, String)>,
    /// The bytes that have been allocated, less those freed, since the target was built.
    pub(super) drift: i64,
    /// How many probes have been arranged.
    count: u32,
    _folder: TempDir,
}

impl World {
    pub(super) fn new(engine: Engine, kind: Kind, size: Size) -> World {
        let (folder, discard) = (TempDir::new().unwrap(), |_: Level, _: &[u8]| {});
        let builder = Interpreter::builder().engine(engine).mode(Mode::NoJit).files(MemoryFiles::new()).output(discard);
        let mut vm = match kind {
            Kind::Baseline => builder.build(),
            Kind::Threaded => builder.mode(Mode::Eager).build(),
            Kind::Headless => {
                write_game(&folder, size);
                Game::new(folder.path())
                    .engine(engine)
                    .main("main.cs")
                    .prepare(builder, discard)
                    .unwrap()
                    .into_interpreter()
            }
        };
        for script in FIXTURES {
            vm.eval(script).unwrap();
        }
        vm.eval(format!("$n = {}; $bytes = {}; buildWorld();", size.items, size.bytes)).unwrap();
        let mut world = World { vm, kind, engine, size, target: None, drift: 0, count: 0, _folder: folder };
        assert!(world.is_intact());
        world
    }

    /// Returns a new world of the same engine and kind.
    pub(super) fn anew(&self, size: Size) -> World {
        World::new(self.engine, self.kind, size)
    }

    /// Describes a probe in this world, for a failure.
    pub(super) fn title(&self, probe: &Probe) -> String {
        format!("{} {:?} {} `{}`", self.engine, self.kind, probe.class.as_deref().unwrap_or_default(), probe.code)
    }

    fn is_intact(&mut self) -> bool {
        self.vm.call("isWorldIntact", ()).unwrap().as_bool()
    }

    /// Builds again whatever the last probe has destroyed or bloated, and builds a target of this class.
    pub(super) fn repair(&mut self, class: Option<&str>) {
        let class = class.unwrap_or("SimSet");
        let is_usable = |(object, built): &(Object, String)| built == class && self.vm.exists(*object);
        let has_drifted = self.drift < -4 * self.size.items as i64 || self.drift > 64 * self.size.bytes as i64;
        if has_drifted || !self.target.as_ref().is_some_and(is_usable) {
            // Deleting fails if the probe has deleted the target itself.
            let _ = self.target.take().map(|(object, _)| self.vm.delete(object));
        }
        if !self.is_intact() {
            *self = self.anew(self.size);
        }
        if self.target.is_none() {
            let id = self.vm.call("buildTarget", (class,)).unwrap().to_string();
            let object = self.vm.find(&id).unwrap_or_else(|| panic!("there is no {class} to probe"));
            (self.target, self.drift) = (Some((object, class.into())), 0);
        }
    }

    /// Defines the function `probe`, makes its arguments, and sets limits that a huge count soon reaches.
    pub(super) fn arrange(&mut self, probe: &Probe) {
        self.count += 1;
        let this = self.target.as_ref().map_or(0, |(object, _)| object.id());
        let definition = format!("function probe() {{ %this = {this}; {} }} makeTexts({});", probe.code, self.count);
        self.vm.eval(definition).unwrap_or_else(|error| panic!("{}: {error}", probe.code));
        let mut limits = Limits::default();
        (limits.steps, limits.string_bytes) = (Some(8 * self.size.items as u64), 16 * self.size.bytes);
        self.vm.set_limits(limits);
    }

    /// Drops the arguments, and lifts the limits.
    pub(super) fn tidy(&mut self) {
        self.vm.set_limits(Limits::default());
        self.vm.call("dropTexts", ()).unwrap();
    }
}

/// Writes a game that has many modules, each with an asset.
fn write_game(folder: &TempDir, size: Size) {
    fs::write(folder.path().join("main.cs"), "").unwrap();
    for number in 0..size.items / 40 {
        let module = folder.path().join(format!("modules/m{number}"));
        let assets = r#"<DeclaredAssets Path="." Extension="asset.taml"/>"#;
        let definition =
            format!(r#"<ModuleDefinition ModuleId="m{number}" VersionId="1" Group="e">{assets}</ModuleDefinition>"#);
        fs::create_dir_all(&module).unwrap();
        for name in ["module.taml", "m.module"] {
            fs::write(module.join(name), &definition).unwrap();
        }
        fs::write(module.join("a.asset.taml"), r#"<ImageAsset AssetName="e"/>"#).unwrap();
    }
}
