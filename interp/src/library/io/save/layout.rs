//! Chooses where each saved object is declared. Sets can share members and hold each other, but declarations form a
//! tree, so each object is declared once and joins its other sets afterwards.

use std::collections::hash_map::Entry;

use foldhash::HashMap;
use tscript_sim::{Flag, MeteredVec, ObjectId, Reservation};

use super::{Members, SaveEnv};
use crate::Result;
use crate::runtime::Container;

/// An upper estimate of the memory that one object takes in the hash tables of a save.
const TABLE_BYTES: usize = 160;

/// The declaration of one object.
pub(super) struct Node {
    pub(super) id: ObjectId,
    /// The index of the enclosing declaration.
    pub(super) parent: Option<usize>,
    /// The number of earlier declarations with the same parent.
    pub(super) position: usize,
    pub(super) depth: usize,
    children: usize,
}

pub(super) struct Layout {
    /// The declarations, in the order of the script.
    pub(super) nodes: MeteredVec<Node>,
    indices: HashMap<ObjectId, usize>,
    _memory: Reservation,
}

impl Layout {
    pub(super) fn new(env: &SaveEnv, top: ObjectId, members: Members) -> Result<Layout> {
        let mut memory = Reservation::new(env.meter());
        let homes = homes(env, top, &mut memory)?;
        let (mut nodes, mut indices) = (MeteredVec::<Node>::new(env.meter()), HashMap::default());
        let mut pending = MeteredVec::collect(env.meter(), homes.contains_key(&top).then_some((top, None::<usize>)))?;
        while let Some((id, mut parent)) = pending.pop() {
            env.meter().spend(1)?;
            // The members of an object that is not selected take its place.
            if members == Members::All || has(env, id, Flag::Selected) {
                let (position, depth) = parent.map_or((0, 0), |parent| {
                    nodes[parent].children += 1;
                    (nodes[parent].children - 1, nodes[parent].depth + 1)
                });
                indices.insert(id, nodes.len());
                nodes.push(Node { id, parent, position, depth, children: 0 })?;
                parent = Some(nodes.len() - 1);
            }
            let declared_here = env.heap().objects.members(id).filter(|member| homes.get(member) == Some(&Some(id)));
            pending.extend(declared_here.rev().map(|member| (member, parent)))?;
        }
        Ok(Layout { nodes, indices, _memory: memory })
    }

    /// Returns the index of an object's declaration, if the object is written.
    pub(super) fn index_of(&self, id: ObjectId) -> Option<usize> {
        self.indices.get(&id).copied()
    }
}

fn has(env: &SaveEnv, id: ObjectId, flag: Flag) -> bool {
    env.heap().objects.get(id).is_some_and(|object| object.flag(flag))
}

/// Returns every object to save, with the set or group in which it is declared. A group takes its members before any
/// set does, so that an object is normally declared in its owner.
fn homes(env: &SaveEnv, top: ObjectId, memory: &mut Reservation) -> Result<HashMap<ObjectId, Option<ObjectId>>> {
    let is_saved = |&id: &ObjectId| !(env.rules().files.obeys_can_save && has(env, id, Flag::NotSaved));
    let mut found = MeteredVec::collect(env.meter(), Some(top).filter(is_saved))?;
    let mut homes: HashMap<_, _> = found.iter().map(|&id| (id, None)).collect();
    let mut passes = [(Container::Group, 0), (Container::Set, 0)];
    while let Some((kind, next)) = passes.iter_mut().find(|(_, next)| *next < found.len()) {
        let home = found[*next];
        *next += 1;
        if env.class_of(home).is_none_or(|class| class.container != *kind) {
            continue;
        }
        for member in env.heap().objects.members(home).filter(is_saved) {
            env.meter().spend(1)?;
            if let Entry::Vacant(entry) = homes.entry(member) {
                memory.resize(memory.bytes() + TABLE_BYTES)?;
                entry.insert(Some(home));
                found.push(member)?;
            }
        }
    }
    Ok(homes)
}
