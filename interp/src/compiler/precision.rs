//! Every rule about where a value is narrowed or passes through text.
//!
//! The engines decide conversions when they compile, from the static type of an expression and
//! the type that its context requests. `docs/language.md` describes what scripts see.

use smallvec::SmallVec;
use tscript_grammar::ast::*;
use tscript_sim::{Number, Precision, Value, number};

use super::Compiler;
use super::operators::{last_operator, operands};
use crate::bytecode::{Convert, Slot};
use tscript_engines::{LocalKind, Passing};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Type {
    Int,
    Float,
    Text,
}

impl Type {
    /// What an operator requests of its operands.
    pub(super) fn of_operands(op: BinaryOp) -> Type {
        use BinaryOp::*;
        match op {
            Mul | Div | Add | Sub | Lt | Le | Gt | Ge | Eq | Ne => Type::Float,
            Rem | Shl | Shr | BitAnd | BitXor | BitOr | And | Or => Type::Int,
            Join | JoinSpace | JoinTab | JoinNewline | TextEq | TextNe => Type::Text,
        }
    }

    pub(super) fn of_result(op: BinaryOp) -> Type {
        use BinaryOp::*;
        match op {
            Mul | Div | Add | Sub => Type::Float,
            Join | JoinSpace | JoinTab | JoinNewline => Type::Text,
            _ => Type::Int,
        }
    }
}

/// What a context wants of an expression.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Want {
    /// An operand, which its instruction will read as this type.
    Read(Type),
    /// A value that is of this type, and is then narrowed so.
    Hold(Type, Convert),
    /// A lone variable with whatever type it has, narrowed so.
    Copy(Convert),
}

impl Want {
    pub(super) const TEXT: Want = Want::Hold(Type::Text, Convert::Keep);

    pub(super) fn request(self) -> Type {
        match self {
            Want::Read(request) | Want::Hold(request, _) => request,
            Want::Copy(_) => Type::Text,
        }
    }
}

/// Where a value comes from, which decides how it is converted.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Origin {
    /// An operator or a literal.
    Computed(Type),
    Local(Slot),
    Variable,
    Field,
    Call,
}

/// Where a value is handed over.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Route {
    Argument,
    Result,
}

