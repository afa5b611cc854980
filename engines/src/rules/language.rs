//! Behaviours of the parser, the compiler and calls.

use tscript_grammar::{ColorCodes, DocComments, Keywords, Options};
use tscript_sim::Precision;

/// The forms of source that have two meanings.
#[derive(Clone, Copy)]
pub struct Syntax {
    /// The bytes that `\c0` to `\c6` stand for.
    pub colors: ColorCodes,
    /// Whether a `///` comment counts as a statement.
    pub doc_comments: DocComments,
    /// Whether `assert` and the names of field types are keywords.
    pub keywords: Keywords,
}

impl Syntax {
    /// Returns the parser's options for this syntax, with the default limit on nesting.
    pub fn options(self) -> Options {
        let Syntax { colors, doc_comments, keywords } = self;
        Options { colors, doc_comments, keywords, ..Options::default() }
    }
}

/// How a computed number is passed as an argument or a result.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Passing {
    /// As text, and so rounded to the engine's digits.
    AsText,
    /// In 32 bits.
    Narrow,
    /// In 64 bits.
    Wide,
}

/// What a plain `%local` is.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum LocalKind {
    /// A variable like a global, which `eval`, `exec` and `%a[1]` reach by name.
    Named,
    /// A 64-bit register that has the static type of its first assignment.
    Register,
}

/// How expressions, variables and calls are evaluated.
#[derive(Clone, Copy)]
pub struct LanguageRules {
    /// How a computed number is passed as an argument or a result.
    pub passing: Passing,
    /// What a plain `%local` is.
    pub locals: LocalKind,
    /// A float literal is rounded to 32 bits.
    pub float_literals_are_single: bool,
    /// The digits of a float literal that is used as text.
    pub literal_precision: Precision,
    /// `literal op literal` is itself a literal, and is 0 if it divides by zero.
    pub folds_literals: bool,
    /// A decimal literal saturates at 2^31 - 1. Otherwise the literal wraps.
    pub decimals_saturate: bool,
    /// The static type of `c ? a : b` is text. Otherwise it is the type of `a`.
    pub conditionals_are_text: bool,
    /// `&&` and `||` leave the result of a call, a sum or a concatenation unconverted until it is stored or tested.
    pub logic_keeps_results: bool,
    /// A variable modulo a literal 2, 4 or 8 is computed with a bit mask.
    pub masks_small_modulo: bool,
    /// The statement `a = b;` keeps the type of a lone variable `b`, and reads `b` last.
    pub copies_keep_type: bool,
    /// A field that is used as a number is read as a 64-bit float.
    pub fields_read_as_double: bool,
    /// A script call's result, and a built-in's argument, become integers by way of a 32-bit float.
    pub calls_convert_through_float: bool,
    /// A function that returns no value yields the result of its last call or assignment of text.
    pub functions_yield_last_text: bool,
    /// An `eval` that returns no value yields the result of its last call or assignment of text.
    pub eval_yields_last_text: bool,
    /// `.x` to `.w` and `.r` to `.a` select the words of a value that is not an object.
    pub components: bool,
    /// `%this` is the object's id even if the method was called on its name.
    pub this_is_id: bool,
    /// A built-in method reached by `Parent::` acts on its first argument, not on the running object.
    pub parent_uses_argument: bool,
    /// Deactivating a package also deactivates the packages that were activated after it.
    pub packages_are_a_stack: bool,
}
