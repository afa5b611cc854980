//! The searches and comparisons that Blockland and Marble Blast Ultra add to the stock ones.

use std::net::Ipv4Addr;

use tscript_sim::Text;
use tscript_sim::units::{FIELDS, Separators, WORDS, split};

use super::compare::difference;
use super::search::{find, from_offset};
use super::{Case, int, position};
use crate::Result;
use crate::library::Library;
use crate::runtime::{Budget, Env};

pub(super) fn register(lib: &mut Library) {
    lib.function(
        "striPos(text, needle, offset)",
        "Searches like `strpos`, but ignores case.",
        |env: &mut Env<Budget>, text: Text, needle: Text, offset: Option<i32>| -> Result<i32> {
            let _copies = env.reserve(text.len() + needle.len())?;
            let search = |rest: &[u8]| find(&rest.to_ascii_lowercase(), &needle.to_ascii_lowercase());
            Ok(position(from_offset(&text, offset, search)))
        },
    );
    for (signature, help, case) in [
        ("strncmp(a, b, length)", "Compares the first `length` bytes of two texts like `strcmp`.", Case::Exact),
        ("strnicmp(a, b, length)", "Compares the first `length` bytes of two texts like `stricmp`.", Case::Ignored),
    ] {
        lib.function(signature, help, move |env: &mut Env<Budget>, a: Text, b: Text, length: i32| {
            let [a, b] = [&a, &b].map(|text| text.get(..length as usize).unwrap_or(text));
            let difference = difference(a, b, case);
            if env.rules().text.compare_gives_sign { difference.signum() } else { difference }
        });
    }
    lib.function(
        "getCharCount(text, character)",
        "Returns how often a character occurs in the text. The search is case-sensitive.",
        |text: Text, wanted: Text| int(text.iter().filter(|&byte| Some(byte) == wanted.first()).count()),
    );
    lib.function(
        "findWord(text, word)",
        "Returns the index of the first word that equals `word`, or -1. The search is case-sensitive.",
        index_of_unit(WORDS),
    );
    lib.function(
        "findField(text, field)",
        "Returns the index of the first field that equals `field`, or -1. The search is case-sensitive.",
        index_of_unit(FIELDS),
    );
    lib.function(
        "isLANAddress(address)",
        "Returns whether an address, such as `IP:192.168.0.2:28000`, is a private or a loopback IPv4 address.",
        |address: Text| ip_address(&address).is_some_and(|address| address.is_private() || address.is_loopback()),
    );
}

fn index_of_unit(separators: impl Separators) -> impl Fn(&mut Env<Budget>, Text, Text) -> i32 {
    move |env, text, wanted| position(env.meter().each(split(&text, separators)).position(|unit| *unit == *wanted))
}

/// Parses an IPv4 address, which may have the prefix `IP:` and a port.
fn ip_address(text: &[u8]) -> Option<Ipv4Addr> {
    let host = text.split(|&byte| byte == b':').take(2).find(|part| !part.eq_ignore_ascii_case(b"ip"))?;
    str::from_utf8(host).ok()?.parse().ok()
}
