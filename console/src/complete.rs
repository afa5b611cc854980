//! What can follow the code before a cursor. No script runs to find that out.

use std::collections::HashSet;

use tscript::{FunctionInfo, Interpreter, Object, Value};
use tscript_grammar::{Token, TokenKind, is_identifier, tokens};

use crate::program::Sources;

const KEYWORDS: &str = "break case continue datablock default else false for foreach function if new package \
    return singleton switch true while";

#[derive(Default)]
pub(crate) struct Completions {
    /// Where the text that a candidate replaces starts.
    pub(crate) start: usize,
    pub(crate) candidates: Vec<String>,
}

impl Completions {
    /// Those of `all` that start with what is typed from `start` on, in any letter case.
    pub(crate) fn matching(code: &str, start: usize, all: impl IntoIterator<Item = String>) -> Self {
        let typed = code[start..].to_lowercase();
        let mut candidates: Vec<_> = all.into_iter().filter(|name| name.to_lowercase().starts_with(&typed)).collect();
        candidates.sort_by_cached_key(|name| name.to_lowercase());
        candidates.dedup_by(|a, b| a.eq_ignore_ascii_case(b));
        Self { start, candidates }
    }
}

/// The names that code can see: those of an interpreter, with the locals of one of its frames.
pub(crate) struct Scope<'a> {
    pub(crate) vm: &'a Interpreter,
    pub(crate) frame: Option<usize>,
    pub(crate) sources: &'a Sources,
}

type Piece<'s> = (TokenKind, &'s str);

fn pieces(code: &str) -> Vec<Piece<'_>> {
    let piece = |Token { kind, span }| (kind, code.get(span.start as usize..span.end as usize).unwrap_or_default());
    tokens(code.as_bytes()).map(piece).collect()
}

/// The pieces before the `(` of the innermost call that is open.
fn open_call<'p, 's>(pieces: &'p [Piece<'s>]) -> Option<&'p [Piece<'s>]> {
    let mut open = Vec::new();
    for (at, (_, text)) in pieces.iter().enumerate() {
        match *text {
            "(" => open.push(at),
            ")" => _ = open.pop(),
            "{" | ";" => open.clear(),
            _ => {}
        }
    }
    open.iter().rev().map(|&at| &pieces[..at]).find(|before| matches!(before, [.., (TokenKind::Word, _)]))
}

pub(crate) fn is_in_call(code: &str) -> bool {
    open_call(&pieces(code)).is_some()
}

/// Every method that an object has in some namespace, in the order of lookup.
pub(crate) fn methods(vm: &Interpreter, object: Object) -> Vec<FunctionInfo> {
    let (namespaces, packages) = (vm.namespaces(object), vm.packages());
    let rank = |function: &FunctionInfo| {
        let namespace = namespaces.iter().position(|name| Some(&**name) == function.namespace())?;
        let active = |name| packages.iter().position(|package| package.is_active() && package.name() == name);
        let layer = function.package().map_or(Some(0), |name| Some(active(name)? + 1))?;
        Some((namespace, function.name().to_lowercase(), std::cmp::Reverse(layer)))
    };
    let mut ranked: Vec<_> = vm.functions().into_iter().filter_map(|method| Some((rank(&method)?, method))).collect();
    ranked.sort_by(|a, b| a.0.cmp(&b.0));
    ranked.into_iter().map(|(_, method)| method).collect()
}

