//! What the model keeps for an export, which it would otherwise drop, and what an export asks of the model.

use std::rc::Rc;

use tscript::{Class, FieldWrite, Interpreter, Meter, Object, Result, Value};

use super::types::FieldType;
use super::{FieldTables, float_words};
use crate::api::EngineField;
use crate::emulator::Emulator;
use crate::export::{FieldKind, LEVEL_GROUP, Stage, is_level_file};

impl FieldTables {
    /// Gives a field that keeps any text the conversion that an export needs, if there is one. A relative path is
    /// expanded while the script that wrote it is still known, and each write to a field of rows adds a line.
    pub(super) fn convert_for_export(
        &self,
        emulator: &Emulator,
        name: &str,
        field: &EngineField,
        class: Class,
    ) -> Class {
        let convert = match FieldKind::of(&emulator.api, name, &field.name, &field.type_name) {
            FieldKind::File => |write: &FieldWrite, _: &Meter| FieldType::File.convert(write, float_words),
            FieldKind::Rows => add_row,
            _ => return class,
        };
        let (stage, meter) = (Rc::clone(&self.export_stage), emulator.meter.clone());
        class.convert_field(&field.name, move |write: &FieldWrite| match stage.get() {
            Stage::Inactive => Ok(write.value()),
            Stage::Booting | Stage::LoadingLevel => convert(write, &meter),
        })
    }
}

/// Returns the function that joins a field's numbers. The engine keeps more digits than the six that it prints.
pub(super) fn number_format(stage: Stage) -> fn(&[f32]) -> Value {
    match stage {
        Stage::Inactive => float_words,
        Stage::Booting | Stage::LoadingLevel => exact_words,
    }
}

fn exact_words(numbers: &[f32]) -> Value {
    let word = |number: &f32| match Value::from(*number).to_string() {
        printed if !number.is_finite() || printed.parse() == Ok(*number) => printed,
        _ => number.to_string(),
    };
    numbers.iter().map(word).collect::<Vec<_>>().join(" ").into()
}

fn add_row(write: &FieldWrite, meter: &Meter) -> Result<Value> {
    let (old, new) = (write.old_value(), write.value());
    let (old, new) = (old.as_bytes(), new.as_bytes());
    let _rows = meter.reserve(old.len() + new.len() + 1)?;
    Ok([&*old, &*new].join(&b'\n').into())
}

impl Emulator {
    pub(crate) fn set_export_stage(&self, stage: Stage) {
        self.field_tables.get().inspect(|tables| tables.export_stage.set(stage));
    }

    /// Returns whether a new object is part of a level that is being exported, and so must not be refused.
    pub(in crate::emulator) fn is_placed_for_export(&self, vm: &Interpreter, object: Object) -> bool {
        match self.field_tables.get().map_or(Stage::Inactive, |tables| tables.export_stage.get()) {
            Stage::Inactive => false,
            Stage::LoadingLevel => true,
            Stage::Booting => vm.declaration(object).is_some_and(|own| {
                let of_level = vm.find(LEVEL_GROUP).and_then(|level| vm.declaration(level));
                is_level_file(own.file()) || of_level.is_some_and(|level| level.file() == own.file())
            }),
        }
    }

    /// Returns the channels of the stock colour that has this name.
    pub(crate) fn stock_color(&self, name: &str) -> Option<[i32; 4]> {
        self.field_tables.get()?.colors.find(name.as_bytes())
    }

    /// Returns whether a field's default comes from the data of its class, and is not merely assumed.
    pub(crate) fn knows_default(&self, class: &str, field: &EngineField) -> bool {
        field.is_recorded || self.field_tables.get().is_some_and(|all| all.listed_default(self, class, field).is_some())
    }
}