impl Compiler<'_> {
    pub(super) fn static_type(&mut self, mut expression: &Expr) -> Option<Type> {
        loop {
            return Some(match &expression.kind {
                ExprKind::Decimal(_) | ExprKind::Hex(_) | ExprKind::Bool(_) => Type::Int,
                ExprKind::Object(_) | ExprKind::Child(_) => Type::Int,
                ExprKind::Float(_) | ExprKind::Unary(UnaryOp::Negate, _) => Type::Float,
                ExprKind::Unary(..) => Type::Int,
                ExprKind::Chain(chain) => Type::of_result(chain.rest.last()?.0),
                ExprKind::Read(_) if self.rules.language.locals == LocalKind::Named => return None,
                ExprKind::Read(_) => return self.lone_local(expression).and_then(|slot| self.local_type(slot)),
                ExprKind::Conditional(choice) if !self.rules.language.conditionals_are_text => {
                    expression = &choice.then;
                    continue;
                }
                ExprKind::Assign(assign) => match (&assign.change, &assign.place) {
                    (Change::Set(_) | Change::SetList(_), Place::Field(_)) | (Change::SetList(_), _) => Type::Text,
                    (Change::Set(value), _) => {
                        expression = value;
                        continue;
                    }
                    (Change::Update(op, _), _) => Type::of_result(*op),
                    (Change::Increment | Change::Decrement, _) => Type::Float,
                },
                _ => Type::Text,
            });
        }
    }

    /// What `if` and the loops request of their test. A local that has changed its type since
    /// an earlier turn of a loop is not converted back, as Torque3D 4 would.
    pub(super) fn test_request(&mut self, test: &Expr) -> Type {
        let is_int = !matches!(test.kind, ExprKind::Read(_)) && self.static_type(test) == Some(Type::Int);
        if is_int { Type::Int } else { Type::Float }
    }

    /// What `!` requests of its operand.
    pub(super) fn not_request(&mut self, operand: &Expr) -> Type {
        match self.static_type(operand) {
            Some(Type::Float | Type::Text) => Type::Float,
            Some(Type::Int) | None => Type::Int,
        }
    }

    /// Whether `&&` and `||` give this operand as it is, and not as an integer.
    pub(super) fn is_kept_by_logic(&self, operand: &Expr) -> bool {
        self.rules.language.logic_keeps_results
            && match &operand.kind {
                ExprKind::Call(_) | ExprKind::Unary(UnaryOp::Negate, _) => true,
                ExprKind::Chain(chain) if Type::of_result(last_operator(chain)) == Type::Int => {
                    self.keeps_deciding_operand(operand)
                }
                ExprKind::Chain(chain) => chain.rest.len() > 1 || self.folded_start(chain).is_none(),
                _ => false,
            }
    }

    /// Whether it is an `&&` or an `||` that may give something other than an integer.
    pub(super) fn keeps_deciding_operand(&self, expression: &Expr) -> bool {
        let ExprKind::Chain(chain) = &expression.kind else { return false };
        matches!(last_operator(chain), BinaryOp::And | BinaryOp::Or)
            && tscript_grammar::with_stack(|| operands(chain).any(|operand| self.is_kept_by_logic(operand)))
    }

    pub(super) fn passing(&mut self, value: &Expr, route: Route) -> Want {
        if self.rules.language.passing == Passing::AsText || self.keeps_deciding_operand(value) {
            return Want::TEXT;
        }
        match (self.static_type(value), self.rules.language.passing) {
            (None, _) => Want::TEXT,
            _ if matches!(value.kind, ExprKind::Read(_)) => Want::Copy(Convert::Keep),
            (Some(Type::Text), _) => Want::TEXT,
            // A built-in takes all the bits, so the call narrows these when it finds a script.
            (Some(Type::Int), _) if route == Route::Argument => Want::Hold(Type::Int, Convert::Keep),
            (Some(number), Passing::Narrow) => Want::Hold(number, Convert::Narrow),
            (Some(number), _) => Want::Hold(number, Convert::Keep),
        }
    }

    /// Whether an argument may be an integer that its function must narrow.
    pub(super) fn is_narrowed_on_entry(&self, argument: &Expr, want: Want) -> bool {
        let is_small = match &argument.kind {
            ExprKind::Decimal(number) => *number <= Number::SMALL.into(),
            other => matches!(other, ExprKind::Bool(_) | ExprKind::Object(_)),
        };
        self.rules.language.passing == Passing::Narrow && want.request() == Type::Int && !is_small
    }

    /// What a variable keeps of a number.
    pub(super) fn storing(&self, place: &Place) -> Convert {
        match place {
            Place::Field(_) => self.to_text(),
            Place::Variable(Variable { scope: Scope::Local, .. })
                if self.rules.language.locals == LocalKind::Register =>
            {
                Convert::Keep
            }
            _ => Convert::Variable,
        }
    }

    /// What an assignment to a variable wants of its value. `outer` is what is wanted of the
    /// assignment itself, unless it is a statement.
    pub(super) fn assigning(&mut self, value: &Expr, outer: Option<Want>, narrow: Convert) -> Want {
        let is_variable = matches!(value.kind, ExprKind::Read(Place::Variable(_) | Place::Element(_)));
        match (self.static_type(value), outer) {
            (Some(_), _) if is_variable => Want::Copy(narrow),
            (Some(known), _) => Want::Hold(known, narrow),
            (None, Some(outer)) => Want::Hold(outer.request(), narrow),
            (None, None) if is_variable && self.rules.language.copies_keep_type => Want::Copy(Convert::Keep),
            (None, None) => Want::TEXT,
        }
    }

    pub(super) fn to_text(&self) -> Convert {
        if self.plain { Convert::Spell } else { Convert::Text }
    }

    /// The conversions, in order, that give a context what it wants.
    pub(super) fn conversions(&self, origin: Origin, want: Want) -> SmallVec<[Convert; 4]> {
        let mut steps = SmallVec::new();
        let is_variable = matches!(origin, Origin::Local(_) | Origin::Variable);
        if let Origin::Local(slot) = origin
            && want.request() == Type::Text
            && self.local_type(slot) == Some(Type::Int)
            && self.body.local_types[slot.index()].may_be_wide
        {
            steps.push(Convert::Low32);
        }
        let is_held = matches!(want, Want::Hold(..));
        steps.push(match (origin, want.request()) {
            (Origin::Computed(made), requested) if made == requested => Convert::Keep,
            (Origin::Field, Type::Text) => Convert::Keep,
            (_, Type::Text) if is_held => self.to_text(),
            (_, Type::Float) if is_variable => Convert::VariableFloat,
            (Origin::Field, Type::Float) if self.rules.language.fields_read_as_double => Convert::FieldDouble,
            (_, Type::Text | Type::Float) => Convert::Keep,
            (_, Type::Int) if is_variable => Convert::VariableInt,
            (Origin::Computed(Type::Float), Type::Int) if !is_held => Convert::Keep,
            (Origin::Call, Type::Int) if self.rules.language.calls_convert_through_float => Convert::IntThroughFloat,
            (_, Type::Int) => Convert::Int,
        });
        match want {
            Want::Hold(Type::Float, narrow) if origin != Origin::Computed(Type::Float) => {
                steps.extend([Convert::Float, narrow])
            }
            Want::Hold(Type::Text, _) | Want::Read(_) => {}
            Want::Hold(_, narrow) | Want::Copy(narrow) => steps.push(narrow),
        }
        steps.retain(|step| *step != Convert::Keep);
        steps
    }

    fn integer_bits(&self, literal: &ExprKind) -> Option<u32> {
        Some(match *literal {
            ExprKind::Decimal(number) if self.rules.language.decimals_saturate => number.min(i32::MAX as u64) as u32,
            ExprKind::Decimal(number) => number as u32,
            ExprKind::Hex(bits) => bits,
            ExprKind::Bool(truth) => truth.into(),
            _ => return None,
        })
    }

    /// The value of a number literal, as a float.
    pub(super) fn number_literal(&self, literal: &ExprKind) -> Option<f64> {
        match *literal {
            ExprKind::Float(float) if self.rules.language.float_literals_are_single => Some((float as f32).into()),
            ExprKind::Float(float) => Some(float),
            _ => Some((self.integer_bits(literal)? as i32).into()),
        }
    }

    /// A literal or a bare word as the requested type. A tagged string is one only as a number.
    pub(super) fn literal(&mut self, literal: &ExprKind, request: Type) -> Option<Value> {
        if let Some(bits) = self.integer_bits(literal) {
            return Some(match request {
                Type::Int => Value::from_int_result(bits.into(), &self.rules.numbers),
                Type::Float => Value::from_float((bits as i32).into()),
                Type::Text => self.text_constant(Number::digits(bits as i32).into()),
            });
        }
        let word;
        let text = match literal {
            ExprKind::Float(_) => return Some(self.float_literal(self.number_literal(literal)?, request)),
            ExprKind::Tagged(_) if request == Type::Text => return None,
            ExprKind::Text(text) | ExprKind::Tagged(text) => until_nul(text),
            ExprKind::Word(spelling) => {
                word = self.name(spelling);
                word.text()
            }
            _ => return None,
        };
        Some(match request {
            Type::Text if self.plain => text.into(),
            Type::Text => Value::recognize(text),
            _ if text.eq_ignore_ascii_case(b"true") => self.float_literal(1.0, request),
            // Adding 0 takes the sign from "-0".
            _ => self.float_literal(f64::from(number::parse_float(text) as f32) + 0.0, request),
        })
    }

    pub(super) fn float_literal(&self, float: f64, request: Type) -> Value {
        let precision: Precision = self.rules.language.literal_precision;
        match request {
            Type::Int => Value::from_int_result((float as i64 as u32).into(), &self.rules.numbers),
            Type::Float => Value::from_float(float),
            Type::Text => self.text_constant(Value::print_float(float, precision)),
        }
    }

    fn text_constant(&self, text: Value) -> Value {
        self.to_text().apply(&text, &self.rules.numbers)
    }
}

/// The engines' strings end at a zero byte.
pub(super) fn until_nul(text: &[u8]) -> &[u8] {
    &text[..memchr::memchr(0, text).unwrap_or(text.len())]
}
