//! The visitor that builds a [`Summary`] in one walk over a tree.

use std::collections::HashSet;

use tscript_grammar::ast::{
    Call, Callee, Expr, ExprKind, Function, Object, ObjectKeyword, ObjectName, Parameter, Place, Scope, Span, Stmt,
    StmtKind, Variable,
};
use tscript_grammar::visit::{self, Visitor};
use tscript_grammar::{ColorCodes, lossy_text, print_expression};

use super::headers::{self, Header};
use super::intact::IntactTest;
use super::owners::{self, LocalOwners};
use super::scope::{Access, LocalScope};
use super::{
    Argument, Definition, Exec, MAX_ARGUMENT_BYTES, Mention, MentionKind, Origin, Summary, TextComparison, Tree,
    comparisons, constants,
};
use crate::ExecPath;

/// Summarises a tree.
pub(crate) fn of(tree: Tree) -> Summary {
    let statements = match tree {
        Tree::Valid(statements) | Tree::Compiled(statements) => statements,
        Tree::Damaged(parsed, _) => &parsed.statements,
    };
    let intact_test = if let Tree::Damaged(_, source) = tree { Some(IntactTest::new(source)) } else { None };
    let (summary, scope, owners) = Default::default();
    let mut collector =
        Collector { tree, summary, scope, owners, package: None, intact_test, in_intact_statement: false };
    visit::walk_block(&mut collector, statements);
    if let Tree::Damaged(_, source) = tree {
        if let Some(damaged) = collector.damage_outside_functions(statements) {
            collector.scope.is_damaged = true;
            collector.distrust_functions_within(damaged);
        }
        collector.add_hidden_definitions(source);
    }
    collector.summary.scopes.push(collector.scope);
    collector.summary.owner_classes.sort_unstable();
    collector.summary.owner_classes.dedup();
    collector.summary.owner_classes.shrink_to_fit();
    collector.summary
}

struct Collector<'t> {
    tree: Tree<'t>,
    summary: Summary,
    /// The scope of the code that is being visited.
    scope: LocalScope,
    owners: LocalOwners,
    package: Option<&'t str>,
    intact_test: Option<IntactTest<'t>>,
    /// Whether the statement that is being visited has no error, though the function around it has.
    in_intact_statement: bool,
}

impl<'t> Collector<'t> {
    fn is_damaged(&self, span: Span) -> bool {
        !self.in_intact_statement && matches!(self.tree, Tree::Damaged(parsed, _) if parsed.is_damaged(span))
    }

    /// Returns whether a statement of a damaged function has no error itself.
    fn is_intact(&mut self, statement: Span) -> bool {
        let in_damaged_function = self.scope.span.is_some() && self.is_damaged(statement);
        in_damaged_function && self.intact_test.as_mut().is_some_and(|test| test.passes(statement))
    }

    /// Returns the span from the end of the first damaged top-level code to the start of the last. This looks at
    /// the gaps between declarations, because damaged code may have left no statement in the tree.
    fn damage_outside_functions(&self, statements: &[Stmt]) -> Option<Span> {
        let is_declaration =
            |statement: &&Stmt| matches!(statement.kind, StmtKind::Function(_) | StmtKind::Package { .. });
        let declarations = statements.iter().filter(is_declaration).map(|statement| statement.span);
        let starts = std::iter::once(0).chain(declarations.clone().map(|span| span.end.saturating_add(1)));
        let ends = declarations.map(|span| span.start.saturating_sub(1)).chain([u32::MAX]);
        let gaps = starts.zip(ends).map(|(start, end)| Span { start, end });
        let damaged: Vec<_> = gaps.filter(|gap| gap.start < gap.end && self.is_damaged(*gap)).collect();
        Some(Span { start: damaged.first()?.end, end: damaged.last()?.start })
    }

    /// Marks the functions between two top-level errors, which may be the two ends of a broken package.
    fn distrust_functions_within(&mut self, Span { start, end }: Span) {
        for function in &mut self.summary.definitions {
            if function.origin == Origin::Code
                && function.package.is_none()
                && (start..end).contains(&function.span.start)
            {
                function.origin = Origin::Damaged;
            }
        }
    }

    /// Adds the functions whose headers are in the source but not in the tree.
    fn add_hidden_definitions(&mut self, source: &[u8]) {
        let known: HashSet<_> = self.summary.definitions.iter().map(|definition| definition.name_span).collect();
        for header in headers::in_damaged_source(source).into_iter().filter(|header| !known.contains(&header.span)) {
            self.add_header(header, Origin::Damaged);
        }
    }

