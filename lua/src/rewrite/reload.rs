//! Rewrites the top level of a file for hot reload, which runs the definitions again and skips the other statements.
//!
//! Functions share the file's locals, so a reload must declare those too. Each run therefore leaves a closure for each
//! `local` statement, from which the next reload takes the variables' current values.

use super::{Parsed, Rewriter, Side};

impl Rewriter<'_> {
    pub(super) fn top_level_statement(&mut self) -> Parsed {
        let first = self.next;
        let is_definition = match self.peek() {
            "local" if self.word(first + 1) != "function" => self.top_level_local().map(|()| true)?,
            "local" | "function" | "inPackage" => self.statement().map(|()| true)?,
            "while" | "repeat" | "for" | "goto" | "if" | "return" | "do" => self.statement().map(|()| false)?,
            _ => self.assignment_or_call()?,
        };
        if self.options.is_reload && !is_definition {
            self.wrap(first, "if false then", "end");
        }
        Ok(())
    }

    fn top_level_local(&mut self) -> Parsed {
        let (names, attributes) = self.local_names()?;
        let (equals, names) = (self.next, names.join(","));
        self.local_values(&attributes)?;
        let has_values = self.next > equals;
        if !attributes.is_empty() || (has_values && self.word(equals + 1) == "function") {
            return Ok(());
        }
        let count = self.declarations.entry(names.clone()).and_modify(|count| *count += 1).or_default();
        let getter = format!("$locals['{names} {count}']");
        if self.options.is_reload && has_values {
            self.wrap(equals + 1, format!("$restore({getter},function(...) return"), "end)");
        } else if self.options.is_reload {
            self.edit(self.last(), Side::After, format!("=$restore({getter},$same)"));
        }
        self.edit(self.last(), Side::After, format!(";{getter}=function() return {names} end;"));
        Ok(())
    }
}
