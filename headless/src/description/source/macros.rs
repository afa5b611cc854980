//! Expands the macros that an engine builds on the console macros, such as one that declares a getter and a setter.

use std::collections::{HashMap, HashSet};

use super::declarations::Declaration;
use super::tokens::{Code, Define, Kind, Token, items, word};
use crate::description::Fault;

/// The most macros that can be expanding at once.
const MAX_DEPTH: usize = 16;
/// The most bytes of tokens that the macros of one file can produce. A few lines can ask for any amount.
const MAX_EXPANDED_BYTES: usize = 64 << 20;

struct Macro {
    parameters: Option<Vec<String>>,
    body: Vec<Token<'static>>,
}

#[derive(Default)]
pub(super) struct Macros {
    by_name: HashMap<String, Macro>,
    /// The macros that lead to a console macro.
    declaring: HashSet<String>,
}

impl Macros {
    /// Adds a macro. Of several definitions, the longest is kept, since the others usually switch a feature off.
    pub(super) fn add(&mut self, Define { name, has_parameters, tokens }: &Define) {
        let start =
            if *has_parameters { tokens.iter().position(|token| token.is(")")).map(|end| end + 1) } else { Some(0) };
        let Some((list, body)) = start.map(|start| tokens.split_at(start)) else { return };
        let is_longest = self.by_name.get(*name).is_none_or(|known| known.body.len() < body.len());
        if is_longest && !Declaration::is_final(name) {
            let names = items(list).into_iter().map(|item| word(item).unwrap_or("__VA_ARGS__").to_owned());
            let owned = |token: &Token| Token { text: token.text.to_string().into(), ..*token };
            let (parameters, body) = (has_parameters.then(|| names.collect()), body.iter().map(owned).collect());
            self.by_name.insert((*name).to_owned(), Macro { parameters, body });
        }
    }

    /// Finds the macros that lead to a console macro, once all have been added.
    pub(super) fn find_declaring(&mut self) {
        for _ in 0..MAX_DEPTH {
            let declares = |word: &str| Declaration::named(word).is_some() || self.declaring.contains(word);
            let new = self.by_name.iter().filter(|(name, _)| !self.declaring.contains(*name));
            let new = new.filter(|(_, own)| own.body.iter().filter_map(Token::word).any(declares));
            let new: Vec<_> = new.map(|(name, _)| name.clone()).collect();
            if new.is_empty() {
                return;
            }
            self.declaring.extend(new);
        }
    }

    /// Returns the numbers that macros stand for.
    pub(super) fn numbers(&self) -> impl Iterator<Item = (&str, usize)> {
        self.by_name.iter().filter_map(|(name, own)| Some((name.as_str(), super::tokens::number(&own.body)?)))
    }

    pub(super) fn expand<'t>(&self, tokens: Vec<Token<'t>>) -> Result<Vec<Token<'t>>, Fault> {
        if !tokens.iter().filter_map(Token::word).any(|word| self.declaring.contains(word)) {
            return Ok(tokens);
        }
        let mut expansion = Expansion { macros: self, output: Vec::new(), active: Vec::new(), bytes: 0 };
        expansion.add(&tokens)?;
        Ok(expansion.output)
    }
}

struct Expansion<'m, 't> {
    macros: &'m Macros,
    output: Vec<Token<'t>>,
    /// The macros that are expanding, which do not expand again.
    active: Vec<&'m str>,
    bytes: usize,
}

impl<'m, 't> Expansion<'m, 't> {
    fn add(&mut self, tokens: &[Token<'t>]) -> Result<(), Fault> {
        let (code, mut at) = (Code::new(tokens), 0);
        while let Some(token) = tokens.get(at) {
            at += 1;
            let call = self.wanted(token).and_then(|(name, own)| match own.parameters {
                Some(_) => Some((name, own, code.arguments(at)?, code.closer(at)? + 1)),
                None => Some((name, own, Vec::new(), at)),
            });
            let Some((name, own, arguments, end)) = call else {
                self.output.push(token.clone());
                continue;
            };
            let body = self.substitute(own, &arguments, token.line)?;
            self.active.push(name);
            self.add(&body)?;
            self.active.pop();
            at = end;
        }
        Ok(())
    }

    /// Returns the macro that a token should expand. Inside an expansion, macros that spell names expand too.
    fn wanted(&self, token: &Token) -> Option<(&'m str, &'m Macro)> {
        let (name, own) = self.macros.by_name.get_key_value(token.word()?)?;
        let spells = || !self.active.is_empty() && own.body.iter().any(|token| token.is("#") || token.is("##"));
        let is_allowed = self.active.len() < MAX_DEPTH && !self.active.contains(&name.as_str());
        (is_allowed && (self.macros.declaring.contains(name) || spells())).then_some((name, own))
    }

    fn substitute(&mut self, own: &Macro, arguments: &[&[Token<'t>]], line: usize) -> Result<Vec<Token<'t>>, Fault> {
        let mut output: Vec<Token> = Vec::new();
        for token in &own.body {
            let parameter = own.parameters.iter().flatten().position(|name| token.is(name));
            let mut new = match parameter {
                Some(first) if token.is("__VA_ARGS__") => {
                    let comma = Token { kind: Kind::Symbol, text: ",".into(), line };
                    arguments.get(first..).unwrap_or_default().join(&comma)
                }
                Some(index) => arguments.get(index).copied().unwrap_or_default().to_vec(),
                None => vec![Token { line, ..token.clone() }],
            };
            if output.pop_if(|last| parameter.is_some() && last.is("#")).is_some() {
                let words: Vec<_> = new.iter().map(|token| &*token.text).collect();
                new = vec![Token { kind: Kind::Text, text: words.join(" ").into(), line }];
            }
            self.bytes += size_of::<Token>() + new.iter().map(|new| size_of::<Token>() + new.text.len()).sum::<usize>();
            if self.bytes > MAX_EXPANDED_BYTES {
                return Err(Fault::new(line, format!("macros expand to over {} MB", MAX_EXPANDED_BYTES >> 20)));
            }
            let mut new = new.into_iter();
            if output.pop_if(|last| last.is("##")).is_some()
                && let Some(left) = output.last_mut().filter(|left| left.kind == Kind::Word)
            {
                left.text.to_mut().extend(new.next().map(|right| right.text));
            }
            output.extend(new);
        }
        Ok(output)
    }
}
