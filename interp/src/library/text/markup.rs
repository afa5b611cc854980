//! Removing the colour codes and markup that only GUI text controls interpret.

use tscript_sim::Text;

use super::{leading, without};
use crate::Result;
use crate::library::Library;
use crate::runtime::{Budget, Env};

/// The TorqueML tags that the engine strips. `*` matches any argument, and `#` matches an argument of six bytes.
const TAGS: [&str; 20] = [
    "<font:*:*>",
    "<tag:*>",
    "<color:#>",
    "<bitmap:*>",
    "<spush>",
    "<spop>",
    "<sbreak>",
    "<just:left>",
    "<just:right>",
    "<just:center>",
    "<a:*>",
    "</a>",
    "<lmargin%:*>",
    "<lmargin:*>",
    "<rmargin%:*>",
    "<rmargin:*>",
    "<clip:*>",
    "</clip>",
    "<div:*>",
    "<tab:*>",
];

pub(super) fn register(lib: &mut Library) {
    lib.function(
        "stripColorCodes(text)",
        "Returns the text without the colour codes that `\\c` escapes produce.",
        |text: Text| without(&text, |byte| matches!(byte, 1..=7 | 11 | 12 | 14..=17)),
    );
    lib.function(
        "StripMLControlChars(text)",
        "Returns the text without TorqueML markup tags and control bytes. Only blockland removes `<br>`.",
        |env: &mut Env<Budget>, text: Text| strip_tags(env, &text),
    );
}

pub(super) fn strip_tags(env: &mut Env<Budget>, text: &[u8]) -> Result<Vec<u8>> {
    let tags = || TAGS.into_iter().chain(env.rules().text.strips_line_breaks.then_some("<br>"));
    let mut plain = Vec::with_capacity(text.len());
    let mut rest = text;
    while let [byte, after @ ..] = rest {
        if *byte == b'<'
            && let Some(after) = env.meter().spend(1).map(|()| tags().find_map(|tag| after_tag(rest, tag)))?
        {
            rest = after;
            continue;
        }
        if *byte >= b' ' {
            plain.push(*byte);
        }
        rest = after;
    }
    Ok(plain)
}

/// Returns the text after a tag, if the text starts with that tag.
fn after_tag<'a>(text: &'a [u8], tag: &str) -> Option<&'a [u8]> {
    tag.bytes().try_fold(text, |text, wanted| {
        let argument = || leading(text, |byte| !matches!(byte, b':' | b'>' | b'\n'));
        let length = match wanted {
            b'*' => Some(argument()).filter(|&length| length > 0),
            b'#' => Some(argument()).filter(|&length| length == 6),
            _ => text.first()?.eq_ignore_ascii_case(&wanted).then_some(1),
        };
        Some(&text[length?..])
    })
}
