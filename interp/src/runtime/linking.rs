//! Linking an object's namespaces. A method is looked up in the object's name, its `class`, its `superClass` and then
//! its native class.

use tscript_engines::Linking;
use tscript_sim::{Name, NamespaceId, ObjectId};

use super::World;
use crate::DiagnosticKind;
use crate::diagnostic::abbreviated;

impl World {
    pub(crate) fn rename(&mut self, id: ObjectId, name: Option<Name>) {
        self.heap.objects.rename(id, name);
        if self.rules.objects.renaming_relinks {
            self.relink(id);
        }
    }

    /// Updates the links after a change of an object's name, `class` or `superClass`, if its class links live.
    pub(super) fn relink(&mut self, id: ObjectId) {
        if let Some(object) = self.heap.objects.get(id)
            && self.definitions.classes[object.class].linking == Some(Linking::Live)
        {
            self.definitions.namespaces.release(object.namespace);
            self.link(id);
        }
    }

    /// Links the namespaces of an object that holds none yet.
    #[inline]
    pub(super) fn link(&mut self, id: ObjectId) {
        let Some(object) = self.heap.objects.get(id) else { return };
        let class = &self.definitions.classes[object.class];
        let (native, linking) = (class.namespace, class.linking);
        // Most objects have only a `class`, which an earlier object has linked.
        if let (Some(Linking::Live), None, None) = (linking, object.name(), object.super_class())
            && let Some(namespace) = object.script_class.as_ref().map_or(Some(native), Name::namespace)
            && (object.script_class.is_none() || self.definitions.namespaces.parent(namespace) == Some(native))
        {
            return self.use_namespace(id, namespace);
        }
        let (name, script_class, super_class) =
            (object.name().cloned(), object.script_class.clone(), object.super_class().cloned());
        let namespace = match (linking, script_class) {
            (Some(Linking::Live), script_class) => self.link_live(id, native, super_class, script_class, name),
            (Some(Linking::AtCreation), Some(script_class)) => {
                // The first link is permanent, whatever later objects ask for.
                super_class.iter().chain([&script_class]).fold(native, |parent, name| {
                    let namespace = self.definitions.namespaces.open(name);
                    self.link_named(name, namespace, parent);
                    self.definitions.namespaces.make_permanent(namespace);
                    namespace
                })
            }
            (Some(Linking::AtCreationWithName), script_class) => {
                let classes = super_class.iter().chain(&script_class);
                let parent = classes.fold(native, |parent, class| {
                    self.link_for_good(class, parent).unwrap_or_else(|| {
                        self.warn_of_refused_link(class, parent);
                        parent
                    })
                });
                name.and_then(|name| self.link_for_good(&name, parent)).unwrap_or(parent)
            }
            _ => native,
        };
        self.use_namespace(id, namespace);
    }

    #[inline(always)]
    fn use_namespace(&mut self, id: ObjectId, namespace: NamespaceId) {
        self.definitions.namespaces.hold(namespace);
        if let Some(object) = self.heap.objects.get_mut(id) {
            object.namespace = namespace;
        }
    }

    /// Links the namespaces for [`Linking::Live`], and returns the one where lookups start. A `class` or a `superClass`
    /// that cannot be linked is normally cleared, with a warning.
    #[inline]
    fn link_live(
        &mut self,
        id: ObjectId,
        native: NamespaceId,
        super_class: Option<Name>,
        script_class: Option<Name>,
        name: Option<Name>,
    ) -> NamespaceId {
        let mut parent = native;
        let mut refused = Vec::new();
        if let Some(name) = super_class {
            let namespace = self.definitions.namespaces.open(&name);
            if self.link_named(&name, namespace, parent) || self.rules.objects.linked_class_can_be_super {
                parent = namespace;
            } else if let Some(object) = self.heap.objects.get_mut(id) {
                object.extras_mut().super_class = None;
                refused.push((name, parent));
            }
        }
        if let Some(name) = script_class {
            let namespace = self.definitions.namespaces.open(&name);
            if self.link_named(&name, namespace, parent) {
                parent = namespace;
            } else if let Some(object) = self.heap.objects.get_mut(id) {
                object.script_class = None;
                refused.extend((namespace != parent).then_some((name, parent)));
            }
        }
        if let Some(name) = name {
            let namespace = self.definitions.namespaces.open(&name);
            if self.link_named(&name, namespace, parent) {
                parent = namespace;
            }
        }
        for (class, wanted) in refused {
            self.warn_of_refused_link(&class, wanted);
        }
        parent
    }

    /// Links a namespace to a parent permanently. Returns the namespace, or `None` if it has another parent.
    fn link_for_good(&mut self, name: &Name, parent: NamespaceId) -> Option<NamespaceId> {
        let namespace = self.definitions.namespaces.open(name);
        let is_linked = namespace == parent || self.link_named(name, namespace, parent);
        is_linked.then(|| self.definitions.namespaces.make_permanent(namespace))?;
        Some(namespace)
    }

    /// Links a namespace to a parent, first releasing a foreign class that is in the way. Returns whether it succeeded.
    #[inline]
    fn link_named(&mut self, name: &Name, namespace: NamespaceId, parent: NamespaceId) -> bool {
        self.definitions.namespaces.link(namespace, parent)
            || namespace != parent
                && self.release_foreign_class(name)
                && self.definitions.namespaces.link(namespace, parent)
    }

    #[cold]
    fn warn_of_refused_link(&mut self, class: &Name, wanted: NamespaceId) {
        self.warn_about(DiagnosticKind::Object, class.text(), |world| {
            let name = |namespace: Option<NamespaceId>| {
                let name = namespace.and_then(|namespace| world.definitions.namespaces.name(namespace));
                name.map_or("nothing".into(), |name| format!("`{}`", abbreviated(name.text())))
            };
            let current = name(class.namespace().and_then(|namespace| world.definitions.namespaces.parent(namespace)));
            let message = format!(
                "`{}` derives from {current} already, and cannot derive from {}",
                abbreviated(class.text()),
                name(Some(wanted))
            );
            (message, Some("the object does not get this class".into()))
        });
    }
}
