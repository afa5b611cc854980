//! The visitor that lists a file's occurrences in one walk over its tree.

use tscript_grammar::ast::{self, Callee, Change, Expr, ExprKind, Name, ObjectName, Place, Span, Stmt, StmtKind};
use tscript_grammar::visit::{self, Visitor};
use tscript_grammar::{Options, is_identifier, parse, parse_until_error, with_stack};

use super::naming::{self, Called, Meaning};
use super::{
    Form, Id, Kind, Object, Occurrence, Occurrences, Owner, Role, Scope, ScopeId, TOP_LEVEL, Value, embedded, hash,
};

/// Lists the occurrences in the tree of `text`.
pub(crate) fn of(statements: &[Stmt], text: &[u8]) -> Occurrences {
    let top_level = Scope { span: Span { start: 0, end: u32::MAX }, ids: 0..Id::MAX, ..Scope::default() };
    let found = Occurrences { scopes: vec![top_level], ..Occurrences::default() };
    let mut collector = Collector { text, found, scope: TOP_LEVEL, package: None, setting: Setting::Code };
    visit::walk_block(&mut collector, statements);
    let mut found = collector.found;
    found.all.shrink_to_fit();
    found.by_name = found.all.iter().zip(0..).map(|(own, id)| (hash(&own.name(text)), id)).collect();
    found.by_name.sort_unstable();
    found.objects.sort_by_key(|object| object.class);
    found
}

struct Collector<'s> {
    text: &'s [u8],
    found: Occurrences,
    scope: ScopeId,
    package: Option<Id>,
    setting: Setting,
}

/// Where the tree that is being visited stands.
#[derive(Clone, Copy, PartialEq)]
enum Setting {
    Code,
    /// In the arguments of `echo` or its kin.
    Message,
    /// In a literal that starts at this offset of the file.
    Embedded(u32),
}

