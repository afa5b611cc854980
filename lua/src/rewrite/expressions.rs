//! Rewrites expressions. Operations that can work on a long string pay for it, and a method call announces itself.

use super::{Kind, LONG_STRING, Parsed, Rewriter};

const COMPARISON: u8 = 3;
const CONCATENATION: u8 = 9;
const UNARY: u8 = 12;

/// What the rewriter needs to know about an expression.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Shape {
    /// A short literal, a constructor, or the result of arithmetic or of a comparison.
    NoLongString,
    Variable,
    /// A call of a name that one of the library's functions has, or of a class.
    LibraryCall,
    Other,
}

/// Returns how tightly a binary operator binds its left and its right operand.
fn priorities(operator: &str) -> Option<(u8, u8)> {
    let both = match operator {
        "or" => 1,
        "and" => 2,
        "<" | ">" | "<=" | ">=" | "==" | "~=" => COMPARISON,
        "|" => 4,
        "~" => 5,
        "&" => 6,
        "<<" | ">>" => 7,
        ".." => CONCATENATION,
        "+" | "-" => 10,
        "*" | "/" | "//" | "%" => 11,
        "^" => return Some((14, 13)),
        _ => return None,
    };
    Some((both, both))
}

impl Rewriter<'_> {
    /// Reads expressions with commas between them. The shape of more than one is [`Shape::Other`].
    pub(super) fn expression_list(&mut self) -> Parsed<Shape> {
        let mut shape = self.expression()?;
        while self.accept(",") {
            self.expression()?;
            shape = Shape::Other;
        }
        Ok(shape)
    }

    pub(super) fn expression(&mut self) -> Parsed<Shape> {
        self.operation(0)
    }

    /// Reads an operand, and the operators after it that bind more tightly than `limit`.
    fn operation(&mut self, limit: u8) -> Parsed<Shape> {
        let first = self.next;
        let mut shape = if matches!(self.peek(), "not" | "-" | "#" | "~") {
            self.advance();
            self.operation(UNARY).map(|_| Shape::NoLongString)?
        } else {
            self.operand()?
        };
        while let Some((left, right)) = priorities(self.peek()).filter(|&(left, _)| left > limit) {
            self.advance();
            let second = self.next;
            let other = self.operation(right)?;
            match (left, shape, other) {
                (COMPARISON, Shape::NoLongString, _) | (COMPARISON, _, Shape::NoLongString) => {}
                (COMPARISON, Shape::Variable, _) => self.weigh_variable(first),
                (COMPARISON, ..) => self.weigh(second, other),
                (CONCATENATION, ..) if self.peek() != ".." => self.weigh(first, Shape::Other),
                _ => {}
            }
            shape = if left < COMPARISON || left == CONCATENATION { Shape::Other } else { Shape::NoLongString };
        }
        Ok(shape)
    }

    /// Makes the expression that has just been read pay for its value, if that is a long string.
    fn weigh(&mut self, first: usize, shape: Shape) {
        match shape {
            Shape::NoLongString => {}
            Shape::Variable => self.weigh_variable(first),
            Shape::LibraryCall | Shape::Other => self.wrap(first, "$weigh(", ")"),
        }
    }

    /// Weighs a variable, without a call as long as no long string has been made.
    fn weigh_variable(&mut self, token: usize) {
        let name = self.word(token);
        self.edit(token, super::Side::Instead, format!("($long.exists and $weigh({name}) or {name})"));
    }

    fn operand(&mut self) -> Parsed<Shape> {
        let literal = self.tokens.get(self.next).filter(|token| matches!(token.kind, Kind::Number | Kind::String));
        let shape = match (literal, self.peek()) {
            (Some(token), _) if token.end - token.start >= LONG_STRING => Shape::Other,
            (Some(_), _) | (_, "nil" | "true" | "false") => Shape::NoLongString,
            (_, "...") => {
                self.cost.varargs += 1;
                Shape::Other
            }
            (_, "{") => return self.constructor().map(|()| Shape::NoLongString),
            (_, "function") => {
                self.function_keyword();
                return self.function_body().map(|()| Shape::NoLongString);
            }
            _ => return self.suffixed(),
        };
        self.advance();
        Ok(shape)
    }

    /// Reads a variable or a parenthesis, and the indices and the calls that follow it.
    pub(super) fn suffixed(&mut self) -> Parsed<Shape> {
        let first = self.next;
        let mut shape = if self.accept("(") {
            let inner = self.expression()?;
            self.expect(")")?;
            if inner == Shape::NoLongString { inner } else { Shape::Other }
        } else {
            self.name().map(|_| Shape::Variable)?
        };
        loop {
            let name = if self.kind(self.last()) == Some(Kind::Name) { self.word(self.last()) } else { "" };
            shape = match self.peek() {
                "." => {
                    self.advance();
                    self.name().map(|_| Shape::Other)?
                }
                "[" => self.key().map(|()| Shape::Other)?,
                ":" => {
                    self.wrap(first, "$receiver(", format!(",'{name}')"));
                    self.advance();
                    let method = self.name()?;
                    self.arguments(method)?
                }
                "{" if shape == Shape::Variable && name.starts_with(char::is_uppercase) => {
                    self.wrap(first, "$owner(", format!(",'{name}')"));
                    self.constructor().map(|()| Shape::LibraryCall)?
                }
                "(" | "{" => self.arguments(name)?,
                _ if self.kind(self.next) == Some(Kind::String) => self.arguments(name)?,
                _ => return Ok(shape),
            };
        }
    }

    fn arguments(&mut self, callee: &str) -> Parsed<Shape> {
        if !self.accept("(") {
            self.operand()?;
        } else if !self.accept(")") {
            self.expression_list()?;
            self.expect(")")?;
        }
        Ok(if self.options.library_names.contains(callee) { Shape::LibraryCall } else { Shape::Other })
    }

    /// Reads `[key]`. A table compares a long key with those that it has.
    fn key(&mut self) -> Parsed {
        self.advance();
        let first = self.next;
        let shape = self.expression()?;
        self.weigh(first, shape);
        self.last_key = first - 1;
        self.expect("]")
    }

    fn constructor(&mut self) -> Parsed {
        self.advance();
        while !self.accept("}") {
            if self.peek() == "[" {
                self.key()?;
            } else if self.word(self.next + 1) == "=" {
                self.name()?;
            }
            self.accept("=");
            self.expression()?;
            _ = self.accept(",") || self.accept(";");
        }
        Ok(())
    }
}
