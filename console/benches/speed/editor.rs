//! Measures the language server on the game that `$TSCRIPT_GAME` names, and on ten copies of it.

use std::io::{BufReader, Write};
use std::path::{Path, PathBuf};
use std::process::{ChildStdin, ChildStdout, Command, Stdio};
use std::time::Instant;

use lsp_server::{Message, Notification, Request};
use lsp_types::Url;
use serde_json::{Value as Json, json};
use wait4::Wait4;
use walkdir::WalkDir;

use crate::Outcome;
use crate::process::{binary, median};

/// What is typed at the end of a script. A completion is asked for after each character.
const TYPED: &str = "function Armor::probe(%this, %obj) { %obj.getDataBlock().get; Canvas.push; $pref::V; commandTo";

pub(crate) fn editor() -> Outcome {
    let game = PathBuf::from(std::env::var_os("TSCRIPT_GAME").ok_or("set TSCRIPT_GAME to a game's folder")?);
    let files = WalkDir::new(&game).into_iter().flatten().filter(|entry| entry.file_type().is_file());
    let scripts = files.filter(|entry| entry.file_name().to_str().is_some_and(tscript_engines::is_script_name));
    let mut scripts: Vec<_> =
        scripts.map(|entry| (entry.metadata().map_or(0, |own| own.len()), entry.into_path())).collect();
    scripts.sort();
    let (_, largest) = scripts.last().ok_or("the game has no scripts")?;
    println!("| Scripts | `tscript check` | First answer | Completion, median | Slowest | References | Memory |");
    println!("|---|---|---|---|---|---|---|");
    for copies in [1, 10] {
        let folder = tempfile::tempdir()?;
        let copy_of = |copy: usize, path: &Path| -> Outcome<_> {
            Ok(folder.path().join(copy.to_string()).join(path.strip_prefix(&game)?))
        };
        for (copy, (_, path)) in (0..copies).flat_map(|copy| scripts.iter().map(move |script| (copy, script))) {
            let target = copy_of(copy, path)?;
            target.parent().map(std::fs::create_dir_all).transpose()?;
            std::fs::copy(path, target)?;
        }
        let start = Instant::now();
        Command::new(binary()).arg("check").arg(folder.path()).stderr(Stdio::null()).status()?;
        print!("| {} | {:.0} ms ", scripts.len() * copies, milliseconds(start));
        measure(folder.path(), &copy_of(0, largest)?)?;
    }
    Ok(())
}

fn milliseconds(start: Instant) -> f64 {
    start.elapsed().as_secs_f64() * 1e3
}

fn measure(folder: &Path, script: &Path) -> Outcome {
    let address = |path| Url::from_file_path(path).map_err(|()| "the temporary folder has no URL");
    let (uri, text) = (address(script)?, tscript_grammar::lossy_text(&std::fs::read(script)?).into_owned() + "\n");
    let at = |character: usize| json!({ "line": text.lines().count(), "character": character });
    let cursor = |character| json!({ "textDocument": { "uri": uri }, "position": at(character), "context": { "triggerKind": 1, "includeDeclaration": true } });

    let start = Instant::now();
    let mut child = Command::new(binary()).arg("lsp").stdin(Stdio::piped()).stdout(Stdio::piped()).spawn()?;
    let (input, output) = child.stdin.take().zip(child.stdout.take()).ok_or("the server has no pipes")?;
    let mut server = Server { input, output: BufReader::new(output) };
    server.ask("initialize", json!({ "capabilities": {}, "rootUri": address(folder)? }))?;
    server.tell(
        "textDocument/didOpen",
        json!({ "textDocument": { "uri": uri, "languageId": "", "version": 0, "text": text } }),
    )?;
    if server.ask("textDocument/completion", cursor(0))?["items"].as_array().is_none_or(Vec::is_empty) {
        return Err("the first completion is empty".into());
    }
    let first = milliseconds(start);

    let mut times = Vec::new();
    for (column, character) in TYPED.chars().enumerate() {
        let change = json!({ "range": { "start": at(column), "end": at(column) }, "text": character });
        let start = Instant::now();
        server.tell(
            "textDocument/didChange",
            json!({ "textDocument": { "uri": uri, "version": column + 1 }, "contentChanges": [change] }),
        )?;
        server.ask("textDocument/completion", cursor(column + 1))?;
        times.push(milliseconds(start));
    }
    let start = Instant::now();
    server.ask("textDocument/references", cursor(TYPED.find("getDataBlock").unwrap_or_default()))?;
    let references = milliseconds(start);
    // Diagnostics load every engine's natives, which must count toward the memory.
    while !matches!(server.receive()?, Message::Notification(note) if note.params["version"] == TYPED.len()) {}
    drop(server);
    let megabytes = child.wait4()?.rusage.maxrss >> 20;
    let slowest = times.iter().copied().fold(0.0, f64::max);
    println!("| {first:.0} ms | {:.0} ms | {slowest:.0} ms | {references:.0} ms | {megabytes} MB |", median(times));
    Ok(())
}

struct Server {
    input: ChildStdin,
    output: BufReader<ChildStdout>,
}

impl Server {
    fn tell(&mut self, method: &str, params: Json) -> Outcome {
        Message::from(Notification::new(method.into(), params)).write(&mut self.input)?;
        Ok(self.input.flush()?)
    }

    fn ask(&mut self, method: &str, params: Json) -> Outcome<Json> {
        Message::from(Request::new(1.into(), method.into(), params)).write(&mut self.input)?;
        loop {
            if let Message::Response(response) = self.receive()? {
                return Ok(response.response_result.map_err(|error| error.message)?);
            }
        }
    }

    fn receive(&mut self) -> Outcome<Message> {
        Ok(Message::read(&mut self.output)?.ok_or("the server has ended")?)
    }
}
