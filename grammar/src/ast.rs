//! The syntax tree, which borrows its text from the source. Operator chains and `else if` chains are
//! flat, so the depth of the tree is the real nesting of the script. Parentheses leave no node.

// A node's variants and fields are named after the syntax that its comment shows.
#![allow(missing_docs)]

use std::borrow::Cow;

/// A range of byte offsets in the source.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Span {
    pub start: u32,
    pub end: u32,
}

impl Span {
    /// Returns the empty span at the end of this span.
    pub(crate) fn after(self) -> Self {
        Self { start: self.end, ..self }
    }
}

/// An identifier as it was spelled. A variable's name has no `%` or `$`.
#[derive(Clone, Debug, PartialEq)]
pub struct Name<'s> {
    pub text: Cow<'s, str>,
    pub span: Span,
}

pub type Block<'s> = Vec<Stmt<'s>>;

#[derive(Clone, Debug, PartialEq)]
pub struct Stmt<'s> {
    pub kind: StmtKind<'s>,
    pub span: Span,
}

#[derive(Clone, Debug, PartialEq)]
pub enum StmtKind<'s> {
    Expr(Expr<'s>),
    /// `if (a) {} else if (b) {} else {}`
    If {
        arms: Vec<Arm<'s>>,
        otherwise: Option<Block<'s>>,
    },
    While {
        test: Expr<'s>,
        body: Block<'s>,
    },
    DoWhile {
        body: Block<'s>,
        test: Expr<'s>,
    },
    For(Box<For<'s>>),
    Foreach(Box<Foreach<'s>>),
    Switch(Box<Switch<'s>>),
    Break,
    Continue,
    Return(Option<Expr<'s>>),
    Function(Box<Function<'s>>),
    Package {
        name: Name<'s>,
        functions: Vec<Function<'s>>,
    },
}

/// A test and the block that it guards.
#[derive(Clone, Debug, PartialEq)]
pub struct Arm<'s> {
    pub test: Expr<'s>,
    pub body: Block<'s>,
}

#[derive(Clone, Debug, PartialEq)]
pub struct For<'s> {
    pub init: Option<Expr<'s>>,
    pub test: Option<Expr<'s>>,
    pub step: Option<Expr<'s>>,
    pub body: Block<'s>,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Foreach<'s> {
    pub kind: ForeachKind,
    pub variable: Variable<'s>,
    pub source: Expr<'s>,
    pub body: Block<'s>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ForeachKind {
    /// `foreach`
    Members,
    /// `foreach$`
    Words,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Switch<'s> {
    pub kind: SwitchKind,
    pub subject: Expr<'s>,
    pub cases: Vec<Case<'s>>,
    pub default: Option<Block<'s>>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum SwitchKind {
    /// `switch`
    Number,
    /// `switch$`
    Text,
}

/// `case a or b: body`
#[derive(Clone, Debug, PartialEq)]
pub struct Case<'s> {
    pub labels: Vec<Expr<'s>>,
    pub body: Block<'s>,
}

/// `function namespace::name(parameters) { body }`
#[derive(Clone, Debug, PartialEq)]
pub struct Function<'s> {
    pub namespace: Option<Name<'s>>,
    pub name: Name<'s>,
    pub parameters: Vec<Parameter<'s>>,
    pub body: Block<'s>,
    pub span: Span,
}

/// `%name`, `%name?` or `%name = default`
#[derive(Clone, Debug, PartialEq)]
pub struct Parameter<'s> {
    pub variable: Variable<'s>,
    /// Whether a `?` follows the name. The mark is only for readers, since any argument may be left out.
    pub is_optional: bool,
    /// The value that the parameter takes if a call passes no argument for it.
    pub default: Option<Expr<'s>>,
}

impl<'s> From<Variable<'s>> for Parameter<'s> {
    fn from(variable: Variable<'s>) -> Self {
        Parameter { variable, is_optional: false, default: None }
    }
}

#[derive(Clone, Debug, PartialEq)]
pub struct Variable<'s> {
    pub scope: Scope,
    pub name: Name<'s>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Scope {
    /// `%name`
    Local,
    /// `$name`
    Global,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Expr<'s> {
    pub kind: ExprKind<'s>,
    pub span: Span,
}

impl Expr<'_> {
    /// Whether the expression can be a statement.
    pub fn has_effect(&self) -> bool {
        matches!(self.kind, ExprKind::Call(_) | ExprKind::Assign(_) | ExprKind::Object(_) | ExprKind::Assert { .. })
    }
}

