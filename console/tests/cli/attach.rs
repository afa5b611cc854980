//! Tests of attaching to `tscript run`, and to a host in Rust.

use std::io::{BufRead, BufReader, ErrorKind, Read, Write};
use std::net::{Ipv4Addr, TcpListener};
use std::rc::Rc;
use std::sync::mpsc::{self, Receiver, RecvTimeoutError, Sender};
use std::thread;
use std::time::Duration;

use serde_json::json;
use tscript::{Folder, Interpreter};
use tscript_dap::Listener;
use tscript_testing::{DEADLINE, Process};

use super::Game;
use super::dap::editor::{Editor, connect, framed};

const MAIN: &str = "function hurt(%amount)
{
   $health -= %amount;
   return $health;
}
function tick() {
   $ticks++;
}
function spin() { echo(\"spinning\"); while (!$done) {} }
$health = 100;
";

type Work = Box<dyn FnOnce(&mut Interpreter) -> String + Send>;

/// A game on a thread of its own, which polls in each frame and runs the work that a test gives it.
struct Host {
    game: Rc<Game>,
    port: u16,
    work: Sender<Work>,
    results: Receiver<String>,
}

impl Host {
    fn start() -> Host {
        let game = Rc::new(Game::new(&[("scripts/main.cs", MAIN)]));
        let (files, (work, frames), (done, results)) =
            (Folder::new(&game.0).unwrap(), mpsc::channel::<Work>(), mpsc::channel());
        thread::spawn(move || {
            let mut vm = Interpreter::builder().files(files).build();
            vm.exec("scripts/main.cs").unwrap();
            let listener = Listener::open(&mut vm, 0).unwrap();
            done.send(listener.port().to_string()).unwrap();
            loop {
                listener.poll(&mut vm);
                match frames.recv_timeout(Duration::from_millis(1)) {
                    Ok(work) => _ = done.send(work(&mut vm)),
                    Err(RecvTimeoutError::Timeout) => {}
                    Err(RecvTimeoutError::Disconnected) => break,
                }
            }
        });
        Host { game, port: results.recv_timeout(DEADLINE).unwrap().parse().unwrap(), work, results }
    }

    fn begin(&self, work: impl FnOnce(&mut Interpreter) -> tscript::Result<tscript::Value> + Send + 'static) {
        self.work.send(Box::new(|vm| work(vm).unwrap().to_string())).unwrap();
    }

    fn result(&self) -> String {
        self.results.recv_timeout(DEADLINE).unwrap()
    }

    fn hurt(&self) -> String {
        self.begin(|vm| vm.call("hurt", (10,)));
        self.result()
    }

    /// Attaches an editor straight to the port, with breakpoints on these lines.
    fn attach(&self, lines: &[u32]) -> Editor {
        let mut editor = Editor::of_port(&self.game, self.port).initialize(json!({}));
        editor.ask("attach", json!({}));
        editor.set_breakpoints("scripts/main.cs", lines.iter().map(|line| json!({"line": line})).collect());
        editor.ask("configurationDone", json!({}));
        editor
    }
}

/// Starts `tscript run main.cs` on a free port, and returns the process and the port.
fn run(game: &Game, options: &[&str]) -> (Process, u16) {
    let mut process = game.spawn(&[&["run", "main.cs", "--debug-port", "0"], options].concat());
    let mut line = String::new();
    BufReader::new(process.stderr.as_mut().unwrap()).read_line(&mut line).unwrap();
    let (_, port) = line.trim().split_once(" for a debugger on 127.0.0.1:").unwrap_or_else(|| panic!("{line}"));
    (process, port.parse().unwrap())
}

#[test]
fn breakpoints_stop_in_what_the_host_calls() {
    let host = Host::start();
    let mut editor = host.attach(&[3, 7, 10]);
    host.begin(|vm| vm.call("hurt", (10,)));
    assert_eq!(editor.stop(), "breakpoint: hurt:3");
    assert_eq!(editor.frames()[0]["source"]["path"], editor.path("scripts/main.cs"));
    editor.evaluate(1, "%amount = 25; echo(\"changed\");");
    assert_eq!(editor.event("output")["output"], "changed\n");
    editor.ask("continue", json!({}));
    assert_eq!(host.result(), "75");
    editor.evaluate(1, "schedule(5, 0, tick);");
    host.begin(|vm| {
        vm.advance(Duration::from_millis(5)).and_then(|()| vm.exec("scripts/main.cs")).map(|()| vm.global("ticks"))
    });
    assert_eq!(editor.stop(), "breakpoint: tick:7");
    assert_eq!(editor.step("continue"), "breakpoint: top level:10");
    assert!(editor.expect_error("launch", json!({})).contains("`attach`"));
    editor.disconnect();
    assert_eq!(host.result(), "1");
}

#[test]
fn a_script_from_memory_stops_only_for_the_file_with_its_text() {
    let host = Host::start();
    let (mut editor, sources) =
        (host.attach(&[]), Game::new(&[("a/packed.cs", "$a = 1;\n$a = 2;"), ("b/packed.cs", "$b = 1;")]));
    for (file, line) in [("a/packed.cs", 2), ("b/packed.cs", 1)] {
        let set = editor.set_breakpoints(sources.0.path().join(file).to_str().unwrap(), json!([{"line": line}]));
        assert_eq!(set[0]["verified"], false);
    }
    let script = sources.read("a/packed.cs");
    host.begin(|vm| vm.run(tscript::Job::source("packed.cs", script)));
    assert_eq!(editor.stop(), "breakpoint: top level:2");
    assert_eq!(editor.event("breakpoint")["breakpoint"], json!({"id": 1, "verified": true, "line": 2}));
}

#[test]
fn an_editor_that_leaves_in_any_way_frees_the_host() {
    let ways: [fn(Editor); 6] = [
        Editor::disconnect,
        drop,
        |mut editor| _ = (editor.ask("terminate", json!({})), editor.event("terminated")),
        |mut editor| _ = (editor.write("rubbish\n"), editor.event("output")),
        |mut editor| _ = (editor.write(&framed("[1, 2")), editor.event("output")),
        |mut editor| _ = (editor.send("evaluate", json!({"expression": "spin()"})), editor.event("output")),
    ];
    let host = Host::start();
    for (turn, leave) in (0..).zip(ways) {
        let mut editor = host.attach(&[3, 4]);
        host.begin(|vm| vm.call("hurt", (1,)));
        assert_eq!(editor.stop(), "breakpoint: hurt:3");
        leave(editor);
        assert_eq!([host.result(), host.hurt()], [99, 89].map(|health| (health - 11 * turn).to_string()));
    }
}

#[test]
fn pause_stops_an_idle_host_and_one_that_hangs() {
    let host = Host::start();
    let mut editor = host.attach(&[]);
    assert_eq!(editor.step("pause"), "pause: (waiting for an event):0");
    editor.ask("next", json!({}));
    assert_eq!(editor.evaluate(1, "$health"), "100");
    host.begin(|vm| vm.call("spin", ()));
    assert_eq!(editor.stop(), "step: spin:9");
    editor.disconnect();
    let mut editor = host.attach(&[]);
    assert_eq!(editor.step("pause"), "pause: spin:9");
    editor.evaluate(1, "$done = true");
    editor.ask("continue", json!({}));
    host.result();
    drop(host);
    editor.event("terminated");
}

#[test]
fn a_connection_that_is_no_editors_is_closed_unheard() {
    let host = Host::start();
    let request = framed(r#"{"seq": 1, "command": "evaluate", "arguments": {"expression": "$health = 0"}}"#);
    let _silent = connect(host.port);
    for start in [
        "POST / HTTP/1.1\r\nHost: localhost\r\n",
        "POST /a:b HTTP/1.1\r\n",
        "\r\n",
        "Content-Length: 4194305\r\n\r\n",
        "Content-Length: 2\r\n\r\n{}",
    ] {
        let (mut socket, mut answer) = (connect(host.port), Vec::new());
        socket.write_all(format!("{start}{request}").as_bytes()).unwrap();
        let end = socket.read_to_end(&mut answer).map_err(|cause| cause.kind());
        assert!(matches!(end, Ok(0) | Err(ErrorKind::ConnectionReset)) && answer.is_empty(), "{start:?}: {end:?}");
    }
    assert_eq!(host.attach(&[]).evaluate(1, "$health"), "100");
}

#[test]
fn a_second_editor_is_told_of_the_first() {
    let host = Host::start();
    let mut first = host.attach(&[]);
    let mut second = Editor::of_adapter(&host.game).initialize(json!({}));
    assert!(second.expect_error("attach", json!({"port": host.port})).ends_with("another editor is attached"));
    second.disconnect();
    assert_eq!(first.evaluate(1, "$health"), "100");
}

#[test]
fn a_dropped_listener_frees_its_port_and_its_interpreter() {
    let mut vm = Interpreter::new();
    let listener = Listener::open(&mut vm, 0).unwrap();
    let port = listener.port();
    assert_eq!(Listener::open(&mut Interpreter::new(), port).unwrap_err().kind(), ErrorKind::AddrInUse);
    // On Linux, all of 127.0.0.0/8 is this machine. A listener on every address would have taken this one too.
    #[cfg(target_os = "linux")]
    TcpListener::bind((Ipv4Addr::new(127, 0, 0, 2), port)).unwrap();
    assert!(!listener.wait_for_editor(&mut vm, Duration::from_millis(1)));
    drop(listener);
    assert_eq!(vm.eval("1 + 1").unwrap(), "2");
    // A process that another test is starting holds a copy of the socket for a moment.
    tscript_testing::within_deadline(move || {
        while Listener::open(&mut Interpreter::new(), port).is_err() {
            thread::yield_now();
        }
    });
}

#[test]
fn the_adapter_relays_to_a_run_that_waits() {
    let game = Rc::new(Game::new(&[("main.cs", "echo(1);\necho(2);\necho(3);")]));
    let (process, port) = run(&game, &["--debug-wait"]);
    let mut editor = Editor::of_adapter(&game).initialize(json!({"linesStartAt1": false}));
    let early = editor.set_breakpoints("main.cs", json!([{"line": 1}]));
    editor.ask("attach", json!({"port": port, "stopOnEntry": true}));
    editor.ask("configurationDone", json!({}));
    assert_eq!(editor.stop(), "entry: top level:0");
    editor.ask("continue", json!({}));
    assert_eq!(editor.event("stopped")["hitBreakpointIds"], json!([early[0]["id"]]));
    assert_eq!(editor.event("output")["output"], "1\n");
    editor.ask("continue", json!({}));
    editor.event("terminated");
    assert!(editor.events.iter().all(|event| event["event"] != "initialized"));
    editor.disconnect();
    assert_eq!(super::Ran::from(process.finish(b"")).clean(), "1\n2\n3\n");
}

#[test]
fn a_run_answers_while_it_waits_for_an_event() {
    let game = Rc::new(Game::new(&[("main.cs", "function end() {\nquitWithStatus(4); }\nschedule(9999999, 0, end);")]));
    let (mut process, port) = run(&game, &[]);
    let mut editor = Editor::of_adapter(&game).initialize(json!({}));
    editor.ask("attach", json!({"port": port}));
    editor.set_breakpoints("main.cs", json!([{"line": 2}]));
    editor.ask("configurationDone", json!({}));
    editor.evaluate(1, "schedule(1, 0, end);");
    assert_eq!(editor.stop(), "breakpoint: end:2");
    assert!(editor.wait().success());
    assert_eq!(process.wait().code(), Some(4));
}

#[test]
fn a_port_that_cannot_be_used_is_reported() {
    let game = Rc::new(Game::new(&[("main.cs", "")]));
    let other = TcpListener::bind((Ipv4Addr::LOCALHOST, 0)).unwrap();
    let port = other.local_addr().unwrap().port();
    game.tscript(&["run", "main.cs", "--debug-port", &port.to_string()])
        .ended(1, "cannot listen for a debugger on port");
    game.tscript(&["run", "main.cs", "--debug-wait"]).ended(2, "--debug-port");
    let mut editor = Editor::of_adapter(&game).initialize(json!({}));
    assert!(editor.expect_error("attach", json!({})).contains("`port`"));
    assert!(editor.expect_error("attach", json!({"port": 70000})).contains("70000"));
    editor.send("attach", json!({"port": port}));
    let (mut stranger, _) = other.accept().unwrap();
    stranger.write_all(b"HTTP/1.1 400 Bad Request\r\n\r\n").unwrap();
    assert!(editor.response()["message"].as_str().unwrap().contains("expected a header"));
    editor.disconnect();
}
