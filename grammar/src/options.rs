//! The switches for forms that have two meanings.

/// How to read a script. The default is Torque3D 3's way.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Options {
    /// What `\c0` to `\c6` stand for.
    pub colors: ColorCodes,
    /// Whether a `///` comment can be the body of an `if` or a loop.
    pub doc_comments: DocComments,
    /// Whether `assert` and the names of field types are special.
    pub keywords: Keywords,
    /// The greatest depth of the tree, in which each pair of parentheses counts as a level.
    pub max_nesting: usize,
}

impl Default for Options {
    fn default() -> Self {
        Self {
            colors: ColorCodes::default(),
            doc_comments: DocComments::default(),
            keywords: Keywords::default(),
            max_nesting: 2_500,
        }
    }
}

/// The bytes of the color escapes.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum ColorCodes {
    /// `\c0` to `\c6` are bytes 2 to 8.
    FromByte2,
    /// `\c0` to `\c6` are bytes 1 to 7, and a leading `\c0` is 2, 1.
    #[default]
    FromByte1,
}

/// What a `///` comment is. Either way it may stand anywhere.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum DocComments {
    /// A comment like any other.
    Ignored,
    /// An empty statement: the code after it is not the body of a braceless `if` or loop.
    #[default]
    Statements,
}

/// Words that are ordinary names in one engine and not in another, in the same position.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Keywords {
    /// `assert(test)` calls a function, and `TypeF32` and its kin are bare words.
    Basic,
    /// `assert(test)` is an assertion, and `TypeF32` and its kin are not values.
    #[default]
    WithAssertAndTypes,
}
