//! What a whole game expects of its engine. The stand-ins of `headless/` model it.

/// A table in `headless/data/` of an engine's native classes, fields and functions.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum NativeTable {
    /// `tge.tsv`
    Tge,
    /// `t2d.tsv`
    T2d,
    /// `t3d3.tsv`
    T3d3,
    /// `t3d4.tsv`
    T3d4,
    /// `tge14.tsv`
    Tge14,
    /// `blockland.tsv`
    Blockland,
}

impl NativeTable {
    /// Returns the name of the table. The tables of globals and objects use it to say which engines a row is for.
    pub fn name(self) -> &'static str {
        match self {
            Self::Tge => "tge",
            Self::T2d => "t2d",
            Self::T3d3 => "t3d3",
            Self::T3d4 => "t3d4",
            Self::Tge14 => "tge14",
            Self::Blockland => "blockland",
        }
    }
}

/// The evidence by which a game is detected as this engine's, besides its extension and its DSO format.
///
/// If several rows fit a game equally, the first row wins. So a row that inherits these fields does not take
/// games away from its base.
#[derive(Clone, Copy)]
pub struct Detection {
    /// The signs of which any one identifies the engine.
    pub signs: &'static [Sign],
    /// The signs of which any one shows that a game is not for this engine, whatever else fits.
    pub ruled_out_by: &'static [Sign],
    /// Among the engines that have equally many of the natives that a game uses, the highest rank wins. An engine
    /// without a rank is never detected by its natives.
    pub rank_by_natives: Option<u8>,
    /// A second table whose natives count for this engine, because its own table lacks some that its games had.
    pub also_counted: Option<NativeTable>,
}

/// Something in a game that tells engines apart. Names are compared ignoring case.
#[derive(Clone, Copy)]
pub enum Sign {
    /// The root has a folder of this name.
    Folder(&'static str),
    /// One folder has files of both names.
    FilesTogether(&'static str, &'static str),
    /// A file has this extension.
    Extension(&'static str),
    /// The compiled scripts have this format.
    DsoFormat(u32),
    /// A script declares an object of a class whose name starts with this text.
    ClassPrefix(&'static str),
    /// A script calls a function or a method of this name, which no script defines.
    Call(&'static str),
    /// A script declares a copy of an object in this form.
    Copy(CopyForm),
    /// A function has a default argument.
    DefaultArgument,
}

/// Where a declaration names the object whose fields it copies. No engine accepts both forms.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum CopyForm {
    /// `datablock Class(Name) : Source`
    AfterHeader,
    /// `datablock Class(Name : Source)`
    InHeader,
}

/// Whether an engine's scenes are flat. The two kinds share names such as `SceneObject`, and little else.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Dimensions {
    /// Sprites in a plane.
    Two,
    /// Shapes in space, with datablocks and a fixed tick.
    Three,
}

/// How the gameplay logic of the three-dimensional engines differs.
#[derive(Clone, Copy)]
pub struct PlayRules {
    /// How many images a shape can hold.
    pub image_slots: usize,
    /// An image's state lasts exactly its timeout, and drains energy only for that long. The rest of the tick is passed
    /// to the image's callbacks. Otherwise each state lasts, and drains for, whole ticks.
    pub images_keep_exact_time: bool,
    /// The datablock of a trigger gets `onAdd`, and that of a camera gets `onAdd` and `onRemove`.
    pub helpers_notify_datablocks: bool,
    /// A trigger cannot be made without a datablock.
    pub triggers_need_datablocks: bool,
    /// A player cannot be made if its datablock names no shape.
    pub players_need_shapes: bool,
    /// Mounting a rider on its own carrier only changes its node. Otherwise the rider is unmounted first.
    pub remounting_is_silent: bool,
    /// `setTransform` keeps each number that it is not given. Otherwise it needs all seven to turn the object.
    pub transforms_keep_missing_words: bool,
    /// A ray's result ends with the distance to the hit.
    pub rays_give_distance: bool,
    /// What the searches and the connections return for no object.
    pub no_object: &'static str,
    /// A field of whole-number colours reads as the colour's name, if it has one.
    pub colors_read_as_names: bool,
}

/// What a whole game expects of its engine.
#[derive(Clone, Copy)]
pub struct GameRules {
    /// The engine's own natives.
    pub natives: NativeTable,
    /// The natives of related engines, which its games may have too, the nearest first.
    pub related_natives: &'static [NativeTable],
    /// The kind of world that the engine simulates.
    pub dimensions: Dimensions,
    /// The logic of that world, if it has three dimensions.
    pub play: PlayRules,
    /// The variables that hold the command line, without `::argc` and `::argv`.
    pub command_line: &'static [&'static str],
    /// The class namespace of the set that stands for a loaded module.
    pub module_class: Option<&'static str>,
    /// A module's create function is skipped unless its script ran.
    pub module_needs_script: bool,
    /// Games expect namespaces and callbacks that only later releases than the recorded one have: the namespaces and
    /// callbacks of script objects, and the namespace in a datablock's `className`.
    pub gains_namespaces: bool,
    /// The global, without its `$`, that holds the engine's own extension. Games end their paths with it.
    pub extension_variable: Option<&'static str>,
    /// What lints call the engine, if `check --target` offers it as an engine to move a game to.
    pub target_title: Option<&'static str>,
    /// How a game is detected as this engine's.
    pub detection: Detection,
}
