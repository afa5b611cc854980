//! Models TAML, the file format for objects. In each of its three forms, a file is a tree of [`Element`]s: an element
//! is an object, and an attribute is a field.

mod binary;
mod build;
mod custom;
mod describe;
mod fields;
mod format;
mod json;
mod markup;
mod shapes;

use tscript::{DiagnosticKind, Error, FileSystem, Result, Value};
use tscript_engines::Dimensions;

pub(super) use build::{create, create_or_warn, create_with_name_if_free};
pub(super) use fields::{asset_id_text, loose_file, strip_asset_mark, text_of, value_of};
pub(super) use format::Format;

use super::call::{FILE_STEPS, id_or, ok};
use super::{Call, Models};
use crate::key;
use crate::paid::{Paid, spend};
use crate::xml::{self, Element};
use format::Options;

pub(super) const MODELS: Models = &[
    ("TamlRead", |c| function_options(c, 1)?.map_or(ok(()), |options| read(c, &options))),
    ("TamlWrite", |c| function_options(c, 2)?.map_or(ok(false), |options| write(c, &options))),
    ("Taml::read", |c| own_options(c, 0)?.map_or(ok(()), |options| read(c, &options))),
    ("Taml::write", |c| own_options(c, 1)?.map_or(ok(false), |options| write(c, &options))),
    ("Taml::setFormat", |c| match named_format(c, &c.arg(0))? {
        Some(format) => c.store(c.this, "Format", format.name()).and(ok(())),
        None => ok(()),
    }),
    ("Taml::getFormat", |c| get(c, "Format")),
    ("Taml::setAutoFormat", |c| set_flag(c, "AutoFormat")),
    ("Taml::getAutoFormat", |c| get(c, "AutoFormat")),
    ("Taml::setAutoFormatXmlExtension", |c| c.store(c.this, "AutoFormatXmlExtension", c.arg(0)).and(ok(()))),
    ("Taml::getAutoFormatXmlExtension", |c| get(c, "AutoFormatXmlExtension")),
    ("Taml::setAutoFormatBinaryExtension", |c| c.store(c.this, "AutoFormatBinaryExtension", c.arg(0)).and(ok(()))),
    ("Taml::getAutoFormatBinaryExtension", |c| get(c, "AutoFormatBinaryExtension")),
    ("Taml::setBinaryCompression", |c| set_flag(c, "BinaryCompression")),
    ("Taml::getBinaryCompression", |c| get(c, "BinaryCompression")),
    ("Taml::setJSONStrict", |c| set_flag(c, "JSONStrict")),
    ("Taml::getJSONStrict", |c| get(c, "JSONStrict")),
    ("Taml::setWriteDefaults", |c| set_flag(c, "WriteDefaults")),
    ("Taml::getWriteDefaults", |c| get(c, "WriteDefaults")),
];

/// Parses a TAML file as a boot does, without creating its objects, and returns the class of the root element. The
/// first bytes show whether the file is XML, JSON or binary. An error names the cause and the line, or the offset in a
/// binary file.
///
/// ```
/// let class = tscript_headless::check_taml(b"<Sprite Image='Toy:Ball'/>");
/// assert_eq!(class.unwrap(), "Sprite");
/// ```
pub fn check_taml(bytes: &[u8]) -> Result<String> {
    Format::of_contents(bytes).parse(bytes).map(|root| root.name).map_err(Error::new)
}

fn get(call: &Call, field: &str) -> Result<Value> {
    ok(call.vm.field(call.this, field))
}

fn set_flag(call: &mut Call, field: &str) -> Result<Value> {
    call.store(call.this, field, call.flag(0, false)).and(ok(()))
}

/// Returns whether the engine has Torque2D's version of TAML, from which Torque3D's was derived.
fn is_original(call: &Call) -> bool {
    call.emulator.rules.game.dimensions == Dimensions::Two
}

/// Returns the format with this name, or warns that there is none.
fn named_format(call: &mut Call, name: &Value) -> Result<Option<Format>> {
    let name = call.string(name)?;
    let format = Format::ALL.into_iter().find(|format| format.name().eq_ignore_ascii_case(&name));
    if format.is_none() {
        call.fail(&format!("`{name}` is no TAML format: the formats are xml, json and binary"))?;
    }
    Ok(format)
}

