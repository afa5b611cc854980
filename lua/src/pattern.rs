//! Lua's patterns, matched here because the C library's matcher can backtrack for years and cannot be stopped.

use std::ops::Range;

use tscript::{Meter, Result};

use crate::errors::script_error;

/// The same limits as Lua's own matcher has.
const MAX_CAPTURES: usize = 32;
const MAX_DEPTH: usize = 200;

/// A step pays for looking at this many bytes of the subject or the pattern.
const WORK_PER_STEP: usize = 8;
/// The matcher pays when it has done this much work.
const UNPAID_WORK: usize = 4096;

#[derive(Clone, Debug)]
pub(crate) enum Capture {
    /// A capture that has begun at this offset, and has not ended.
    Open(usize),
    Text(Range<usize>),
    Position(usize),
}

pub(crate) struct Matcher<'m> {
    subject: &'m [u8],
    pattern: &'m [u8],
    meter: &'m Meter,
    captures: Vec<Capture>,
    depth: usize,
    work: usize,
}

/// Returns whether a byte is in the class that `%` and a letter name. Any other character stands for itself.
fn is_in_class(byte: u8, class: u8) -> bool {
    let is_member = match class.to_ascii_lowercase() {
        b'a' => byte.is_ascii_alphabetic(),
        b'c' => byte.is_ascii_control(),
        b'd' => byte.is_ascii_digit(),
        b'g' => byte.is_ascii_graphic(),
        b'l' => byte.is_ascii_lowercase(),
        b'p' => byte.is_ascii_punctuation(),
        b's' => matches!(byte, b' ' | b'\t'..=b'\r'),
        b'u' => byte.is_ascii_uppercase(),
        b'w' => byte.is_ascii_alphanumeric(),
        b'x' => byte.is_ascii_hexdigit(),
        b'z' => byte == 0,
        _ => return byte == class,
    };
    is_member == class.is_ascii_lowercase()
}

/// Returns whether a byte matches one item of a pattern: a character, `.`, a class or a set.
fn is_in_item(byte: u8, item: &[u8]) -> bool {
    match item {
        [b'.'] => true,
        [b'%', class] => is_in_class(byte, *class),
        [b'[', b'^', members @ .., b']'] => !is_in_set(byte, members),
        [b'[', members @ .., b']'] => is_in_set(byte, members),
        _ => item == [byte],
    }
}

fn is_in_set(byte: u8, mut members: &[u8]) -> bool {
    loop {
        let is_member;
        (is_member, members) = match members {
            [] => return false,
            [b'%', class, rest @ ..] => (is_in_class(byte, *class), rest),
            [low, b'-', high, rest @ ..] => ((*low..=*high).contains(&byte), rest),
            [member, rest @ ..] => (byte == *member, rest),
        };
        if is_member {
            return true;
        }
    }
}

/// Splits a pattern after its first item.
fn split_item(pattern: &[u8]) -> Result<(&[u8], &[u8])> {
    let length = match pattern {
        [b'%'] => return Err(script_error("malformed pattern (ends with '%')")),
        [b'%', ..] => 2,
        [b'[', rest @ ..] => {
            // The first member may be `]`.
            let mut at = if rest.starts_with(b"^") { 2 } else { 1 };
            loop {
                let member = pattern.get(at).ok_or_else(|| script_error("malformed pattern (missing ']')"))?;
                at += if *member == b'%' { 2 } else { 1 };
                if pattern.get(at) == Some(&b']') {
                    break at + 1;
                }
            }
        }
        _ => 1,
    };
    Ok(pattern.split_at(length.min(pattern.len())))
}

