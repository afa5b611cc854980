//! The four engines, each as one table of switches.

use std::fmt;
use std::str::FromStr;

use tscript_grammar::{ColorCodes, DocComments, Keywords};
use tscript_sim::{IdSyntax, IntWidth, NumberRules, Precision, RegistryRules, Removal, Ties};

use crate::{Error, ErrorKind};

/// The engine whose results to give, where the engines differ.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Dialect {
    /// Torque Game Engine 1.0: Tribes 2, and the nearest for Marble Blast and Blockland.
    Tge,
    /// Torque2D and Torque Game Builder.
    T2d,
    /// Torque3D 1 to 3.
    #[default]
    T3d3,
    /// Torque3D 4.
    T3d4,
}

impl Dialect {
    /// Every dialect, oldest first.
    pub const ALL: [Dialect; 4] = [Dialect::Tge, Dialect::T2d, Dialect::T3d3, Dialect::T3d4];

    /// `tge`, `t2d`, `t3d3` or `t3d4`.
    pub fn name(self) -> &'static str {
        match self {
            Dialect::Tge => "tge",
            Dialect::T2d => "t2d",
            Dialect::T3d3 => "t3d3",
            Dialect::T3d4 => "t3d4",
        }
    }

    /// The dialect that a file's name suggests: `t3d4` for `.tscript`, otherwise the default.
    pub fn of_path(path: &str) -> Dialect {
        match path.rsplit_once('.') {
            Some((_, extension)) if extension.eq_ignore_ascii_case("tscript") => Dialect::T3d4,
            _ => Dialect::default(),
        }
    }

    pub(crate) fn rules(self) -> &'static Rules {
        match self {
            Dialect::Tge => &TGE,
            Dialect::T2d => &T2D,
            Dialect::T3d3 => &T3D3,
            Dialect::T3d4 => &T3D4,
        }
    }
}

impl fmt::Display for Dialect {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.name())
    }
}

impl FromStr for Dialect {
    type Err = Error;

    fn from_str(name: &str) -> Result<Dialect, Error> {
        let named = |dialect: &Dialect| dialect.name().eq_ignore_ascii_case(name);
        Dialect::ALL.into_iter().find(named).ok_or_else(|| {
            let message = format!("`{name}` is no dialect; choose tge, t2d, t3d3 or t3d4");
            Error::of(ErrorKind::Usage, message)
        })
    }
}

/// How a computed number travels as an argument or a result.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Passing {
    AsText,
    /// In 32 bits.
    Narrow,
    /// In 64 bits.
    Wide,
}

/// What a plain `%local` is.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum LocalKind {
    /// A variable like a global, which `eval`, `exec` and `%a[1]` reach by name.
    Named,
    /// A 64-bit register that has the static type of its first assignment.
    Register,
}

/// When `class` and `superClass` become namespaces.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Linking {
    /// For a ScriptObject, when it is made, and for good.
    AtCreation,
    /// For every object, with its name, whenever one of the three changes.
    Live,
}

/// Which classes call the script's `onAdd` and `onRemove`.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Callbacks {
    None,
    AllClasses,
    /// ScriptObject and ScriptGroup, which also pass the id to `onAdd`.
    ScriptClasses,
}

/// The built-in fields and the manners of SimObject and SimSet.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum ObjectModel {
    /// No built-in fields. Otherwise as `Torque2d`.
    Bare,
    /// A missing object is -1. `clear` deletes nothing. A copy joins the group of its source.
    Torque2d,
    /// A missing object is "". `clear` deletes a group's members. Sets report changes to script.
    /// A declaration fails if its copy source is missing or its name is a class's.
    Torque3d,
}

/// One dialect's switches. `docs/dialects.md` has them as a table.
#[derive(Clone, Copy)]
pub(crate) struct Rules {
    pub(crate) dialect: Dialect,
    pub(crate) colors: ColorCodes,
    pub(crate) doc_comments: DocComments,
    pub(crate) keywords: Keywords,

    pub(crate) numbers: NumberRules,
    pub(crate) passing: Passing,
    pub(crate) locals: LocalKind,
    pub(crate) float_literals_are_single: bool,
    /// The digits of a float literal that is used as text.
    pub(crate) literal_precision: Precision,
    /// `literal op literal` is itself a literal, and 0 if it divides by zero.
    pub(crate) folds_literals: bool,
    /// A decimal literal stops at 2^31 - 1; otherwise it wraps.
    pub(crate) decimals_saturate: bool,
    /// The static type of `c ? a : b` is text; otherwise it is that of `a`.
    pub(crate) conditionals_are_text: bool,
    /// `&&` and `||` give a call, a sum or a join as it is, until that is stored or tested.
    pub(crate) logic_keeps_results: bool,
    /// A variable modulo a literal 2, 4 or 8 is a bit mask.
    pub(crate) masks_small_modulo: bool,
    /// The statement `a = b;` keeps the type of a lone variable, and reads it last.
    pub(crate) copies_keep_type: bool,
    pub(crate) fields_read_as_double: bool,
    /// A script call's result, and a built-in's argument, become integers by way of a 32-bit float.
    pub(crate) calls_convert_through_float: bool,
    /// A function without a result gives that of its last call or assignment of text.
    pub(crate) functions_yield_last_text: bool,
    /// The same, for `eval`.
    pub(crate) eval_yields_last_text: bool,
    /// `.x` to `.w` and `.r` to `.a` are the words of what is not an object.
    pub(crate) components: bool,

