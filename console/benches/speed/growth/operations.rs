//! The rows of the growth benchmark.

/// An operation on each of `%n` items. Its code can use the empty objects of [`Operation::script`].
#[derive(Clone, Default)]
pub(super) struct Operation {
    pub(super) name: String,
    /// Code that creates item `%i`. It runs for each item in forward order.
    fill: String,
    /// Code that works on item `%i`. It then runs for each item in the order that is being measured.
    step: String,
    /// Code that runs once at the end.
    finish: String,
    /// Why the operation takes time in proportion to the number of items, if it does by design.
    pub(super) exception: Option<&'static str>,
    /// Whether the time for *n* items grows as *n* log² *n* by design.
    pub(super) is_log_squared: bool,
    pub(super) needs_files: bool,
    pub(super) warns: bool,
}

fn row(name: &str, fill: &str, step: &str) -> Operation {
    Operation { name: name.into(), fill: fill.into(), step: step.into(), ..Operation::default() }
}

impl Operation {
    fn then(self, finish: &str) -> Self {
        Self { finish: finish.into(), ..self }
    }

    fn except(self, reason: &'static str) -> Self {
        Self { exception: Some(reason), ..self }
    }

    fn log_squared(self) -> Self {
        Self { is_log_squared: true, ..self }
    }

    fn with_files(self) -> Self {
        Self { needs_files: true, ..self }
    }

    fn with_warnings(self) -> Self {
        Self { warns: true, ..self }
    }

    pub(super) fn script(&self, order: &str, size: u32) -> String {
        let Self { fill, step, finish, .. } = self;
        format!(
            "function f() {{}}
             function compare(%a, %b) {{ return %a - %b; }}
             function SimObject::onPing() {{}}
             function SimObject::onMessageReceived() {{}}
             function main(%n) {{
                %set = new SimSet(); %group = new SimGroup(Group); %object = new ScriptObject(Tree);
                %array = new ArrayObject(); %manager = new EventManager(); %manager.registerEvent(Ping);
                for (%k = 0; %k < %n; %k++) {{ %i = %k | 0; {fill} }}
                for (%k = 0; %k < %n; %k++) {{ %i = {order}; {step} }}
                {finish}
             }}
             main({size});"
        )
    }
}

const COPIES: &str = "copies the text";
const VISITS: &str = "visits every item";
const SHIFTS: &str = "shifts the later items";

const OBJECT: &str = "$o[%i] = new SimObject();";

pub(super) fn all() -> Vec<Operation> {
    let areas = [
        ("Sets", sets()),
        ("Lists", lists()),
        ("Fields", fields()),
        ("Globals", globals()),
        ("ArrayObject", array_objects()),
        ("Events", events()),
        ("Messages", messages()),
        ("Names", names()),
        ("Paths", paths()),
    ];
    let named = |area, row: Operation| Operation { name: format!("{area}: {}", row.name), ..row };
    areas.into_iter().flat_map(|(area, rows)| rows.into_iter().map(move |row| named(area, row))).collect()
}

fn sets() -> Vec<Operation> {
    let member = "%set.add($o[%i] = new SimObject());";
    let child = "%group.add($o[%i] = new SimObject() { internalName = item @ %i; });";
    vec![
        row("`add`", OBJECT, "%set.add($o[%i]);"),
        row("`add` to another group", child, "RootGroup.add($o[%i]);"),
        row("`add` one object to many sets", "$s[%i] = new SimSet();", "$s[%i].add(%object);")
            .then("%object.delete();"),
        row("`remove`", member, "%set.remove($o[%i]);"),
        row("`remove` one object from many sets", "($s[%i] = new SimSet()).add(%object);", "$s[%i].remove(%object);"),
        row("`getObject`", member, "%set.getObject(%i);"),
        row("`getObject` between removals", member, "%set.remove(%set.getObject(%i % (%n - %k)));"),
        row("`isMember`", member, "%set.isMember($o[%i]);"),
        row("`getObjectIndex`", member, "%set.getObjectIndex($o[%i]);"),
        row("`getObjectIndex` between removals", member, "%set.getObjectIndex($o[%i]); %set.remove($o[%i]);"),
        row("`bringToFront`, `getObject`", member, "%set.bringToFront($o[%i]); %set.getObject(%i);"),
        row("`pushToBack`, `getObject`", member, "%set.pushToBack($o[%i]); %set.getObject(%i);"),
        row("`reorderChild`, `getObject`", member, "%set.reorderChild($o[%i], $o[%n >> 1]); %set.getObject(%i);")
            .log_squared(),
        row("`reorderChild` to anywhere", member, "%set.reorderChild($o[%i], $o[%k | 0]);").log_squared(),
        row("`delete` a member", member, "$o[%i].delete();"),
        row("`delete` a group", OBJECT, "%group.add($o[%i]);").then("%group.delete();"),
        row("`clear`", OBJECT, "%set.add($o[%i]);").then("%set.clear();"),
        row("`sort`", OBJECT, "%set.add($o[%i]);").then("%set.sort(compare);"),
        row("`foreach`, `callOnChildren`", OBJECT, "%set.add($o[%i]);")
            .then("foreach (%member in %set) %member.getId(); %set.callOnChildren(onPing);"),
        row("`foreach` that stops early", member, "foreach (%member in %set) break; %set.remove($o[%i]);"),
        row("`-->`", child, "%found = %group-->(item @ %i);"),
        row("`findObjectByInternalName`", child, "%group.findObjectByInternalName(item @ %i);"),
    ]
}

