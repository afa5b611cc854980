//! An editor that speaks the protocol, to `tscript dap` or straight to a port.

use std::io::{BufRead, BufReader, Read, Write};
use std::net::{Ipv4Addr, TcpStream};
use std::path::MAIN_SEPARATOR_STR;
use std::process::ExitStatus;
use std::rc::Rc;

use serde_json::{Value as Json, json};
use tscript_testing::{DEADLINE, Process};

use crate::Game;

pub(crate) struct Editor {
    pub(crate) game: Rc<Game>,
    adapter: Option<Process>,
    input: Box<dyn Write>,
    output: BufReader<Box<dyn Read>>,
    sent: u64,
    received: u64,
    /// The events that have arrived but that no test has waited for yet.
    pub(crate) events: Vec<Json>,
}

pub(crate) fn framed(body: &str) -> String {
    format!("Content-Length: {}\r\n\r\n{body}", body.len())
}

pub(crate) fn connect(port: u16) -> TcpStream {
    let socket = TcpStream::connect((Ipv4Addr::LOCALHOST, port)).unwrap();
    socket.set_read_timeout(Some(DEADLINE)).unwrap();
    socket
}

impl Editor {
    pub(crate) fn new(files: &[(&str, &str)]) -> Self {
        Self::with_capabilities(files, json!({"adapterID": "tscript"}))
    }

    pub(crate) fn with_capabilities(files: &[(&str, &str)], capabilities: Json) -> Self {
        Self::of_adapter(&Rc::new(Game::new(files))).initialize(capabilities)
    }

    pub(crate) fn of_adapter(game: &Rc<Game>) -> Self {
        let mut adapter = game.spawn(&["dap"]);
        let (input, output) = (adapter.stdin.take().unwrap(), adapter.stdout.take().unwrap());
        Self { adapter: Some(adapter), ..Self::of_streams(game, input, output) }
    }

    pub(crate) fn of_port(game: &Rc<Game>, port: u16) -> Self {
        let socket = connect(port);
        Self::of_streams(game, socket.try_clone().unwrap(), socket)
    }

    fn of_streams(game: &Rc<Game>, input: impl Write + 'static, output: impl Read + 'static) -> Self {
        let (input, output) = (Box::new(input), BufReader::new(Box::new(output) as Box<dyn Read>));
        Self { game: game.clone(), adapter: None, input, output, sent: 0, received: 0, events: Vec::new() }
    }

    pub(crate) fn initialize(mut self, capabilities: Json) -> Self {
        assert_eq!(self.ask("initialize", capabilities)["supportsConfigurationDoneRequest"], true);
        self.event("initialized");
        self
    }

    pub(crate) fn path(&self, name: &str) -> String {
        self.game.0.path().join(name.replace('/', MAIN_SEPARATOR_STR)).to_str().unwrap().to_owned()
    }

    pub(crate) fn write(&mut self, text: &str) {
        self.input.write_all(text.as_bytes()).unwrap();
    }

    /// Closes the adapter's input, and waits for it to exit.
    pub(crate) fn wait(&mut self) -> ExitStatus {
        self.input = Box::new(std::io::sink());
        self.adapter.as_mut().unwrap().wait()
    }

    /// Returns the frames of the stopped program.
    pub(crate) fn frames(&mut self) -> Json {
        self.ask("stackTrace", json!({"threadId": 1}))["stackFrames"].clone()
    }

    pub(crate) fn send(&mut self, command: &str, arguments: Json) {
        self.sent += 1;
        let request = json!({"seq": self.sent, "type": "request", "command": command, "arguments": arguments});
        self.write(&framed(&request.to_string()));
    }

    fn receive(&mut self) -> Json {
        let mut header = String::new();
        (0..2).for_each(|_| _ = self.output.read_line(&mut header).unwrap());
        let length = header.strip_prefix("Content-Length: ").and_then(|rest| rest.strip_suffix("\r\n\r\n"));
        let mut body = vec![0; length.unwrap_or_else(|| panic!("{header:?} {:#?}", self.events)).parse().unwrap()];
        self.output.read_exact(&mut body).unwrap();
        let message: Json = serde_json::from_slice(&body).unwrap();
        self.received += 1;
        assert_eq!(message["seq"], self.received);
        message
    }