    pub(crate) registry: RegistryRules,
    pub(crate) objects: ObjectModel,
    pub(crate) linking: Linking,
    pub(crate) callbacks: Callbacks,
    /// The class of a declaration must be spelled in its own case, unless it is a bare word.
    pub(crate) computed_classes_keep_case: bool,
    /// A word list that starts with an id has no fields.
    pub(crate) word_lists_have_no_fields: bool,
    /// A class that is linked already can be another's `superClass`.
    pub(crate) linked_class_can_be_super: bool,
    /// `%this` is the id even if the method was called by name.
    pub(crate) this_is_id: bool,
    /// A built-in method reached by `Parent::` acts on its first argument, not on the running object.
    pub(crate) parent_uses_argument: bool,
    /// `$Con::redefineBehavior` decides about a declaration whose name is taken.
    pub(crate) names_are_unique: bool,
    pub(crate) reopened_datablock_copies_source: bool,
    /// Deactivating a package also deactivates those above it.
    pub(crate) packages_are_a_stack: bool,
    pub(crate) ties: Ties,
    pub(crate) schedules_namespaced_functions: bool,
    /// `exec` runs a broken file up to the error, and reports success.
    pub(crate) exec_runs_broken_files: bool,
    /// The second argument of `exec` may be the word "true".
    pub(crate) exec_flag_is_boolean: bool,
    /// What `exec` adds to a name that finds no file.
    pub(crate) default_extension: Option<&'static str>,
    /// The built-in classes that only other engines have, so that its games use their names freely.
    pub(crate) foreign_classes: &'static [&'static str],
}

const TGE: Rules = Rules {
    dialect: Dialect::Tge,
    colors: ColorCodes::FromByte2,
    doc_comments: DocComments::Ignored,
    keywords: Keywords::Basic,
    numbers: NumberRules {
        precision: Precision::Six,
        width: IntWidth::Unsigned32,
        int_result_reads_as_single: false,
        ints_print_wide: false,
        variable_text_int_through_float: true,
        long_variable_is_zero: false,
        result_text_int_is_unsigned: true,
    },
    passing: Passing::AsText,
    locals: LocalKind::Named,
    float_literals_are_single: false,
    literal_precision: Precision::Six,
    folds_literals: false,
    decimals_saturate: true,
    conditionals_are_text: false,
    logic_keeps_results: false,
    masks_small_modulo: false,
    copies_keep_type: false,
    fields_read_as_double: false,
    calls_convert_through_float: false,
    functions_yield_last_text: true,
    eval_yields_last_text: true,
    components: false,
    registry: RegistryRules { first_id: 1027, id_syntax: IdSyntax::Lenient, removal: Removal::LastFillsGap },
    objects: ObjectModel::Bare,
    linking: Linking::AtCreation,
    callbacks: Callbacks::None,
    computed_classes_keep_case: true,
    word_lists_have_no_fields: false,
    linked_class_can_be_super: true,
    this_is_id: false,
    parent_uses_argument: false,
    names_are_unique: false,
    reopened_datablock_copies_source: false,
    packages_are_a_stack: true,
    ties: Ties::NewestFirst,
    schedules_namespaced_functions: false,
    exec_runs_broken_files: false,
    exec_flag_is_boolean: false,
    default_extension: None,
    foreign_classes: &["Array", "ArrayObject", "EventManager", "ScriptTickObject"],
};

const T2D: Rules = Rules {
    dialect: Dialect::T2d,
    colors: ColorCodes::FromByte1,
    doc_comments: DocComments::Statements,
    numbers: NumberRules {
        precision: Precision::Nine,
        width: IntWidth::Signed64,
        variable_text_int_through_float: false,
        long_variable_is_zero: true,
        ..TGE.numbers
    },
    float_literals_are_single: true,
    literal_precision: Precision::Nine,
    decimals_saturate: false,
    components: true,
    registry: RegistryRules { first_id: 1091, removal: Removal::KeepsOrder, ..TGE.registry },
    objects: ObjectModel::Torque2d,
    linking: Linking::Live,
    callbacks: Callbacks::AllClasses,
    computed_classes_keep_case: false,
    word_lists_have_no_fields: true,
    linked_class_can_be_super: false,
    ties: Ties::OldestFirst,
    schedules_namespaced_functions: true,
    foreign_classes: &["ArrayObject", "ScriptTickObject"],
    ..TGE
};

const T3D3: Rules = Rules {
    dialect: Dialect::T3d3,
    keywords: Keywords::WithAssertAndTypes,
    numbers: NumberRules { precision: Precision::Six, int_result_reads_as_single: true, ..T2D.numbers },
    passing: Passing::Narrow,
    literal_precision: Precision::Six,
    copies_keep_type: true,
    calls_convert_through_float: true,
    functions_yield_last_text: false,
    registry: RegistryRules { first_id: 16451, id_syntax: IdSyntax::Strict, ..T2D.registry },
    objects: ObjectModel::Torque3d,
    callbacks: Callbacks::ScriptClasses,
    linked_class_can_be_super: true,
    names_are_unique: true,
    packages_are_a_stack: false,
    exec_runs_broken_files: true,
    exec_flag_is_boolean: true,
    foreign_classes: &["Array"],
    ..T2D
};

const T3D4: Rules = Rules {
    dialect: Dialect::T3d4,
    numbers: NumberRules {
        ints_print_wide: true,
        long_variable_is_zero: false,
        result_text_int_is_unsigned: false,
        ..T2D.numbers
    },
    passing: Passing::Wide,
    locals: LocalKind::Register,
    folds_literals: true,
    conditionals_are_text: true,
    logic_keeps_results: true,
    masks_small_modulo: true,
    copies_keep_type: false,
    fields_read_as_double: true,
    calls_convert_through_float: false,
    eval_yields_last_text: false,
    this_is_id: true,
    parent_uses_argument: true,
    names_are_unique: false,
    reopened_datablock_copies_source: true,
    default_extension: Some("tscript"),
    ..T3D3
};
