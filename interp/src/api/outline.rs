//! What a script defines and refers to, read without running it.

use tscript_grammar::ast::{
    BinaryOp, Call, Callee, Expr, ExprKind, Function, Object, ObjectKeyword, Place, Scope, Span,
};
use tscript_grammar::visit::{Visitor, walk_block, walk_expression};
use tscript_grammar::{ColorCodes, LineIndex, Options, decode, parse_until_error, print_expression};

/// An argument may hold other calls, so whole ones would take quadratic room.
const MAX_ARGUMENT_BYTES: usize = 256;

/// A name that a script defines or refers to. See [`outline`].
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Symbol {
    kind: SymbolKind,
    name: String,
    line: u32,
    arguments: Vec<String>,
    fields: Vec<String>,
}

/// The sorts of [`Symbol`], and what the name of each is.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum SymbolKind {
    /// The definition of `name` or `Namespace::name`, in a package or not.
    Function,
    /// A call of `name` or `Namespace::name`.
    Call,
    /// A call of the method `name` on an object.
    MethodCall,
    /// A `new` or a `singleton`, named by its class.
    Object,
    /// A `datablock`, named by its class.
    Datablock,
    /// An `exec` of a literal, named by that path.
    Exec,
}

impl Symbol {
    /// What sort of symbol it is.
    pub fn kind(&self) -> SymbolKind {
        self.kind
    }

    /// Its name, as it is spelled there.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// Its line, counted from 1.
    pub fn line(&self) -> u32 {
        self.line
    }

    /// The source text of each argument of a call, up to its 256th byte.
    pub fn arguments(&self) -> &[String] {
        &self.arguments
    }

    /// The names of the fields that the declaration of an object or a datablock sets.
    pub fn fields(&self) -> &[String] {
        &self.fields
    }
}

/// The symbols in a script file, compiled or not, as far as its first syntax error. Names that only
/// a run can tell, as in `new (%class)()` and `Parent::name()`, are left out.
///
/// ```
/// use tscript::SymbolKind;
///
/// let symbols = tscript::outline(b"function greet(%name) {\n  echo(\"Hello\" SPC %name);\n}");
/// assert_eq!((symbols[0].kind(), symbols[0].name()), (SymbolKind::Function, "greet"));
/// assert_eq!((symbols[1].name(), symbols[1].line()), ("echo", 2));
/// assert_eq!(symbols[1].arguments(), ["\"Hello\" SPC %name"]);
/// ```
pub fn outline(script: &[u8]) -> Vec<Symbol> {
    let (source, options) = (decode(script), Options::default());
    let (statements, text) = match tscript_dso::read(script, options.max_nesting) {
        Ok(statements) => (statements, None),
        Err(_) => (parse_until_error(&source, options).statements, Some((&*source, LineIndex::new(&source)))),
    };
    let mut outliner = Outliner { text, symbols: Vec::new() };
    walk_block(&mut outliner, &statements);
    outliner.symbols
}

struct Outliner<'s> {
    /// `None` for a compiled script, whose spans are line numbers.
    text: Option<(&'s [u8], LineIndex)>,
    symbols: Vec<Symbol>,
}