fn lists() -> Vec<Operation> {
    // Each kind of item has its name, its separator, and the argument that names that separator if it takes one.
    let kinds = [("Word", " ", ""), ("Field", "\\t", ""), ("Record", "\\n", ""), ("Token", ",", ", \",\"")];
    let mut rows = Vec::new();
    for (kind, separator, by) in kinds {
        let append = |list: &str| format!("{list} = {list} @ \"item{separator}\";");
        let get = |list: &str, index: &str| format!("get{kind}({list}{by}, {index});");
        let (fill, count) = (&append("%a"), format!("get{kind}Count(%a{by});"));
        rows.extend([
            row(&format!("`get{kind}`, `get{kind}Count`"), fill, &(get("%a", "%i") + &count)),
            row(
                &format!("`get{kind}` on two lists"),
                &(append("%a") + &append("%b")),
                &(get("%a", "%i") + &get("%b", "%i")),
            ),
            row(&format!("`get{kind}` on 20 lists"), &append("$list[%i % 20]"), &get("$list[%i % 20]", "%i / 20")),
            row(
                &format!("`get{kind}`, `get{kind}Count` while appending"),
                "",
                &(append("%a") + &count + &get("%a", "%i % (%k + 1)")),
            ),
            row(&format!("`get{kind}s`"), fill, &format!("get{kind}s(%a{by}, %i, %i + 2);")),
            row(&format!("`set{kind}`"), fill, &format!("%a = set{kind}(%a{by}, %i, x);")).except(COPIES),
            row(&format!("`remove{kind}`"), fill, &format!("%a = remove{kind}(%a{by}, %i % (%n - %k));"))
                .except(COPIES),
        ]);
    }
    let word = "%a = %a @ \"item \";";
    rows.extend([
        row("`firstWord`, `.y`", word, "firstWord(%a); %word = %a.y;"),
        row("`restWords`", word, "%a = restWords(%a);").except(COPIES),
        row("`nextToken`", word, "%a = nextToken(%a, token, \" \");").except(COPIES),
        row("`foreach$`", "", "%a = %a SPC %i;").then("foreach$ (%word in %a) %last = %word;"),
        row("`foreach$` that stops early", word, "foreach$ (%word in %a) break;"),
        row(
            "`getSubStr`, `strlen`, `strpos`",
            word,
            "getSubStr(%a, %i * 5 | 0, 4); strlen(%a); strpos(%a, m, %i * 5 | 0);",
        ),
    ]);
    rows
}

/// The kinds of array index, each with the index of item `%i`.
const KEYS: [(&str, &str); 4] =
    [("dense", "%i"), ("sparse", "%i * 13 + 20000 | 0"), ("paired", "%i % 100, %i"), ("text", "key @ %i @ x")];

fn fields() -> Vec<Operation> {
    let mut rows = Vec::new();
    for (kind, key) in KEYS {
        let (field, set) = (format!("%object.a[{key}]"), &format!("%object.a[{key}] = 1;"));
        rows.extend([
            row(&format!("set and read, {kind} keys"), "", &format!("{set} %x = {field};")),
            row(
                &format!("clear and count, {kind} keys"),
                set,
                &format!("{field} = \"\"; %object.getDynamicFieldCount();"),
            ),
            row(&format!("`getDynamicField`, {kind} keys"), set, "%object.getDynamicField(%i);"),
        ]);
    }
    let set = "%object.a[%i] = 1;";
    rows.extend([
        row("`getDynamicField` between clears", set, "%object.getDynamicField(%i % (%n - %k)); %object.a[%i] = \"\";"),
        row("`getDynamicField` while appending", "", "%object.a[%k | 0] = 1; %object.getDynamicField(%i % (%k + 1));"),
        row("`getDynamicField` while inserting", "", "%object.a[%i] = 1; %object.getDynamicField(0);").except(VISITS),
        row("a queue", set, "%object.a[%n + %i | 0] = 1; %object.a[%i] = \"\";"),
        row("`setFieldValue`, `isField`", "", "%object.setFieldValue(a @ %i @ x, 1); %object.isField(a @ %i @ x);"),
        row("`clone`, `save`", "", set).then("%object.clone().save(\"saved.cs\");"),
    ]);
    rows
}