impl Collector<'_> {
    fn in_file(&self, span: Span) -> Span {
        let Setting::Embedded(base) = self.setting else { return span };
        Span { start: span.start.saturating_add(base), end: span.end.saturating_add(base) }
    }

    /// Adds the name that ends at `end`, unless the file lacks it there, as it lacks the computed parts of embedded code.
    fn add(&mut self, kind: Kind, name: &[u8], end: u32, owner: Owner) -> Option<Id> {
        let span = self.in_file(Span { start: end.checked_sub(u32::try_from(name.len()).ok()?)?, end });
        let is_written = self.text.get(span.start as usize..span.end as usize) == Some(name);
        let (role, form, value) = (Role::Read, Form::Plain, Value::Unknown);
        let id = Id::try_from(self.found.all.len()).ok().filter(|_| is_written)?;
        self.found.all.push(Occurrence { span, kind, role, form, scope: self.scope, owner, value });
        Some(id)
    }

    fn name(&mut self, kind: Kind, name: &Name, owner: Owner) -> Option<Id> {
        // A syntax error can leave a name empty.
        (!name.text.is_empty()).then(|| self.add(kind, name.text.as_bytes(), name.span.end, owner))?
    }

    fn set(&mut self, id: Option<Id>, change: impl FnOnce(&mut Occurrence)) -> Option<Id> {
        change(self.found.all.get_mut(id? as usize)?);
        id
    }

    fn declare(&mut self, id: Option<Id>) -> Option<Id> {
        self.set(id, |own| own.role = Role::Declaration)
    }

    fn write(&mut self, id: Option<Id>, value: Value) -> Option<Id> {
        self.set(id, |own| (own.role, own.value) = (Role::Write, value))
    }

    fn current(&mut self) -> &mut Scope {
        &mut self.found.scopes[self.scope as usize]
    }

    /// Visits an expression, and returns what it gives.
    fn value(&mut self, expression: &Expr) -> Value {
        let id = with_stack(|| match &expression.kind {
            ExprKind::Read(place) => self.place(place),
            ExprKind::Assign(assign) => self.assign(assign),
            ExprKind::Call(call) => self.call(call),
            ExprKind::Object(object) => self.object(object, expression.span),
            ExprKind::Child(child) => {
                let owner = self.receiver(&child.object);
                self.meaning(&child.name, Some(Meaning::Name(Kind::Child)), owner)
            }
            ExprKind::Lambda { parameters, body } => {
                self.definition(expression.span, parameters, body, |_| None);
                None
            }
            _ => {
                if self.setting == Setting::Code && embedded::looks_like_statement(expression) {
                    self.embedded(expression, Trust::IfValid);
                }
                visit::walk_expression(self, expression);
                let is_prose = self.setting == Setting::Message && !matches!(expression.kind, ExprKind::Word(_));
                (!is_prose).then(|| self.word(expression, Kind::Word, Owner::Unknown))?
            }
        });
        let is_constant = matches!(
            expression.kind,
            ExprKind::Decimal(0) | ExprKind::Bool(false) | ExprKind::Text(_) | ExprKind::Unary(..)
        );
        id.map_or(if is_constant { Value::Constant } else { Value::Unknown }, Value::Of)
    }

    /// Adds a bare word, or a literal that holds just a name.
    fn word(&mut self, expression: &Expr, kind: Kind, owner: Owner) -> Option<Id> {
        let end = expression.span.end;
        let text = match &expression.kind {
            ExprKind::Word(word) if !word.is_empty() => return self.add(kind, word.as_bytes(), end, owner),
            ExprKind::Text(text) | ExprKind::Tagged(text) => text,
            _ => return None,
        };
        let end = end.checked_sub(1)?;
        let id = match text.iter().position(|byte| *byte == b':').map(|colon| text.split_at(colon)) {
            None if is_identifier(text) => self.add(kind, text, end, owner),
            Some((namespace, [b':', b':', name @ ..])) if is_identifier(namespace) && is_identifier(name) => {
                let namespace_end = end.checked_sub(name.len() as u32 + 2)?;
                let namespace = self.add(Kind::Namespace, namespace, namespace_end, Owner::Unknown)?;
                self.add(Kind::Method, name, end, Owner::Namespace(namespace))
            }
            _ => None,
        };
        self.set(id, |own| own.form = Form::Quoted)
    }

    /// Visits an expression whose place says what it means.
    fn meaning(&mut self, expression: &Expr, meaning: Option<Meaning>, owner: Owner) -> Option<Id> {
        let named = match meaning {
            Some(Meaning::Callee(kind) | Meaning::Name(kind)) => {
                let is_member = matches!(kind, Kind::Method | Kind::Field | Kind::Child);
                self.word(expression, kind, if is_member { owner } else { Owner::Unknown })
            }
            Some(Meaning::MemberMethod) => self.word(expression, Kind::Method, Owner::Unknown),
            Some(Meaning::Command(side)) => {
                let id = self.word(expression, Kind::Function, Owner::Unknown);
                self.set(id, |own| own.form = Form::Command(side))
            }
            Some(Meaning::Code) if self.setting == Setting::Code && self.embedded(expression, Trust::Always) => {
                visit::walk_expression(self, expression);
                return None;
            }
            Some(Meaning::Code) | None => None,
        };
        named.or_else(|| if let Value::Of(id) = self.value(expression) { Some(id) } else { None })
    }

    fn receiver(&mut self, object: &Expr) -> Owner {
        self.meaning(object, Some(Meaning::Name(Kind::Object)), Owner::Unknown).map_or(Owner::Unknown, Owner::Value)
    }

    /// Visits the code that a literal or a concatenation holds. Returns whether there was any.
    fn embedded(&mut self, expression: &Expr, trust: Trust) -> bool {
        let Some(mut code) = embedded::code(expression, self.text) else { return false };
        // A name alone is not a statement, so it is left for the caller to record as a word.
        if is_identifier(code.trim_ascii()) {
            return false;
        }
        if !matches!(code.trim_ascii_end().last(), Some(b';' | b'}')) {
            code.push(b';');
        }
        let valid = parse_until_error(&code, Options::default());
        let statements = match (valid.error, trust) {
            (None, _) => valid.statements,
            (Some(_), Trust::Always) => parse(&code, Options::default()).statements,
            (Some(_), Trust::IfValid) => return false,
        };
        // The code may run anywhere, so it gets locals of its own.
        self.scoped(expression.span, |this| {
            this.setting = Setting::Embedded(expression.span.start);
            visit::walk_block(this, &statements);
            this.setting = Setting::Code;
        });
        true
    }

    fn variable(&mut self, variable: &ast::Variable) -> Option<Id> {
        let kind = if variable.scope == ast::Scope::Local { Kind::Local } else { Kind::Global };
        self.name(kind, &variable.name, Owner::Unknown)
    }

    fn place(&mut self, place: &Place) -> Option<Id> {
        match place {
            Place::Variable(variable) => self.variable(variable),
            Place::Element(element) => {
                let id = self.variable(&element.array);
                self.indices(id, &element.indices)
            }
            Place::Field(field) => {
                let owner = self.receiver(&field.object);
                let id = self.name(Kind::Field, &field.name, owner);
                self.indices(id, &field.indices)
            }
        }
    }

    fn indices(&mut self, id: Option<Id>, indices: &[Expr]) -> Option<Id> {
        indices.iter().for_each(|index| _ = self.value(index));
        if indices.is_empty() { id } else { self.set(id, |own| own.form = Form::Indexed) }
    }

    fn assign(&mut self, assign: &ast::Assign) -> Option<Id> {
        let id = self.place(&assign.place);
        let value = match (&assign.change, &assign.place) {
            (Change::Set(value), Place::Field(field)) => self.field_value(&field.name, value),
            (Change::Set(value), _) => self.value(value),
            (Change::Update(_, operand), _) => {
                self.value(operand);
                Value::Unknown
            }
            (Change::SetList(values), _) => {
                values.iter().for_each(|value| _ = self.value(value));
                Value::Unknown
            }
            (Change::Increment | Change::Decrement, _) => Value::Unknown,
        };
        self.write(id, value)
    }

    fn field_value(&mut self, field: &Name, value: &Expr) -> Value {
        match naming::of_field(&field.text) {
            None => self.value(value),
            meaning => self.meaning(value, meaning, Owner::Unknown).map_or(Value::Unknown, Value::Of),
        }
    }

    fn call(&mut self, call: &ast::Call) -> Option<Id> {
        let (kind, owner, called) = match &call.callee {
            Callee::Function => (Kind::Function, Owner::Unknown, Called::Alone),
            Callee::Method(object) => (Kind::Method, self.receiver(object), Called::OnObject),
            Callee::Namespace(namespace) => {
                let namespace = self.name(Kind::Namespace, namespace, Owner::Unknown);
                (Kind::Method, namespace.map_or(Owner::Unknown, Owner::Namespace), Called::Alone)
            }
            Callee::Parent => {
                let function = self.current().name.and_then(|id| self.found.all.get(id as usize));
                (function.map_or(Kind::Method, |function| function.kind), Owner::Parent, Called::Alone)
            }
        };
        let id = self.name(kind, &call.name, owner);
        let outer = self.setting;
        if outer == Setting::Code {
            self.setting = if naming::is_message(&call.name.text) { Setting::Message } else { outer };
        } else if outer == Setting::Message {
            self.setting = Setting::Code;
        }
        let is_qualified = matches!(call.callee, Callee::Namespace(_));
        let first = self.arguments(called, if is_qualified { "" } else { &call.name.text }, &call.arguments, owner);
        self.setting = outer;
        // A call keeps its first argument, which is all that `nameToID` needs to have a type.
        self.set(id, |own| own.value = first.map_or(Value::Unknown, Value::Of))
    }

    /// Visits the arguments of a call, and returns the first. After the name in `schedule(0, 0, commandToServer, 'Go')`,
    /// the arguments are those of the named function.
    fn arguments(&mut self, mut called: Called, callee: &str, arguments: &[Expr], owner: Owner) -> Option<Id> {
        let (mut callee, mut start, mut first) = (callee.to_owned(), 0, None);
        for (at, argument) in arguments.iter().enumerate() {
            let meaning = naming::of_argument(called, &callee, at - start, arguments.len() - start);
            let id = self.meaning(argument, meaning, owner);
            first = if at == 0 { id } else { first };
            if let Some(Meaning::Callee(kind)) = meaning {
                let named = id.and_then(|id| self.found.all.get(id as usize)).filter(|named| named.kind == kind);
                callee = named.map(|named| named.name(self.text).into_owned()).unwrap_or_default();
                called = if kind == Kind::Method { Called::OnObject } else { Called::Alone };
                start = at + 1;
            }
        }
        first
    }

    fn object(&mut self, object: &ast::Object, span: Span) -> Option<Id> {
        let class = self.word(&object.class, Kind::Class, Owner::Unknown).or_else(|| {
            self.value(&object.class);
            self.add(Kind::Class, b"", span.start, Owner::Unknown)
        })?;
        let (owner, mut name, mut internal_name) = (Owner::Value(class), None, None);
        if let Some(whole @ (ObjectName::Global(written) | ObjectName::Internal(written))) = &object.name {
            let is_global = matches!(whole, ObjectName::Global(_));
            let (kind, slot) = if is_global { (Kind::Object, &mut name) } else { (Kind::Child, &mut internal_name) };
            let id = self.word(written, kind, owner);
            *slot = self.declare(id);
            if id.is_none() {
                self.value(written);
            }
        }
        let source = object.source.as_ref().and_then(|source| self.name(Kind::Object, source, Owner::Unknown));
        object.arguments.iter().for_each(|argument| _ = self.value(argument));
        let mut fields = Vec::with_capacity(object.fields.len());
        for field in &object.fields {
            let id = self.name(Kind::Field, &field.name, owner);
            self.indices(id, &field.indices);
            let value = self.field_value(&field.name, &field.value);
            fields.extend(self.write(id, value));
            if let Value::Of(child) = value
                && self.found.all.get(child as usize).is_some_and(|own| own.kind == Kind::Child)
                && naming::of_field(&field.name.text) == Some(Meaning::Name(Kind::Child))
            {
                internal_name = self.set(Some(child), |own| (own.role, own.owner) = (Role::Declaration, owner));
            }
        }
        let (keyword, span) = (object.keyword, self.in_file(span));
        self.found.objects.push(Object { keyword, span, class, name, internal_name, source, fields });
        object.children.iter().for_each(|child| _ = self.value(child));
        Some(class)
    }

    /// Runs `visit` in a new scope.
    fn scoped(&mut self, span: Span, visit: impl FnOnce(&mut Self)) {
        let start = self.found.all.len() as Id;
        let outer = std::mem::replace(&mut self.scope, self.found.scopes.len() as ScopeId);
        self.found.scopes.push(Scope { span: self.in_file(span), package: self.package, ..Scope::default() });
        visit(self);
        self.current().ids = start..self.found.all.len() as Id;
        self.scope = outer;
    }

    fn definition(
        &mut self,
        span: Span,
        parameters: &[ast::Parameter],
        body: &[Stmt],
        header: impl FnOnce(&mut Self) -> Option<Id>,
    ) {
        self.scoped(span, |this| {
            let name = header(this);
            this.current().name = this.declare(name);
            for parameter in parameters {
                let id = this.variable(&parameter.variable);
                let end = parameter.default.as_ref().map_or(parameter.variable.name.span, |value| value.span).end;
                let start = parameter.variable.name.span.end.saturating_sub(parameter.variable.name.text.len() as u32);
                let span = this.in_file(Span { start: start.saturating_sub(1), end });
                let declared = this.declare(id).map(|id| (id, span));
                this.current().parameters.extend(declared);
            }
            visit::walk_definition(this, parameters, body);
        });
    }
}

