//! Gives the built-in fields of the engine's classes their types and their defaults.

mod colors;
mod exporting;
mod types;

use std::cell::{Cell, OnceCell};
use std::collections::HashMap;
use std::rc::Rc;

use tscript::{Class, FieldWrite, Interpreter, Result, Value};
use tscript_engines::NativeTable;

use super::Emulator;
use crate::EngineApi;
use crate::api::{EngineField, rows};
use crate::export::Stage;
use colors::StockColors;
use types::FieldType;

/// What an object's `dataBlock` holds from a write of empty text until the world has seen it. That tells such a write
/// from none.
pub(super) const NO_DATABLOCK: &str = "0";

/// What the types of one engine's fields need to know.
pub(super) struct FieldTables {
    colors: Rc<StockColors>,
    /// The values of each enumeration, by the name of its type.
    enums: HashMap<&'static str, Rc<[&'static str]>>,
    /// The rows of `defaults.tsv`.
    defaults: Vec<Vec<&'static str>>,
    /// The table that lends its defaults to the tables that were read from source, and so have none.
    recorded: OnceCell<EngineApi>,
    export_stage: Rc<Cell<Stage>>,
}

impl FieldTables {
    pub(super) fn new(emulator: &Emulator, vm: &mut Interpreter) -> Result<Self> {
        let enums = emulator.engine_rows(include_str!("../../../data/enums.tsv"));
        Ok(Self {
            colors: Rc::new(StockColors::of(vm, emulator.rules.game.play.colors_read_as_names)?),
            enums: enums.map(|row| (row[1], row[2..].into())).collect(),
            defaults: rows(include_str!("../../../data/defaults.tsv")).collect(),
            recorded: OnceCell::new(),
            export_stage: Rc::default(),
        })
    }

    /// Adds to the definition of the class `name` the fields that it declares.
    pub(super) fn declare(&self, emulator: &Emulator, name: &str, mut class: Class) -> Class {
        let own = emulator.api.class(name).map_or(&[][..], |class| &class.fields);
        let is_own = |field: &&EngineField| own.iter().any(|own| own.name.eq_ignore_ascii_case(&field.name));
        let with_other_default = self.defaults.iter().filter(|row| row[0].eq_ignore_ascii_case(name));
        let inherited = with_other_default.filter_map(|row| emulator.api.field(name, row[1]));
        for field in own.iter().chain(inherited.filter(|field| !is_own(field))) {
            let kind = FieldType::of(emulator, self, name, field);
            let default = self.default(emulator, name, field, kind.as_ref());
            class = class.stored_field(&field.name, &field.type_name, field.count, &default);
            if let Some(kind) = kind.filter(|kind| kind.fits(&default)) {
                let stage = Rc::clone(&self.export_stage);
                let convert = move |write: &FieldWrite| kind.convert(write, exporting::number_format(stage.get()));
                class = class.convert_field(&field.name, convert);
            } else {
                class = self.convert_for_export(emulator, name, field, class);
            }
        }
        class
    }

    /// Returns a field's default. An unknown one is that of Torque3D, or else zero, if the field holds numbers.
    fn default(&self, emulator: &Emulator, class: &str, field: &EngineField, kind: Option<&FieldType>) -> String {
        let inherits = || field.default.is_empty() || emulator.api.class(class).is_some_and(|own| !own.declares(field));
        if let Some(listed) = self.listed_default(emulator, class, field).filter(|_| inherits()) {
            return listed.to_owned();
        }
        let Some(zero) = kind.and_then(FieldType::zero).filter(|_| field.default.is_empty()) else {
            return field.default.clone();
        };
        let recorded = self.recorded.get_or_init(|| EngineApi::of_table(NativeTable::T3d3));
        let lent = emulator.api.lineage(class).find_map(|base| recorded.field(base, &field.name));
        let lent =
            lent.map(|lent| &lent.default).filter(|lent| !lent.is_empty() && kind.is_some_and(|own| own.fits(lent)));
        lent.map_or(zero, Clone::clone)
    }

    /// Returns the default that `defaults.tsv` gives a field.
    fn listed_default(&self, emulator: &Emulator, class: &str, field: &EngineField) -> Option<&'static str> {
        let is_listed = |row: &&Vec<&str>| {
            row[1].eq_ignore_ascii_case(&field.name) && emulator.api.lineage(class).any(|base| base == row[0])
        };
        self.defaults.iter().find(is_listed).map(|row| row[2])
    }
}

impl crate::api::EngineClass {
    fn declares(&self, field: &EngineField) -> bool {
        self.fields.iter().any(|own| std::ptr::eq(own, field))
    }
}

/// Joins whole numbers with spaces.
fn int_words(numbers: &[i32]) -> Value {
    numbers.iter().map(i32::to_string).collect::<Vec<_>>().join(" ").into()
}

/// Joins numbers with spaces, each with six digits.
pub(super) fn float_words(numbers: &[f32]) -> Value {
    numbers.iter().map(|number| Value::from(*number).to_string()).collect::<Vec<_>>().join(" ").into()
}