fn globals() -> Vec<Operation> {
    let mut rows = Vec::new();
    for (kind, key) in KEYS {
        let (set, name) = (&format!("$a[{key}] = 1;"), format!("\"$a\" @ ({})", key.replace(",", ") @ _ @ (")));
        rows.extend([
            row(&format!("set, read and clear, {kind} keys"), "", &format!("{set} %x = $a[{key}]; $a[{key}] = \"\";")),
            row(&format!("`deleteVariables` of one, {kind} keys"), set, &format!("deleteVariables({name});")),
        ]);
    }
    let set = "$a[%i] = 1;";
    rows.extend([
        row("a queue", set, "$a[%n + %i | 0] = 1; $a[%i] = \"\";"),
        row("`export`, `deleteVariables` of all", "", set)
            .then("export(\"$a*\", \"saved.cs\"); deleteVariables(\"$a*\");"),
        row("`deleteVariables` with a wildcard", "$a[%i, x] = 1;", "deleteVariables(\"$a\" @ %i @ \"_*\");")
            .except(VISITS),
    ]);
    rows
}

fn array_objects() -> Vec<Operation> {
    let pair = "%array.add(key @ %i, %i);";
    vec![
        row("`getKey`, `getValue`, `setValue`", pair, "%array.getKey(%i); %array.setValue(%array.getValue(%i), %i);"),
        row("`push_front`, `pop_back`", pair, "%array.push_front(%i); %array.pop_back();"),
        row("`push_back`, `pop_front`", pair, "%array.push_back(%i); %array.pop_front();"),
        row("`sort`, `uniqueKey`, `crop`", "", pair).then("%array.sort(); %array.uniqueKey(); %array.crop(%array);"),
        row("`insert`", "", "%array.insert(%i, 1, %i % (%k + 1));").except(SHIFTS),
        row("`erase`", pair, "%array.erase(%i % (%n - %k));").except(SHIFTS),
        row("`getIndexFromKey`", pair, "%array.getIndexFromKey(key @ %i);"),
        row("`countValue`", pair, "%array.countValue(%i);"),
        row("`getIndexFromKey` while adding", "", "if (%array.getIndexFromKey(key @ %i) < 0) %array.add(key @ %i);"),
        row("`getIndexFromKey` between changes", pair, "%array.setKey(new_ @ %i, %array.getIndexFromKey(key @ %i));"),
    ]
}

fn events() -> Vec<Operation> {
    let event = "$e[%i] = schedule(%i, 0, f);";
    let owned = "($o[%i] = new SimObject()).schedule(%i, onPing);";
    vec![
        row("`schedule` and run", "", event),
        row("`cancel`", event, "cancel($e[%i]);"),
        row("`cancel` on one object", "$e[%i] = %object.schedule(%i, onPing);", "cancel($e[%i]);"),
        row("`isEventPending`, `getEventTimeLeft`", event, "isEventPending($e[%i]); getEventTimeLeft($e[%i]);"),
        row("`cancelAll`", owned, "cancelAll($o[%i]);"),
        row("`delete` the owner", owned, "$o[%i].delete();"),
        row("`startTimer`, `stopTimer`", &format!("{OBJECT} $o[%i].startTimer(onPing, 9);"), "$o[%i].stopTimer();"),
        row("`setProcessTicks`", "($o[%i] = new ScriptTickObject()).setProcessTicks(1);", "$o[%i].setProcessTicks(0);"),
    ]
}

fn messages() -> Vec<Operation> {
    const LISTENER: &str = "$o[%i] = new ScriptMsgListener();";
    // Each way to listen has its calls to subscribe, to unsubscribe and to post.
    let ways = [
        (
            "EventManager",
            "%manager.subscribe($o[%i], Ping);",
            "%manager.remove($o[%i], Ping);",
            "%manager.postEvent(Ping);",
        ),
        ("listeners", "%object.addListener($o[%i]);", "%object.removeListener($o[%i]);", "%object.postEvent(Ping);"),
        (
            "queue",
            "registerMessageListener(Ping, $o[%i]);",
            "unregisterMessageListener(Ping, $o[%i]);",
            "dispatchMessage(Ping, 1);",
        ),
    ];
    let mut rows = Vec::new();
    for (way, subscribe, remove, post) in ways {
        let subscriber = &format!("{LISTENER} {subscribe}");
        rows.extend([
            row(&format!("{way}, subscribe all and post"), LISTENER, subscribe).then(post),
            row(&format!("{way}, unsubscribe"), subscriber, remove),
            row(
                &format!("{way}, post after deleting subscribers"),
                LISTENER,
                &format!("{subscribe} {post} $o[%i].delete();"),
            ),
        ]);
    }
    let topic = "%manager.registerEvent(e @ %i @ x); %manager.subscribe($o[%i] = new SimObject(), e @ %i @ x, onPing);";
    rows.extend([
        row(
            "many events, post and unregister",
            topic,
            "%manager.postEvent(e @ %i @ x); %manager.unregisterEvent(e @ %i @ x);",
        ),
        row("many events, `removeAll`", topic, "%manager.removeAll($o[%i]);"),
        row(
            "many queues, unregister",
            "registerMessageListener(q @ %i @ x, new ScriptMsgListener());",
            "unregisterMessageQueue(q @ %i @ x);",
        ),
    ]);
    rows
}

