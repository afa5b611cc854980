//! Local variables: those that are never assigned, and the uses that Torque3D 4 dropped.

use std::collections::{BTreeMap, HashSet};

use tscript_grammar::TokenKind;
use tscript_grammar::ast::{
    Call, Callee, Element, Expr, ExprKind, Function, Place, Scope, Span, Stmt, StmtKind, Variable,
};
use tscript_grammar::visit::{self, Visitor};

use super::project::{Project, Script};
use super::{Finding, Lint, suggest};

/// What the locals of one script show.
#[derive(Default)]
pub(super) struct Usage {
    findings: Vec<Finding>,
    /// A file shares its top-level locals with the caller of `exec`. Such scopes assign these,
    shared_assigned: HashSet<String>,
    /// and read these without assigning them.
    shared_unassigned: Vec<(String, Finding)>,
}

impl Usage {
    pub(super) fn add_function(&mut self, parameters: &[Variable], body: &[Stmt]) {
        let mut locals = Locals::default();
        parameters.iter().for_each(|parameter| locals.variable(parameter, Access::Write));
        visit::walk_block(&mut locals, body);
        self.add(&locals);
    }

    pub(super) fn add_top_level(&mut self, statements: &[Stmt]) {
        let mut locals = Locals { is_shared: true, ..Locals::default() };
        visit::walk_block(&mut locals, statements);
        self.add(&locals);
        for (_, local) in locals.all() {
            let message = format!("Torque3D 4 does not allow the local `%{}` outside a function", local.spelling);
            let help = "use a global, or move this code into a function".to_owned();
            self.findings.push(Finding::new(Lint::TopLevelLocal, local.first, message).help(help));
        }
    }

    fn add(&mut self, locals: &Locals) {
        self.findings.extend(locals.lost_in_torque3d_4());
        if locals.is_shared {
            let assigned = locals.all().filter(|(_, local)| local.is_assigned);
            self.shared_assigned.extend(assigned.map(|(name, _)| name.clone()));
            self.shared_unassigned.extend(locals.never_assigned());
        } else {
            self.findings.extend(locals.never_assigned().into_iter().map(|(_, finding)| finding));
        }
    }
}

/// The shared locals that any script of the project assigns.
pub(super) struct Judge<'p>(HashSet<&'p String>);

impl<'p> Judge<'p> {
    pub(super) fn new(project: &'p Project) -> Self {
        Self(project.scripts.iter().flat_map(|script| &script.survey.locals.shared_assigned).collect())
    }

    pub(super) fn findings(&self, script: &Script) -> Vec<Finding> {
        let usage = &script.survey.locals;
        let shared = usage.shared_unassigned.iter().filter(|(name, _)| !self.0.contains(name));
        usage.findings.iter().chain(shared.map(|(_, finding)| finding)).cloned().collect()
    }
}

#[derive(Clone, Copy, PartialEq)]
enum Access {
    Read,
    Write,
}

struct Local {
    spelling: String,
    first: Span,
    is_assigned: bool,
}

/// The locals of one scope, by lower-case name.
#[derive(Default)]
struct Locals {
    plain: BTreeMap<String, Local>,
    arrays: BTreeMap<String, Local>,
    /// The elements whose indices are literals, by their whole name, such as `a1_2`.
    spelled_elements: HashSet<String>,
    /// What `eval` or `nextToken` may assign.
    named_in_text: HashSet<String>,
    /// Each `%name` in a literal that may reach `eval`.
    evaluated: Vec<(String, Span)>,
    calls_eval: bool,
    /// It is the top level of a file, or calls `exec`.
    is_shared: bool,
}

impl Locals {
    fn variable(&mut self, variable: &Variable, access: Access) {
        note(&mut self.plain, variable, access);
    }

    fn place(&mut self, place: &Place, access: Access) {
        match place {
            Place::Variable(variable) => self.variable(variable, access),
            Place::Element(element) => {
                note(&mut self.arrays, &element.array, access);
                self.spelled_elements.extend(spell(element));
            }
            Place::Field(_) => {}
        }
    }

    fn call(&mut self, call: &Call) {
        if call.callee != Callee::Function {
            return;
        }
        self.calls_eval |= call.name.text.eq_ignore_ascii_case("eval");
        self.is_shared |= call.name.text.eq_ignore_ascii_case("exec");
        if call.name.text.eq_ignore_ascii_case("nextToken") {
            self.named_in_text.extend(match call.arguments.get(1).map(|name| &name.kind) {
                Some(ExprKind::Text(name)) => Some(String::from_utf8_lossy(name).to_ascii_lowercase()),
                Some(ExprKind::Word(name)) => Some(name.to_ascii_lowercase()),
                _ => None,
            });
        }
    }

    fn text(&mut self, text: &[u8], span: Span) {
        if !text.contains(&b'%') {
            return;
        }
        for token in tscript_grammar::tokens(text).filter(|token| token.kind == TokenKind::Variable) {
            if let [b'%', name @ ..] = token.text(text) {
                let name = String::from_utf8_lossy(name).to_ascii_lowercase();
                self.named_in_text.insert(name.clone());
                self.evaluated.push((name, span));
            }
        }
    }

    fn all(&self) -> impl Iterator<Item = (&String, &Local)> {
        self.plain.iter().chain(&self.arrays)
    }

