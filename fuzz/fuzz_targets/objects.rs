//! Checks that the registry stays consistent after any operations on objects, including from inside their callbacks,
//! and that every mode prints the same output.

#![no_main]

use std::collections::HashSet;
use std::time::Duration;

use libfuzzer_sys::arbitrary::{Result, Unstructured};
use libfuzzer_sys::fuzz_target;
use tscript::{Engine, Interpreter, Job};
use tscript_fuzz::{Sandbox, assert_same};

const MAX_OPERATIONS: usize = 40;

/// Templates for operations. [`expand`] replaces `#c` with a class, `#d` with a digit, `#n` with a name and `#r` with a
/// reference to an object.
const OPERATIONS: &[&str] = &[
    "$o#d = new #c(#n) { class = #n; internalName = #n; };",
    "$o#d = new #c(#n : #n) { superClass = #n; v = #d; };",
    "$o#d = new SimGroup(#n) { new #c(#n); new ScriptGroup(#n) { class = #n; new #c() { class = #n; }; }; };",
    "$o#d = new #c(#n) { parentGroup = #r; v = #r.delete(); };",
    "$o#d = singleton #c(#n) { v = #d; };",
    "datablock SimDataBlock(#n) { className = #n; };",
    "$o#d = #r.clone();",
    "$o#d = #r.deepClone();",
    "#r.delete();",
    "#r.add(#r, #r);",
    "#r.remove(#r);",
    "#r.clear();",
    "#r.deleteAllObjects();",
    "#r.bringToFront(#r);",
    "#r.pushToBack(#r);",
    "#r.reorderChild(#r, #r);",
    "#r.sort(compare);",
    "#r.callOnChildren(act);",
    "#r.setName(#n);",
    "#r.name = #n;",
    "#r.class = #n;",
    "#r.superClass = #n;",
    "#r.parentGroup = #r;",
    "#r.v#d = #d;",
    "#r.v[#d] = \"\";",
    "#r.assignFieldsFrom(#r);",
    "#r.schedule(#d, delete);",
    "#r.schedule(#d, act);",
    "$instantGroup = #r;",
    "$Con::redefineBehavior = getWord(\"replaceExisting renameNew unnameNew postfixNew\", #d);",
    "activatePackage(P);",
    "deactivatePackage(P);",
    "foreach (%member in #r) { echo(%member); act(%member); }",
    "echo(#r->#n SPC #r-->#n SPC nameToID(\"#n/#n\"));",
    "look(#r);",
    "look(#r); echo(linkNamespaces(#n, #n)); look(#r);",
    "echo(#r.getObject(#d) SPC #r.getObjectIndex(#r));",
    "$manager.subscribe(#r, #n, act);",
    "$manager.remove(#r, #n);",
    "$manager.removeAll(#r);",
    "$manager.unregisterEvent(#n); $manager.registerEvent(#n);",
    "$manager.postEvent(#n); $manager.dumpSubscribers();",
    "#r.addListener(#r);",
    "#r.removeListener(#r);",
    "#r.postEvent(Act);",
    "registerMessageListener(#n, #r);",
    "unregisterMessageListener(#n, #r);",
    "unregisterMessageQueue(#n);",
    "dispatchMessage(#n, #d);",
    "cancelAll(#r);",
    "#r.save(\"#d.cs\"); echo(getFileCRC(\"#d.cs\"));",
    "export(\"$o*\", \"#d.cs\", #d);",
    "exec(\"#d.cs\");",
    "#r.v[$tail++] = #d; #r.v[$head++] = \"\";",
    "#r.v[#d * 9000] = #r; echo(#r.getDynamicField(#d) SPC #r.getDynamicFieldCount());",
    "#r.v.y = #d; echo(#r.v.x SPC #r.y);",
    "$list.z = #r; echo($list.y SPC $list.z.v);",
    "$list = $list SPC #r TAB #d; echo(getWord($list, 60 + #d) SPC getField($list, #d) SPC getWordCount($list));",
    "foreach$ (%word in #r SPC #r) { echo(%word); act(%word); }",
];

