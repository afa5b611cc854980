//! Rewrites Lua source before it is compiled, so that it pays for its work and can use Torque's objects.
//!
//! Lua's own hook cannot do this. It is off inside message handlers and while an error leaves the hook, and it counts
//! the comparison of two long strings as one instruction. Nor can `__index` tell `gate.width` from `gate:width()`.
//!
//! The rewriter only inserts text, on the same lines, so Lua's line numbers stay true. What it inserts calls the
//! functions of `scripts/support.lua`, which every chunk gets as upvalues. Lua has accepted the source beforehand,
//! which bounds its nesting and so the recursion here.

mod assignments;
mod expressions;
mod lexer;
mod reload;
mod statements;

use std::collections::{HashMap, HashSet};

use lexer::{Kind, Token};
use tscript::Feature;

/// The start of every name that the rewriter adds. In inserted text it is written `$`.
const PREFIX: &str = "__tscript_";

/// The chunk's own variables, and then the functions that `scripts/support.lua` returns.
const HEADER: &str = "local $steps, $locals, $spend, $long, $weigh, $select, $receiver, $owner, $same, $watch, \
                      $iterate, $restore, $check_call, $refuse_index = 0, ... return function(...)";

/// A chunk adds up its steps, and pays when they exceed this number.
const UNPAID_STEPS: usize = 256;
const TOKENS_PER_STEP: usize = 2;

/// A string of this many bytes is long, so that work on it is paid for. `scripts/support.lua` receives this number.
pub(crate) const LONG_STRING: usize = 4096;

pub(crate) struct Options<'o> {
    /// Whether only the definitions at the top level should run.
    pub(crate) is_reload: bool,
    /// The names of the library's functions that are written in Lua. A call of one is never made a tail call, because
    /// its errors and its relative paths need the caller's frame.
    pub(crate) library_names: &'o HashSet<String>,
}

pub(crate) struct Rewritten {
    /// A chunk that takes the table for its top-level locals and the support functions, and returns the top level.
    pub(crate) source: Vec<u8>,
    /// Each use of a feature that a policy can forbid, with its offset in the original source.
    pub(crate) features: Vec<(Feature, usize)>,
    pub(crate) has_long_string: bool,
}

/// The cause of a failure, and its offset in the source.
pub(crate) type Failure = (String, usize);
type Parsed<T = ()> = Result<T, Failure>;

/// Counts the tokens of any text, and those of them that Lua compiles to a jump which it keeps in a list.
pub(crate) fn count_tokens_and_jumps(source: &[u8]) -> (usize, usize) {
    lexer::tokens(source).fold((0, 0), |(tokens, jumps), token| {
        let is_jump =
            matches!(&source[token.start..token.end], b"and" | b"or" | b"elseif" | b"goto" | b"break" | b"::");
        (tokens + 1, jumps + usize::from(is_jump))
    })
}

pub(crate) fn rewrite(source: &[u8], options: &Options) -> Result<Rewritten, Failure> {
    let mut rewriter = Rewriter {
        source,
        options,
        tokens: lexer::tokens(source).collect(),
        next: 0,
        last_key: 0,
        edits: Vec::new(),
        cost: Cost::default(),
        features: Vec::new(),
        declarations: HashMap::new(),
    };
    let is_reserved = |token: &&Token| source[token.start..token.end].starts_with(PREFIX.as_bytes());
    if let Some(token) = rewriter.tokens.iter().find(is_reserved) {
        return Err((format!("names that begin with `{PREFIX}` are reserved"), token.start));
    }
    rewriter.block(Rewriter::top_level_statement)?;
    rewriter.expect("")?;
    let has_long_string = rewriter.tokens.iter().any(|token| token.end - token.start >= LONG_STRING);
    Ok(Rewritten { source: rewriter.output(), features: rewriter.features, has_long_string })
}

/// The work of running a stretch of code once, apart from the nested stretches that pay for themselves.
#[derive(Clone, Copy, Default)]
struct Cost {
    tokens: usize,
    /// The uses of `...`, each of which copies all the extra arguments.
    varargs: usize,
}

