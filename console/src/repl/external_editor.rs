//! Runs the user's text editor.

use std::ffi::OsString;
use std::path::Path;
use std::process::{Command, Stdio};

use crate::ctrl_c;

const DEFAULT_EDITOR: &str = if cfg!(windows) { "notepad" } else { "vi" };

/// Opens a file at a line, and waits for the editor to exit. The error is a message for the user.
pub(super) fn open(path: &Path, line: Option<u32>, has_terminal: bool) -> Result<(), String> {
    let chosen = ["VISUAL", "EDITOR"].into_iter().filter_map(|name| std::env::var(name).ok());
    let editor = chosen.into_iter().find(|editor| !editor.trim().is_empty());
    let editor = editor.or(has_terminal.then(|| DEFAULT_EDITOR.to_owned()));
    let editor = editor.ok_or("there is no terminal for an editor; set VISUAL or EDITOR to one that needs none")?;
    let (program, options) = split_program(&editor);
    let mut command = command(&editor, program, options);
    command.args(arguments(program, path, line));
    if !has_terminal {
        // The input holds the console's next entries.
        command.stdin(Stdio::null());
    }
    match ctrl_c::ignore_during(|| command.status()) {
        Ok(status) if status.success() => Ok(()),
        Ok(status) => Err(format!("the editor `{editor}` failed ({status})")),
        Err(cause) => Err(format!("cannot start the editor `{editor}`: {cause}")),
    }
}

/// Splits the value of `$EDITOR` into the program and its options. A path with spaces may be quoted or stand alone.
fn split_program(editor: &str) -> (&str, &str) {
    let editor = editor.trim();
    let quoted = ['"', '\''].into_iter().find_map(|quote| editor.strip_prefix(quote)?.split_once(quote));
    let split = quoted.or_else(|| editor.split_once(char::is_whitespace));
    split.filter(|_| !Path::new(editor).is_file()).unwrap_or((editor, ""))
}

fn command(editor: &str, program: &str, options: &str) -> Command {
    if cfg!(windows) || editor == program && Path::new(program).is_file() && program.contains('/') {
        // `Command` finds only an `.exe`, and VS Code's `code` is a `.cmd`.
        #[cfg(windows)]
        let program = which::which(program).unwrap_or_else(|_| program.into());
        let mut command = Command::new(program);
        command.args(options.split_whitespace());
        return command;
    }
    // As for git, the value is a line of shell. The trap keeps the shell waiting for an editor that survives Ctrl-C.
    let mut command = Command::new("/bin/sh");
    command.args(["-c", &format!("trap : INT; {editor} \"$@\""), "sh"]);
    command
}

/// Returns the arguments that make an editor open a file at a line, and not exit until the file is closed.
fn arguments(program: &str, path: &Path, line: Option<u32>) -> Vec<OsString> {
    let mut at_line = path.as_os_str().to_owned();
    at_line.extend(line.map(|line| OsString::from(format!(":{line}"))));
    let before =
        |flag: &str| line.map(|line| format!("{flag}{line}").into()).into_iter().chain([path.into()]).collect();
    match &*Path::new(program).file_stem().unwrap_or_default().to_string_lossy().to_lowercase() {
        "code" | "code-insiders" | "codium" | "cursor" => vec!["--wait".into(), "--goto".into(), at_line],
        "subl" | "zed" => vec!["--wait".into(), at_line],
        "hx" | "helix" => vec![at_line],
        "notepad" => vec![path.into()],
        "notepad++" => before("-n"),
        _ => before("+"),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_editor_gets_the_line_in_its_own_way() {
        for (editor, line, expected) in [
            ("nvim -u NONE", Some(7), "+7 /a.cs"),
            ("nano", None, "/a.cs"),
            ("\"/opt/VS Code/Code.exe\" -n", Some(7), "--wait --goto /a.cs:7"),
            ("/usr/bin/hx", Some(7), "/a.cs:7"),
            ("notepad", Some(7), "/a.cs"),
        ] {
            let arguments = arguments(split_program(editor).0, Path::new("/a.cs"), line);
            assert_eq!(arguments.join(" ".as_ref()), expected, "{editor}");
        }
    }
}
