//! Creating objects without a declaration, and the classes that only hold data.

use tscript::{Dialect, ErrorKind, Feature, Interpreter, Policy};

use crate::scripts::Session;

#[test]
fn instant_groups_nest() {
    Session::new("new SimGroup(Outer); new SimGroup(Inner); $instantGroup = Outer;").check(&[
        ("pushInstantGroup(Inner) @ new SimObject().getGroup().name", "Inner"),
        ("pushInstantGroup() @ new SimObject().getGroup().name", "RootGroup"),
        ("popInstantGroup() @ $instantGroup", "Inner"),
        ("popInstantGroup() @ new SimObject().getGroup().name", "Outer"),
        ("popInstantGroup() @ $instantGroup", ""),
    ]);
}

#[test]
fn a_unique_internal_name_counts_on() {
    let setup = "new SimGroup(Wood) { new SimObject([Tree]); new SimObject([Oak7]);
        new SimGroup() { new SimObject([Oak8]); }; };";
    Session::new(setup)
        .check(&[
            ("getUniqueInternalName(Bush, Wood, false) SPC getUniqueInternalName(Tree, Wood, false)", "Bush Tree0"),
            ("getUniqueInternalName(Oak7, Wood, false) SPC getUniqueInternalName(Oak7, Wood, true)", "Oak8 Oak9"),
        ])
        .warns("getUniqueInternalName(Tree, Nothing, false)", "", "needs a set");
}

