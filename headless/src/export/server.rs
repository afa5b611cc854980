//! Starts the server of a game whose boot stops at a menu, because that is when most games load their datablocks.

use tscript::{ErrorKind, FunctionInfo, Interpreter, Result};
use tscript_analysis::Project;
use tscript_engines::{Dimensions, Rules};

use super::gaps::Warning;
use crate::emulator::Emulator;
use crate::key;

/// The functions with which Torque's templates start a server. The first calls the second.
const START_FUNCTIONS: [&str; 2] = ["createServer", "onServerCreated"];
/// Keeps the server from playing a level, and from deleting the datablocks that the boot has loaded.
const OVERRIDES: &str = "package TscriptExport { function loadMission() {} function deleteDataBlocks() {} };
                         activatePackage(TscriptExport);";
/// What `createServer` gets if no level is chosen. The templates refuse an empty name.
const NO_MISSION: &str = "none";

/// Starts the server unless it is running, and returns the function that did so.
pub(super) fn start(
    emulator: &Emulator,
    vm: &mut Interpreter,
    mission: Option<&str>,
    warnings: &mut Vec<Warning>,
) -> Result<Option<&'static str>> {
    // The server of a two-dimensional game only connects players.
    if Rules::of(emulator.game.engine).game.dimensions != Dimensions::Three || vm.find("ServerGroup").is_some() {
        return Ok(None);
    }
    let project = &emulator.game.inventory.project;
    let defined = START_FUNCTIONS.into_iter().find(|name| vm.has_function(name));
    let Some(name) = defined.or(START_FUNCTIONS.into_iter().find(|name| project.defines(name))) else {
        return Ok(None);
    };
    vm.eval(OVERRIDES)?;
    let outcome = call(project, vm, name, mission.unwrap_or(NO_MISSION));
    // The oldest engines would also deactivate every package that the server has activated since.
    vm.eval(
        "package TscriptExport {
                 function loadMission(%a, %b, %c, %d) { return Parent::loadMission(%a, %b, %c, %d); }
                 function deleteDataBlocks() { Parent::deleteDataBlocks(); }
             };",
    )?;
    match outcome {
        Ok(()) => Ok(Some(name)),
        Err(error) if error.kind() == ErrorKind::Interrupted => Err(error),
        Err(error) => {
            let message = format!("`{name}` failed, so datablocks may be missing: {}", error.diagnostic().message());
            warnings.push(Warning::at(error.diagnostic().location().map(Into::into), message));
            Ok(None)
        }
    }
}

/// Calls a function. A boot that waits for a login has not yet run the function's script, which is then run first.
fn call(project: &Project, vm: &mut Interpreter, name: &str, mission: &str) -> Result<()> {
    let script = project.definitions(name).find(|(_, function)| function.package.is_none());
    if let Some((script, _)) = script.filter(|_| !vm.has_function(name)) {
        vm.exec(script.path())?;
    }
    let arguments = vm.function(name).map_or(Vec::new(), |function| arguments(&function, mission));
    vm.call(name, &arguments[..]).map(drop)
}

/// Chooses the arguments by the names of the parameters, because games differ in their order.
fn arguments(function: &FunctionInfo, mission: &str) -> Vec<tscript::Value> {
    let signature = key(function.signature());
    let parameters = signature.split('%').skip(1);
    let argument = |name: &str| match (name.contains("type"), name.contains("server")) {
        (true, false) if name.contains("mission") || name.contains("game") => "",
        (true, _) => "SinglePlayer",
        _ if ["mission", "level", "map", "file"].iter().any(|word| name.contains(word)) => mission,
        _ => "",
    };
    parameters.map(|name| argument(name).into()).collect()
}