/// Whether text is read as code even if it has a syntax error.
#[derive(Clone, Copy)]
enum Trust {
    Always,
    IfValid,
}

impl<'t> Visitor<'t> for Collector<'_> {
    fn statement(&mut self, statement: &'t Stmt<'t>) {
        match &statement.kind {
            StmtKind::Package { name, functions } => {
                let id = self.name(Kind::Package, name, Owner::Unknown);
                let span = self.in_file(statement.span);
                self.found.packages.extend(id.map(|id| (id, span)));
                let outer = self.package;
                self.package = self.declare(id);
                functions.iter().for_each(|function| self.function(function));
                self.package = outer;
            }
            StmtKind::Foreach(each) => {
                let id = self.variable(&each.variable);
                self.write(id, Value::Unknown);
                visit::walk_statement(self, statement);
            }
            StmtKind::Return(Some(result)) => {
                let value = self.value(result);
                self.current().returns.push(value);
            }
            _ => visit::walk_statement(self, statement),
        }
    }

    fn function(&mut self, function: &'t ast::Function<'t>) {
        self.definition(function.span, &function.parameters, &function.body, |this| {
            match function.namespace.as_ref().map(|name| this.name(Kind::Namespace, name, Owner::Unknown)) {
                Some(namespace) => this.name(Kind::Method, &function.name, Owner::Namespace(namespace?)),
                None => this.name(Kind::Function, &function.name, Owner::Unknown),
            }
        });
    }

    fn expression(&mut self, expression: &'t Expr<'t>) {
        self.value(expression);
    }
}
