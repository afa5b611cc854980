//! Writes a small function that is called many times with one kind of value, and then with others. Machine code is thus
//! specialised for real feedback, and then meets the values at which its guards must fail.

/// Groups of values that machine code may be specialised for. Each has the values at both ends of its range.
const KINDS: &[&[&str]] = &[
    &["0", "1", "2", "3", "5"],
    &["0 | 0", "7 | 0", "999999 | 0", "\"4\"", "\"999999\""],
    &["0 + 0", "1 + 2", "999998 + 1", "1000 * 999"],
    &["-1", "0 - 3", "\"-2\"", "-999999", "0", "mFloor(-4)"],
    &["1000000", "16777216", "1000001 | 0", "\"16777216\"", "16777215 | 0"],
    &["999999 + 1", "16777216 + 1", "-1000000", "2147483647 + 0", "2147483648 + 0", "3e10", "-3e19"],
    &["0.5", "1 / 3", "-2.5", "0 * -1", "1e-7", "123456.7", "0.1 + 0.2"],
    &["1 / 0", "-1 / 0", "0 / 0", "-(0 / 0)"],
    &["1 << 31", "~0", "~5", "3 << 30", "1 << 24 | 1", "0xFFFFFFFF", "1 << 40"],
    &["\"0.5\"", "\"1e+06\"", "\"20000001\"", "\"-20000001\"", "\"1.25\"", "\"007\""],
    &["\"\"", "%unset", "$unset", "0", "1"],
    &["\"a\"", "\"A\"", "\"key\"", "\"key7\"", "\"inf\"", "\"nAn\"", "\"@\"", "\"`\"", "\"a_1\"", "\"fourteen bytes\""],
    &["\"text that is not short\"", "\"TEXT THAT IS NOT SHORT\"", "strrepeat(\"1\", 300)", "VectorAdd(\"1.5 2 3\", 0)"],
    &["$one", "$two", "$set", "$one + 0", "$two @ \"\""],
    &["Ann", "\"ann\"", "Missing", "RootGroup", "$gone", "$one SPC 1"],
];
const OPERATORS: &[&str] = &[
    "+", "-", "*", "+", "-", "*", "/", "%", "&", "|", "^", "<<", ">>", "<", "<=", ">", "==", "!=", "&&", "||", "$=",
    "@",
];
const ASSIGNMENTS: &[&str] = &["=", "=", "=", "=", "+=", "-=", "*=", "/=", "%=", "^=", "<<="];
const LOCALS: &[&str] = &["%a", "%b", "%c", "%x", "%y", "%i", "%list1"];
/// Each `#` is an expression.
const PLACES: &[&str] = &[
    "$g",
    "$h",
    "$list[#]",
    "$list[1]",
    "$grid[#, #]",
    "$grid[#, 1]",
    "$cube[%i, #, 2]",
    "$named[#, \"hp\"]",
    "%list[#]",
    "%own[#]",
    "%own[#, %i]",
    "%o.f",
    "%o.other",
    "%o.at[#]",
    "%o.at[#, %i]",
    "Ann.f",
    "%a.f",
    "%a.x",
    "%o.hidden",
    "%o.position",
];
const CALLS: &[&str] = &[
    "same(#)",
    "sum(#, #)",
    "sum(#)",
    "same(#, #)",
    "nothing()",
    "%o.get(#)",
    "%a.get(#)",
    "Ann.get(#)",
    "Cat::get(%o, #)",
    "deep(%k * 20, #)",
    "mFloor(#)",
    "mAbs(#)",
    "mSqrt(#)",
    "isObject(#)",
    "%a.getId()",
    "$set.getCount()",
    "$set.getObject(#)",
    "strlen(#)",
    "getSubStr(#, #, 1)",
    "getWord(#, 1)",
    "call(\"same\", #)",
    "(-#)",
    "(!#)",
    "(~#)",
    "(# ? # : #)",
];
const STATEMENTS: &[&str] = &[
    "echo(#);",
    "if (#) return #;",
    "%i += (%i < 1);",
    "nextToken(\"7 8\", \"x\", \" \");",
    "if (%i == 1) activatePackage(Extra); else deactivatePackage(Extra);",
    "if (%i == 2) eval(\"function same(%v) { return %v; }\");",
    "foreach (%y in $set) %x += %y.f;",
    "foreach$ (%y in \"1 b 2.5\") %x = %x + %y;",
];