    fn never_assigned(&self) -> Vec<(String, Finding)> {
        let mut findings = Vec::new();
        for (is_array, locals) in [(false, &self.plain), (true, &self.arrays)] {
            let unassigned =
                locals.iter().filter(|(name, local)| !local.is_assigned && !self.may_be_assigned(name, is_array));
            findings.extend(unassigned.map(|(name, local)| (name.clone(), self.unassigned(local))));
        }
        findings
    }

    fn lost_in_torque3d_4(&self) -> Vec<Finding> {
        let mut findings: Vec<_> = self.plain.iter().filter_map(|(name, local)| self.alias(name, local)).collect();
        if self.calls_eval {
            let mut reported = HashSet::new();
            for (name, span) in &self.evaluated {
                if let Some(local) = self.plain.get(name).filter(|_| reported.insert(name)) {
                    let message = format!("in Torque3D 4, `eval` cannot see the local `%{}`", local.spelling);
                    let help = "join its value into the text, or use `call` or `setFieldValue`".to_owned();
                    findings.push(Finding::new(Lint::EvalLocal, *span, message).help(help));
                }
            }
        }
        findings
    }

    /// Arrays are names, so `%a[1]` and `%a1` can each assign the other.
    fn may_be_assigned(&self, name: &str, is_array: bool) -> bool {
        let longer = |locals: &BTreeMap<String, Local>| {
            let mut longer = locals.range(name.to_owned()..).take_while(|(other, _)| other.starts_with(name));
            longer.any(|(_, local)| local.is_assigned)
        };
        self.named_in_text.contains(name)
            || self.stems(name).any(|(_, array)| array.is_assigned)
            || is_array && (longer(&self.plain) || longer(&self.arrays))
    }

    /// The arrays of which `name` could be an element, each with the index that would make it so.
    fn stems<'n>(&self, name: &'n str) -> impl Iterator<Item = (&'n str, &Local)> {
        (1..name.len()).filter_map(|end| Some((name.get(end..)?, self.arrays.get(name.get(..end)?)?)))
    }

    fn unassigned(&self, local: &Local) -> Finding {
        const MAX_COMPARED: usize = 200;
        let assigned = self.all().map(|(_, local)| local).take(MAX_COMPARED);
        let assigned =
            assigned.filter(|other| other.is_assigned && !other.spelling.eq_ignore_ascii_case(&local.spelling));
        let message = format!("`%{}` is never assigned, so it is always empty", local.spelling);
        Finding::new(Lint::UnassignedLocal, local.first, message).help(suggest(
            &local.spelling,
            "%",
            assigned.map(|other| other.spelling.as_str()),
        ))
    }

    fn alias(&self, name: &str, local: &Local) -> Option<Finding> {
        let is_number = |index: &str| index.split('_').all(|part| part.parse::<u32>().is_ok());
        let (index, array) = self.stems(name).find(|(index, array)| {
            // Unless the source spells it out, one side must depend on the other for its value.
            let depends = local.is_assigned != array.is_assigned;
            self.spelled_elements.contains(name) || depends && is_number(index)
        })?;
        let (plain, array) = (&local.spelling, &array.spelling);
        let message = format!("in Torque3D 4, `%{plain}` and `%{array}[{index}]` are different variables");
        Some(Finding::new(Lint::LocalArrayAlias, local.first, message).help("use one spelling throughout".to_owned()))
    }
}

fn note(locals: &mut BTreeMap<String, Local>, variable: &Variable, access: Access) {
    if variable.scope == Scope::Local {
        let name = &variable.name;
        let local = locals.entry(name.text.to_ascii_lowercase()).or_insert_with(|| Local {
            spelling: name.text.to_string(),
            first: name.span,
            is_assigned: false,
        });
        local.is_assigned |= access == Access::Write;
    }
}

/// The name of a local element whose indices are all literals.
fn spell(element: &Element) -> Option<String> {
    let index = |index: &Expr| match &index.kind {
        ExprKind::Decimal(number) => Some(number.to_string()),
        ExprKind::Text(text) => Some(String::from_utf8_lossy(text).into_owned()),
        ExprKind::Word(word) => Some(word.to_string()),
        _ => None,
    };
    let indices: Vec<_> = element.indices.iter().map(index).collect::<Option<_>>()?;
    let name = format!("{}{}", element.array.name.text, indices.join("_"));
    (element.array.scope == Scope::Local).then(|| name.to_ascii_lowercase())
}

impl<'t> Visitor<'t> for Locals {
    fn statement(&mut self, statement: &'t Stmt<'t>) {
        if let StmtKind::Foreach(each) = &statement.kind {
            self.variable(&each.variable, Access::Write);
        }
        visit::walk_statement(self, statement);
    }

    /// A function has locals of its own.
    fn function(&mut self, _: &'t Function<'t>) {}

    fn expression(&mut self, expression: &'t Expr<'t>) {
        match &expression.kind {
            ExprKind::Lambda { .. } => return,
            ExprKind::Read(place) => self.place(place, Access::Read),
            ExprKind::Assign(assign) => self.place(&assign.place, Access::Write),
            ExprKind::Call(call) => self.call(call),
            ExprKind::Text(text) => self.text(text, expression.span),
            _ => {}
        }
        visit::walk_expression(self, expression);
    }
}
