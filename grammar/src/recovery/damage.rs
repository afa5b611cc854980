//! The parts of a script that syntax errors make unreliable.

use crate::ast::Span;

/// Spans that are sorted, disjoint and not empty.
#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) struct Damage(Vec<Span>);

impl Damage {
    pub(crate) fn new(spans: impl Iterator<Item = Span>) -> Self {
        let mut spans: Vec<Span> = spans.map(widen).collect();
        spans.sort_by_key(|span| span.start);
        spans.dedup_by(|next, kept| {
            let touches = next.start <= kept.end;
            if touches {
                kept.end = kept.end.max(next.end);
            }
            touches
        });
        Self(spans)
    }

    pub(crate) fn overlaps(&self, span: Span) -> bool {
        let span = widen(span);
        let index = self.0.partition_point(|damaged| damaged.end <= span.start);
        self.0.get(index).is_some_and(|damaged| damaged.start < span.end)
    }
}

/// An empty span marks something that is missing after a token, so it stands for the byte before it.
fn widen(span: Span) -> Span {
    if span.start < span.end { span } else { Span { start: span.start.saturating_sub(1), end: span.start.max(1) } }
}
