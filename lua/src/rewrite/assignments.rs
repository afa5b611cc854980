//! Rewrites assignments, so that none gives a metatable a `__call` that is not a function. Lua would follow such a
//! value in a loop that nothing can stop.
//!
//! An assignment that may write that key first puts its tables, keys and values into locals. It then checks each store
//! directly before it makes it, so that no metamethod can run in between.

use super::{Kind, Parsed, Rewriter, Side};

const CALL: &str = "__call";

/// What an assignment stores into, as indices of tokens.
#[derive(Clone, Copy)]
enum Target {
    Variable { name: usize },
    Field { dot: usize },
    Index { open: usize, close: usize },
}

impl Rewriter<'_> {
    /// Reads an assignment or a call, and returns whether it assigns a function that it defines.
    pub(super) fn assignment_or_call(&mut self) -> Parsed<bool> {
        let mut targets = vec![self.target()?];
        while self.accept(",") {
            targets.push(self.target()?);
        }
        if !self.accept("=") {
            return Ok(false);
        }
        let is_definition = self.peek() == "function";
        self.expression_list()?;
        if targets.iter().any(|&(_, target)| self.may_be_call(target)) {
            self.check_stores(&targets);
        }
        Ok(is_definition)
    }

    /// Reads a target, and returns it after the index of its first token. For a call, the result means nothing.
    fn target(&mut self) -> Parsed<(usize, Target)> {
        let first = self.next;
        self.suffixed()?;
        let last = self.last();
        let target = match self.word(last) {
            "]" => Target::Index { open: self.last_key, close: last },
            _ if last == first => Target::Variable { name: last },
            _ => Target::Field { dot: last - 1 },
        };
        Ok((first, target))
    }

    fn may_be_call(&self, target: Target) -> bool {
        match target {
            Target::Variable { name } => self.word(name) == CALL,
            Target::Field { dot } => self.word(dot + 1) == CALL,
            Target::Index { open, close } => close > open + 2 || self.kind(open + 1) != Some(Kind::Number),
        }
    }

    /// Turns `a[b], c = d, e` into `do local t0, k0 = a, b; local v0, v1 = d, e; c = v1; t0[k0] = v0 end`, with checks.
    fn check_stores(&mut self, targets: &[(usize, Target)]) {
        let values: Vec<_> = (0..targets.len()).map(|number| format!("$v{number}")).collect();
        let mut stores = String::new();
        // Lua stores from right to left.
        for (number, &(first, target)) in targets.iter().enumerate().rev() {
            let (store, last) = self.split_target(number, first, target);
            stores += &store;
            let is_last = number + 1 == targets.len();
            let separator = if is_last { format!(";local {}=", values.join(",")) } else { ";".to_owned() };
            self.edit(last + 1, Side::Instead, separator);
        }
        if let Some(&(first, _)) = targets.first() {
            self.wrap(first, "do", format!(";{stores} end"));
        }
    }

    /// Makes a target declare its table and its key. Returns the statements that store, and the target's last token.
    fn split_target(&mut self, number: usize, first: usize, target: Target) -> (String, usize) {
        let (table, key, value) = (format!("$t{number}"), format!("$k{number}"), format!("$v{number}"));
        let (separator, last, last_text) = match target {
            Target::Variable { name } => {
                let check = if self.may_be_call(target) { format!("$check_call(_ENV,{value})") } else { String::new() };
                self.edit(name, Side::Instead, "");
                return (format!("{check} {}={value};", self.word(name)), name);
            }
            Target::Field { dot } => (dot, dot + 1, format!("'{}'", self.word(dot + 1))),
            Target::Index { open, close } => (open, close, String::new()),
        };
        self.edit(first, Side::Before, format!("local {table},{key}="));
        self.edit(separator, Side::Instead, ",");
        self.edit(last, Side::Instead, last_text);
        let name = if self.kind(separator - 1) == Some(Kind::Name) { self.word(separator - 1) } else { "" };
        let check = format!("if {key}=='{CALL}' then $check_call({table},{value}) end");
        (format!("{check};({table} or $refuse_index({table},'{name}'))[{key}]={value};"), last)
    }
}
