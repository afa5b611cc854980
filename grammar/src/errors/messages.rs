//! The message for each fault.

use super::{Fault, Problem, SyntaxError, SyntaxErrorKind};
use crate::ast::Span;
use crate::layout::{Item, Layout};
use crate::matcher::Rule;
use crate::{TokenKind, lossy_text};

const MAX_QUOTE_LENGTH: usize = 32;

fn invalid(span: Span, message: impl Into<String>) -> SyntaxError {
    let (message, kind) = (message.into(), SyntaxErrorKind::Invalid);
    SyntaxError { message, span, kind }
}

/// Describes an item for use in a message.
fn quote(item: Item<'_>) -> String {
    match (item.kind, item.text) {
        (None, _) => "the end of the script".into(),
        (Some(TokenKind::Text), _) => "a string".into(),
        (_, [byte]) if !byte.is_ascii_graphic() => format!("the byte 0x{byte:02X}"),
        (_, text) => {
            let shown = lossy_text(&text[..text.len().min(MAX_QUOTE_LENGTH)]);
            let more = if text.len() > MAX_QUOTE_LENGTH { "..." } else { "" };
            format!("`{shown}{more}`")
        }
    }
}

fn not_a_variable(word: Item<'_>) -> SyntaxError {
    invalid(word.span, format!("{} is not a variable: it lacks a `%` or a `$`", quote(word)))
}

/// Returns an error if the file starts in a way that is valid in C# but not in TorqueScript.
pub(super) fn csharp(layout: &Layout<'_>) -> Option<SyntaxError> {
    let [first, second] = [layout.item(0), layout.item(1)];
    let is_csharp = match first.text {
        b"using" | b"namespace" | b"public" | b"internal" | b"static" | b"partial" | b"class" | b"global" => {
            second.kind == Some(TokenKind::Word)
        }
        b"[" => second.text == b"assembly",
        b"#" => matches!(second.text, b"region" | b"nullable" | b"pragma"),
        _ => false,
    };
    is_csharp.then(|| invalid(first.span, super::LOOKS_LIKE_CSHARP))
}

pub(super) fn explain(fault: &Fault, layout: &Layout<'_>) -> SyntaxError {
    let site = Site::new(layout, fault.span.start);
    let too_deep = |span, limit| SyntaxError {
        kind: SyntaxErrorKind::TooDeep,
        ..invalid(span, format!("the code nests more than {limit} levels deep"))
    };
    let at_token = |message: &str| invalid(site.found.span, message);
    match fault.problem {
        Problem::Grammar { rule, parent, parent_start } => {
            (site.bad_token()).unwrap_or_else(|| site.rule_error(rule, parent, layout.index_at(parent_start)))
        }
        Problem::NoBody if site.found.text == b";" => {
            at_token("a `;` cannot be a body; remove it, or write `{}` for an empty one")
        }
        Problem::NoBody => site.bad_token().unwrap_or_else(|| site.expected("a statement or `{`")),
        Problem::AssignsToWord => not_a_variable(site.previous),
        Problem::NotAssignable => {
            let operator = quote(site.found);
            at_token(&format!("{operator} needs a variable or a field on its left"))
        }
        Problem::BadEscape => match layout.source.get(fault.span.start as usize + 1) {
            Some(b'x') => invalid(fault.span, "`\\x` takes two hexadecimal digits; a backslash is written `\\\\`"),
            _ => invalid(fault.span, "`\\c` takes a digit, `r`, `p` or `o`; a backslash is written `\\\\`"),
        },
        // The match of an expression includes the white space after it.
        Problem::NoEffect => invalid(
            Span { end: layout.before(layout.index_at(fault.span.end)).span.end, ..fault.span },
            "this value is not used; only a call, an assignment or a new object can be a statement",
        ),
        Problem::FieldTypeAsValue => {
            at_token(&format!("{} names a field type in Torque3D; put it in quotes", quote(site.found)))
        }
        Problem::ChildOfDatablock => at_token("a datablock cannot hold other objects"),
        Problem::EmptyPackage => at_token("a package needs at least one function"),
        Problem::FieldAfterChild => at_token("an object's fields must come before the objects inside it"),
        Problem::LabelAfterDefault => at_token("`default` must be the last label of a `switch`"),
        Problem::MisplacedList => {
            at_token("a list in braces can only be assigned to a field: `%object.field = {1, 2}`")
        }
        Problem::NoFirstCase => at_token("the body of a `switch` must start with a `case`"),
        Problem::NotOneClass => at_token("expected one class, then the object's name in parentheses"),
        Problem::SecondSource => at_token("a datablock can copy only one other"),
        Problem::Nul => invalid(fault.span, "a NUL byte cannot be part of a script; is the file binary?"),
        Problem::UnnamedFunction => at_token("this function has no name"),
        Problem::TooLong => invalid(fault.span, "the script is longer than 4 GB"),
        Problem::TooDeep(limit) => too_deep(site.found.span, limit),
        Problem::TooDeepToMatch(limit) => too_deep(layout.too_deep(site.index, limit).span, limit),
    }
}

