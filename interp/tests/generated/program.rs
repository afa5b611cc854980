//! Writes a program that always ends, from any bytes. No bytes give the shortest one.

use super::features::{self, FEATURES};

const LITERALS: &[&str] = &[
    "0",
    "1",
    "2",
    "3",
    "4",
    "7",
    "8",
    "10",
    "255",
    "-1",
    "-7",
    "0.5",
    "0.1",
    "2.5",
    "-0.25",
    "1e-5",
    "1e10",
    "999999",
    "1000000",
    "1234567",
    "16777216",
    "16777217",
    "2147483647",
    "0xFFFFFFFF",
    "123456.5",
    "0.999999523",
    "true",
    "\"\"",
    "\"0\"",
    "\"1\"",
    "\"01\"",
    "\"-0\"",
    "\"1.50\"",
    "\"1e3\"",
    "\"1e+06\"",
    "\"12abc\"",
    "\"0x10\"",
    "\" 5\"",
    "\"1_2\"",
    "\"abc\"",
    "\"ABC\"",
    "\"true\"",
    "\"1 2 3\"",
    "\"0.1 -2.5 1e+06\"",
    "\"1 2\"",
    "\"a\\tb\\nc d\"",
    "\"a text that is too long to be kept inline\"",
    "\"1234567890123456\"",
    "Ann",
    "Bob",
];
const OPERATORS: &[&str] = &[
    "+", "-", "*", "/", "+", "-", "*", "%", "&", "|", "^", "<<", ">>", "<", "<=", ">", ">=", "==", "!=", "&&", "||",
    "@", "@", "SPC", "TAB", "$=", "!$=",
];
const ASSIGNMENTS: &[&str] = &["=", "=", "=", "=", "+=", "-=", "*=", "/=", "%=", "|=", "&=", "<<="];
/// Each `#` is an expression.
const BUILTINS: &[&str] = &[
    "mFloor(#)",
    "mAbs(#)",
    "mSqrt(#)",
    "mCeil(#)",
    "mPow(#, 2)",
    "mFloatLength(#, 2)",
    "strlen(#)",
    "strupr(#)",
    "trim(#)",
    "getWord(#, #)",
    "getWord(#, 1)",
    "getWordCount(#)",
    "setWord(#, 1, #)",
    "getField(#, #)",
    "getWords(#, 1, 2)",
    "firstWord(#)",
    "getSubStr(#, 1, 3)",
    "strstr(#, #)",
    "strcmp(#, #)",
    "(# / 3 SPC (0 - #) SPC 0.5)",
    "(\"1 \" @ # * 0.25 SPC # % 7)",
    "getSubStr(%a SPC %b SPC #, 0, 40)",
    "setWord(\"1 2.5 3\", # % 5, #)",
    "setField(\"1 2.5 3\", 1, #)",
    "VectorAdd(#, #)",
    "VectorScale(#, #)",
    "VectorLen(#)",
    "VectorDot(#, #)",
    "VectorNormalize(#)",
    "isObject(#)",
    "nameToID(#)",
    "getVariable(\"$g\" @ #)",
    "$set.getCount()",
    "$set.getObject(#)",
    "$set.isMember(#)",
];
const VARIABLES: &[&str] = &["%a", "%b", "%c", "%a1", "%o", "$g", "$h", "$g1", "$g1_2"];
const ARRAYS: &[&str] = &["%a", "%list", "$g", "$g1", "$g1_", "$list"];
const FIELDS: &[&str] = &["f", "f1", "G2", "g3", "size", "x", "y", "internalName", "hidden"];
const OBJECTS: &[&str] = &["%o", "$one", "$two", "Ann", "Bob", "%this", "$list[1]", "\"Team/Bob\"", "%b"];
const NAMES: &[&str] = &["Ann", "Bob", "Cat", "Dog", "\"\""];
const CLASSES: &[&str] = &["Cat", "Dog", "Pet"];
const OBJECT_CALLBACKS: [&str; 5] =
    ["Cat::onAdd", "Dog::onRemove", "Pet::onRemove", "SimSet::onObjectAdded", "SimSet::onObjectRemoved"];
