//! Tells apart the kinds of line in a dump.

use std::borrow::Cow;

use crate::emulator::is_identifier;

/// What follows the parameters of a function.
const EMPTY_BODY: &str = ") {}";
/// The most lines that the parameters of one function can take.
const MAX_JOINED_LINES: usize = 20;

pub(super) enum Line<'t> {
    /// The header of a class, or `None` for `namespace Global {`.
    Start(Option<Header>),
    End,
    Native(Prototype<'t>),
    Callback(Prototype<'t>),
    Field {
        type_name: &'t str,
        name: &'t str,
        count: Option<u32>,
    },
    /// A line of a dump that describes nothing that scripts can use.
    Ignored,
    Other,
}

pub(super) struct Header {
    pub(super) name: String,
    pub(super) parent: Option<String>,
}

pub(super) struct Prototype<'t> {
    pub(super) result: &'t str,
    pub(super) name: &'t str,
    /// The text between the outermost parentheses.
    pub(super) parameters: &'t str,
}

/// Returns each line with its number, without indentation or a time stamp. The lines of one function are joined.
pub(super) fn statements(text: &str) -> impl Iterator<Item = (usize, Cow<'_, str>)> {
    let mut lines = (1..).zip(text.lines().map(without_time_stamp));
    std::iter::from_fn(move || {
        let (number, first) = lines.next()?;
        if first.starts_with("virtual ") && !first.contains(EMPTY_BODY) {
            let ahead = lines.clone().take(MAX_JOINED_LINES).map(|(_, line)| line);
            let mut ahead = ahead.take_while(|line| !line.starts_with("virtual ") && *line != "};");
            if let Some(last) = ahead.position(|line| line.contains(EMPTY_BODY)) {
                let rest = lines.by_ref().take(last + 1);
                return Some((number, rest.fold(first.to_owned(), |all, (_, line)| all + " " + line).into()));
            }
        }
        Some((number, first.into()))
    })
}

/// Removes what loggers put before a line: parts in brackets, dates and times. No line of a dump starts with those.
fn without_time_stamp(line: &str) -> &str {
    let mut line = line.trim();
    loop {
        let rest = match line.chars().next() {
            Some('[') => line.split_once(']').map(|(_, rest)| rest),
            Some('0'..='9') => Some(line.trim_start_matches(|c: char| c.is_ascii_digit() || ":-/.,+TZ".contains(c))),
            _ => None,
        };
        match rest {
            Some(rest) => line = rest.trim_start(),
            None => return line,
        }
    }
}

impl<'t> Line<'t> {
    pub(super) fn of(text: &'t str) -> Self {
        match text {
            "};" => Self::End,
            "" | "public:" => Self::Ignored,
            _ if text.starts_with("//") => Self::Ignored,
            _ => (Self::start(text).or_else(|| Self::native(text)))
                .or_else(|| Self::declaration(text.strip_suffix(';')?))
                .unwrap_or(Self::Other),
        }
    }

    /// Returns whether the line shows that the comment before it has lost its end.
    pub(super) fn ends_cut_comment(&self, text: &str) -> bool {
        matches!(self, Self::Native(_)) && text.starts_with("virtual ")
            || matches!(self, Self::Start(_)) && text.starts_with("class  ")
    }

    fn start(text: &str) -> Option<Self> {
        let words: Vec<_> = text.strip_suffix('{')?.split([' ', '\t']).filter(|word| !word.is_empty()).collect();
        let (name, parent) = match words[..] {
            ["namespace", "Global"] => return Some(Self::Start(None)),
            ["class", name] => (name, None),
            ["class", name, ":", "public", parent] => (name, Some(parent)),
            // A script can give an object, and so its namespace, a name with spaces.
            ["class", .., ":", "public", _] if text.starts_with("class  ") => ("", None),
            _ => return None,
        };
        Some(Self::Start(Some(Header { name: name.into(), parent: parent.map(Into::into) })))
    }

    fn native(text: &'t str) -> Option<Self> {
        let (head, after) = text.rsplit_once(EMPTY_BODY)?;
        let mut prototype = Prototype::of(head.strip_prefix("virtual ").unwrap_or(head))?;
        // Some builds print the usage text after the function, and not in it.
        let usage = after.trim_start().strip_prefix("//").and_then(|usage| usage.trim_start().strip_prefix('('));
        if let Some((parameters, _)) = usage.and_then(|usage| usage.split_once(')')).filter(|_| head.ends_with('(')) {
            prototype.parameters = parameters;
        }
        Some(Self::Native(prototype))
    }

    /// Reads `void onAdd( int id )`, `float mass` or `float mass[4]`.
    fn declaration(text: &'t str) -> Option<Self> {
        if let Some(head) = text.strip_suffix(')') {
            return Prototype::of(head).filter(|_| !text.starts_with("virtual ")).map(Self::Callback);
        }
        let array = text.strip_suffix(']').and_then(|text| text.rsplit_once('['));
        let (text, count) = array.map_or((text, None), |(text, count)| (text, count.parse().ok()));
        let (type_name, name) = text.rsplit_once(' ').filter(|_| !text.contains(['(', '=']))?;
        Some(if is_identifier(name) { Self::Field { type_name: type_name.trim(), name, count } } else { Self::Ignored })
    }
}

impl<'t> Prototype<'t> {
    /// Reads `result name(parameters`.
    fn of(text: &'t str) -> Option<Self> {
        let (head, parameters) = text.split_once('(')?;
        let (result, name) = head.trim_end().rsplit_once([' ', '*']).unwrap_or(("", head));
        is_identifier(name).then(|| Self { result: result.trim(), name, parameters: parameters.trim() })
    }
}