impl Outliner<'_> {
    fn symbol(&self, kind: SymbolKind, name: String, span: Span) -> Symbol {
        let line = self.text.as_ref().map_or(span.start, |(_, lines)| lines.line(span.start));
        Symbol { kind, name, line, arguments: Vec::new(), fields: Vec::new() }
    }

    fn written(&self, expression: &Expr) -> String {
        let short = |text: &[u8]| String::from_utf8_lossy(&text[..text.len().min(MAX_ARGUMENT_BYTES)]).into_owned();
        let Span { start, end } = expression.span;
        match self.text {
            Some((source, _)) => short(source.get(start as usize..end as usize).unwrap_or_default()),
            None => short(&print_expression(expression, ColorCodes::default())),
        }
    }

    fn call(&mut self, call: &Call) {
        let own = &call.name.text;
        let (kind, name) = match &call.callee {
            Callee::Function => (SymbolKind::Call, own.to_string()),
            Callee::Namespace(space) => (SymbolKind::Call, format!("{}::{own}", space.text)),
            Callee::Method(_) => (SymbolKind::MethodCall, own.to_string()),
            Callee::Parent => return,
        };
        let is_exec = kind == SymbolKind::Call && name.eq_ignore_ascii_case("exec");
        self.symbols.push(Symbol {
            arguments: call.arguments.iter().map(|a| self.written(a)).collect(),
            ..self.symbol(kind, name, call.name.span)
        });
        if is_exec && let Some(path) = call.arguments.first().and_then(literal_path) {
            let path = String::from_utf8_lossy(path).into_owned();
            (self.symbols).push(self.symbol(SymbolKind::Exec, path, call.name.span));
        }
    }

    fn object(&mut self, object: &Object) {
        let ExprKind::Word(class) = &object.class.kind else {
            return;
        };
        let kind = match object.keyword {
            ObjectKeyword::Datablock => SymbolKind::Datablock,
            ObjectKeyword::New | ObjectKeyword::Singleton => SymbolKind::Object,
        };
        let fields = object.fields.iter();
        self.symbols.push(Symbol {
            fields: fields.map(|field| field.name.text.to_string()).collect(),
            ..self.symbol(kind, class.to_string(), object.class.span)
        });
    }
}

/// Torque3D 4's `"file." @ $TorqueScriptFileExtension` runs the same script as `"file"`.
fn literal_path<'t>(argument: &'t Expr) -> Option<&'t [u8]> {
    let chain = match &argument.kind {
        ExprKind::Text(path) => return Some(path),
        ExprKind::Chain(chain) => chain,
        _ => return None,
    };
    let (ExprKind::Text(stem), [(BinaryOp::Join, last)]) = (&chain.first.kind, &chain.rest[..]) else {
        return None;
    };
    let is_extension = matches!(&last.kind, ExprKind::Read(Place::Variable(variable))
        if variable.scope == Scope::Global
            && variable.name.text.eq_ignore_ascii_case("TorqueScriptFileExtension"));
    stem.strip_suffix(b".").filter(|_| is_extension)
}

impl<'t> Visitor<'t> for Outliner<'_> {
    fn function(&mut self, function: &'t Function<'t>) {
        let name = match &function.namespace {
            Some(space) => format!("{}::{}", space.text, function.name.text),
            None => function.name.text.to_string(),
        };
        (self.symbols).push(self.symbol(SymbolKind::Function, name, function.name.span));
        walk_block(self, &function.body);
    }

    fn expression(&mut self, expression: &'t Expr<'t>) {
        match &expression.kind {
            ExprKind::Call(call) => self.call(call),
            ExprKind::Object(object) => self.object(object),
            _ => {}
        }
        walk_expression(self, expression);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_kind_is_found_up_to_the_first_error() {
        let script = br#"package P { function A::b() { Parent::b(); C::d(1, %e.f()); } };
            datablock ItemData(Gem) { mass = 1; }; new (%class)();
            new SimGroup() { new Item(); };
            exec("./a." @ $TorqueScriptFileExtension); exec("b" @ %c);
            function ( lost();"#;
        let show = |s: &Symbol| {
            let details = [s.arguments(), s.fields()].concat().join(",");
            format!("{} {:?} {}({details})", s.line(), s.kind(), s.name())
        };
        let expected = [
            "1 Function A::b()",
            "1 Call C::d(1,%e.f())",
            "1 MethodCall f()",
            "2 Datablock ItemData(mass)",
            "3 Object SimGroup()",
            "3 Object Item()",
            "4 Call exec(\"./a.\" @ $TorqueScriptFileExtension)",
            "4 Exec ./a()",
            "4 Call exec(\"b\" @ %c)",
        ];
        assert_eq!(outline(script).iter().map(show).collect::<Vec<_>>(), expected);
    }
}