const PACKAGES: &[&str] = &["Red", "Blue"];

const PRELUDE: &str = "\
$set = new SimSet();
new SimGroup(Team) { new ScriptObject(Bob) { class = Dog; }; };
$one = new ScriptObject(Ann) { class = Cat; superClass = Pet; f = 1; };
$two = new ScriptObject() { class = Dog; size = 0.5; };
$set.add($one, $two);
";

pub(crate) fn program(bytes: &[u8]) -> String {
    let mut writer = Writer { bytes, level: 0, loops: 0 };
    let mut text = String::new();
    // The first bytes go to the main function, so that a short input still does something.
    writer.level = 3;
    let body = writer.block(3, 12);
    // A function only calls those of a lower level, so that none recurses.
    for level in 0..3 {
        writer.level = level;
        text += &writer.function(&format!("f{level}"));
        for class in CLASSES {
            text += &writer.function(&format!("{class}::m{level}"));
        }
        let (package, class) = (writer.pick(PACKAGES), writer.pick(CLASSES));
        let (function, method) =
            (writer.function(&format!("f{level}")), writer.function(&format!("{class}::m{level}")));
        text += &format!("package {package} {{\n{function}{method}}};\n");
    }
    // Code gets its threaded code only after some turns.
    let state = VARIABLES.iter().map(|variable| format!("{variable}, \"|\", ")).collect::<String>();
    text + &writer.callbacks(&features::CALLBACKS, Writer::object_statement)
        + PRELUDE
        + features::PRELUDE
        + &format!(
            "function main() {{ %o = $two; for (%turn = 0; %turn < 12; %turn++) {{ $turn = %turn;\n\
             {body}echo({state}%turn); }} }}\nmain();\n"
        )
}

/// Statements that only make, link, move and delete objects, also from their callbacks.
pub(crate) fn object_program(bytes: &[u8]) -> String {
    let mut writer = Writer { bytes, level: 0, loops: 0 };
    let mut text = PRELUDE.to_owned() + &writer.callbacks(&OBJECT_CALLBACKS, Writer::object_statement);
    text += "for ($turn = 0; $turn < 4; $turn++) {\n";
    while !writer.bytes.is_empty() {
        text += &(writer.object_statement() + "\n");
    }
    text + "}\n"
}

/// Statements of only two features, also in callbacks, so that each statement meets the state that the others leave.
pub(crate) fn feature_program(bytes: &[u8]) -> String {
    let mut writer = Writer { bytes, level: 0, loops: 0 };
    let templates = [(); 2].map(|()| FEATURES[writer.below(FEATURES.len())]).concat();
    let callbacks = [&features::CALLBACKS[..], &OBJECT_CALLBACKS].concat();
    let callbacks = writer.callbacks(&callbacks, |writer| writer.expand_one_of(&templates));
    let mut body = String::new();
    while !writer.bytes.is_empty() {
        body += &(writer.expand_one_of(&templates) + "\n");
    }
    let prelude = features::PRELUDE;
    format!(
        "{PRELUDE}{prelude}{callbacks}function main() {{ for ($turn = 0; $turn < 12; $turn++) {{\n{body}}} }}\nmain();\n"
    )
}

struct Writer<'b> {
    bytes: &'b [u8],
    level: usize,
    loops: usize,
}

