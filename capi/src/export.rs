//! Exporting a game's datablocks, level and GUIs.

use std::ffi::c_char;

use tscript_headless::{ExportError, ExportOptions};

use crate::game::{OpenGame, enter_game};
use crate::handle::Handle;
use crate::status::Failure;
use crate::{TSCRIPT_ERROR_NOT_FOUND, TSCRIPT_OK, text, tscript_status, tscript_vm};

/// The summary of an export, as `tscript export` prints it.
pub const TSCRIPT_EXPORT_SUMMARY: u32 = 0;
/// The datablocks, the level and the GUIs as JSON.
pub const TSCRIPT_EXPORT_JSON: u32 = 1;
/// The level as a glTF scene.
pub const TSCRIPT_EXPORT_GLTF: u32 = 2;
/// A line for each thing that the export lacks or could not represent.
pub const TSCRIPT_EXPORT_WARNINGS: u32 = 3;

impl From<ExportError> for Failure {
    fn from(error: ExportError) -> Failure {
        match error {
            ExportError::Script(error) => error.into(),
            other => Failure::new(TSCRIPT_ERROR_NOT_FOUND, other.to_string()),
        }
    }
}

/// Runs the game for at most this much simulated time, and takes its data for tscript_get_export, as
/// `tscript export` does. That may start a server and load a level. Call this instead of starting the game,
/// because some fields are recorded only during an export.
///
/// `mission` is the path of a level in the game, or NULL for the level that the run leaves. An unknown
/// mission fails with TSCRIPT_ERROR_NOT_FOUND.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tscript_export(
    vm: *mut tscript_vm,
    milliseconds: u64,
    mission: *const c_char,
) -> tscript_status {
    let body = |_: Handle, game: &mut OpenGame| {
        // SAFETY: the caller follows the header's rules for pointers.
        let mission = unsafe { text::optional_name(mission, "the mission") }?;
        let options =
            mission.into_iter().fold(ExportOptions::new(game.begin_run(milliseconds)?), ExportOptions::mission);
        game.export = None;
        game.export = Some(game.boot.export(&options)?);
        Ok(TSCRIPT_OK)
    };
    // SAFETY: the caller follows the header's rules for pointers.
    unsafe { enter_game(vm, body) }
}

/// Writes what the last tscript_export took in one of the formats TSCRIPT_EXPORT_*. tscript_result then
/// returns it. glTF fails with TSCRIPT_ERROR_NOT_FOUND if there was no level.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tscript_get_export(vm: *mut tscript_vm, format: u32) -> tscript_status {
    let body = |handle: Handle, game: &mut OpenGame| {
        let export =
            game.export.as_ref().ok_or_else(|| Failure::usage("there is no export: call tscript_export first"))?;
        let text = match format {
            TSCRIPT_EXPORT_SUMMARY => export.to_string(),
            TSCRIPT_EXPORT_JSON => export.to_json(),
            TSCRIPT_EXPORT_GLTF => export.to_gltf()?,
            TSCRIPT_EXPORT_WARNINGS => export.warnings().into_iter().map(|warning| warning + "\n").collect(),
            other => return Err(Failure::usage(format!("{other} is no format of an export"))),
        };
        Ok(handle.set_result(text.into()))
    };
    // SAFETY: the caller follows the header's rules for pointers.
    unsafe { enter_game(vm, body) }
}
