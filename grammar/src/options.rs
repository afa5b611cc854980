//! Options for the syntax that engines interpret differently.

/// How to parse a script. The default matches Torque3D 3.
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
            // A browser gives WebAssembly about half a megabyte for its calls, and that stack cannot grow.
            max_nesting: if cfg!(target_family = "wasm") { 128 } else { 2_500 },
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

/// How a `///` comment is treated. With either setting, the comment may appear anywhere.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum DocComments {
    /// A comment like any other.
    Ignored,
    /// An empty statement: the code after the comment is not the body of a braceless `if` or loop.
    #[default]
    Statements,
}

/// Words that are ordinary names in one engine and not in another, in the same position.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Keywords {
    /// `assert(test)` calls a function, and field types such as `TypeF32` are bare words.
    Basic,
    /// `assert(test)` is an assertion, and field types such as `TypeF32` are not values.
    #[default]
    WithAssertAndTypes,
}
