//! The report's tree of objects.

use std::sync::Arc;

use serde::{Serialize, Serializer};
use tscript::Interpreter;

use crate::record_budget::{MAX_TEXT_CHARS, escaped_len, shortened};

/// The most objects that are listed, and the most bytes of their classes and names. The tree is made when the boot has
/// ended, perhaps at the memory limit, so it must be small.
const MAX_OBJECTS: usize = 100_000;
const MAX_TEXT_BYTES: usize = 4 << 20;

#[derive(Clone, Debug, Serialize)]
pub(crate) struct ObjectTree {
    /// The tree may be deep, so it is stored as a flat list in depth-first order.
    #[serde(rename = "objects", serialize_with = "as_list")]
    pub(super) nodes: Arc<Vec<TreeNode>>,
    #[serde(rename = "objects_left_out", skip_serializing_if = "is_zero")]
    pub(super) left_out: usize,
}

#[derive(Debug, Serialize)]
pub(super) struct TreeNode {
    pub(super) id: u32,
    pub(super) class: String,
    pub(super) name: String,
    group: Option<u32>,
    pub(super) depth: usize,
}

fn as_list<S: Serializer>(nodes: &[TreeNode], serializer: S) -> Result<S::Ok, S::Error> {
    nodes.serialize(serializer)
}

fn is_zero(count: &usize) -> bool {
    *count == 0
}

impl ObjectTree {
    pub(crate) fn of(vm: &Interpreter) -> Self {
        let (mut nodes, mut text_bytes) = (Vec::new(), 0);
        let mut pending = vec![(vm.root(), 0)];
        while nodes.len() < MAX_OBJECTS
            && text_bytes < MAX_TEXT_BYTES
            && let Some((object, depth)) = pending.pop()
        {
            let owned = vm.members(object).into_iter().filter(|m| vm.group(*m) == Some(object) && *m != vm.root());
            let first = pending.len();
            pending.extend(owned.take(MAX_OBJECTS).map(|member| (member, depth + 1)));
            pending[first..].reverse();
            let class = vm.class_name(object).unwrap_or_default();
            let name = shortened(&vm.name(object).unwrap_or_default(), MAX_TEXT_CHARS);
            text_bytes += escaped_len(&class) + escaped_len(&name);
            let group = vm.group(object).filter(|_| depth > 0).map(|group| group.id());
            nodes.push(TreeNode { id: object.id(), class, name, group, depth });
        }
        let left_out = if pending.is_empty() { 0 } else { vm.objects().len() - nodes.len() };
        Self { nodes: Arc::new(nodes), left_out }
    }
}