impl<'m> Matcher<'m> {
    pub(crate) fn new(subject: &'m [u8], pattern: &'m [u8], meter: &'m Meter) -> Matcher<'m> {
        Matcher { subject, pattern, meter, captures: Vec::new(), depth: 0, work: 0 }
    }

    /// Returns the first match that starts at or after an offset and does not end at `refused_end`, with its captures.
    pub(crate) fn find(
        mut self,
        from: usize,
        refused_end: Option<usize>,
    ) -> Result<Option<(Range<usize>, Vec<Capture>)>> {
        let anchored = self.pattern.strip_prefix(b"^");
        let mut found = None;
        for start in from..=if anchored.is_some() { from } else { self.subject.len() } {
            self.captures.clear();
            let end = self.nested(start, anchored.unwrap_or(self.pattern))?.filter(|&end| Some(end) != refused_end);
            found = end.map(|end| start..end);
            if found.is_some() {
                break;
            }
        }
        self.meter.spend((self.work / WORK_PER_STEP) as u64)?;
        Ok(found.map(|range| (range, self.captures)))
    }

    fn pay(&mut self, work: usize) -> Result<()> {
        self.work += work;
        if self.work < UNPAID_WORK {
            Ok(())
        } else {
            self.meter.spend((std::mem::take(&mut self.work) / WORK_PER_STEP) as u64)
        }
    }

    fn has_item_at(&mut self, at: usize, item: &[u8]) -> Result<bool> {
        self.pay(item.len())?;
        Ok(self.subject.get(at).is_some_and(|&byte| is_in_item(byte, item)))
    }

    fn nested(&mut self, at: usize, pattern: &[u8]) -> Result<Option<usize>> {
        if self.depth == MAX_DEPTH {
            return Err(script_error("pattern too complex"));
        }
        self.depth += 1;
        let end = self.rest(at, pattern);
        self.depth -= 1;
        end
    }

    /// Matches the rest of the pattern at an offset, and returns where the match ends.
    fn rest(&mut self, mut at: usize, mut pattern: &[u8]) -> Result<Option<usize>> {
        loop {
            self.pay(1)?;
            let (end, rest) = match pattern {
                [] => return Ok(Some(at)),
                [b'$'] => return Ok((at == self.subject.len()).then_some(at)),
                [b'(', b')', rest @ ..] => return self.open(Capture::Position(at), at, rest),
                [b'(', rest @ ..] => return self.open(Capture::Open(at), at, rest),
                [b')', rest @ ..] => return self.close(at, rest),
                [b'%', b'b', opener, closer, rest @ ..] => (self.balanced(at, *opener, *closer)?, rest),
                [b'%', b'b', ..] => return Err(script_error("malformed pattern (missing arguments to '%b')")),
                [b'%', b'f', rest @ ..] => self.frontier(at, rest)?,
                [b'%', digit @ b'0'..=b'9', rest @ ..] => (self.repetition(at, usize::from(digit - b'0'))?, rest),
                _ => match split_item(pattern)? {
                    (item, [b'*' | b'?' | b'-', rest @ ..]) if !self.has_item_at(at, item)? => (Some(at), rest),
                    (item, [b'*', rest @ ..]) => return self.longest(at, at, item, rest),
                    (item, [b'+', rest @ ..]) => return self.longest(at, at + 1, item, rest),
                    (item, [b'-', rest @ ..]) => return self.shortest(at, item, rest),
                    (_, [b'?', rest @ ..]) => match self.nested(at + 1, rest)? {
                        None => (Some(at), rest),
                        end => return Ok(end),
                    },
                    (item, rest) => (self.has_item_at(at, item)?.then_some(at + 1), rest),
                },
            };
            let Some(end) = end else { return Ok(None) };
            (at, pattern) = (end, rest);
        }
    }

    /// Repeats an item as often as the rest of the pattern allows, but at least as far as `least`.
    fn longest(&mut self, mut at: usize, least: usize, item: &[u8], rest: &[u8]) -> Result<Option<usize>> {
        while self.has_item_at(at, item)? {
            at += 1;
        }
        (least..=at).rev().find_map(|at| self.nested(at, rest).transpose()).transpose()
    }

    fn shortest(&mut self, mut at: usize, item: &[u8], rest: &[u8]) -> Result<Option<usize>> {
        loop {
            let end = self.nested(at, rest)?;
            if end.is_some() || !self.has_item_at(at, item)? {
                return Ok(end);
            }
            at += 1;
        }
    }

    fn open(&mut self, capture: Capture, at: usize, rest: &[u8]) -> Result<Option<usize>> {
        if self.captures.len() == MAX_CAPTURES {
            return Err(script_error("too many captures"));
        }
        self.captures.push(capture);
        let end = self.nested(at, rest)?;
        if end.is_none() {
            self.captures.pop();
        }
        Ok(end)
    }

    fn close(&mut self, at: usize, rest: &[u8]) -> Result<Option<usize>> {
        let open = self.captures.iter().enumerate().rev().find_map(|(index, capture)| match capture {
            Capture::Open(start) => Some((index, *start)),
            _ => None,
        });
        let (index, start) = open.ok_or_else(|| script_error("invalid pattern capture"))?;
        self.captures[index] = Capture::Text(start..at);
        let end = self.nested(at, rest)?;
        if end.is_none() {
            self.captures[index] = Capture::Open(start);
        }
        Ok(end)
    }

    /// Matches `%bxy`.
    fn balanced(&mut self, start: usize, opener: u8, closer: u8) -> Result<Option<usize>> {
        if self.subject.get(start) != Some(&opener) {
            return Ok(None);
        }
        let mut depth = 1_usize;
        for (at, &byte) in self.subject.iter().enumerate().skip(start + 1) {
            self.pay(1)?;
            depth = if byte == closer { depth - 1 } else { depth + usize::from(byte == opener) };
            if depth == 0 {
                return Ok(Some(at + 1));
            }
        }
        Ok(None)
    }

    /// Matches the set after `%f`, and returns the rest of the pattern too.
    fn frontier<'p>(&mut self, at: usize, pattern: &'p [u8]) -> Result<(Option<usize>, &'p [u8])> {
        if !pattern.starts_with(b"[") {
            return Err(script_error("missing '[' after '%f' in pattern"));
        }
        let (set, rest) = split_item(pattern)?;
        self.pay(set.len())?;
        let is_member =
            |at: Option<usize>| is_in_item(at.and_then(|at| self.subject.get(at)).map_or(0, |&byte| byte), set);
        Ok(((!is_member(at.checked_sub(1)) && is_member(Some(at))).then_some(at), rest))
    }

    /// Matches `%1` and its kin.
    fn repetition(&mut self, at: usize, number: usize) -> Result<Option<usize>> {
        let range = match number.checked_sub(1).and_then(|index| self.captures.get(index)) {
            Some(Capture::Text(range)) => range.clone(),
            Some(Capture::Position(_)) => return Ok(None),
            _ => return Err(script_error(format!("invalid capture index %{number}"))),
        };
        self.pay(range.len() / WORK_PER_STEP)?;
        Ok(self.subject[at..].starts_with(&self.subject[range.clone()]).then_some(at + range.len()))
    }
}