impl Cost {
    /// Returns the statements that pay this cost.
    fn payment(self) -> String {
        let steps = 1 + self.tokens / TOKENS_PER_STEP;
        let copies = if self.varargs > 0 { format!("+{}*$select('#',...)", self.varargs) } else { String::new() };
        format!("$steps=$steps+{steps}{copies} if $steps>{UNPAID_STEPS} then local n=$steps $steps=0 $spend(n) end;")
    }
}

/// Where an edit puts its text, relative to its token. The order is that of the output.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Side {
    Before,
    Instead,
    After,
}

struct Edit {
    token: usize,
    side: Side,
    text: String,
}

/// A recursive-descent parser that builds no tree, and records edits as it goes.
struct Rewriter<'r> {
    source: &'r [u8],
    options: &'r Options<'r>,
    tokens: Vec<Token>,
    /// The index of the next token.
    next: usize,
    /// The index of the `[` whose `]` was taken last.
    last_key: usize,
    edits: Vec<Edit>,
    cost: Cost,
    features: Vec<(Feature, usize)>,
    /// How often the top level has declared each list of local names.
    declarations: HashMap<String, usize>,
}

impl<'r> Rewriter<'r> {
    /// Returns the text of a name, a keyword or a symbol, `"literal"` for any other token, and nothing at the end.
    fn word(&self, index: usize) -> &'r str {
        match self.tokens.get(index) {
            None => "",
            Some(Token { kind: Kind::Number | Kind::String, .. }) => "\"literal\"",
            Some(token) => str::from_utf8(&self.source[token.start..token.end]).unwrap_or("\"literal\""),
        }
    }

    fn kind(&self, index: usize) -> Option<Kind> {
        self.tokens.get(index).map(|token| token.kind)
    }

    fn peek(&self) -> &'r str {
        self.word(self.next)
    }

    /// Returns the index of the token that was taken last.
    fn last(&self) -> usize {
        self.next.saturating_sub(1)
    }

    fn offset(&self) -> usize {
        self.tokens.get(self.next).map_or(self.source.len(), |token| token.start)
    }

    fn advance(&mut self) {
        self.next += 1;
        self.cost.tokens += 1;
    }

    fn accept(&mut self, word: &str) -> bool {
        let is_next = self.peek() == word;
        if is_next {
            self.advance();
        }
        is_next
    }

    fn unexpected<T>(&self) -> Parsed<T> {
        Err((format!("unexpected `{}`", self.peek()), self.offset()))
    }

    fn expect(&mut self, word: &str) -> Parsed {
        if self.accept(word) { Ok(()) } else { self.unexpected() }
    }

    fn name(&mut self) -> Parsed<&'r str> {
        if self.kind(self.next) != Some(Kind::Name) {
            return self.unexpected();
        }
        self.advance();
        Ok(self.word(self.last()))
    }

    fn note_feature(&mut self, feature: Feature) {
        self.features.push((feature, self.offset()));
    }

    fn edit(&mut self, token: usize, side: Side, text: impl Into<String>) {
        self.edits.push(Edit { token, side, text: text.into() });
    }

    /// Puts text around the tokens from `first` to the last one taken, outside of any earlier edits of them.
    fn wrap(&mut self, first: usize, before: impl Into<String>, after: impl Into<String>) {
        self.edit(first, Side::Before, before);
        self.edit(self.last(), Side::After, after);
    }

    fn output(&self) -> Vec<u8> {
        let mut edits: Vec<_> = self.edits.iter().zip(0_isize..).collect();
        edits.sort_unstable_by_key(|&(edit, age)| {
            (edit.token, edit.side, if edit.side == Side::Before { -age } else { age })
        });
        let expand = |text: &str| format!(" {} ", text.replace('$', PREFIX)).into_bytes();
        let (mut output, mut copied) = (expand(&format!("{HEADER} {}", self.cost.payment())), 0);
        for (edit, _) in edits {
            let Some(token) = self.tokens.get(edit.token) else { continue };
            let at = if edit.side == Side::After { token.end } else { token.start };
            output.extend(self.source.get(copied..at).unwrap_or_default());
            output.extend(expand(&edit.text));
            copied = if edit.side == Side::Before { at } else { token.end };
        }
        output.extend(&self.source[copied..]);
        output.extend(b"\nend");
        output
    }
}
