//! Divides a script into packages and sections, so that an error in one cannot affect another.
//! Positions are indices into the [`Layout`].

use std::ops::Range;

use crate::TokenKind;
use crate::layout::Layout;

/// Tokens that are parsed in isolation: at most one function, then any top-level statements.
pub(super) type Section = Range<usize>;

pub(super) enum Part {
    Code(Section),
    Package(Package),
}

pub(super) struct Package {
    /// As much of `package Name {` as is there.
    pub(super) header: Range<usize>,
    pub(super) sections: Vec<Section>,
    /// The position after the package's last token.
    pub(super) end: usize,
    /// Whether the header and the closing `};` are complete.
    pub(super) is_well_formed: bool,
}

/// Returns the parts of a script, in order.
pub(super) fn parts(layout: &Layout<'_>) -> Vec<Part> {
    let is_package = |section: &Section| layout.item(section.start).text == b"package";
    let mut parts = Vec::new();
    for run in declarations(layout).chunk_by(|_, next| !is_package(next)) {
        let mut code_start = 0;
        if is_package(&run[0]) {
            let package = package(layout, run);
            code_start = package.end;
            parts.push(Part::Package(package));
        }
        parts.extend(sections_within(layout, run, code_start..usize::MAX).into_iter().map(Part::Code));
    }
    parts
}

/// Clips `sections` to `bounds`, and splits them further where a bracket is never closed.
fn sections_within(layout: &Layout<'_>, sections: &[Section], bounds: Range<usize>) -> Vec<Section> {
    let clipped = sections.iter().map(|section| section.start.max(bounds.start)..section.end.min(bounds.end));
    clipped.filter(|section| !section.is_empty()).flat_map(|section| split_after_unclosed(layout, section)).collect()
}

/// Splits the script before each function and package.
fn declarations(layout: &Layout<'_>) -> Vec<Section> {
    let mut sections = Vec::new();
    let (mut start, mut depth) = (0, 0_usize);
    for (index, item) in layout.range(0..layout.end()) {
        match item.text {
            b"{" if layout.item(start).text == b"package" && index <= start + 2 => {}
            b"{" => depth += 1,
            b"}" => depth = depth.saturating_sub(1),
            b"function" | b"package" if index > 0 && is_declaration(layout, index, start, depth) => {
                sections.push(start..index);
                (start, depth) = (index, 0);
            }
            _ => {}
        }
    }
    sections.push(start..layout.end());
    sections
}

/// Whether the `function` or `package` at `keyword` starts a declaration, rather than an anonymous
/// function or a misused name as in `%a.function`. The `previous` declaration has `depth` open braces.
fn is_declaration(layout: &Layout<'_>, keyword: usize, previous: usize, depth: usize) -> bool {
    layout.item(keyword + 1).text != b"("
        && (has_complete_header(layout, keyword)
            || layout.item(keyword).is_at_margin(layout.item(previous).indent_width)
            || depth == 0 && layout.before(keyword).is_statement_boundary())
}

/// Whether a name, any parameters and a `{` follow the `function` or `package` at `keyword`.
fn has_complete_header(layout: &Layout<'_>, keyword: usize) -> bool {
    let mut rest = layout.from(keyword + 1).map(|(_, item)| item).peekable();
    let has_name = rest.next_if(|item| item.kind == Some(TokenKind::Word)).is_some();
    if rest.next_if(|item| item.text == b"::").is_some() {
        rest.next();
    }
    let after = rest.find(|item| item.kind != Some(TokenKind::Variable) && !matches!(item.text, b"(" | b"," | b")"));
    // A default argument can be any expression.
    let after = match after {
        Some(item) if matches!(item.text, b"=" | b"?") => {
            rest.find(|item| matches!(item.text, b"{" | b"}" | b";" | b"function" | b"package"))
        }
        after => after,
    };
    has_name && after.is_some_and(|item| item.text == b"{")
}