    fn add_header(&mut self, Header { namespace, name, span }: Header, origin: Origin) {
        let mentions_before = self.summary.mentions.len();
        let definition = Definition {
            package: None,
            namespace,
            name,
            parameters: Vec::new(),
            origin,
            name_span: span,
            span,
            mentions_before,
        };
        self.summary.definitions.push(definition);
    }

    /// Visits the body of a function or a lambda, which has locals of its own.
    fn body(&mut self, span: Span, parameters: &'t [Parameter<'t>], body: &'t [Stmt<'t>], owners: LocalOwners) {
        let outer_owners = std::mem::replace(&mut self.owners, owners);
        let inner = LocalScope::of_function(span, self.is_damaged(span));
        let outer = std::mem::replace(&mut self.scope, inner);
        parameters.iter().for_each(|parameter| self.variable(&parameter.variable, Access::Write));
        self.summary.has_default_arguments |= parameters.iter().any(|parameter| parameter.default.is_some());
        visit::walk_definition(self, parameters, body);
        self.owners = outer_owners;
        self.summary.scopes.push(std::mem::replace(&mut self.scope, outer));
    }

    fn variable(&mut self, variable: &Variable, access: Access) {
        if variable.scope == Scope::Local {
            self.scope.add_variable(&variable.name, access);
        }
    }

    fn place(&mut self, place: &Place, access: Access) {
        match place {
            Place::Variable(variable) => self.variable(variable, access),
            Place::Element(element) if element.array.scope == Scope::Local => self.scope.add_element(element, access),
            Place::Element(element) => self.variable(&element.array, access),
            Place::Field(_) => {}
        }
    }

    fn mention(&self, kind: MentionKind, name: String, span: Span) -> Mention {
        Mention {
            kind,
            name,
            span,
            fields: Vec::new(),
            object_name: None,
            named_values: Vec::new(),
            owner: None,
            is_damaged: self.is_damaged(span),
            arguments: Vec::new(),
        }
    }

    fn call(&mut self, call: &Call, span: Span) {
        self.scope.add_call(call, span);
        let own = &call.name.text;
        let (kind, name) = match &call.callee {
            _ if own.is_empty() => return,
            Callee::Function => (MentionKind::Call, own.to_string()),
            Callee::Namespace(namespace) => (MentionKind::Call, format!("{}::{own}", namespace.text)),
            Callee::Method(_) => (MentionKind::MethodCall, own.to_string()),
            Callee::Parent => return,
        };
        self.constant_arguments(call);
        let arguments = call.arguments.iter().map(|argument| self.argument(argument)).collect();
        let owner = self.owners.of_call(call).map(Into::into);
        self.summary.mentions.push(Mention { arguments, owner, ..self.mention(kind, name, call.name.span) });
    }

    fn argument(&self, argument: &Expr) -> Argument {
        let Tree::Compiled(_) = self.tree else { return Argument::Source(argument.span) };
        let code = print_expression(argument, ColorCodes::default());
        Argument::Printed(code[..code.len().min(MAX_ARGUMENT_BYTES)].into())
    }

    /// Records the names and paths that a call passes to the built-ins that look for functions and files.
    fn constant_arguments(&mut self, call: &Call) {
        let is_any = |names: &[&str]| names.iter().any(|name| name.eq_ignore_ascii_case(&call.name.text));
        let texts = call.arguments.iter().filter_map(constants::text);
        let summary = &mut self.summary;
        if is_any(&["exec"]) && call.callee == Callee::Function {
            summary.execs.extend(call.arguments.first().and_then(|path| {
                Some(Exec {
                    path: ExecPath::new(&constants::text(path)?),
                    span: path.span,
                    mention: summary.mentions.len(),
                    literal: constants::script_literal(path).map(|literal| lossy_text(literal).into_owned()),
                })
            }));
        } else if is_any(&["setModPaths"]) {
            summary.sets_mod_paths = true;
        } else if is_any(&["isFunction", "isMethod"]) {
            summary.tested_names.extend(texts.map(|name| lossy_text(&name).to_ascii_lowercase()));
        } else if is_any(&["isFile", "isScriptFile", "save", "openForWrite", "openForAppend"]) {
            summary.optional_files.extend(call.arguments.iter().filter_map(constants::file_key));
        } else if is_any(&["export", "pathCopy", "fileCopy"]) {
            summary.optional_files.extend(call.arguments.get(1).and_then(constants::file_key));
        }
    }

    fn object(&mut self, object: &Object) {
        let source = object.source.as_ref().map(|source| source.span).filter(|&span| !self.is_damaged(span));
        self.summary.first_copy_source = self.summary.first_copy_source.or(source);
        let object_name = if let Some(ObjectName::Global(name)) = &object.name { constants::name(name) } else { None };
        self.summary.owner_classes.extend(owners::declared(object, object_name.as_deref()));
        let ExprKind::Word(class) = &object.class.kind else { return };
        let kind = match object.keyword {
            _ if class.is_empty() => return,
            ObjectKeyword::Datablock => MentionKind::Datablock,
            ObjectKeyword::New | ObjectKeyword::Singleton => MentionKind::Object,
        };
        let fields = object.fields.iter().map(|field| field.name.text.to_string()).collect();
        let values = object.fields.iter().enumerate();
        let named_values = values.filter_map(|(at, field)| Some((at, constants::name(&field.value)?))).collect();
        let mention = self.mention(kind, class.to_string(), object.class.span);
        self.summary.mentions.push(Mention { fields, object_name, named_values, ..mention });
    }

    fn text_comparison(&mut self, comparison: TextComparison) {
        if !self.is_damaged(comparison.span) {
            self.summary.text_comparisons.push(comparison);
        }
    }

    fn literal(&mut self, text: &[u8], span: Span) {
        self.scope.add_literal(text, span);
        self.summary.event_words.extend(constants::event_words(text));
        self.summary.tested_names.extend(headers::method_of_computed_namespace(text));
        for header in headers::in_literal(text) {
            self.add_header(Header { span, ..header }, Origin::Text);
        }
    }
}

