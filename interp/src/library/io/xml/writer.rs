//! Writing XML in the layout of the engines' library, TinyXML.

use tscript_sim::{Meter, MeteredVec, TextBuf};

use super::document::{Document, Kind, NodeId, ROOT};
use crate::Result;

const INDENT: &[u8] = b"    ";

pub(super) fn write(meter: &Meter, document: &Document) -> Result<TextBuf> {
    let (mut out, mut open) = (TextBuf::new(meter), MeteredVec::<NodeId>::new(meter));
    let mut next = document.nodes[ROOT].first_child;
    loop {
        meter.spend(2)?;
        let finished = match next {
            Some(id) => {
                start_node(meter, &mut out, document, id, open.len())?;
                if let Some(child) = document.nodes[id].first_child {
                    open.push(id)?;
                    next = Some(child);
                    continue;
                }
                id
            }
            None => {
                let Some(id) = open.pop() else { return Ok(out) };
                // An element that holds only one text stays on one line.
                if document.leading_text(id).is_none_or(|text| document.nodes[text].next.is_some()) {
                    out.put(b"\n")?;
                    out.repeat(INDENT, open.len())?;
                }
                out.put_all([b"</", &document.nodes[id].value[..], b">"])?;
                id
            }
        };
        out.repeat(b"\n", open.is_empty().into())?;
        next = document.nodes[finished].next;
    }
}

/// Writes a node, without any children and closing tag.
fn start_node(meter: &Meter, out: &mut TextBuf, document: &Document, id: NodeId, depth: usize) -> Result<()> {
    let node = &document.nodes[id];
    if node.kind != Kind::Text && depth > 0 {
        out.put(b"\n")?;
        out.repeat(INDENT, depth)?;
    }
    match node.kind {
        Kind::Text => escape(meter, out, &node.value)?,
        Kind::Comment => out.put_all([b"<!--", &node.value[..], b"-->"])?,
        Kind::Other => out.put(&node.value)?,
        Kind::Element => {
            out.put_all([b"<", &node.value[..]])?;
            for (name, value) in &node.attributes {
                let quote = if value.contains(&b'"') { b"'" } else { b"\"" };
                out.put_all([b" ", &name[..], b"=", quote])?;
                escape(meter, out, value)?;
                out.put(quote)?;
            }
            out.put(if node.first_child.is_some() { b">" } else { b" />" })?;
        }
    }
    Ok(())
}

fn escape(meter: &Meter, out: &mut TextBuf, text: &[u8]) -> Result<()> {
    meter.spend(1 + text.len() as u64 / 4)?;
    for &byte in text {
        match byte {
            b'&' => out.put(b"&amp;"),
            b'<' => out.put(b"&lt;"),
            b'>' => out.put(b"&gt;"),
            b'"' => out.put(b"&quot;"),
            b'\'' => out.put(b"&apos;"),
            ..b' ' => out.put(format!("&#x{byte:02X};").as_bytes()),
            _ => out.put(&[byte]),
        }?;
    }
    Ok(())
}
