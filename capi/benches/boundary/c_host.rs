//! Building and running `host.c`, which is the C host of both tscript and Lua.

use std::path::PathBuf;
use std::process::Command;

use tscript_grammar::lossy_text;

use crate::{CALLS, Measurement, Outcome};

/// The executable of `host.c`.
pub(crate) struct CHost(PathBuf);

/// Runs a command that must succeed, and returns what it printed.
fn stdout_of(command: &mut Command) -> Outcome<String> {
    let program = command.get_program().display().to_string();
    let output = command.output().map_err(|error| format!("cannot run `{program}`: {error}"))?;
    if !output.status.success() {
        return Err(format!("`{program}` failed: {}", lossy_text(&output.stderr)).into());
    }
    Ok(lossy_text(&output.stdout).into_owned())
}

impl CHost {
    /// Compiles the host with `-O2`, against the static libraries of tscript and of Lua.
    pub(crate) fn build() -> Outcome<CHost> {
        let lua = |option| stdout_of(Command::new("pkg-config").args([option, "lua5.4"]));
        // Cargo builds the C libraries beside this benchmark's executable.
        let library = std::env::current_exe()?.with_file_name("libtscript_capi.a");
        let executable = PathBuf::from(env!("CARGO_TARGET_TMPDIR")).join("boundary-host");
        let mut build = Command::new("cc");
        build.current_dir(env!("CARGO_MANIFEST_DIR")).args(["-O2", "-Iinclude", "benches/boundary/host.c"]);
        build.args(lua("--cflags")?.split_whitespace()).arg(library);
        build.arg("-Wl,-Bstatic").args(lua("--libs")?.split_whitespace()).arg("-Wl,-Bdynamic");
        stdout_of(build.args(["-lm", "-lpthread", "-ldl", "-o"]).arg(&executable))?;
        Ok(CHost(executable))
    }

    /// Measures the crossing of one function, in the language `tscript` or `lua`.
    pub(crate) fn measure(&self, language: &str, function: &str, script: &str) -> Outcome<Measurement> {
        let printed = stdout_of(Command::new(&self.0).args([language, function, &CALLS.to_string(), script]))?;
        let (sum, nanoseconds) = printed.trim().split_once(' ').ok_or("the C host printed no time")?;
        Ok(Measurement { sum: sum.parse()?, nanoseconds: nanoseconds.parse()? })
    }
}