fn names() -> Vec<Operation> {
    let named = "$o[%i] = new ScriptObject(Tree @ %i);";
    let function = "eval(\"function f\" @ %i @ \"x() {}\");";
    let package = "eval(\"package P\" @ %i @ \" { function f\" @ %i @ \"x() {} };\");";
    let activate = "activatePackage(P @ %i);";
    vec![
        row("`new` with a name", "", named),
        row("`nameToID`, `isObject`", named, "nameToID(Tree @ %i); isObject(Missing @ %i);"),
        row("`setName`", named, "$o[%i].setName(Bush @ %i);"),
        row("`delete` by name", named, "(Tree @ %i).delete();"),
        row("`clone`", "", "%object.clone();"),
        row("`clone` between deletions", "$o[%i] = %object.clone();", "$o[%i].delete(); %object.clone();"),
        row("`getUniqueName`", "", "new ScriptObject(getUniqueName(Tree));"),
        row("warnings about missing objects", named, "%code = %code @ \"Trie\" @ %i @ \".go();\\n\";")
            .then("eval(%code);")
            .with_warnings(),
        row("warnings about missing functions", function, "%code = %code @ \"g\" @ %i @ \"x();\\n\";")
            .then("eval(%code);")
            .with_warnings(),
        row("define and `call` functions", function, "call(f @ %i @ x);"),
        row(
            "a class for each object",
            "$o[%i] = new ScriptObject() { class = Kind @ %i; };",
            "$o[%i].onPing(); $o[%i].delete();",
        ),
        row("`linkNamespaces` to one parent", "", "linkNamespaces(Kind @ %i, SimObject); isMethod(Kind @ %i, onPing);"),
        row("`linkNamespaces` in a chain", "", "linkNamespaces(Kind @ %i, Kind @ (%i + 1 | 0));"),
        row("`activatePackage`, `isPackage`", package, &format!("{activate} isPackage(P @ %i);")),
        row("`deactivatePackage`", &format!("{package} {activate}"), "deactivatePackage(P @ %i);"),
        row(
            "tagged strings",
            "$t[%i] = addTaggedString(text @ %i);",
            "getTaggedString($t[%i]); removeTaggedString($t[%i]);",
        ),
    ]
}

fn paths() -> Vec<Operation> {
    let expando = "addPathExpando(e @ %i, dir);";
    let on_files = |name, step| row(name, "", step).with_files();
    vec![
        row("`Group/Name`", "%group.add(new SimObject(Tree @ %i));", "nameToID(\"Group/Tree\" @ %i);"),
        row("`Group/Missing`", "%group.add(new SimObject(Tree @ %i));", "nameToID(\"Group/Bush\" @ %i);"),
        on_files("`isFile`", "isFile(\"dir/file\" @ %i @ \".cs\");"),
        on_files("`isFile` in the wrong case", "isFile(\"DIR/File\" @ %i @ \".cs\");"),
        on_files("`isFile` of a missing file", "isFile(\"dir/none\" @ %i @ \".cs\");"),
        on_files("`exec`", "exec(\"dir/file\" @ %i @ \".cs\");"),
        on_files("`exec` in the wrong case", "exec(\"dir/File\" @ %i @ \".cs\");").with_warnings(),
        on_files("`exec` of a missing file", "exec(\"dir/fill\" @ %i @ \".cs\");").with_warnings(),
        on_files("`findNextFile`", "if (%k) findNextFile(); else findFirstFile(\"dir/*.cs\");"),
        on_files(
            "create and `fileDelete`",
            "%path = \"dir/new\" @ %i; export(\"$Game::argc\", %path); fileDelete(%path);",
        ),
        row("`expandPath`", expando, "expandPath(\"^e\" @ %i @ \"/a\");"),
        row("`removePathExpando`", expando, "removePathExpando(e @ %i);").except(SHIFTS),
    ]
}
