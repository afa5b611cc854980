//! Tests of the language server, through its protocol.

mod edits;
mod navigation;
mod protocol;
mod typing;

use std::io::{BufRead, BufReader, Read, Write};
use std::process::ChildStdout;

use lsp_types::Url;
use serde_json::{Value as Json, json};
use tscript_testing::Process;

use crate::Game;

/// A game that most tests share.
const GAME: [(&str, &str); 3] = [
    (
        "main.cs",
        r#"exec("./lib/bots.cs");
$score = 0;
function serverCmdHire(%client, %kind) {}
function start()
{
   %bot = makeBot("x");
   %bot.greet("you", 2);
   %bot.schedule(10, greet);
   schedule(10, 0, "makeBot");
   commandToServer('Hire', 1);
   Door.greet();
}
package Loud { function makeBot(%name) { return Parent::makeBot(%name); } };
"#,
    ),
    (
        "lib/bots.cs",
        r#"/// Makes a *bot*.
function makeBot(%name) { return new ScriptObject() { class = Bot; superClass = Actor; mood = 1; }; }
function Actor::greet(%this, %whom) {}
function Bot::greet(%this, %whom, %times) { Parent::greet(%this, %whom); %this.energy = $score; }
function Door::greet(%this) {}
new SimGroup(Door);
datablock ItemData(Gem) { mass = 1; };
datablock PlayerData(Hero) {};
"#,
    ),
    (
        "menu.gui",
        r#"new GuiControl(Menu) {
   new GuiButtonCtrl() {
      internalName = "play";
      command = "makeBot(\"a\"); Menu.setVisible(" @ $score @ ");";
   };
};
"#,
    ),
];

/// An editor that is connected to the server.
struct Editor {
    game: Game,
    server: Process,
    output: BufReader<ChildStdout>,
    version: i64,
}

impl Editor {
    fn new(files: &[(&str, &str)]) -> Self {
        Self::of(Game::new(files))
    }

    fn of(game: Game) -> Self {
        let mut server = game.spawn(&["lsp", "--stdio"]);
        let output = BufReader::new(server.stdout.take().unwrap());
        let mut editor = Self { game, server, output, version: 0 };
        editor.ask("initialize", json!({ "capabilities": {}, "rootUri": editor.uri("") }));
        editor.tell("initialized", json!({}));
        editor
    }

    fn uri(&self, name: &str) -> Url {
        Url::from_file_path(self.game.0.path().join(name)).unwrap()
    }

    fn write(&mut self, bytes: &[u8]) {
        self.server.stdin.as_mut().unwrap().write_all(bytes).unwrap();
    }

    fn send(&mut self, body: &str) {
        self.write(format!("Content-Length: {}\r\n\r\n{body}", body.len()).as_bytes());
    }

    fn tell(&mut self, method: &str, params: Json) {
        self.send(&json!({ "jsonrpc": "2.0", "method": method, "params": params }).to_string());
    }

    /// Returns the next message that `wanted` accepts.
    fn receive(&mut self, wanted: impl Fn(&Json) -> bool) -> Json {
        loop {
            let mut header = String::new();
            (0..2).for_each(|_| _ = self.output.read_line(&mut header).unwrap());
            let mut body = vec![0; header.trim().strip_prefix("Content-Length: ").expect("a message").parse().unwrap()];
            self.output.read_exact(&mut body).unwrap();
            let message = serde_json::from_slice(&body).unwrap();
            if wanted(&message) {
                return message;
            }
        }
    }

    fn response(&mut self, method: &str, params: Json) -> Json {
        self.send(&json!({ "jsonrpc": "2.0", "id": "mine", "method": method, "params": params }).to_string());
        self.receive(|message| message["id"] == "mine")
    }

    #[track_caller]
    fn ask(&mut self, method: &str, params: Json) -> Json {
        let response = self.response(method, params);
        assert!(response.get("error").is_none(), "{response}");
        response["result"].clone()
    }

    /// Opens a document, whatever the disk holds.
    fn open(&mut self, name: &str, text: &str) -> Json {
        self.version += 1;
        let document =
            json!({ "uri": self.uri(name), "languageId": "torquescript", "version": self.version, "text": text });
        self.tell("textDocument/didOpen", json!({ "textDocument": document }));
        json!({ "textDocument": { "uri": self.uri(name) } })
    }

    /// Opens a document with a `|` for the cursor, and returns the parameters of a request there.
    fn typing(&mut self, marked: &str) -> Json {
        let (before, after) = marked.split_once('|').unwrap();
        let mut params = self.open("new.cs", &format!("{before}{after}"));
        params["position"] = end_of(before);
        params
    }

    /// Returns the parameters of a request at the `|` of a piece of a saved file.
    fn at(&self, name: &str, marked: &str) -> Json {
        let text = self.game.read(name);
        let offset = text.find(&marked.replace('|', "")).unwrap() + marked.find('|').unwrap();
        let context = json!({ "includeDeclaration": true });
        json!({ "textDocument": { "uri": self.uri(name) }, "position": end_of(&text[..offset]), "context": context })
    }

    /// Returns each location of an answer as `file:line`.
    fn places(&mut self, method: &str, params: Json) -> Vec<String> {
        let place = |own: &Json| {
            let name = own["uri"].as_str().unwrap().rsplit('/').next().unwrap();
            format!("{name}:{}", own["range"]["start"]["line"].as_u64().unwrap() + 1)
        };
        self.ask(&format!("textDocument/{method}"), params).as_array().unwrap().iter().map(place).collect()
    }

    /// Waits for diagnostics of a document that `wanted` accepts.
    fn diagnostics(&mut self, name: &str, wanted: impl Fn(&[Json]) -> bool) -> Vec<Json> {
        let uri = json!(self.uri(name));
        let list = |message: &Json| message["params"]["diagnostics"].as_array().cloned().unwrap_or_default();
        list(&self.receive(|message| message["params"]["uri"] == uri && wanted(&list(message))))
    }
}

fn end_of(text: &str) -> Json {
    json!({ "line": text.matches('\n').count(), "character": text.rsplit('\n').next().unwrap().encode_utf16().count() })
}

/// Returns one text member of each item of a list.
fn each<'j>(list: &'j Json, member: &str) -> Vec<&'j str> {
    list.as_array().unwrap().iter().map(|item| item[member].as_str().unwrap()).collect()
}

/// Applies edits to ASCII text.
fn edited(text: &str, edits: &Json) -> String {
    let offset = |at: &Json| {
        let lines = text.split_inclusive('\n').take(at["line"].as_u64().unwrap() as usize);
        lines.map(str::len).sum::<usize>() + at["character"].as_u64().unwrap() as usize
    };
    let mut edits: Vec<_> = edits.as_array().into_iter().flatten().collect();
    edits.sort_by_key(|edit| offset(&edit["range"]["start"]));
    edits.into_iter().rev().fold(text.to_owned(), |mut new, edit| {
        new.replace_range(
            offset(&edit["range"]["start"])..offset(&edit["range"]["end"]),
            edit["newText"].as_str().unwrap(),
        );
        new
    })
}