#[derive(Clone, Debug, PartialEq)]
pub enum ExprKind<'s> {
    /// A decimal integer, saturated at `i64::MAX`. The dialect narrows it to 32 bits.
    Decimal(u64),
    /// The low 32 bits of a hexadecimal integer such as `0x1F`.
    Hex(u32),
    Bool(bool),
    Float(f64),
    /// `"text"`, with its escapes decoded.
    Text(Cow<'s, [u8]>),
    /// `'text'`, with its escapes decoded.
    Tagged(Cow<'s, [u8]>),
    /// A bare word.
    Word(Cow<'s, str>),
    Read(Place<'s>),
    Assign(Box<Assign<'s>>),
    Unary(UnaryOp, Box<Expr<'s>>),
    Chain(Box<Chain<'s>>),
    Conditional(Box<Conditional<'s>>),
    Call(Box<Call<'s>>),
    Child(Box<Child<'s>>),
    Object(Box<Object<'s>>),
    /// `function(parameters) { body }`
    Lambda {
        parameters: Vec<Parameter<'s>>,
        body: Block<'s>,
    },
    /// `assert(test, "message")`
    Assert {
        test: Box<Expr<'s>>,
        message: Option<Cow<'s, [u8]>>,
    },
    /// A placeholder for a missing or malformed expression. Only a script with errors has one.
    Error,
}

/// A variable, array element or field, which can be read and assigned.
#[derive(Clone, Debug, PartialEq)]
pub enum Place<'s> {
    Variable(Variable<'s>),
    Element(Box<Element<'s>>),
    Field(Box<Field<'s>>),
}

/// `$array[i, j]`
#[derive(Clone, Debug, PartialEq)]
pub struct Element<'s> {
    pub array: Variable<'s>,
    pub indices: Vec<Expr<'s>>,
}

/// `object.name`, or `object.name[i, j]`
#[derive(Clone, Debug, PartialEq)]
pub struct Field<'s> {
    pub object: Expr<'s>,
    pub name: Name<'s>,
    pub indices: Vec<Expr<'s>>,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Assign<'s> {
    pub place: Place<'s>,
    pub change: Change<'s>,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Change<'s> {
    /// `= value`
    Set(Expr<'s>),
    /// `= {a, b}`, on a field without indices.
    SetList(Vec<Expr<'s>>),
    /// A compound assignment, such as `+= value`.
    Update(BinaryOp, Expr<'s>),
    Increment,
    Decrement,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum UnaryOp {
    Negate,
    Not,
    Complement,
}

/// Operators of one precedence level, grouped to the left. `rest` is never empty.
#[derive(Clone, Debug, PartialEq)]
pub struct Chain<'s> {
    pub first: Expr<'s>,
    pub rest: Vec<(BinaryOp, Expr<'s>)>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum BinaryOp {
    Mul,
    Div,
    Rem,
    Add,
    Sub,
    Shl,
    Shr,
    /// `@`
    Join,
    /// `SPC`
    JoinSpace,
    /// `TAB`
    JoinTab,
    /// `NL`
    JoinNewline,
    /// `$=`
    TextEq,
    /// `!$=`
    TextNe,
    Lt,
    Le,
    Gt,
    Ge,
    Eq,
    Ne,
    BitAnd,
    BitXor,
    BitOr,
    And,
    Or,
}

/// `test ? then : otherwise`
#[derive(Clone, Debug, PartialEq)]
pub struct Conditional<'s> {
    pub test: Expr<'s>,
    pub then: Expr<'s>,
    pub otherwise: Expr<'s>,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Call<'s> {
    pub callee: Callee<'s>,
    pub name: Name<'s>,
    pub arguments: Vec<Expr<'s>>,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Callee<'s> {
    /// `name()`
    Function,
    /// `Namespace::name()`
    Namespace(Name<'s>),
    /// `Parent::name()`, in any letter case.
    Parent,
    /// `object.name()`
    Method(Expr<'s>),
}

/// `object->name` or `object-->name`
#[derive(Clone, Debug, PartialEq)]
pub struct Child<'s> {
    pub object: Expr<'s>,
    pub name: Expr<'s>,
    pub search: Search,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Search {
    /// `->`
    Members,
    /// `-->`
    Descendants,
}

/// `new Class(name : source, arguments) { fields children }`
#[derive(Clone, Debug, PartialEq)]
pub struct Object<'s> {
    pub keyword: ObjectKeyword,
    /// An [`ExprKind::Word`], unless the class was written `(expression)`.
    pub class: Expr<'s>,
    pub name: Option<ObjectName<'s>>,
    pub source: Option<Name<'s>>,
    pub arguments: Vec<Expr<'s>>,
    pub fields: Vec<FieldInit<'s>>,
    /// The nested objects, each an [`ExprKind::Object`].
    pub children: Vec<Expr<'s>>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ObjectKeyword {
    New,
    Singleton,
    Datablock,
}

#[derive(Clone, Debug, PartialEq)]
pub enum ObjectName<'s> {
    Global(Expr<'s>),
    /// `[name]`
    Internal(Expr<'s>),
}

/// `Type name[indices] = value;` in an object's body.
#[derive(Clone, Debug, PartialEq)]
pub struct FieldInit<'s> {
    pub type_name: Option<Name<'s>>,
    pub name: Name<'s>,
    pub indices: Vec<Expr<'s>>,
    pub value: Expr<'s>,
}