impl Writer<'_> {
    fn below(&mut self, count: usize) -> usize {
        self.bytes.split_off_first().map_or(0, |&byte| usize::from(byte) % count)
    }

    fn pick(&mut self, choices: &[&'static str]) -> &'static str {
        choices[self.below(choices.len())]
    }

    /// Picks a template, and replaces its placeholders.
    fn expand_one_of(&mut self, templates: &[&'static str]) -> String {
        let mut pieces = self.pick(templates).split('#');
        let mut code = pieces.next().unwrap_or_default().to_owned();
        for piece in pieces {
            let (placeholder, rest) = piece.split_at(1);
            code.extend([self.pick(features::choices(placeholder)), rest]);
        }
        code
    }

    /// Defines callbacks, of which about half run a statement.
    fn callbacks(&mut self, names: &[&str], statement: impl Fn(&mut Self) -> String) -> String {
        let define = |name| {
            let body = if self.below(2) == 1 { statement(self) } else { String::new() };
            format!("function {name}(%this, %o) {{ if ($callbacks++ < 300) {{ {body} }} }}\n")
        };
        names.iter().map(define).collect()
    }

    fn function(&mut self, name: &str) -> String {
        let parameters = if name.contains("::") { "%this, %a, %b" } else { "%a, %b" };
        let (body, result) = (self.block(1, 2), self.expression(2));
        let result = match self.below(4) {
            1 => format!("Parent::{}({parameters}) + {result}", name.rsplit(':').next().unwrap_or(name)),
            _ => result,
        };
        // A package that changes under a function can make it its own parent.
        format!("function {name}({parameters}) {{ if ($calls++ > 3000) return;\n{body}return {result}; }}\n")
    }

    fn block(&mut self, depth: usize, most: usize) -> String {
        (0..self.below(most + 1)).map(|_| self.statement(depth) + "\n").collect()
    }

    fn statement(&mut self, depth: usize) -> String {
        match self.below(if depth == 0 { 13 } else { 18 }) {
            0..=3 => format!("{};", self.assignment(2)),
            4..=6 => format!("echo({});", self.expression(3)),
            7 => {
                let place = self.place(1);
                format!("{place} = getSubStr({place}, 0, 99); {place} = {place} @ {};", self.pick(LITERALS))
            }
            8 => format!("{}activatePackage({});", self.pick(&["", "de"]), self.pick(PACKAGES)),
            9 => self.object_statement(),
            10 => format!("eval({:?});", format!("{};", self.assignment(1))),
            11 | 12 => {
                let templates = FEATURES[self.below(FEATURES.len())];
                format!("if ($features++ < 1000) {{ {} }}", self.expand_one_of(templates))
            }
            13 | 14 => format!(
                "if ({}) {{\n{}}} else {{\n{}}}",
                self.expression(2),
                self.block(depth - 1, 2),
                self.block(depth - 1, 2)
            ),
            15 => {
                self.loops += 1;
                let (counter, start) =
                    (format!("%i{}", self.loops), self.pick(&["0", "1", "0.5", "\"\"", "-2", "999997"]));
                let (test, body) = (self.pick(&["<", "<="]), self.block(depth - 1, 3));
                format!(
                    "%end{counter_number} = {start} + 3; \
                     for ({counter} = {start}; {counter} {test} %end{counter_number}; {counter}++) {{ %c = {counter};\n{body}}}",
                    counter_number = &counter[2..]
                )
            }
            16 => {
                let (kind, subject) = (self.pick(&["switch", "switch$"]), self.expression(1));
                let (first, second) = (self.pick(LITERALS), self.pick(LITERALS));
                format!(
                    "{kind} ({subject}) {{ case {first} or {second}: {} default: {} }}",
                    self.statement(0),
                    self.statement(0)
                )
            }
            _ => format!(
                "{} {{ {} }}",
                self.pick(&["foreach (%o in Team)", "foreach$ (%b in \"1 0.5 x\")"]),
                format_args!("{};", self.assignment(1))
            ),
        }
    }

    fn object_statement(&mut self) -> String {
        let (object, other, name, class) =
            (self.pick(OBJECTS), self.pick(OBJECTS), self.pick(NAMES), self.pick(CLASSES));
        let (set, kind) = (
            self.pick(&["$set", "Team", "$two", "Ann"]),
            self.pick(&["ScriptObject", "ScriptObject", "ScriptGroup", "SimSet"]),
        );
        let holder = self.pick(&["%o", "$one", "$two", "$list[1]"]);
        match self.below(15) {
            0 => format!("{holder} = new {kind}() {{ class = {class}; f = {}; size = %a; }};", self.pick(LITERALS)),
            1 => format!("{holder} = new {kind}({name}) {{ class = {class}; superClass = Pet; }};"),
            2 => format!("{holder} = new SimGroup({name}) {{ new {kind}() {{ class = {class}; }}; new SimSet(); }};"),
            3 => format!("{holder} = new ScriptObject({name} : Ann);"),
            4 => format!("{object}.delete();"),
            5 => format!("{object}.setName({name});"),
            6 => format!("{object}.{} = {class};", self.pick(&["class", "superClass"])),
            7 | 8 => format!("{set}.add({object}, {other});"),
            9 => format!("{set}.remove({object});"),
            10 => format!("{set}.{}({object});", self.pick(&["bringToFront", "pushToBack"])),
            11 => format!("{set}.{}();", self.pick(&["clear", "deleteAllObjects"])),
            12 => format!("{holder} = {object}.clone();"),
            13 => format!("{object}.schedule({}, delete);", self.below(50)),
            _ => {
                format!("echo({object}.getGroup() SPC {set}.getCount() SPC {set}.getObject(0) SPC {other}.getName());")
            }
        }
    }

    fn assignment(&mut self, depth: usize) -> String {
        let place = self.place(depth.saturating_sub(1));
        match self.below(8) {
            1 => format!("{place}++"),
            2 => format!("{place}--"),
            _ => format!("{place} {} {}", self.pick(ASSIGNMENTS), self.expression(depth)),
        }
    }

    fn place(&mut self, depth: usize) -> String {
        match self.below(10) {
            0..=4 => self.pick(VARIABLES).into(),
            5 => format!("{}[{}]", self.pick(ARRAYS), self.index(depth)),
            6 => format!("{}[{}, {}]", self.pick(ARRAYS), self.index(depth), self.index(depth)),
            7 | 8 => format!("{}.{}", self.pick(OBJECTS), self.pick(FIELDS)),
            _ => format!("{}.{}[{}]", self.pick(OBJECTS), self.pick(FIELDS), self.index(depth)),
        }
    }

    fn index(&mut self, depth: usize) -> String {
        match self.below(4) {
            0 => self
                .pick(&["1", "2", "0", "%turn", "%turn % 3", "-%turn", "\"-1\"", "%c", "%b", "\"abc\"", "\"Abc\""])
                .into(),
            1 => "%turn % 2 + 1".into(),
            _ => self.expression(depth.min(1)),
        }
    }

    fn expression(&mut self, depth: usize) -> String {
        let inner = depth.saturating_sub(1);
        match self.below(if depth == 0 { 4 } else { 18 }) {
            0 | 1 => self.pick(LITERALS).into(),
            2 => self.pick(VARIABLES).into(),
            3 => "%turn".into(),
            4 | 5 => self.place(inner),
            6..=10 => {
                let (left, operator, right) = (self.expression(inner), self.pick(OPERATORS), self.expression(inner));
                match operator {
                    // Text that doubles in a loop would never end.
                    "@" | "SPC" | "TAB" if left.contains(['%', '$', '.']) => {
                        format!("(getSubStr({left}, 0, 40) {operator} {right})")
                    }
                    _ => format!("({left} {operator} {right})"),
                }
            }
            11 => format!("({} {})", self.pick(&["-", "!", "~"]), self.expression(inner)),
            12 => format!("({} ? {} : {})", self.expression(inner), self.expression(inner), self.expression(inner)),
            13 => format!("({})", self.assignment(inner)),
            14 | 15 if self.level > 0 => {
                let callee = match (self.below(self.level), self.below(3)) {
                    (level, 0) => format!("f{level}("),
                    (level, 1) => format!("{}.m{level}(", self.pick(OBJECTS)),
                    (level, _) => format!("{}::m{level}({}, ", self.pick(CLASSES), self.pick(OBJECTS)),
                };
                format!("{callee}{}, {})", self.expression(inner), self.expression(inner))
            }
            _ => self
                .pick(BUILTINS)
                .split_inclusive('#')
                .map(|part| {
                    part.strip_suffix('#').map_or(part.into(), |start| start.to_owned() + &self.expression(inner))
                })
                .collect(),
        }
    }
}
