//! Every rule about where a value is narrowed or converted to text.
//!
//! The engines choose conversions at compile time, from the static type of an expression and the type that its context
//! requests. This module makes the same choices. `docs/language.md` describes what scripts observe.

use smallvec::SmallVec;
use tscript_engines::{ConditionalType, DoubleText, LocalKind, Passing};
use tscript_grammar::ast::*;
use tscript_grammar::with_stack;
use tscript_sim::{Number, Precision, Value, number};

use super::Compiler;
use crate::bytecode::{Convert, Slot};

/// The static type of an expression, or the type that a context requests.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Type {
    Int,
    Float,
    Text,
}

impl Type {
    /// Returns the type that an operator requests of its operands.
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

/// What a context expects of an expression's value.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Expected {
    /// An operand that its instruction will read as this type. The value need not be converted beforehand if the
    /// instruction would get the same result.
    ReadAs(Type),
    /// A value that has been converted to this type, and then narrowed by this conversion.
    Converted(Type, Convert),
    /// A variable, a field or a literal that has been converted to this type, or any other result as it is.
    Requested(Type),
    /// A copy of a lone variable, which keeps its run-time type and is narrowed by this conversion.
    Copy(Convert),
}

impl Expected {
    pub(super) const TEXT: Expected = Expected::Converted(Type::Text, Convert::Keep);

    pub(super) fn requested_type(self) -> Type {
        match self {
            Expected::ReadAs(request) | Expected::Converted(request, _) | Expected::Requested(request) => request,
            Expected::Copy(_) => Type::Text,
        }
    }
}

/// What produced a value, which decides how the value is converted.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Producer {
    /// An operator or a literal, whose result has this type.
    Computed(Type),
    /// A local that has a slot.
    Local(Slot),
    /// A variable that is looked up by name.
    Variable,
    Field,
    /// A word of a list, as in `%list.x`.
    Word,
    /// A call, or an operator that hands on a result of any type.
    Call,
}

/// How a value passes between a caller and a callee.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum PassedAs {
    Argument,
    Result,
}

