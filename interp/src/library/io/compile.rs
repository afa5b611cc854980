//! The `compile` functions, which check a script without running it.

use tscript_dso::COPY_MARK;
use tscript_engines::ScriptRules;
use tscript_sim::Text;

use super::{expand, files, if_present, lookup_steps, or_warn, search};
use crate::Result;
use crate::compiler::Selection;
use crate::library::Library;
use crate::runtime::{Env, World};

pub(super) fn register(lib: &mut Library) {
    let rules = &lib.rules().scripts;
    lib.function(
        "compile(path, overrideNoDSO)",
        "Reports a script's syntax errors without running it. tge and t2d return false on an error and \
         otherwise write a copy as a `.dso` file; t3d3 and t3d4 return true for any file that they can \
         read.",
        move |env: &mut Env<World>, path: Text, _: Option<bool>| {
            let path = expand(env, &path);
            or_warn(env, path).map_or(Ok(false), |path| compile(env, rules, &path))
        },
    );
    lib.function(
        "compilePath(pattern)",
        "Calls `compile` on each file that matches a pattern. Returns the number of failures and the number \
         of files, separated by a space.",
        move |env: &mut Env<World>, pattern: Text| {
            let paths = search::matching_paths(env, &[&pattern], true)?;
            let mut failures = 0;
            for path in paths.iter() {
                env.meter().spend(lookup_steps(path))?;
                failures += usize::from(!compile(env, rules, path)?);
            }
            Ok(format!("{failures} {}", paths.len()))
        },
    );
}

fn compile(env: &mut Env<World>, rules: &ScriptRules, path: &str) -> Result<bool> {
    let _memory = env.reserve(env.host().files.readable_size(path).unwrap_or(0))?;
    let script = env.read_script(path);
    let Some((path, bytes)) = if_present(env, script) else { return Ok(false) };
    env.reserve_for_script(&bytes)?;
    let errors = env.compile_file(&path, &bytes, Selection::All).errors;
    env.report_errors(&errors);
    if !errors.is_empty() {
        return Ok(rules.compile_passes_broken_files);
    }
    if rules.compile_leaves_copy && !path.to_ascii_lowercase().ends_with(".dso") {
        write_dso_copy(env, &format!("{path}.dso"), &bytes)?;
    }
    Ok(true)
}

/// Writes a marked copy of the source as a `.dso` file. Bytecode from a real engine is never overwritten, because it
/// may be the only form that the engine can run.
fn write_dso_copy(env: &mut Env<World>, path: &str, script: &[u8]) -> Result<()> {
    if env.host().files.is_file(path)
        && !files::read_expanded(env, path)?.is_ok_and(|(old, _)| old.starts_with(COPY_MARK))
    {
        return Ok(());
    }
    let mut copy = env.text_buffer(0)?;
    copy.put_all([COPY_MARK, &tscript_grammar::decode(script)])?;
    files::write(env, path, &copy).map(drop)
}