impl<'t> Visitor<'t> for Collector<'t> {
    fn statement(&mut self, statement: &'t Stmt<'t>) {
        if self.is_intact(statement.span) {
            self.in_intact_statement = true;
            self.statement(statement);
            self.in_intact_statement = false;
            return;
        }
        match &statement.kind {
            StmtKind::Package { name, functions } => {
                self.package = Some(&name.text);
                functions.iter().for_each(|function| self.function(function));
                self.package = None;
                return;
            }
            StmtKind::Foreach(each) => self.variable(&each.variable, Access::Write),
            StmtKind::Switch(switch) => {
                comparisons::in_switch(switch, statement.span).into_iter().for_each(|text| self.text_comparison(text));
            }
            _ => {}
        }
        let outer_loop = self.scope.loop_start;
        if let StmtKind::While { .. } | StmtKind::DoWhile { .. } | StmtKind::For(_) | StmtKind::Foreach(_) =
            statement.kind
        {
            self.scope.loop_start.get_or_insert(statement.span.start);
        }
        visit::walk_statement(self, statement);
        self.scope.loop_start = outer_loop;
    }

    fn function(&mut self, function: &'t Function<'t>) {
        // A syntax error can leave a function without a name.
        if !function.name.text.is_empty() {
            let start = function.namespace.as_ref().unwrap_or(&function.name).span.start;
            self.summary.definitions.push(Definition {
                package: self.package.map(str::to_owned),
                namespace: function.namespace.as_ref().map(|name| name.text.to_string()),
                name: function.name.text.to_string(),
                parameters: function.parameters.iter().map(|own| own.variable.name.text.to_string()).collect(),
                origin: if self.is_damaged(function.span) { Origin::Damaged } else { Origin::Code },
                name_span: Span { start, end: function.name.span.end },
                span: function.span,
                mentions_before: self.summary.mentions.len(),
            });
        }
        self.body(function.span, &function.parameters, &function.body, LocalOwners::of(function));
    }

    fn expression(&mut self, expression: &'t Expr<'t>) {
        match &expression.kind {
            ExprKind::Lambda { parameters, body } => {
                return self.body(expression.span, parameters, body, LocalOwners::default());
            }
            ExprKind::Read(place) => self.place(place, Access::Read),
            ExprKind::Assign(assign) => {
                self.place(&assign.place, Access::Write);
                self.summary.owner_classes.extend(self.owners.assign(assign));
            }
            ExprKind::Call(call) => self.call(call, expression.span),
            ExprKind::Object(object) => self.object(object),
            ExprKind::Word(word) => self.summary.event_words.extend(constants::event_words(word.as_bytes())),
            ExprKind::Chain(chain) => {
                comparisons::in_chain(chain, expression.span).for_each(|text| self.text_comparison(text))
            }
            ExprKind::Text(text) => self.literal(text, expression.span),
            _ => {}
        }
        visit::walk_expression(self, expression);
    }
}
