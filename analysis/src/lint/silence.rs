//! The comments `// tscript: allow(LINT)` and `// tscript: allow-file(LINT)`.

use std::collections::HashSet;

use tscript_grammar::{TokenKind, lossy_text, tokens};

use super::Lint;
use crate::File;

const MARKER: &str = "tscript:";

/// The silenced lints, each with its line, or with `None` for the whole file.
#[derive(Default)]
pub(super) struct Silenced(HashSet<(Lint, Option<u32>)>);

impl Silenced {
    pub(super) fn of(file: &File) -> Self {
        let has_marker = |source: &&[u8]| memchr::memmem::find(source, MARKER.as_bytes()).is_some();
        let Some(source) = file.text().filter(has_marker) else { return Self::default() };
        let mut silenced = HashSet::new();
        let mut last_code_line = 0;
        let mut waiting = Vec::new();
        for token in tokens(source) {
            let line = file.line(token.span);
            if !matches!(token.kind, TokenKind::Comment | TokenKind::DocComment) {
                last_code_line = line;
                silenced.extend(waiting.drain(..).map(|lint| (lint, Some(last_code_line))));
                continue;
            }
            let comment = lossy_text(token.text(source));
            silenced.extend(listed(&comment, "allow-file").map(|lint| (lint, None)));
            // A comment after code covers its own line. A comment that stands alone covers the next line of code.
            if line == last_code_line {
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

/// Returns the lints that a comment lists after a directive.
fn listed<'c>(comment: &'c str, directive: &str) -> impl Iterator<Item = Lint> + use<'c> {
    let list = comment.split_once(MARKER).and_then(|(_, rest)| {
        let (list, _) = rest.trim_start().strip_prefix(directive)?.strip_prefix('(')?.split_once(')')?;
        Some(list)
    });
    list.unwrap_or_default().split(',').filter_map(|name| Lint::named(name.trim()))
}