/// The tokens on either side of a fault.
struct Site<'l, 's> {
    layout: &'l Layout<'s>,
    index: usize,
    found: Item<'s>,
    previous: Item<'s>,
}

impl<'l, 's> Site<'l, 's> {
    fn new(layout: &'l Layout<'s>, position: u32) -> Self {
        let index = layout.index_at(position);
        let (found, previous) = (layout.item(index), layout.before(index));
        Self { layout, index, found, previous }
    }

    fn at_end(&self) -> bool {
        self.found.kind.is_none()
    }

    /// Whether the token found is on the same line as the previous token.
    fn on_same_line(&self) -> bool {
        !self.at_end() && !self.found.starts_line
    }

    fn touches_previous(&self) -> bool {
        !self.at_end() && self.previous.span.end == self.found.span.start
    }

    fn after_previous(&self) -> Span {
        self.previous.span.after()
    }

    /// Returns an error that is `Incomplete` if the source ends here, since more input could fix it.
    fn maybe_incomplete(&self, span: Span, message: impl Into<String>) -> SyntaxError {
        let mut error = invalid(span, message);
        if self.at_end() && self.index > 0 {
            error.kind = SyntaxErrorKind::Incomplete;
        }
        error
    }

    fn expected(&self, wanted: &str) -> SyntaxError {
        let span = if self.on_same_line() || self.index == 0 { self.found.span } else { self.after_previous() };
        let after = if self.index > 0 { format!(" after {}", quote(self.previous)) } else { String::new() };
        self.maybe_incomplete(span, format!("expected {wanted}{after}, found {}", quote(self.found)))
    }

    /// Returns an error if the token found is invalid in any position.
    fn bad_token(&self) -> Option<SyntaxError> {
        let span = self.found.span;
        Some(match (self.found.kind?, self.found.text) {
            (TokenKind::UnclosedComment, _) => SyntaxError {
                kind: SyntaxErrorKind::Incomplete,
                ..invalid(Span { end: span.start + 2, ..span }, "this comment is never closed with `*/`")
            },
            (TokenKind::UnclosedText, _) => invalid(span, "this string is not closed before the end of its line"),
            (TokenKind::Unknown, b"$") => {
                invalid(span, "a variable's name must follow `$` directly and start with a letter or `_`")
            }
            (TokenKind::Unknown, b"\xE2\x80\x9C" | b"\xE2\x80\x9D" | b"\x93" | b"\x94") => {
                invalid(span, "a curly quote cannot enclose a string; use `\"`")
            }
            (TokenKind::Unknown, b"\xC2\xA0" | b"\xA0") => {
                invalid(span, "this is a no-break space; use an ordinary one")
            }
            (TokenKind::Unknown, b"\xEF\xBB\xBF") => {
                invalid(span, "an invisible byte order mark stands here; were two files joined?")
            }
            (TokenKind::Unknown, _) => {
                invalid(span, format!("{} can only stand in a string or a comment", quote(self.found)))
            }
            _ => return None,
        })
    }