#[test]
fn spawning_declares_an_object_and_runs_a_script() {
    Session::new("")
        .check(&[
            (r#"spawnObject(ScriptObject, Gem, Ruby, "worth = 5;", "$SpawnObject.worth++;").worth"#, "6"),
            ("Ruby.dataBlock SPC spawnObject(ScriptObject, None).dataBlock", "Gem "),
            (r#"spawnObject(SimSet, "", First, "", "spawnObject(SimSet);").name"#, "First"),
        ])
        .warns("spawnObject(NoSuchClass)", "-1", "no class")
        .warns(r#"spawnObject("")"#, "-1", "needs a class");
}

#[test]
fn a_policy_forbids_what_the_built_ins_do() {
    for (feature, code) in [
        (Feature::Objects, r#"loadObject("a");"#),
        (Feature::Objects, r#"jsonParse("[]");"#),
        (Feature::Objects, "Array();"),
        (Feature::Objects, "RootGroup.getMethodSigs();"),
        (Feature::Objects, "spawnObject(SimSet);"),
        (Feature::Eval, "spawnObject(SimSet);"),
        (Feature::GlobalWrites, "pushInstantGroup();"),
        (Feature::GlobalWrites, "popInstantGroup();"),
        (Feature::GlobalWrites, r#"deleteEmptyVariables("*");"#),
    ] {
        let mut vm = Interpreter::builder().policy(Policy::default().forbid(feature)).build();
        assert_eq!(vm.eval(code).map(drop).map_err(|error| error.kind()), Err(ErrorKind::Forbidden), "{code}");
    }
}

#[test]
fn deleting_all_members_empties_a_set() {
    Session::new("new SimSet(Box) { new SimObject(A); };")
        .check(&[("Box.deleteAll() @ isObject(A) @ Box.getCount()", "00")]);
}

#[test]
fn an_array_is_also_a_list_of_entries() {
    let mut session = Session::of(Dialect::Tge, "Array(dropped, a, b).setName(List);");
    session
        .check(&[
            ("List.addEntry(c).addEntry(b).insertEntryBefore(0, z).insertEntryBefore(9, y).getSize()", "5"),
            ("jsonPrint(List.swap(0, 1).replaceEntryByIndex(3, d).removeMatching(b))", r#"["a","z","d","b"]"#),
            ("List.getEntry(1) SPC List.getEntryByIndex(2) SPC List.getEntry(4) SPC List.getEntry(-1)", "z d  "),
            (r#"List.contains("z") @ List.containsEntry("Z")"#, "10"),
            ("jsonPrint(List.removeEntry(0).removeEntryByIndex(7).removeEntriesByContents(d))", r#"["z","b"]"#),
        ])
        .warns("List.swap(0, 2).getEntry(0)", "z", "no such entries");
    assert!(session.printed("List.dumpEntries()").ends_with(" (List) has 2 entries:\n0: z\n1: b\n"));
    session.check(&[("List.clear().getSize()", "0")]);
}

#[test]
fn json_becomes_objects_and_back() {
    let setup =
        r#"$json = "{\"list\":[1,{\"on\":true},\"a\\\"b\"],\"none\":null,\"size\":-2.5}"; $top = jsonParse($json);"#;
    Session::of(Dialect::Tge, setup)
        .check(&[
            ("$top.getClassName() SPC $top.size SPC $top.__obj[list] SPC $top.none", "JSONObject -2.500000 true "),
            ("$top.list.getEntry(1).on SPC $top.list.getEntry(2) SPC $top.list.__obj[1]", "true a\"b true"),
            ("jsonPrint($top)", r#"{"list":[1,{"on":true},"a\"b"],"size":-2.5}"#),
            (r#"jsonParse("12") SPC jsonParse("\"a\"") SPC jsonParse("")"#, "12 a "),
            (
                r#"jsonPrint("") SPC jsonPrint("TRUE") SPC jsonPrint("2e2") SPC jsonPrint("0.1")"#,
                "null true 200.0 0.10000000149011612",
            ),
            (r#"jsonPrint(new ScriptObject() { b = "RootGroup"; a = "-inf"; })"#, r#"{"a":-1e+9999,"b":"RootGroup"}"#),
        ])
        .warns(r#"jsonParse("{")"#, "", "not valid")
        .run("$top.list = $top;")
        .warns("jsonPrint($top)", "", "contain themselves");
}

#[test]
fn a_message_object_goes_to_each_listener_until_one_refuses() {
    let setup = r#"
        function Ear::onMessageObjectReceived(%this, %queue, %message) {
            $heard = $heard @ %this.name @ ":" @ %queue @ ":" @ %message.getType() @ " ";
            return !%this.refuses;
        }
        registerMessageListener("news", new ScriptMsgListener(Left) { class = Ear; });
        registerMessageListener("news", new ScriptMsgListener(Right) { class = Ear; });
        new Message(Note) { class = "Urgent"; };"#;
    Session::new(setup)
        .check(&[
            ("isQueueRegistered(news) @ isQueueRegistered(other) SPC new Message().getType()", "10 Message"),
            ("dispatchMessageObject(news, Note) SPC $heard", "1 Right:news:Urgent Left:news:Urgent "),
        ])
        .run(r#"$heard = ""; Right.refuses = true; Note.addReference(); Note.freeReference();"#)
        .check(&[("dispatchMessageObject(news, Note) SPC $heard", "0 Right:news:Urgent ")])
        .warns("dispatchMessageObject(news, Left)", "0", "class Message")
        .warns("dispatchMessageObject(other, Note)", "1", "no message queue");
}

const EARS: &str = r#"
    function Ear::onRing(%this, %data) { $heard = $heard @ %this.internalName; return eval(%this.reply); }
    function Ear::onMessageReceived(%this, %queue, %message) { $heard = $heard @ %this.internalName; return true; }
    function Ear::onAddToQueue(%this, %queue) { $heard = $heard @ "+" @ %queue; }
    function Ear::onRemoveFromQueue(%this, %queue) { $heard = $heard @ "-" @ %this.internalName; }
    function heard(%result) { %heard = $heard; $heard = ""; return %heard @ "/" @ %result; }
    new EventManager(Hub) { queue = "porch"; };
    Hub.registerEvent(Ring);
    foreach$ (%name in "A B C D") Hub.subscribe(new ScriptMsgListener(%name) { class = Ear; internalName = %name; }, Ring);
"#;

#[test]
fn the_last_subscriber_takes_the_place_of_one_that_leaves() {
    Session::new(EARS)
        .run("Hub.subscribe(A, Ring); Hub.removeAll(A); Hub.remove(B, Ring);")
        .check(&[("heard(Hub.postEvent(Ring))", "ADC/1")])
        .run("A.delete();")
        .check(&[("heard(Hub.postEvent(Ring))", "CD/1")]);
}

#[test]
fn subscribers_can_leave_and_answer_while_an_event_is_posted() {
    for (dialect, leaving, refusing) in [(Dialect::T3d3, "ADBC/1", "DBC/1"), (Dialect::T2d, "ABC/1", "DB/0")] {
        Session::of(dialect, EARS)
            .run(r#"A.reply = "Hub.remove(A, Ring); return 1;";"#)
            .check(&[("heard(Hub.postEvent(Ring))", leaving)])
            .run(r#"B.reply = "return 0;";"#)
            .check(&[("heard(Hub.postEvent(Ring))", refusing)]);
    }
}

#[test]
fn a_manager_is_the_oldest_listener_of_its_queue() {
    Session::new(EARS)
        .check(&[
            ("heard(registerMessageListener(porch, C) @ registerMessageListener(porch, D))", "+porch+porch/11"),
            ("heard(Hub.postEvent(Ring))", "DCABCD/1"),
            ("heard(dispatchMessage(porch, Ring))", "DCABCD/1"),
            ("heard(unregisterMessageQueue(porch))", "-D-C/"),
        ])
        .warns("registerMessageListener(porch, new ScriptObject())", "0", "only a ScriptMsgListener");
}

#[test]
fn a_game_keeps_the_names_that_only_other_engines_take() {
    let setup = r#"
        function StreamObject::who(%this) { return "mine"; }
        new ScriptObject(Stream) { class = StreamObject; };
        new SimSet(Rotation);
        Rotation.add(Stream);"#;
    Session::of(Dialect::Tge, setup).check(&[("Stream.who() SPC Rotation.getCount()", "mine 1")]);
}

#[test]
fn a_message_vector_keeps_tagged_lines() {
    let setup =
        r#"new MessageVector(Chat); Chat.pushBackLine("b\t", 7); Chat.pushBackLine("d"); Chat.pushFrontLine("a", 7);"#;
    Session::new(setup)
        .check(&[
            (r#"Chat.insertLine(2, "c", 3) @ Chat.insertLine(5, "x", 0) SPC Chat.getNumLines()"#, "10 4"),
            ("Chat.getLineText(2) SPC Chat.getLineTag(2) SPC Chat.getLineTag(3)", "c 3 0"),
            ("Chat.getLineIndexByTag(7) SPC Chat.getLineTextByTag(3) SPC Chat.getLineIndexByTag(9)", "0 c -1"),
            ("Chat.popFrontLine() @ Chat.popBackLine() @ Chat.deleteLine(1) @ Chat.deleteLine(1)", "1110"),
        ])
        .run(r#"Chat.dump("chat.log", "Today"); new FileObject(Log).openForRead("chat.log");"#)
        .check(&[("Log.readLine() NL Log.readLine() NL Log.readLine() NL Log.isEOF()", "Today\n1\n7 b\\t\n1")])
        .warns("Chat.getLineText(1)", "", "no such line")
        .warns("Chat.clear() @ Chat.popBackLine()", "0", "no such line");
}
