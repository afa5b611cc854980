//! Rewrites statements. Every function body, loop body and stretch after a label begins by paying for itself.

use std::mem;

use tscript::Feature;

use super::expressions::Shape;
use super::{Cost, Parsed, Rewriter, Side};

/// A branch of an `if` with at most this many tokens is paid for by the code around it, even if it is not taken.
const SMALL_BRANCH: usize = 16;

/// A stretch of code that is being read, and that will pay for itself.
struct Stretch {
    /// The cost of the code around the stretch.
    outer: Cost,
}

impl Rewriter<'_> {
    fn begin_stretch(&mut self) -> Stretch {
        Stretch { outer: mem::take(&mut self.cost) }
    }

    /// Ends a stretch, and inserts its payment after a token.
    fn end_stretch(&mut self, stretch: Stretch, after: usize) {
        let own = mem::replace(&mut self.cost, stretch.outer);
        self.edit(after, Side::After, own.payment());
    }

    fn is_block_end(&self) -> bool {
        matches!(self.peek(), "" | "end" | "else" | "elseif" | "until")
    }

    pub(super) fn block(&mut self, statement: fn(&mut Self) -> Parsed) -> Parsed {
        let (mut labelled, mut follows_label) = (None, false);
        while !self.is_block_end() {
            if self.accept("::") {
                self.name()?;
                self.expect("::")?;
                follows_label = true;
            } else if !self.accept(";") {
                // A label at the end of a block gets no payment, because a `goto` may skip locals only to reach one.
                if mem::take(&mut follows_label) {
                    labelled.take().into_iter().for_each(|(stretch, after)| self.end_stretch(stretch, after));
                    labelled = Some((self.begin_stretch(), self.last()));
                }
                statement(self)?;
            }
        }
        labelled.into_iter().for_each(|(stretch, after)| self.end_stretch(stretch, after));
        Ok(())
    }

    /// Reads a block and its `end`. The block pays for the whole stretch.
    fn paying_block(&mut self, stretch: Stretch) -> Parsed {
        let opener = self.last();
        self.block(Self::statement)?;
        self.end_stretch(stretch, opener);
        self.expect("end")
    }

    fn branch(&mut self) -> Parsed {
        let (opener, stretch) = (self.last(), self.begin_stretch());
        self.block(Self::statement)?;
        if self.cost.tokens > SMALL_BRANCH || self.cost.varargs > 0 {
            self.end_stretch(stretch, opener);
        } else {
            self.cost = Cost { tokens: stretch.outer.tokens + self.cost.tokens, ..stretch.outer };
        }
        Ok(())
    }

    pub(super) fn statement(&mut self) -> Parsed {
        match self.peek() {
            "while" | "repeat" | "for" | "goto" => self.loop_statement(),
            "if" => self.if_statement(),
            "function" => self.function_statement(),
            "local" if self.word(self.next + 1) == "function" => {
                self.advance();
                self.function_keyword();
                self.name()?;
                self.function_body()
            }
            "local" => self.local_statement(),
            "return" => self.return_statement(),
            "break" => self.expect("break"),
            "do" => {
                self.advance();
                self.block(Self::statement)?;
                self.expect("end")
            }
            _ => self.assignment_or_call().map(drop),
        }
    }

    fn loop_statement(&mut self) -> Parsed {
        self.note_feature(Feature::Loops);
        if self.accept("goto") {
            self.name().map(drop)
        } else if self.accept("while") {
            let stretch = self.begin_stretch();
            self.expression()?;
            self.expect("do")?;
            self.paying_block(stretch)
        } else if self.accept("repeat") {
            let (opener, stretch) = (self.last(), self.begin_stretch());
            self.block(Self::statement)?;
            self.expect("until")?;
            self.expression()?;
            self.end_stretch(stretch, opener);
            Ok(())
        } else {
            self.advance();
            while !self.accept("=") && !self.accept("in") {
                self.name()?;
                self.accept(",");
            }
            let (is_generic, first) = (self.word(self.last()) == "in", self.next);
            self.expression_list()?;
            if is_generic {
                self.wrap(first, "$iterate(", ")");
            }
            self.expect("do")?;
            let stretch = self.begin_stretch();
            self.paying_block(stretch)
        }
    }

    fn if_statement(&mut self) -> Parsed {
        while self.accept("if") || self.accept("elseif") {
            self.expression()?;
            self.expect("then")?;
            self.branch()?;
        }
        if self.accept("else") {
            self.branch()?;
        }
        self.expect("end")
    }

    /// Turns `function Door:open(key)` into `owner(Door, "Door").open = function(self, key)`, so that `Door` can be a
    /// namespace that Lua has no variable for.
    fn function_statement(&mut self) -> Parsed {
        let keyword = self.next;
        self.function_keyword();
        let owner = self.name()?;
        while self.accept(".") || self.accept(":") {
            self.name()?;
        }
        let (separator, parenthesis) = (keyword + 2, keyword + 4);
        if self.next == parenthesis {
            self.edit(keyword, Side::Instead, "$owner(");
            self.edit(separator, Side::Instead, format!(",'{owner}')."));
            self.edit(self.last(), Side::After, "=function");
            if self.word(separator) == ":" {
                self.edit(parenthesis, Side::After, if self.word(parenthesis + 1) == ")" { "self" } else { "self," });
            }
        }
        self.function_body()
    }

    pub(super) fn function_keyword(&mut self) {
        self.note_feature(Feature::Functions);
        self.advance();
    }

    pub(super) fn function_body(&mut self) -> Parsed {
        let stretch = self.begin_stretch();
        self.expect("(")?;
        while !self.accept(")") {
            if !self.accept("...") && !self.accept(",") {
                self.name()?;
            }
        }
        self.paying_block(stretch)
    }

    /// Reads `local a, b <attribute>`, and returns the names and the attributes.
    pub(super) fn local_names(&mut self) -> Parsed<(Vec<String>, Vec<String>)> {
        let (mut names, mut attributes) = (Vec::new(), Vec::new());
        self.advance();
        loop {
            names.push(self.name()?.to_owned());
            if self.accept("<") {
                attributes.push(self.name()?.to_owned());
                self.expect(">")?;
            }
            if !self.accept(",") {
                return Ok((names, attributes));
            }
        }
    }

    /// Reads the values of a `local` statement, if it has any.
    pub(super) fn local_values(&mut self, attributes: &[String]) -> Parsed {
        if self.accept("=") {
            self.expression_list()?;
        }
        // An error in `__close` replaces the error that is passing. The watch is closed first, and sees that one.
        if attributes.iter().any(|attribute| attribute == "close") {
            self.edit(self.last(), Side::After, "local $watching <close> = $watch;");
        }
        Ok(())
    }

    fn local_statement(&mut self) -> Parsed {
        let (_, attributes) = self.local_names()?;
        self.local_values(&attributes)
    }

    fn return_statement(&mut self) -> Parsed {
        self.advance();
        let first = self.next;
        if !self.is_block_end() && self.peek() != ";" && self.expression_list()? == Shape::LibraryCall {
            self.wrap(first, "$same(", ")");
        }
        Ok(())
    }
}