const PRELUDE: &str = r#"
function same(%v) { return %v; }
function sum(%v, %w) { %r = %v + %w; return %r; }
function nothing() { }
function deep(%n, %v) { if (%n > 0) return deep(%n - 1, %v); return %v; }
function Pet::get(%this, %v) { return %this.f + %v; }
function Cat::get(%this, %v) { %this.other = %v; return Parent::get(%this, %v); }
package Extra { function sum(%v, %w) { return Parent::sum(%v, %w) | 1; } };
$one = new ScriptObject(Ann) { class = Cat; superClass = Pet; f = 1; other = 2; };
$two = new ScriptObject() { class = Pet; other = "x"; f = 0.5; };
$gone = new ScriptObject(); $gone.delete();
$set = new SimSet(); $set.add($one, $two);
for ($n = 0; $n < 6; $n++) { $list[$n] = $n; $one.at[$n] = $n; $grid[$n, 1] = $n; }
"#;

pub(crate) fn program(bytes: &[u8]) -> String {
    let mut writer = Writer { bytes };
    let kinds = [(); 3].map(|()| writer.pick(KINDS));
    let is_for_loop = writer.below(2) == 0;
    let body: String = (0..=writer.below(5)).map(|_| writer.statement(2) + "\n").collect();
    let turns = if is_for_loop { "for (%i = 0; %k++ < 4; %i++)" } else { "%i = 3; while (%k++ < 4)" };
    let mut text = format!(
        "{PRELUDE}function hot(%a, %b, %c, %o) {{ {turns} {{\n{body}}} echo(%a, \"|\", %b, \"|\", %c, \"|\", %y, \"|\", %list1); return %x; }}\n\
         function run(%a, %b, %c, %o) {{ echo(hot(%a, %b, %c, %o)); }}\n"
    );
    for round in 0..12 {
        let [a, b, c] = [0, 1, 2].map(|at| kinds[at][round % kinds[at].len()]);
        text += &format!("run({a}, {b}, {c}, $one);\n");
    }
    for _ in 0..8 {
        let [a, b, c] = kinds.map(|usual| if writer.below(2) == 0 { writer.pick(usual) } else { writer.value() });
        text += &format!("run({a}, {b}, {c}, {});\n", writer.pick(&["$one", "$two", "$set", "Ann", "0"]));
    }
    text
}

struct Writer<'b> {
    bytes: &'b [u8],
}

impl Writer<'_> {
    fn below(&mut self, limit: usize) -> usize {
        self.bytes.split_off_first().map_or(0, |&byte| usize::from(byte) % limit)
    }

    fn pick<T: Copy>(&mut self, choices: &[T]) -> T {
        choices[self.below(choices.len())]
    }

    fn value(&mut self) -> &'static str {
        let kind = self.pick(KINDS);
        self.pick(kind)
    }

    fn expand(&mut self, templates: &[&str], depth: u32) -> String {
        let mut pieces = self.pick(templates).split('#');
        let first = pieces.next().unwrap_or_default().to_owned();
        pieces.fold(first, |text, piece| text + &self.expression(depth) + piece)
    }

    fn expression(&mut self, depth: u32) -> String {
        match self.below(if depth == 0 { 3 } else { 9 }) {
            0 | 1 => self.pick(LOCALS).to_owned(),
            2 => format!("({})", self.value()),
            3 | 4 => self.expand(PLACES, depth - 1),
            5 => self.expand(CALLS, depth - 1),
            _ => format!("({} {} {})", self.expression(depth - 1), self.pick(OPERATORS), self.expression(depth - 1)),
        }
    }

    fn statement(&mut self, depth: u32) -> String {
        match self.below(if depth == 0 { 7 } else { 9 }) {
            0..3 => format!("{} {} {};", self.pick(&LOCALS[..5]), self.pick(ASSIGNMENTS), self.expression(2)),
            3 | 4 => format!("{} {} {};", self.expand(PLACES, 0), self.pick(ASSIGNMENTS), self.expression(2)),
            5 => format!("{}{};", self.expand(&[PLACES, &LOCALS[..5]].concat(), 0), self.pick(&["++", "--"])),
            6 => self.expand(STATEMENTS, 2),
            _ => format!(
                "if ({}) {{ {} }} else {{ {} }}",
                self.expression(2),
                self.statement(depth - 1),
                self.statement(depth - 1)
            ),
        }
    }
}
