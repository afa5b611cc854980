//! The comments `// tscript: allow(LINT)` and `// tscript: allow-file(LINT)`.

use std::collections::HashSet;

use clap::ValueEnum;
use tscript_grammar::TokenKind;
use tscript_grammar::ast::Span;

use super::Lint;
use super::project::Script;

/// Each lint with the line on which it is silenced, or with none for the whole file.
pub(super) struct Silenced(HashSet<(Lint, Option<u32>)>);

impl Silenced {
    pub(super) fn of(script: &Script) -> Self {
        let mut silenced = HashSet::new();
        let mut last_code_line = 0;
        let mut waiting = Vec::new();
        for token in tscript_grammar::tokens(&script.source) {
            let line = |at| script.line(Span { start: at, end: at });
            if !matches!(token.kind, TokenKind::Comment | TokenKind::DocComment) {
                last_code_line = line(token.span.start);
                silenced.extend(waiting.drain(..).map(|lint| (lint, Some(last_code_line))));
                continue;
            }
            let comment = String::from_utf8_lossy(token.text(&script.source));
            silenced.extend(listed(&comment, "allow-file").map(|lint| (lint, None)));
            // After code a comment speaks of its own line; alone, of the next line of code.
            if line(token.span.start) == last_code_line {
                silenced.extend(listed(&comment, "allow").map(|lint| (lint, Some(last_code_line))));
            } else {
                waiting.extend(listed(&comment, "allow"));
            }
        }
        Self(silenced)
    }

    pub(super) fn covers(&self, lint: Lint, line: u32) -> bool {
        self.0.contains(&(lint, None)) || self.0.contains(&(lint, Some(line)))
    }
}

fn listed<'c>(comment: &'c str, directive: &str) -> impl Iterator<Item = Lint> + use<'c> {
    let list = comment.split_once("tscript:").and_then(|(_, rest)| {
        let (list, _) = rest.trim_start().strip_prefix(directive)?.strip_prefix('(')?.split_once(')')?;
        Some(list)
    });
    list.unwrap_or_default().split(',').filter_map(|name| Lint::from_str(name.trim(), true).ok())
}