    /// Returns the error for the error `rule`, matched inside a `parent` that starts at item `opener`.
    fn rule_error(&self, rule: Rule, parent: Rule, opener: usize) -> SyntaxError {
        let here = |message: &str| invalid(self.found.span, message);
        match rule {
            Rule::no_semicolon => self.foreign_syntax().unwrap_or_else(|| self.no_semicolon(parent, opener)),
            Rule::no_close_paren => self.foreign_syntax().unwrap_or_else(|| self.unclosed(")", parent, opener)),
            Rule::no_close_bracket => self.foreign_syntax().unwrap_or_else(|| self.unclosed("]", parent, opener)),
            Rule::no_close_brace if parent == Rule::list => self.unclosed("}", parent, opener),
            Rule::no_close_brace if !self.at_end() && !self.should_have_closed(opener) => {
                here(&format!("a {} cannot be declared inside braces", quote(self.found)))
            }
            Rule::no_close_brace => {
                let brace = self.layout.unclosed_brace(opener, self.index);
                self.maybe_incomplete(brace.span, "this `{` is never closed")
            }
            Rule::no_value => self.no_value(),
            Rule::no_name if self.found.kind == Some(TokenKind::Keyword) && self.on_same_line() => {
                here(&format!("{} is a keyword and cannot be a name", quote(self.found)))
            }
            Rule::no_name
                if self.previous.text == b"." && self.layout.before(self.index - 1).kind == Some(TokenKind::Number) =>
            {
                invalid(self.previous.span, "a decimal point needs a digit after it")
            }
            Rule::no_name => self.expected("a name"),
            Rule::no_variable => self.expected("a variable such as `%name`"),
            Rule::no_arguments if self.found.text == b"::" => here("a function has only one namespace"),
            Rule::no_arguments => {
                invalid(self.previous.span, "a name with `::` must be called; as a value, put it in quotes")
            }
            Rule::no_colon if parent == Rule::branch => self.expected("the `:` of this `?`"),
            Rule::no_colon => self.expected("`:`"),
            Rule::no_equals => self.expected("`=` and the field's value"),
            Rule::no_for_separator => self.expected("`;` between the parts of this `for`"),
            Rule::no_in => self.expected("`in`"),
            Rule::no_open_brace => self.expected("`{`"),
            Rule::no_open_paren => self.expected("`(`"),
            Rule::no_while => self.expected("the `while` of this `do`"),
            Rule::no_end => self.foreign_syntax().unwrap_or_else(|| self.expected("an operator")),
            Rule::not_a_field
                if self.found.kind == Some(TokenKind::Keyword) && self.layout.item(self.index + 1).text == b"=" =>
            {
                here(&format!("{} is a keyword and cannot be a field's name", quote(self.found)))
            }
            Rule::not_a_field => self.misplaced(opener, "an object holds only `field = value;` and `new` objects"),
            Rule::stray_brace => {
                let brace = self.layout.unopened_brace(self.index);
                invalid(brace.span, "this `}` has no `{`")
            }
            Rule::not_a_function => self.misplaced(opener, "a package holds only functions"),
            _ => self.stray(),
        }
    }

    /// Whether the braces at `opener` were meant to end before here.
    fn should_have_closed(&self, opener: usize) -> bool {
        let brace = self.layout.item(opener);
        let is_outdented = self.found.starts_line && self.found.indent.len() <= brace.indent.len();
        match brace.partner {
            None => is_outdented || matches!(self.found.text, b"function" | b"package"),
            Some(closer) => {
                is_outdented && (self.found.starts_declaration() || self.layout.item(closer).indent != brace.indent)
            }
        }
    }

    /// Returns the error for code that is not allowed in the braces at `opener`, which may only lack their `}`.
    fn misplaced(&self, opener: usize, rule: &str) -> SyntaxError {
        if self.should_have_closed(opener) {
            let brace = self.layout.unclosed_brace(opener, self.index);
            return invalid(brace.span, "this `{` is never closed");
        }
        invalid(self.found.span, format!("{rule}, not {}", quote(self.found)))
    }

    /// Returns an error for syntax from another language, found where an operator or a terminator was expected.
    fn foreign_syntax(&self) -> Option<SyntaxError> {
        let message = match (self.previous.kind?, self.previous.text, self.found.kind?, self.found.text) {
            _ if !self.on_same_line() => return None,
            (TokenKind::Number, _, TokenKind::Word, _) if self.touches_previous() => {
                "a number cannot have letters after it"
            }
            (_, b"]", _, b"[") => "indices share one pair of brackets: `[1, 2]`",
            (_, _, TokenKind::Word, b"and" | b"AND") => "`and` is written `&&`",
            (_, _, _, b"or" | b"OR") => "outside a `case`, `or` is written `||`",
            (TokenKind::Text, _, TokenKind::Text | TokenKind::Variable, _)
            | (TokenKind::Variable, _, TokenKind::Text, _) => "missing an operator such as `@`, or a `,`, before this",
            _ => return None,
        };
        Some(invalid(self.found.span, message))
    }

