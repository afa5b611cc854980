//! The tree of an XML document, and a script's place in it.

use tscript_sim::{Meter, NativeData, Text};

use crate::Result;

/// An index into a document's nodes.
pub(super) type NodeId = usize;

/// The node that stands for the document itself.
pub(super) const ROOT: NodeId = 0;

#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub(super) enum Kind {
    #[default]
    Element,
    Text,
    Comment,
    /// A declaration or a processing instruction, which is kept as it was written.
    Other,
}

#[derive(Default)]
pub(super) struct Node {
    pub(super) kind: Kind,
    /// The name of an element, or the text of any other node.
    pub(super) value: Text,
    pub(super) attributes: Vec<(Text, Text)>,
    pub(super) first_child: Option<NodeId>,
    last_child: Option<NodeId>,
    pub(super) next: Option<NodeId>,
}

pub(super) struct Document {
    pub(super) nodes: Vec<Node>,
    /// The elements that the script has entered. A step past the last sibling leaves `None`, which still has to be popped.
    pub(super) stack: Vec<Option<NodeId>>,
    /// The element whose attributes are being listed, and the index of the current one.
    pub(super) listed: Option<(NodeId, usize)>,
    pub(super) error: Text,
}

impl Default for Document {
    fn default() -> Document {
        Document { nodes: vec![Node::default()], stack: Vec::new(), listed: None, error: Text::default() }
    }
}

impl NativeData for Document {
    fn heap_bytes(&self) -> usize {
        let of_node = |node: &Node| {
            let texts = node.attributes.iter().map(|(name, value)| name.heap_bytes() + value.heap_bytes());
            node.value.heap_bytes() + node.attributes.capacity() * size_of::<(Text, Text)>() + texts.sum::<usize>()
        };
        let lists = self.nodes.capacity() * size_of::<Node>() + self.stack.capacity() * size_of::<Option<NodeId>>();
        lists + self.error.heap_bytes() + self.nodes.iter().map(of_node).sum::<usize>()
    }
}

/// Appends an item to a stored list, paying first if the list has to grow.
pub(super) fn push<T>(meter: &Meter, list: &mut Vec<T>, item: T) -> Result<()> {
    if list.len() == list.capacity() {
        let added = list.len().max(1);
        let _memory = meter.reserve((list.len() + added) * size_of::<T>())?;
        meter.charge_memory(added * size_of::<T>());
        list.reserve_exact(added);
    }
    list.push(item);
    Ok(())
}

impl Document {
    /// Returns the element that the script has entered last.
    pub(super) fn current(&self) -> Option<NodeId> {
        *self.stack.last()?
    }

    /// Returns the current element, or the document itself if no element has been entered.
    pub(super) fn container(&self) -> Option<NodeId> {
        self.stack.last().copied().unwrap_or(Some(ROOT))
    }

    /// Returns a node and the siblings after it.
    pub(super) fn siblings(&self, meter: &Meter, first: Option<NodeId>) -> impl Iterator<Item = NodeId> {
        meter.each(std::iter::successors(first, |&node| self.nodes[node].next))
    }

    /// Returns the first of a node and its later siblings that is an element with this name.
    pub(super) fn element_named(&self, meter: &Meter, first: Option<NodeId>, name: &Text) -> Option<NodeId> {
        let is_named = |node: &Node| node.kind == Kind::Element && is_same(meter, &node.value, name);
        self.siblings(meter, first).find(|&node| is_named(&self.nodes[node]))
    }

    /// Adds a node as the last child of `parent`.
    pub(super) fn add(&mut self, meter: &Meter, parent: NodeId, kind: Kind, value: Text) -> Result<NodeId> {
        let id = self.nodes.len();
        meter.charge_memory(value.heap_bytes());
        push(meter, &mut self.nodes, Node { kind, value, ..Node::default() })?;
        match self.nodes[parent].last_child.replace(id) {
            Some(last) => self.nodes[last].next = Some(id),
            None => self.nodes[parent].first_child = Some(id),
        }
        Ok(id)
    }

    /// Returns an element's first child, if that is text.
    pub(super) fn leading_text(&self, element: NodeId) -> Option<NodeId> {
        self.nodes[element].first_child.filter(|&child| self.nodes[child].kind == Kind::Text)
    }

    pub(super) fn remove_leading_text(&mut self, element: NodeId) {
        let Some(text) = self.leading_text(element) else { return };
        let next = std::mem::take(&mut self.nodes[text]).next;
        let element = &mut self.nodes[element];
        (element.first_child, element.last_child) = (next, next.and(element.last_child));
        // A script that replaces a text again and again must not make the document grow.
        self.nodes.truncate(self.nodes.len() - usize::from(text + 1 == self.nodes.len()));
    }

    pub(super) fn attribute_index(&self, meter: &Meter, element: NodeId, name: &Text) -> Option<usize> {
        meter.each(self.nodes[element].attributes.iter()).position(|(own, _)| is_same(meter, own, name))
    }

    pub(super) fn set_attribute(&mut self, meter: &Meter, element: NodeId, name: Text, value: Text) -> Result<()> {
        meter.spend(1)?;
        meter.charge_memory(name.heap_bytes() + value.heap_bytes());
        match self.attribute_index(meter, element, &name) {
            Some(index) => self.nodes[element].attributes[index].1 = value,
            None => push(meter, &mut self.nodes[element].attributes, (name, value))?,
        }
        Ok(())
    }
}

fn is_same(meter: &Meter, a: &Text, b: &Text) -> bool {
    meter.charge_bytes(a.len().min(b.len()));
    a == b
}