    pub(crate) fn response(&mut self) -> Json {
        loop {
            match self.receive() {
                message if message["type"] == "response" => return message,
                event => self.events.push(event),
            }
        }
    }

    #[track_caller]
    pub(crate) fn ask(&mut self, command: &str, arguments: Json) -> Json {
        self.send(command, arguments);
        let response = self.response();
        assert!(response["success"] == true && response["request_seq"] == self.sent, "{response}");
        response["body"].clone()
    }

    #[track_caller]
    pub(crate) fn expect_error(&mut self, command: &str, arguments: Json) -> String {
        self.send(command, arguments);
        let response = self.response();
        assert_eq!(response["success"], false, "{response}");
        response["message"].as_str().unwrap().to_owned()
    }

    #[track_caller]
    pub(crate) fn event(&mut self, name: &str) -> Json {
        loop {
            if let Some(at) = self.events.iter().position(|event| event["event"] == name) {
                return self.events.remove(at)["body"].clone();
            }
            assert!(self.events.iter().all(|event| event["event"] != "terminated"), "{:#?}", self.events);
            let event = self.receive();
            self.events.push(event);
        }
    }

    pub(crate) fn set_breakpoints(&mut self, file: &str, breakpoints: Json) -> Json {
        let source = json!({"path": self.path(file)});
        self.ask("setBreakpoints", json!({"source": source, "breakpoints": breakpoints}))["breakpoints"].clone()
    }

    pub(crate) fn launch(&mut self, mut configuration: Json) {
        if configuration["game"].is_null() {
            configuration["program"] = self.path("main.cs").into();
        }
        self.ask("launch", configuration);
        self.ask("configurationDone", Json::Null);
    }

    /// Waits for a `stopped` event, and returns its reason and the call stack.
    #[track_caller]
    pub(crate) fn stop(&mut self) -> String {
        let reason = self.event("stopped")["reason"].as_str().unwrap().to_owned();
        let frames = self.frames();
        let call = |frame: &Json| format!("{}:{}", frame["name"].as_str().unwrap(), frame["line"]);
        format!("{reason}: {}", frames.as_array().unwrap().iter().map(call).collect::<Vec<_>>().join(" < "))
    }

    #[track_caller]
    pub(crate) fn step(&mut self, command: &str) -> String {
        self.ask(command, json!({"threadId": 1}));
        self.stop()
    }

    pub(crate) fn evaluate(&mut self, frame: u32, code: &str) -> Json {
        self.ask("evaluate", json!({"frameId": frame, "expression": code}))["result"].clone()
    }

    pub(crate) fn scope(&mut self, frame: u32, index: usize) -> Json {
        self.ask("scopes", json!({"frameId": frame}))["scopes"][index].clone()
    }

    #[track_caller]
    pub(crate) fn child(&mut self, parent: &Json, name: &str) -> Json {
        let all = self.ask("variables", json!({"variablesReference": parent["variablesReference"]}));
        let found = all["variables"].as_array().unwrap().iter().find(|variable| variable["name"] == name);
        found.unwrap_or_else(|| panic!("no {name} in {all}")).clone()
    }

    pub(crate) fn set(&mut self, parent: &Json, name: &str, value: &str) -> Json {
        let change = json!({"variablesReference": parent["variablesReference"], "name": name, "value": value});
        self.ask("setVariable", change)["value"].clone()
    }

    /// Lets the program run to its end, and returns its exit code and its output.
    #[track_caller]
    pub(crate) fn finish(mut self) -> (Json, String) {
        self.ask("continue", json!({"threadId": 1}));
        self.end()
    }

    /// Waits for the program to end, and returns its exit code and its output.
    #[track_caller]
    pub(crate) fn end(mut self) -> (Json, String) {
        let code = self.event("exited")["exitCode"].clone();
        self.event("terminated");
        let output = self.events.iter().filter_map(|event| event["body"]["output"].as_str()).collect();
        self.disconnect();
        (code, output)
    }

    pub(crate) fn disconnect(mut self) {
        self.ask("disconnect", json!({}));
        assert!(self.adapter.is_none() || self.wait().success());
    }
}