/// Returns the options of `TamlRead` or `TamlWrite`, whose argument `format_at` follows the path.
fn function_options(call: &mut Call, format_at: usize) -> Result<Option<Options>> {
    let format = match call.args.get(format_at) {
        Some(name) => named_format(call, name)?,
        None if is_original(call) => Some(Format::of_path(&call.text(format_at - 1)?)),
        None => Some(Format::Xml),
    };
    let is_compressed = call.flag(format_at + 1, true);
    Ok(format.map(|format| Options { format, is_compressed, is_strict_json: true, writes_defaults: false }))
}

/// Returns the options that a `Taml` object has for the path in the argument `path_at`.
fn own_options(call: &mut Call, path_at: usize) -> Result<Option<Options>> {
    let (this, path) = (call.this, call.text(path_at)?.map(|path| key(&path)));
    let mut format = None;
    for candidate in Format::ALL.into_iter().filter(|_| call.vm.field(this, "AutoFormat").as_bool()) {
        let ending = call.field(this, candidate.extension_field())?;
        format = format.or(path.ends_with(&key(&ending)).then_some(candidate));
    }
    if format.is_none() {
        format = named_format(call, &call.vm.field(this, "Format"))?;
    }
    let flag = |field| call.vm.field(this, field).as_bool();
    Ok(format.map(|format| Options {
        format,
        is_compressed: flag("BinaryCompression"),
        is_strict_json: flag("JSONStrict"),
        writes_defaults: flag("WriteDefaults"),
    }))
}

fn warn_if_engine_lacks(call: &mut Call, format: Format) -> Result<()> {
    if format == Format::Json && !is_original(call) {
        call.fail("this works only here: the stock engine was built without the JSON form of TAML")?;
    }
    Ok(())
}

fn read(call: &mut Call, options: &Options) -> Result<Value> {
    warn_if_engine_lacks(call, options.format)?;
    let path = call.path(0)?;
    match parse_as(call, &path, options.format)? {
        Some(root) => id_or(create(call, &root, &path)?, ""),
        None => ok(()),
    }
}

fn write(call: &mut Call, options: &Options) -> Result<Value> {
    warn_if_engine_lacks(call, options.format)?;
    let path = call.path(1)?;
    spend(call.meter(), FILE_STEPS, path.len())?;
    let written = match (call.object(0), call.vm.resolve_path(&call.text(1)?)) {
        (None, _) => Err("there is no such object".into()),
        (_, Err(error)) => Err(error.diagnostic().message().into()),
        (Some(object), Ok(_)) => match describe::tree(call, object, options)? {
            Ok(root) => (options.print(call.meter(), &root)?)
                .and_then(|bytes| call.emulator.game.files.write(&path, &bytes).map_err(|cause| cause.to_string())),
            Err(cause) => Err(cause),
        },
    };
    if let Err(cause) = &written {
        call.vm.warn(DiagnosticKind::File, &path, &format!("cannot write `{path}`: {cause}"));
    }
    ok(written.is_ok())
}

/// Reads a file in the format of its extension, as modules and assets are read.
pub(super) fn parse(call: &mut Call, path: &str) -> Result<Option<Paid<Element>>> {
    parse_as(call, path, Format::of_path(path))
}

/// Reads a file and returns its root element. On failure, raises a warning and returns `None`.
pub(super) fn parse_as(call: &mut Call, path: &str, format: Format) -> Result<Option<Paid<Element>>> {
    spend(call.meter(), FILE_STEPS, path.len())?;
    let files = &call.emulator.game.files;
    let Some(found) = files.locate(path) else {
        let message = format!("there is no file `{path}`");
        call.vm.warn(DiagnosticKind::MissingFile, path, &message);
        return Ok(None);
    };
    if found != path {
        let message = format!("`{path}` is spelled `{found}` on disk");
        call.vm.warn(DiagnosticKind::WrongCase, path, &message);
    }
    let cause = match files.read(&found, xml::MAX_BYTES) {
        Ok(bytes) => match format.parse_paid(call.meter(), &bytes)? {
            Ok(root) => return Ok(Some(root)),
            Err(cause) => cause,
        },
        Err(error) if error.kind() == std::io::ErrorKind::FileTooLarge => xml::too_large(),
        Err(error) => error.to_string(),
    };
    let message = format!("cannot read `{found}`: {cause}");
    call.vm.warn(DiagnosticKind::File, &found, &message);
    Ok(None)
}