impl Scope<'_> {
    pub(crate) fn complete(&self, code: &str) -> Completions {
        match pieces(code)[..] {
            [.., (TokenKind::Word, _), (_, "("), (TokenKind::UnclosedText, text)] => {
                return self.paths(code, code.len() - text.len() + 1);
            }
            [.., (TokenKind::UnclosedText | TokenKind::UnclosedComment, _)] => return Completions::default(),
            _ => {}
        }
        let before_name = code.trim_end_matches(|c: char| c.is_ascii_alphanumeric() || c == '_' || c == ':');
        let before = before_name.strip_suffix(['$', '%']).unwrap_or(before_name);
        let (vm, typed) = (self.vm, &code[before.len()..]);
        let all = match (typed.bytes().next(), &pieces(before)[..]) {
            (Some(b'$'), _) => vm.globals(),
            (Some(b'%'), _) => self.locals().map(|(name, _)| name).collect(),
            (_, [owner @ .., (_, ".")]) => self.object(owner).map_or(Vec::new(), |object| self.members(object)),
            (_, [.., (_, "new" | "datablock" | "singleton")]) => vm.classes(),
            _ => self.words(typed),
        };
        Completions::matching(code, before.len(), all)
    }

    /// The files and folders for a path that starts at `start`.
    pub(crate) fn paths(&self, code: &str, start: usize) -> Completions {
        let folder = &code[start..code[start..].rfind('/').map_or(start, |slash| start + slash + 1)];
        let entries = self.sources.list(folder.trim_start_matches("./").trim_end_matches('/'));
        let names = entries.iter().map(|entry| format!("{}{}", entry.name(), if entry.is_folder() { "/" } else { "" }));
        Completions::matching(code, start + folder.len(), names.filter(|name| !name.contains(char::is_control)))
    }

    /// The function of the innermost call that is open.
    pub(crate) fn callee(&self, code: &str) -> Option<FunctionInfo> {
        match open_call(&pieces(code))? {
            [.., (_, "function" | "new" | "datablock" | "singleton"), _] | [.., (_, "function"), _, _, _] => None,
            [owner @ .., (_, "."), (_, name)] => {
                let namespaces = self.vm.namespaces(self.object(owner)?);
                self.vm.function(&format!("{}::{name}", namespaces.first()?))
            }
            [.., (_, namespace), (_, "::"), (_, name)] => self.vm.function(&format!("{namespace}::{name}")),
            [.., (_, name)] => self.vm.function(name),
            [] => None,
        }
    }

    /// The value of code that is no more than a variable, an element, a field or a name.
    pub(crate) fn peek(&self, code: &str) -> Option<Value> {
        let is_path = |(kind, text): &Piece| *kind != TokenKind::Symbol || matches!(*text, "." | "[" | "]" | ",");
        self.value(Some(pieces(code)).filter(|pieces| pieces.iter().all(is_path))?.as_slice(), 0)
    }

    fn locals(&self) -> impl Iterator<Item = (String, Value)> {
        self.vm.locals(self.frame).unwrap_or_default().into_iter()
    }

    fn members(&self, object: Object) -> Vec<String> {
        let methods = methods(self.vm, object).into_iter().map(|method| format!("{}(", method.name()));
        let fields = self.vm.fields(object).into_iter().map(|field| field.name().to_owned());
        methods.chain(fields.filter(|name| !name.contains(char::is_control))).collect()
    }

    /// Functions, objects and keywords. A namespace stands for its functions until it is typed.
    fn words(&self, typed: &str) -> Vec<String> {
        let objects = self.vm.objects().into_iter().filter_map(|object| self.vm.name(object));
        let mut words: Vec<_> = objects.filter(|name| is_identifier(name.as_bytes())).collect();
        let names: HashSet<_> = words.iter().map(|name| name.to_lowercase()).collect();
        words.extend(KEYWORDS.split(' ').map(str::to_owned));
        words.extend(self.vm.packages().iter().map(|package| package.name().to_owned()));
        words.extend(self.vm.functions().iter().filter_map(|function| match function.namespace() {
            None => Some(format!("{}(", function.name())),
            Some(namespace) if typed.contains(':') => Some(format!("{namespace}::{}(", function.name())),
            Some(namespace) => (!names.contains(&namespace.to_lowercase())).then(|| format!("{namespace}::")),
        }));
        words
    }

    fn object(&self, pieces: &[Piece]) -> Option<Object> {
        self.vm.find(&self.value(pieces, 0)?.to_string())
    }

    /// The value of the variable, element, field or literal with which the pieces end.
    fn value(&self, pieces: &[Piece], depth: usize) -> Option<Value> {
        const MOST_DEPTH: usize = 64;
        let depth = Some(depth + 1).filter(|&depth| depth < MOST_DEPTH)?;
        let (pieces, index) = match pieces {
            [inside @ .., (_, "]")] => {
                let open = inside.iter().rposition(|(_, text)| *text == "[")?;
                let parts = inside[open + 1..].split(|(_, text)| *text == ",");
                let parts = parts.map(|part| Some(self.value(part, depth).filter(|_| part.len() == 1)?.to_string()));
                (&inside[..open], parts.collect::<Option<Vec<_>>>()?.join("_"))
            }
            _ => (pieces, String::new()),
        };
        match pieces {
            [owner @ .., (_, "."), (TokenKind::Word, name)] => {
                let object = self.vm.find(&self.value(owner, depth)?.to_string())?;
                let index = if index.is_empty() { index } else { format!("[{index}]") };
                Some(self.vm.field(object, &format!("{name}{index}")))
            }
            [.., (TokenKind::Variable, name)] if name.starts_with('$') => {
                Some(self.vm.global(&format!("{name}{index}")))
            }
            [.., (TokenKind::Variable, name)] => {
                let name = format!("{name}{index}");
                self.locals().find(|(local, _)| local.eq_ignore_ascii_case(&name)).map(|(_, value)| value)
            }
            [.., (_, "->" | "-->"), _] => None,
            [.., (TokenKind::Word | TokenKind::Number | TokenKind::Text, text)] => Some(text.trim_matches('"').into()),
            _ => None,
        }
    }
}
