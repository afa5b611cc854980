//! Tests of a second script language, with a toy that has one command on each line.

use std::cell::RefCell;
use std::rc::Rc;

use tscript::{
    Capture, Declaration, Error, ErrorKind, Feature, FileSystem, ForeignCode, ForeignFile, ForeignStack, Interpreter,
    Language, Location, MemoryFiles, Result, StackFrame, Value,
};

/// The line that each running call of the toy has reached.
#[derive(Clone, Default)]
struct Toy(Rc<RefCell<Vec<Location>>>);

impl Toy {
    fn perform(&self, vm: &mut Interpreter, command: &str, at: &Location, arguments: Vec<Value>) -> Result<Value> {
        self.0.borrow_mut().push(at.clone());
        let result = match command.split_once(' ').unwrap_or((command, "")) {
            ("eval", code) => vm.eval(code),
            ("parent", name) => vm.call_parent(name, arguments),
            ("new", class) => {
                let mut declaration = Declaration::default();
                (declaration.class, declaration.name) = (class.into(), "Made".into());
                vm.declare_object(declaration).map(Value::from)
            }
            ("define", rest) => {
                let (name, body) = rest.split_once(' ').unwrap();
                let (package, name) =
                    name.split_once('/').map_or((None, name), |(package, name)| (Some(package), name));
                let (toy, body, place) = (self.clone(), body.to_owned(), at.clone());
                let function = move |vm: &mut Interpreter, arguments| toy.perform(vm, &body, &place, arguments);
                vm.define_foreign_function(name, package, at.clone(), function).map(Value::from)
            }
            _ => Err(vm.locate(Error::with_kind(ErrorKind::Script, command))),
        };
        self.0.borrow_mut().pop();
        result
    }
}

impl Language for Toy {
    fn extension(&self) -> &str {
        "toy"
    }

    fn compile(&self, _: &mut Interpreter, file: &ForeignFile) -> Result<ForeignCode> {
        let lines = str::from_utf8(file.bytes).unwrap().lines().zip(1..);
        let mut commands: Vec<_> =
            lines.map(|(text, line)| (text.to_owned(), Location::new(file.path, line))).collect();
        if let Some((_, at)) = commands.iter().find(|(text, _)| text == "?") {
            return Err(Error::with_kind(ErrorKind::Syntax, "what?").at(at.clone()));
        }
        commands.retain(|(text, _)| !file.is_reload || text.starts_with("define"));
        let toy = self.clone();
        Ok(Box::new(move |vm| commands.iter().try_for_each(|(text, at)| toy.perform(vm, text, at, vec![]).map(drop))))
    }
}

impl ForeignStack for Toy {
    fn location(&self) -> Option<Location> {
        self.0.borrow().last().cloned()
    }

    fn frames(&self) -> Vec<Vec<StackFrame>> {
        self.0.borrow().iter().rev().map(|at| vec![StackFrame::new("toy", Some(at.clone()))]).collect()
    }
}

fn game(contents: &[(&str, &str)]) -> (Interpreter, MemoryFiles, Capture) {
    let (files, output) = (MemoryFiles::new(), Capture::default());
    contents.iter().for_each(|(path, text)| files.write(path, text.as_bytes()).unwrap());
    let vm = Interpreter::builder().files(files.clone()).output(output.clone()).language(Toy::default()).build();
    (vm, files, output)
}

#[test]
fn foreign_frames_take_their_place_in_a_backtrace() {
    let main = "function middle() { inner(); }\nexec(\"./a/b.toy\");";
    let (mut vm, ..) = game(&[("main.cs", main), ("a/b.toy", "define inner oops\neval middle();")]);
    let error = vm.exec("main.cs").unwrap_err();
    assert_eq!(error.diagnostic().location().unwrap().source_line(), Some(&b"define inner oops"[..]));
    let frames: Vec<_> = error.diagnostic().backtrace().iter().map(ToString::to_string).collect();
    let expected =
        ["toy at a/b.toy:1", "middle at main.cs:1", "eval at <eval>:1", "toy at a/b.toy:2", "top level at main.cs:2"];
    assert_eq!(frames, expected);
    assert!(vm.backtrace().is_empty());
}

#[test]
fn paths_warnings_and_objects_belong_to_the_foreign_file() {
    let (mut vm, _, output) = game(&[("a/b.toy", "eval exec(\"./none.cs\");\nnew ScriptObject")]);
    vm.exec("a/b.toy").unwrap();
    let warning = &output.diagnostics()[0];
    assert_eq!((warning.location().unwrap().to_string(), warning.subject()), ("a/b.toy:1".into(), Some("a/none.cs")));
    assert_eq!(vm.declaration(vm.find("Made").unwrap()), Some(Location::new("a/b.toy", 2)));
    vm.forbid(Feature::Objects);
    assert_eq!(vm.exec("a/b.toy").unwrap_err().kind(), ErrorKind::Forbidden);
}

#[test]
fn a_file_that_does_not_compile_fails_a_job_but_not_an_exec() {
    let (mut vm, _, output) = game(&[("bad.toy", "eval echo(1);\n?"), ("good.toy", "")]);
    assert_eq!(vm.exec("bad.toy").unwrap_err().to_string(), "bad.toy:2: what?");
    assert_eq!(vm.eval(r#"exec("bad.toy") SPC exec("good.toy") SPC exec("good.toy", true)"#).unwrap(), "0 1 0");
    assert_eq!((output.diagnostics().len(), &*output.stdout()), (2, ""));
    assert_eq!(vm.check("bad.toy", b"?")[0].message(), "what?");
    assert_eq!(vm.breakpoint_lines("good.toy", b"").unwrap_err().kind(), ErrorKind::Usage);
}

#[test]
fn a_foreign_function_in_a_package_reaches_its_parent_until_a_reload_drops_it() {
    let (mut vm, files, output) = game(&[("a.toy", "define P/strlen parent strupr\neval activatePackage(P);")]);
    vm.exec("a.toy").unwrap();
    assert_eq!(vm.eval("strlen(abc)").unwrap(), "ABC");
    files.write("a.toy", b"eval echo(1);").unwrap();
    vm.reload("a.toy").unwrap();
    assert_eq!((vm.eval("strlen(abc)").unwrap().as_i32(), &*output.stdout()), (3, ""));
}

#[test]
fn only_foreign_code_has_a_parent_or_defines_foreign_functions() {
    let (mut vm, ..) = game(&[]);
    assert_eq!(vm.call_parent("echo", vec![]).unwrap_err().kind(), ErrorKind::Usage);
    let defined = vm.define_foreign_function("f", None, Location::new("a.toy", 1), |_, _| Ok(Value::default()));
    assert_eq!(defined.unwrap_err().kind(), ErrorKind::Usage);
}
