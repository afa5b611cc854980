//! Finds comments. The rules that parse code skip them as white space, so running a script does
//! not pay for collecting them.

use crate::ast::Span;
use crate::matcher::{Input, Matcher, Node, Rule};

/// A comment in a script.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Comment {
    /// How the comment is written.
    pub kind: CommentKind,
    /// The comment with its delimiters, but without the line ending that follows it.
    pub span: Span,
}

/// The kinds of [`Comment`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum CommentKind {
    /// `// text`, or a line that starts with four or more slashes.
    Line,
    /// `/// text`
    Doc,
    /// `/* text */`
    Block,
    /// A `/*` without a `*/`, and the rest of the source. This is also a syntax error.
    UnclosedBlock,
}

/// Returns the comments of `source`, in order.
pub(crate) fn comments(source: &[u8]) -> Vec<Comment> {
    if !source.contains(&b'/') {
        return Vec::new();
    }
    let mut matcher = Matcher::default();
    let all = matcher.run(Rule::comments, (&Input::new(source).text, 0), 0, &mut Vec::new());
    all.into_iter().flat_map(|all| all.children).filter_map(comment).collect()
}

fn comment(Node { rule, span, .. }: Node<'_>) -> Option<Comment> {
    let kind = match rule {
        Rule::line_comment => CommentKind::Line,
        Rule::doc_comment => CommentKind::Doc,
        Rule::block_comment => CommentKind::Block,
        Rule::unclosed_comment => CommentKind::UnclosedBlock,
        _ => return None,
    };
    Some(Comment { kind, span })
}