impl Compiler<'_> {
    /// Returns the type that the engines infer for an expression, or `None` if they infer none, as for most variables
    /// and all fields.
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
                ExprKind::Conditional(choice) => match self.rules.language.conditional_type {
                    ConditionalType::OfFirstBranch => {
                        expression = &choice.then;
                        continue;
                    }
                    ConditionalType::Text => Type::Text,
                    ConditionalType::OfBothBranches => with_stack(|| {
                        let first = self.static_type(&choice.then);
                        first.filter(|_| first == self.static_type(&choice.otherwise)).unwrap_or(Type::Text)
                    }),
                },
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

    /// Returns the type that `if`, `?:` and the loops request of their condition.
    ///
    /// A lone local is always tested as a float. Torque3D 4 would convert it back to its static type if its type had
    /// changed in an earlier iteration of a loop, and this compiler does not.
    pub(super) fn test_request(&mut self, test: &Expr) -> Type {
        let is_int = !matches!(test.kind, ExprKind::Read(_)) && self.static_type(test) == Some(Type::Int);
        if is_int { Type::Int } else { Type::Float }
    }

    /// Returns the type that `!` requests of its operand.
    pub(super) fn not_request(&mut self, operand: &Expr) -> Type {
        match self.static_type(operand) {
            Some(Type::Float | Type::Text) => Type::Float,
            Some(Type::Int) | None => Type::Int,
        }
    }

    /// Returns what an operator that hands an operand on expects of it, and what then produces the operator's value.
    pub(super) fn handed_on(&self, request: Type) -> (Expected, Producer) {
        match self.rules.language.results_keep_type {
            true => (Expected::Requested(request), Producer::Call),
            false => (Expected::Converted(request, Convert::Keep), Producer::Computed(request)),
        }
    }

    /// Returns what a call expects of an argument, or what `return` expects of its value.
    pub(super) fn expected_for_passing(&mut self, value: &Expr, passed_as: PassedAs) -> Expected {
        if self.rules.language.passing == Passing::AsText {
            return Expected::TEXT;
        }
        match (self.static_type(value), self.rules.language.passing) {
            (Some(_), _) if matches!(value.kind, ExprKind::Read(_)) => Expected::Copy(Convert::Keep),
            (None | Some(Type::Text), _) => self.handed_on(Type::Text).0,
            // A built-in receives all the bits, so the call narrows an integer only if it finds a script function.
            (Some(Type::Int), _) if passed_as == PassedAs::Argument => self.handed_on(Type::Int).0,
            (Some(number), Passing::Narrow) => Expected::Converted(number, Convert::Narrow),
            (Some(number), _) => Expected::Converted(number, Convert::Keep),
        }
    }

    /// Returns whether an argument may be an integer that must be narrowed on entry to a script function.
    pub(super) fn is_narrowed_on_entry(&self, argument: &Expr, expected: Expected) -> bool {
        let is_small = match &argument.kind {
            ExprKind::Decimal(number) => *number <= Number::SMALL.into(),
            other => matches!(other, ExprKind::Bool(_) | ExprKind::Object(_)),
        };
        self.rules.language.passing == Passing::Narrow && expected.requested_type() == Type::Int && !is_small
    }

    /// Returns the conversion that applies to a number when it is stored in a place.
    pub(super) fn store_conversion(&self, place: &Place) -> Convert {
        match place {
            Place::Field(_) => self.text_conversion(),
            Place::Variable(Variable { scope: Scope::Local, .. })
                if self.rules.language.locals == LocalKind::Register =>
            {
                Convert::Keep
            }
            _ => Convert::Variable,
        }
    }

    /// Returns what an assignment to a variable expects of its value. `outer` is what is expected of the assignment
    /// itself, or `None` if the assignment is a statement.
    pub(super) fn expected_for_assignment(
        &mut self,
        value: &Expr,
        outer: Option<Expected>,
        narrow: Convert,
    ) -> Expected {
        let is_variable = matches!(value.kind, ExprKind::Read(Place::Variable(_) | Place::Element(_)));
        match (self.static_type(value), outer) {
            (Some(_), _) if is_variable => Expected::Copy(narrow),
            (Some(known), _) => Expected::Converted(known, narrow),
            (None, Some(outer)) => Expected::Converted(outer.requested_type(), narrow),
            (None, None) if is_variable && self.rules.language.copies_keep_type => Expected::Copy(Convert::Existing),
            (None, None) => Expected::TEXT,
        }
    }

    /// Returns the conversion to text, which formats lazily except in the plain mode.
    pub(super) fn text_conversion(&self) -> Convert {
        if self.plain { Convert::Spell } else { Convert::Text }
    }

    /// Returns the conversions, in order, that turn a producer's value into what the context expects.
    pub(super) fn conversions(&self, producer: Producer, expected: Expected) -> SmallVec<[Convert; 4]> {
        let mut steps = SmallVec::new();
        let expected = match (expected, producer) {
            (Expected::Requested(_), Producer::Computed(_) | Producer::Call) => return steps,
            (Expected::Requested(request), _) => Expected::Converted(request, Convert::Keep),
            _ => expected,
        };
        let is_variable = matches!(producer, Producer::Local(_) | Producer::Variable);
        if let Producer::Local(slot) = producer
            && matches!(expected, Expected::Copy(_))
            && self.local_type(slot) == Some(Type::Int)
            && self.body.local_types[slot.index()].may_be_wide
        {
            steps.push(Convert::Low32);
        }
        let is_converted = matches!(expected, Expected::Converted(..));
        steps.push(match (producer, expected.requested_type()) {
            (Producer::Computed(computed), requested) if computed == requested => Convert::Keep,
            (Producer::Field | Producer::Word, Type::Text) => Convert::Keep,
            (_, Type::Text) if is_converted => self.text_conversion(),
            (_, Type::Float) if is_variable => Convert::VariableFloat,
            (_, Type::Float) if self.is_read_as_double(producer) => Convert::FieldDouble,
            (_, Type::Text | Type::Float) => Convert::Keep,
            (_, Type::Int) if is_variable => Convert::VariableInt,
            (Producer::Computed(Type::Float), Type::Int) if !is_converted => Convert::Keep,
            (Producer::Call, Type::Int) if self.rules.language.calls_convert_through_float => Convert::IntThroughFloat,
            (Producer::Field | Producer::Word, Type::Int) if self.rules.language.fields_read_as_long => Convert::Long,
            (Producer::Word, Type::Int) => Convert::SignedInt,
            (_, Type::Int) => Convert::Int,
        });
        match expected {
            Expected::Converted(Type::Float, narrow) if producer != Producer::Computed(Type::Float) => {
                steps.extend([Convert::Float, narrow])
            }
            Expected::Converted(Type::Text, _) | Expected::ReadAs(_) | Expected::Requested(_) => {}
            Expected::Converted(_, narrow) | Expected::Copy(narrow) => steps.push(narrow),
        }
        steps.retain(|step| *step != Convert::Keep);
        steps
    }

    /// Returns whether a producer's text becomes a 64-bit float. Otherwise it is rounded to 32 bits.
    fn is_read_as_double(&self, producer: Producer) -> bool {
        match self.rules.language.double_text {
            DoubleText::None => false,
            DoubleText::Fields => matches!(producer, Producer::Field | Producer::Word),
            DoubleText::AllButVariables => {
                matches!(producer, Producer::Field | Producer::Call | Producer::Computed(Type::Text))
            }
        }
    }

    /// Returns the 32 bits of an integer or Boolean literal.
    fn integer_bits(&self, literal: &ExprKind) -> Option<u32> {
        Some(match *literal {
            ExprKind::Decimal(number) => self.rules.numbers.overflow.narrow(number as i64) as u32,
            ExprKind::Hex(bits) => bits,
            ExprKind::Bool(truth) => truth.into(),
            _ => return None,
        })
    }

    /// Returns the value of a number literal as a float.
    pub(super) fn number_literal(&self, literal: &ExprKind) -> Option<f64> {
        match *literal {
            ExprKind::Float(float) if self.rules.language.float_literals_are_single => Some((float as f32).into()),
            ExprKind::Float(float) => Some(float),
            _ => Some((self.integer_bits(literal)? as i32).into()),
        }
    }

    /// Returns a literal or a bare word as a constant of the requested type, or `None` for any other expression. A
    /// tagged string counts as a literal only when a number is requested.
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
            _ => {
                let double = self.rules.numbers.parse_float(text);
                let is_double = self.is_read_as_double(Producer::Computed(Type::Text));
                // Adding 0 turns "-0" into positive zero.
                self.float_literal(if is_double { double } else { (double as f32).into() } + 0.0, request)
            }
        })
    }

    /// Returns a float literal as a constant of the requested type.
    pub(super) fn float_literal(&self, float: f64, request: Type) -> Value {
        let precision: Precision = self.rules.language.literal_precision;
        match request {
            Type::Int => Value::from_int_result((number::truncate(float) as u32).into(), &self.rules.numbers),
            Type::Float => Value::from_float(float),
            Type::Text => self.text_constant(Value::lazy_float(float, precision, self.rules.numbers.notation)),
        }
    }

    fn text_constant(&self, text: Value) -> Value {
        self.text_conversion().apply(&text, &self.rules.numbers)
    }
}

/// Returns the text before the first zero byte, which is where the engines' strings end.
pub(super) fn until_nul(text: &[u8]) -> &[u8] {
    &text[..memchr::memchr(0, text).unwrap_or(text.len())]
}