/// Outlines the package that starts `run`, which holds every section up to the next package.
fn package(layout: &Layout<'_>, run: &[Section]) -> Package {
    let keyword = run[0].start;
    let has_name = layout.item(keyword + 1).kind == Some(TokenKind::Word);
    let after_name = keyword + 1 + usize::from(has_name);
    let has_brace = layout.item(after_name).text == b"{";
    let header = keyword..after_name + usize::from(has_brace);

    let bodies = run.iter().map(|section| section.start.max(header.end)..section.end);
    let first_column = run.get(1).map_or(0, |first| layout.item(first.start).indent_width);
    let mut ends = Vec::new();
    for body in bodies {
        let first = layout.item(body.start);
        if first.starts_line && first.indent_width < first_column {
            ends.push((Evidence::OtherCode, body.start..body.start));
        }
        find_package_ends(layout, body, layout.item(keyword).indent_width, &mut ends);
    }
    // A package with neither brace is only a header so far, and holds nothing.
    let last = if has_brace { run[run.len() - 1].end } else { header.end };
    ends.push((Evidence::OtherCode, last..last));
    let best = ends.into_iter().min_by_key(|(evidence, closer)| (*evidence, closer.start));
    let (evidence, closer) = best.unwrap_or((Evidence::OtherCode, last..last));
    Package {
        sections: sections_within(layout, run, header.end..closer.start),
        header,
        end: closer.end,
        is_well_formed: has_name && has_brace && evidence == Evidence::Closer,
    }
}

/// A reason to think that a package ends at some place, strongest first.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Evidence {
    /// A `};` that closes nothing else, as in a correct package.
    Closer,
    /// A `};` that an unclosed function would take, or a `;` on its own after a function.
    CloserWithBraceMissing,
    /// A `}` that closes nothing else, without a `;`.
    CloserWithSemicolonMissing,
    /// Code that does not look like part of the package.
    OtherCode,
}

/// Adds the tokens of `section` that could close a package whose keyword is at column `margin`.
fn find_package_ends(layout: &Layout<'_>, section: Section, margin: usize, ends: &mut Vec<(Evidence, Range<usize>)>) {
    let mut in_function = layout.item(section.start).text == b"function";
    let mut depth = 0_usize;
    for (index, item) in layout.range(section.clone()) {
        depth += usize::from(item.text == b"{");
        if item.text != b"}" {
            continue;
        }
        let next = layout.item(index + 1);
        let has_semicolon = next.text == b";";
        let (brace, after, both) = (index..index + 1, index + 1, index..index + 2);
        ends.extend(match depth {
            0 if has_semicolon => Some((Evidence::Closer, both)),
            0 => Some((Evidence::CloserWithSemicolonMissing, brace)),
            _ if !in_function => None,
            1 if has_semicolon && next.starts_line => Some((Evidence::CloserWithBraceMissing, after..after + 1)),
            1 if !has_semicolon => (after < section.end).then_some((Evidence::OtherCode, after..after)),
            _ if has_semicolon && (depth == 1 || item.is_at_margin(margin)) => {
                Some((Evidence::CloserWithBraceMissing, both))
            }
            _ => None,
        });
        depth = depth.saturating_sub(1);
        in_function &= depth > 0;
    }
}

/// Splits `section` after each statement with an unclosed bracket, which would otherwise swallow
/// the statements that follow. The scan runs backward over balanced statements at the margin, and
/// splits before the earliest of them.
fn split_after_unclosed(layout: &Layout<'_>, section: Section) -> Vec<Section> {
    let margin = layout.item(section.start).indent_width;
    let mut sections = Vec::new();
    let mut end = section.end;
    let (mut braces, mut parentheses) = (0_usize, 0_usize);
    let mut split = None;
    let mut scan = Scan::TopLevel;
    for index in section.clone().rev() {
        let item = layout.item(index);
        match item.text {
            b"}" => braces += 1,
            b"{" if braces > 0 => braces -= 1,
            _ if braces > 0 => {}
            b")" | b"]" => parentheses += 1,
            b"(" | b"[" if parentheses > 0 => parentheses -= 1,
            b"{" | b"(" | b"[" => {
                // A body that is not indented cannot be told from the code after it.
                let is_body = |start| item.text == b"{" && start == index + 1 && !layout.follows_blank_line(start);
                if let Some(start) = split.take().filter(|&start| !is_body(start)) {
                    sections.push(start..end);
                    end = start;
                }
                (parentheses, scan) = (0, Scan::Header);
            }
            _ if parentheses > 0 || !item.can_start_statement() => {}
            _ if item.is_at_margin(margin) && scan != Scan::Body => (split, scan) = (Some(index), Scan::TopLevel),
            _ if item.starts_line && scan == Scan::TopLevel && layout.before(index).is_statement_boundary() => {
                scan = Scan::Body;
            }
            _ => {}
        }
    }
    sections.push(section.start..end);
    sections.reverse();
    sections
}

/// What the backward scan of [`split_after_unclosed`] is passing over.
#[derive(Clone, Copy, PartialEq)]
enum Scan {
    /// Statements at the margin.
    TopLevel,
    /// Indented statements, which belong to an unclosed bracket further back.
    Body,
    /// The start of a statement whose unclosed bracket has been passed.
    Header,
}