/// The script that precedes the operations, which are the functions `op1()`, `op2()` and so on. Each callback runs the
/// next operation.
const PRELUDE: &str = r#"
    function act(%this) { if ($next < $count) call("op" @ $next++, %this); }
    function compare(%a, %b) { act(%a); return %b - %a; }
    function look(%o) { echo(%o.who() SPC %o.v SPC %o.v1 SPC A.who() SPC B.v SPC C.getId() SPC D::who(%o)); }
    function SimObject::act(%this) { act(%this); }
    function SimObject::onAct(%this) { act(%this); }
    function SimObject::onMessageReceived(%this) { act(%this); }
    function SimObject::who(%this) { return "object"; }
    function A::who(%this) { return "A" SPC Parent::who(%this); }
    function B::who(%this) { return "B" SPC Parent::who(%this); }
    package P { function C::who(%this) { return "P" SPC Parent::who(%this); } };
    function A::onAdd(%this) { act(%this); }
    function B::onRemove(%this) { act(%this); }
    function C::onRemove(%this) { act(%this); }
    function C::onObjectAdded(%this, %member) { act(%member); }
    function C::onObjectRemoved(%this, %member) { act(%member); }
    $manager = new EventManager();
    foreach$ ($event in "A B C") $manager.registerEvent($event);
    $list = strrepeat("word ", 60);
"#;

fn expand(pattern: &str, input: &mut Unstructured) -> Result<String> {
    let mut pieces = pattern.split('#');
    let mut code = pieces.next().unwrap_or_default().to_owned();
    for piece in pieces {
        let (kind, rest) = piece.split_at(1);
        let choices: &[&str] = match kind {
            "c" => &["SimObject", "ScriptObject", "SimSet", "SimGroup", "ScriptGroup", "ScriptMsgListener"],
            "d" => &["0", "1", "2", "3"],
            "n" => &["A", "B", "C", "a", "D"],
            _ => &["$o0", "$o1", "$o2", "$o3", "A", "B", "C", "%this", "%this.getGroup()", "RootGroup"],
        };
        code.extend([*input.choose(choices)?, rest]);
    }
    Ok(code)
}

fn check_registry(vm: &Interpreter) {
    let objects = vm.objects();
    for &object in &objects {
        assert_eq!(vm.find(&object.to_string()), Some(object));
        let members = vm.members(object);
        assert_eq!(members.iter().collect::<HashSet<_>>().len(), members.len(), "{object} has a member twice");
        for member in members {
            assert!(vm.exists(member), "{object} holds the deleted {member}");
            assert!(!vm.is_a(object, "SimGroup") || vm.group(member) == Some(object), "{member} left {object}");
        }
        if let Some(group) = vm.group(object) {
            assert!(vm.members(group).contains(&object), "{group} has lost {object}");
        }
        let mut groups = std::iter::successors(Some(object), |&inner| vm.group(inner));
        assert!(groups.nth(objects.len()).is_none(), "{object} is inside itself");
        if let Some(name) = vm.name(object).filter(|name| !name.is_empty()) {
            let holder = vm.find(&name).and_then(|holder| vm.name(holder));
            assert!(holder.is_some_and(|held| held.eq_ignore_ascii_case(&name)), "`{name}` does not find {object}");
        }
    }
    for owner in vm.events().iter().filter_map(|event| event.object()) {
        assert!(vm.exists(owner), "an event has outlived {owner}");
    }
}

fuzz_target!(|bytes: &[u8]| {
    let input = &mut Unstructured::new(bytes);
    let Ok(&engine) = input.choose(&Engine::all().collect::<Vec<_>>()) else { return };
    let (mut script, mut count) = (PRELUDE.to_owned(), 0);
    while count < MAX_OPERATIONS && !input.is_empty() {
        let Ok(code) = input.choose(OPERATIONS).and_then(|pattern| expand(pattern, input)) else { break };
        count += 1;
        script += &format!("function op{count}(%this) {{ {code} }}\n");
    }
    script += &format!("$count = {count};");
    tscript_fuzz::show(engine, script.as_bytes());

    let mut modes = Sandbox::every_mode(engine);
    for sandbox in &mut modes {
        sandbox.play(script.as_bytes(), u64::MAX);
        for _ in 0..count {
            sandbox.run(Job::eval("act(0);"), u64::MAX);
            sandbox.run(Job::advance(Duration::from_millis(1)), u64::MAX);
            check_registry(&sandbox.vm);
        }
    }
    assert_same(&modes);
});