    fn no_semicolon(&self, parent: Rule, start: usize) -> SyntaxError {
        let (first, second) = (self.layout.item(start), self.layout.item(start + 1));
        let is_lone_word = parent == Rule::simple && first.kind == Some(TokenKind::Word) && self.index == start + 1;
        if is_lone_word && self.found.text == b"[" {
            return not_a_variable(first);
        }
        if is_lone_word && self.on_same_line() {
            return invalid(first.span, format!("{} does not start a statement{}", quote(first), keyword_hint(first)));
        }
        if parent == Rule::simple && first.kind == Some(TokenKind::Word) && second.text == b"(" {
            let body = match self.found.kind {
                _ if self.found.text == b"{" => Some("block"),
                Some(TokenKind::Word | TokenKind::Keyword | TokenKind::Variable)
                    if resembles_control_keyword(first) =>
                {
                    Some("body")
                }
                _ => None,
            };
            if let Some(body) = body {
                let (name, hint) = (quote(first), keyword_hint(first));
                return invalid(first.span, format!("a call of {name} cannot have a {body}{hint}"));
            }
        }
        if self.on_same_line() && matches!(self.found.text, b")" | b"]") {
            return self.stray();
        }
        if self.on_same_line() && self.found.kind == Some(TokenKind::Symbol) && self.found.text != b"}" {
            return self.expected("`;`");
        }
        let mut statement = self.layout.from(start).take(self.index.saturating_sub(start));
        let what = match parent {
            Rule::field => "field",
            Rule::child => "object",
            Rule::datablock => "datablock",
            Rule::package => "package",
            Rule::simple if self.previous.text == b"}" || matches!(first.text, b"new" | b"singleton") => "object",
            Rule::simple if statement.any(|(_, item)| item.text == b"=") => "assignment",
            Rule::simple if self.previous.text == b")" => "call",
            _ => "statement",
        };
        let mut error = invalid(self.after_previous(), format!("missing `;` after this {what}"));
        if self.at_end() && self.layout.ends_in_brackets() {
            error.kind = SyntaxErrorKind::Incomplete;
        }
        error
    }

    fn unclosed(&self, closer: &str, parent: Rule, opener: usize) -> SyntaxError {
        let bracket = self.layout.item(opener);
        if self.at_end() || matches!(self.found.text, b";" | b"{" | b"}") || bracket.partner.is_none() {
            let message = format!("this {} is never closed", quote(bracket));
            return self.maybe_incomplete(bracket.span, message);
        }
        match parent {
            // The last part of a `for` and the first argument may be left out, so the grammar expected the closing bracket.
            _ if parent != Rule::parameters && matches!(self.previous.text, b"(" | b";") => self.no_value(),
            Rule::arguments | Rule::parameters | Rule::indices | Rule::list => {
                self.expected(&format!("`,` or `{closer}`"))
            }
            _ => self.expected(&format!("an operator or `{closer}`")),
        }
    }

    fn no_value(&self) -> SyntaxError {
        let message = match (self.previous.text, self.found.text) {
            (_, b"++" | b"--") => return self.stray(),
            (_, b"+") => "there is no unary `+`".into(),
            (b"@", b"=") => "there is no `@=`; write `%text = %text @ ...`".into(),
            (b"==" | b"!=", b"=") => "numbers are compared with `==` and `!=`, text with `$=` and `!$=`".into(),
            _ if self.found.kind == Some(TokenKind::Keyword) && self.on_same_line() => {
                format!("{} is a keyword; as a value, put it in quotes", quote(self.found))
            }
            _ => return self.expected("a value"),
        };
        invalid(self.found.span, message)
    }

    fn stray(&self) -> SyntaxError {
        let found = quote(self.found);
        let message = match self.found.text {
            b";" if self.previous.text == b"}" => "no `;` follows the `}` of a function or a block".into(),
            b";" if self.previous.text == b")" => "no `;` follows `do ... while (...)`".into(),
            b";" => "this `;` ends no statement".into(),
            b"{" => "a block must belong to a function, an `if` or a loop".into(),
            b")" | b"]" => format!("this {found} closes nothing"),
            b"else" => "this `else` follows no `if`".into(),
            b"case" | b"default" => format!("this {found} is not directly inside a `switch`"),
            b"++" | b"--" => format!("{found} goes after its variable"),
            _ => format!("a statement cannot start with {found}"),
        };
        invalid(self.found.span, message)
    }
}

/// Whether a word before parentheses was probably meant to start a branch or a loop.
fn resembles_control_keyword(word: Item<'_>) -> bool {
    matches!(&*word.text.to_ascii_lowercase(), b"if" | b"elseif" | b"elif" | b"while")
}

/// Suggests what to write instead of a word that was probably meant as a keyword.
fn keyword_hint(word: Item<'_>) -> String {
    let lower = word.text.to_ascii_lowercase();
    match &*lower {
        b"elseif" | b"elif" => "; write `else if`".into(),
        b"var" | b"let" | b"local" | b"int" | b"float" | b"bool" | b"string" => {
            "; variables need no declaration".into()
        }
        _ if crate::words::is_reserved(&lower) => {
            format!("; the keyword is `{}`", lossy_text(&lower))
        }
        _ => String::new(),
    }
}
