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

/// Which text is read as a 64-bit float when it is used as a number. Any other is rounded to 32 bits.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum DoubleText {
    /// No text is.
    None,
    /// The text of a field is.
    Fields,
    /// The text of a field, a literal, a concatenation and a call's result is.
    AllButVariables,
}

/// The static type of `c ? a : b`.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum ConditionalType {
    /// The type of `a`.
    OfFirstBranch,
    /// Always text.
    Text,
    /// The type of `a` if `b` has it too, and otherwise text.
    OfBothBranches,
}

/// Which fields select the words of a value that is not an object.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Components {
    /// No field does.
    None,
    /// `.x` to `.w` and `.r` to `.a` select one word each.
    Letters,
    /// So do `.width`, `.height` and a number such as `._5`, and `.count` reads the number of words.
    LettersAndNames,
    /// The letters, `.u` and `.v` can also be read in any combination, such as `.xy`.
    Swizzles,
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
    /// `==`, `<` and `<=` hold if an operand is a NaN, and a NaN is false as a condition.
    pub nan_is_less_and_equal: bool,
    /// The static type of `c ? a : b`.
    pub conditional_type: ConditionalType,
    /// `if` reads a condition that is not statically a number as a boolean. Otherwise it reads it as a float.
    pub if_tests_text: bool,
    /// The result of a call or an operator is not converted when it is passed, returned or handed on by `&&`, `||` or
    /// an assignment to a field.
    pub results_keep_type: bool,
    /// A variable modulo a literal 2, 4 or 8 is computed with a bit mask.
    pub masks_small_modulo: bool,
    /// The statement `a = b;` keeps the type of a lone variable `b`, reads `b` last, and leaves `a` as it
    /// is if `b` does not exist.
    pub copies_keep_type: bool,
    /// Which text is read as a 64-bit float.
    pub double_text: DoubleText,
    /// A field that is used as an integer is read with 64 bits.
    pub fields_read_as_long: bool,
    /// A script call's result, and a built-in's argument, become integers by way of a 32-bit float.
    pub calls_convert_through_float: bool,
    /// A function that returns no value yields the result of its last call or assignment of text.
    pub functions_yield_last_text: bool,
    /// An `eval` that returns no value yields the result of its last call or assignment of text.
    pub eval_yields_last_text: bool,
    /// Which fields select the words of a value that is not an object.
    pub components: Components,
    /// `%this` is the object's id even if the method was called on its name.
    pub this_is_id: bool,
    /// A built-in method reached by `Parent::` acts on its first argument, not on the running object.
    pub parent_uses_argument: bool,
    /// Deactivating a package also deactivates the packages that were activated after it.
    pub packages_are_a_stack: bool,
    /// A package can be activated before it is defined.
    pub activates_undefined_packages: bool,
    /// The built-ins that only a package can replace, as `name` or `Class::name`, separated by white space.
    pub final_builtins: &'static str,
}
