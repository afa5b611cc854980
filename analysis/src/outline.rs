//! A file's summary as the flat list of symbols that `tscript` exports.

use tscript_grammar::ast::Span;

use crate::{File, MentionKind, Origin};

/// A name that a script defines or refers to. See [`outline`].
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Symbol {
    kind: SymbolKind,
    name: String,
    line: u32,
    arguments: Vec<String>,
    fields: Vec<String>,
}

/// The kinds of [`Symbol`], and what the name of each is.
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
    /// Returns the kind of the symbol.
    pub fn kind(&self) -> SymbolKind {
        self.kind
    }

    /// Returns the name, as the script spells it.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// Returns the line, counted from 1.
    pub fn line(&self) -> u32 {
        self.line
    }

    /// Returns the source text of each argument of a call, up to its 256th byte.
    pub fn arguments(&self) -> &[String] {
        &self.arguments
    }

    /// Returns the names of the fields that the declaration of an object or a datablock sets.
    pub fn fields(&self) -> &[String] {
        &self.fields
    }
}

/// Returns the symbols in a script file, compiled or not, up to its first syntax error. Names that are known only at
/// run time, as in `new (%class)()` and `Parent::name()`, are left out.
///
/// ```
/// # use tscript_analysis as tscript;
/// use tscript::SymbolKind;
///
/// let symbols = tscript::outline(b"function greet(%name) {\n  echo(\"Hello\" SPC %name);\n}");
/// assert_eq!((symbols[0].kind(), symbols[0].name()), (SymbolKind::Function, "greet"));
/// assert_eq!((symbols[1].name(), symbols[1].line()), ("echo", 2));
/// assert_eq!(symbols[1].arguments(), ["\"Hello\" SPC %name"]);
/// ```
pub fn outline(script: &[u8]) -> Vec<Symbol> {
    let file = File::until_error(script);
    let summary = file.summary();
    let symbol = |kind, name, span| Symbol { kind, name, line: file.line(span), arguments: vec![], fields: vec![] };
    // Each symbol is paired with the number of mentions before it, by which the three lists are merged.
    let execs = summary.execs.iter().filter_map(|exec| {
        Some((exec.mention + 1, symbol(SymbolKind::Exec, exec.literal.clone()?, summary.call_of(exec).span)))
    });
    let functions = summary.definitions.iter().filter(|function| function.origin == Origin::Code).map(|function| {
        let end_of_name = Span { start: function.name_span.end, ..function.name_span };
        (function.mentions_before, symbol(SymbolKind::Function, function.full_name(), end_of_name))
    });
    let mentions = summary.mentions.iter().map(|mention| {
        let kind = match mention.kind {
            MentionKind::Call => SymbolKind::Call,
            MentionKind::MethodCall => SymbolKind::MethodCall,
            MentionKind::Object => SymbolKind::Object,
            MentionKind::Datablock => SymbolKind::Datablock,
        };
        let (arguments, fields) = (file.arguments(mention).collect(), mention.fields.clone());
        Symbol { arguments, fields, ..symbol(kind, mention.name.clone(), mention.span) }
    });
    let mut symbols: Vec<_> = execs.chain(functions).chain(mentions.enumerate()).collect();
    symbols.sort_by_key(|(mentions_before, _)| *mentions_before);
    symbols.into_iter().map(|(_, symbol)| symbol).collect()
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
