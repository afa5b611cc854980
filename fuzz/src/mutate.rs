//! Mutates a script by whole expressions and statements, because most byte-level mutations only cause syntax errors.

use std::ops::Range;

use fastrand::Rng;
use tscript_grammar::ast::{Expr, ExprKind, Span, Stmt};
use tscript_grammar::visit::{Visitor, walk_block, walk_expression, walk_statement};

use crate::EDGE_VALUES;

const OPERATORS: &[&str] =
    &["+", "-", "*", "/", "%", "&", "|", "^", "<<", ">>", "<", "<=", "==", "!=", "&&", "||", "@", "SPC", "$=", "!$="];

/// Replacements for an expression. Each `#` stands for the original.
#[rustfmt::skip]
const EXPRESSION_TEMPLATES: &[&str] = &[
    "-(#)", "!(#)", "~(#)", "(%v = #)", "($v = #)", "(%v += #)", "($v |= #)", "(%v = %v @ (#))", "(%v[#]++)", "%v[#]",
    "($v[#]++)", "$v[#]", "$v[1, #]", "($v[1] = #)", "(RootGroup.v = #)", "(RootGroup.v[#]++)", "RootGroup.v[#]", "(#).v",
    "(#).x", "(#).getId()", "((#) ? %v : $v1)", "(%v ? # : 1)", "strlen(#)", "getWord(#, 1)", "mFloor(#)",
    "VectorScale(#, 0.1)", "eval(\"return \" @ (#) @ \";\")", "%v", "%v1", "$v", "$v1", "RootGroup.v", "RootGroup.v1",
];

/// Replacements for a statement. Each `#` stands for the original.
const STATEMENT_TEMPLATES: &[&str] =
    &["", "# #", "for (%turn = 0; %turn < 3; %turn++) { # }", "if (%v) { # }", "# echo(%v SPC $v SPC RootGroup.v);"];

#[derive(Default)]
struct NodeRanges {
    expressions: Vec<Range<usize>>,
    statements: Vec<Range<usize>>,
}

fn range(span: Span) -> Range<usize> {
    span.start as usize..span.end as usize
}

impl<'t> Visitor<'t> for NodeRanges {
    fn statement(&mut self, statement: &'t Stmt<'t>) {
        self.statements.push(range(statement.span));
        walk_statement(self, statement);
    }

    fn expression(&mut self, expression: &'t Expr<'t>) {
        // An expression that is a whole statement is not replaced, because a statement must have an effect.
        let is_statement = self.statements.last().is_some_and(|last| last.start == expression.span.start as usize);
        if !is_statement || matches!(expression.kind, ExprKind::Word(_) | ExprKind::Read(_)) {
            self.expressions.push(range(expression.span));
        }
        walk_expression(self, expression);
    }
}

/// Mutates a script in place and returns its new size, as `fuzz_mutator!` requires.
pub fn mutate_script(data: &mut [u8], size: usize, max_size: usize, seed: u32) -> usize {
    let rng = &mut Rng::with_seed(seed.into());
    match mutated(&data[..size], rng).filter(|script| script.len() <= max_size) {
        Some(script) => {
            data[..script.len()].copy_from_slice(&script);
            script.len()
        }
        None => libfuzzer_sys::fuzzer_mutate(data, size, max_size),
    }
}

fn mutated(script: &[u8], rng: &mut Rng) -> Option<Vec<u8>> {
    let mut nodes = NodeRanges::default();
    walk_block(&mut nodes, &tscript_grammar::parse_until_error(script, Default::default()).statements);
    let mutation = rng.u8(..8);
    let pool = if mutation < 5 { &nodes.expressions } else { &nodes.statements };
    let (target, other) = (rng.choice(pool)?.clone(), &script[rng.choice(pool)?.clone()]);
    let old = &script[target.clone()];
    let fill = |pattern: &str| pattern.split('#').map(str::as_bytes).collect::<Vec<_>>().join(old);
    let new = match mutation {
        0 => other.to_vec(),
        1 => rng.choice(EDGE_VALUES)?.as_bytes().to_vec(),
        2 => fill(&format!("(# {} {})", rng.choice(OPERATORS)?, rng.choice(EDGE_VALUES)?)),
        3 => [b"(", other, &fill(&format!(" {} #)", rng.choice(OPERATORS)?))].concat(),
        4 => fill(rng.choice(EXPRESSION_TEMPLATES)?),
        5 => fill(rng.choice(STATEMENT_TEMPLATES)?),
        6 => [other, b" ", old].concat(),
        _ => return None,
    };
    Some([&script[..target.start], &new, &script[target.end..]].concat())
}
