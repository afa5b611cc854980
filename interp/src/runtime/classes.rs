//! Native classes and their built-in fields.

use std::any::{Any, TypeId};
use std::borrow::Cow;
use std::cell::Cell;
use std::rc::Rc;

use foldhash::HashMap;
use foldhash::fast::RandomState;
use indexmap::IndexMap;
use tscript_engines::{Callbacks, Linking};
use tscript_sim::{ClassId, Flag, Name, NamespaceId, NativeData, Object, ObjectId, Text, Value};

use super::{Function, HostClosure, Subject, World};
use crate::{Error, ErrorKind, Result};

/// Whether the objects of a class can have members.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub(crate) enum Container {
    #[default]
    None,
    Set,
    /// A set that owns its members.
    Group,
}

/// Native code that runs when an object is added or removed.
#[derive(Clone)]
pub(crate) enum Hook {
    Builtin(fn(&mut World, ObjectId)),
    Host(HostClosure),
}

/// A native class. A subclass starts with a copy of everything here except `name`, `parent`, `namespace`,
/// `is_extended` and what concerns its own `fields`.
#[derive(Clone)]
pub(crate) struct Class {
    pub(crate) name: Name,
    pub(crate) parent: Option<ClassId>,
    pub(crate) namespace: NamespaceId,
    /// The built-in fields that this class itself declares.
    pub(crate) fields: IndexMap<Name, Rc<Field>, RandomState>,
    /// Whether those fields are listed before the fields of the base classes.
    pub(crate) lists_fields_first: bool,
    /// Whether the host has added to the class since it was registered.
    pub(crate) is_extended: bool,
    pub(crate) container: Container,
    pub(crate) is_datablock: bool,
    /// Whether the script's `onAdd` and `onRemove` are called for objects of this class.
    pub(crate) has_callbacks: bool,
    /// When an object's `class` and `superClass` fields are linked as namespaces, or `None` if they never are.
    pub(crate) linking: Option<Linking>,
    /// The constructors of each object's native data. In this list and the lists of hooks, the entries of base
    /// classes come first.
    pub(crate) data_makers: Vec<(TypeId, DataMaker)>,
    pub(crate) add_hooks: Vec<Hook>,
    pub(crate) remove_hooks: Vec<Hook>,
    /// The hooks that run after a built-in field of a registered object has been written, by the field's name.
    pub(crate) field_hooks: Vec<(Name, Hook)>,
}

type DataMaker = Rc<dyn Fn() -> Box<dyn NativeData>>;

/// Data that the host keeps on an object. The host accounts for what the data points to.
pub(crate) struct HostData<T>(pub(crate) T);

impl<T: Any> NativeData for HostData<T> {
    fn heap_bytes(&self) -> usize {
        0
    }
}

impl Class {
    /// Attaches native data of type `T` to each new object, replacing any data of that type from a base class.
    pub(crate) fn attach_data<T: NativeData>(&mut self, make: impl Fn() -> T + 'static) {
        self.data_makers.retain(|(kind, _)| *kind != TypeId::of::<T>());
        self.data_makers.push((TypeId::of::<T>(), Rc::new(move || Box::new(make()))));
    }

    /// Takes over the constructors that a base class has gained since `before`, except for data that this class or a
    /// nearer base makes in its own way.
    fn inherit_data_makers(&mut self, base: &Class, before: &Class) {
        for (position, (kind, make)) in base.data_makers.iter().enumerate() {
            match self.data_makers.iter_mut().find(|(own_kind, _)| own_kind == kind) {
                Some((_, own)) if before.data_makers.iter().any(|(_, old)| Rc::ptr_eq(old, own)) => {
                    *own = Rc::clone(make)
                }
                Some(_) => {}
                None => self.data_makers.insert(position.min(self.data_makers.len()), (*kind, Rc::clone(make))),
            }
        }
    }
}

/// A built-in field, which a native class declares. Any other field of an object is *dynamic*.
pub(crate) struct Field {
    pub(crate) name: Name,
    pub(crate) type_name: Cow<'static, str>,
    /// The number of elements, which is more than 1 for an array.
    pub(crate) count: u32,
    pub(crate) storage: Storage,
    /// For a field that is stored as text, what turns a written value into the value that is stored.
    pub(crate) converter: Option<Converter>,
}

/// Takes the old and the written value of a field's element, and returns the value to store.
pub(crate) type Converter = Rc<dyn Fn(&World, &Value, &Value) -> Result<Value>>;

impl Field {
    #[inline]
    pub(crate) fn is_withdrawn(&self) -> bool {
        matches!(self.storage, Storage::Withdrawn)
    }
}

/// Where the value of a built-in field is stored.
pub(crate) enum Storage {
    Name,
    Class,
    SuperClass,
    InternalName,
    ParentGroup,
    /// A flag of the object, and the value of the field while that flag is off.
    Flag(Flag, bool),
    /// Text in the object's table of built-in fields. The variant holds the default.
    Text(Value),
    /// Text like the above, which starts empty. Writing it first copies the fields of the object that it refers to.
    CopySource,
    Host(HostField),
    /// No storage. The entry hides the field of a base class, so that the name is a dynamic field in this class.
    Withdrawn,
    /// A write-only field, which reads as empty. A write calls this function with the index as text, and the value.
    Keyed(fn(&mut Object, Text, Text)),
}

/// The accessors of a field that the host implements.
pub(crate) struct HostField {
    pub(crate) get: HostGetter,
    pub(crate) set: HostSetter,
}

/// A getter returns a warning if the object lacks the data that the field is in.
type HostGetter = Box<dyn Fn(&World, Subject, usize) -> Result<Value, String>>;
/// A setter returns a description of what it expected if it rejects the value.
type HostSetter = Box<dyn Fn(&mut World, Subject, usize, &Value) -> Result<(), &'static str>>;

/// All native classes, by id and by name.
pub(crate) struct Classes {
    all: Vec<Class>,
    by_name: HashMap<Name, ClassId>,
    /// A number that changes whenever a class may have.
    version: u64,
    /// A direct-mapped cache of the fields that were found recently, which saves a search of each base class.
    found: Box<[Cell<Option<FoundField>>]>,
}

const CACHED_FIELDS: usize = 256;

/// Where a field of `class` is declared: at `position` among the fields of `owner`.
#[derive(Clone, Copy)]
struct FoundField {
    version: u64,
    class: ClassId,
    owner: ClassId,
    position: usize,
}

impl Default for Classes {
    fn default() -> Classes {
        let found = vec![Cell::new(None); CACHED_FIELDS].into();
        Classes { all: Vec::new(), by_name: HashMap::default(), version: 0, found }
    }
}

impl std::ops::Index<ClassId> for Classes {
    type Output = Class;

    #[inline]
    fn index(&self, id: ClassId) -> &Class {
        &self.all[usize::from(id.0)]
    }
}

impl std::ops::IndexMut<ClassId> for Classes {
    fn index_mut(&mut self, id: ClassId) -> &mut Class {
        self.version += 1;
        &mut self.all[usize::from(id.0)]
    }
}

impl Classes {
    #[inline]
    pub(crate) fn named(&self, name: &Name) -> Option<ClassId> {
        self.by_name.get(name).copied()
    }

    pub(crate) fn iter(&self) -> impl Iterator<Item = &Class> {
        self.all.iter()
    }

    /// Returns a class and its base classes, nearest first.
    #[inline]
    pub(crate) fn chain(&self, id: ClassId) -> impl Iterator<Item = ClassId> {
        std::iter::successors(Some(id), |&id| self[id].parent)
    }

    pub(crate) fn is_a(&self, id: ClassId, base: ClassId) -> bool {
        self.chain(id).any(|id| id == base)
    }

    /// Finds a built-in field of a class or of one of its bases.
    #[inline]
    pub(crate) fn field(&self, id: ClassId, name: &Name) -> Option<&Rc<Field>> {
        if name.is_dynamic_in(id) { None } else { self.search_field(id, name) }
    }

    fn search_field(&self, id: ClassId, name: &Name) -> Option<&Rc<Field>> {
        let line = &self.found[(name.table_hash() as usize ^ usize::from(id.0)) % CACHED_FIELDS];
        if let Some(found) = line.get().filter(|found| found.version == self.version && found.class == id)
            && let Some((own, field)) = self[found.owner].fields.get_index(found.position)
            && own == name
        {
            return Some(field);
        }
        match self.chain(id).find_map(|owner| Some((owner, self[owner].fields.get_full(name)?))) {
            Some((owner, (position, _, field))) if !field.is_withdrawn() => {
                line.set(Some(FoundField { version: self.version, class: id, owner, position }));
                Some(field)
            }
            _ => {
                name.record_dynamic_in(id);
                None
            }
        }
    }

    /// Propagates to the subclasses of `id` what that class has gained. `before` is a copy of the class from before the
    /// change.
    pub(crate) fn propagate_to_subclasses(&mut self, id: ClassId, before: &Class) {
        fn insert_new<T: Clone>(below: &mut Vec<T>, now: &[T], before: &[T]) {
            below.splice(before.len()..before.len(), now[before.len()..].iter().cloned());
        }
        let now = self[id].clone();
        for other in (0..=u16::MAX).take(self.all.len()).map(ClassId) {
            if other != id && self.is_a(other, id) {
                let below = &mut self[other];
                below.inherit_data_makers(&now, before);
                // A subclass repeats a stored field to give it another default, which must not hide the host's field.
                below.fields.retain(|name, own| {
                    let is_hosted = now.fields.get(name).is_some_and(|base| matches!(base.storage, Storage::Host(_)));
                    !(is_hosted && matches!(own.storage, Storage::Text(_)))
                });
                insert_new(&mut below.add_hooks, &now.add_hooks, &before.add_hooks);
                insert_new(&mut below.remove_hooks, &now.remove_hooks, &before.remove_hooks);
                insert_new(&mut below.field_hooks, &now.field_hooks, &before.field_hooks);
                below.has_callbacks |= now.has_callbacks;
                if now.linking != before.linking {
                    below.linking = now.linking;
                }
            }
        }
    }

    /// Returns every built-in field of a class, normally starting with the fields of its bases.
    pub(crate) fn fields(&self, id: ClassId) -> Vec<Rc<Field>> {
        let mut fields = IndexMap::<_, _, RandomState>::default();
        for id in self.chain(id).collect::<Vec<_>>().into_iter().rev() {
            fields.extend(&self[id].fields);
            if self[id].lists_fields_first {
                fields.sort_by_key(|name, _| !self[id].fields.contains_key(*name));
            }
        }
        fields.into_values().filter(|field| !field.is_withdrawn()).cloned().collect()
    }
}

impl World {
    pub(crate) fn class_named(&self, name: &[u8]) -> Option<ClassId> {
        self.definitions.classes.named(self.heap.names.get(name)?)
    }

    /// Returns whether an object's native class is `class` or derives from it.
    pub(crate) fn is_of_class(&self, id: ObjectId, class: &str) -> bool {
        let (object, base) = (self.heap.objects.get(id), self.class_named(class.as_bytes()));
        object.zip(base).is_some_and(|(object, base)| self.definitions.classes.is_a(object.class, base))
    }

    /// Frees the name of a *foreign* class, which the library has and the emulated engine lacks, because a script wants
    /// the name for a class of its own. Returns false if the class is not foreign or is still in use.
    #[cold]
    pub(super) fn release_foreign_class(&mut self, name: &Name) -> bool {
        let is_foreign =
            self.rules.objects.foreign_classes.iter().any(|class| class.as_bytes().eq_ignore_ascii_case(name.text()));
        let Some(class) = self.definitions.classes.named(name).filter(|_| is_foreign) else { return false };
        let subclasses = self.definitions.classes.iter().filter(|other| other.parent == Some(class));
        for subclass in subclasses.map(|other| other.name.clone()).collect::<Vec<_>>() {
            self.release_foreign_class(&subclass);
        }
        let namespace = self.definitions.classes[class].namespace;
        if !self.definitions.namespaces.unlink_if_unused(namespace) {
            return false;
        }
        self.definitions.classes.by_name.remove(name);
        self.definitions
            .namespaces
            .withdraw(|old| old.layer.namespace == namespace && matches!(old.function, Function::Builtin(_)));
        true
    }

    /// Adds a class, which inherits from `parent` if there is one.
    pub(crate) fn add_class(&mut self, name: &str, parent: Option<ClassId>) -> Result<ClassId> {
        let refusal = |reason| Error::of(ErrorKind::Usage, format!("cannot add the class `{name}`: {reason}"));
        let id = u16::try_from(self.definitions.classes.all.len())
            .map(ClassId)
            .map_err(|_| refusal("there are too many"))?;
        let name = self.heap.names.intern(name.as_bytes());
        if self.definitions.classes.named(&name).is_some() {
            return Err(refusal("it exists already"));
        }
        let namespace = self.definitions.namespaces.open(&name);
        let parent_class = parent.map(|parent| &self.definitions.classes[parent]);
        if parent_class.is_some_and(|parent| !self.definitions.namespaces.link(namespace, parent.namespace)) {
            return Err(refusal("an object uses that name for its namespace"));
        }
        self.definitions.namespaces.make_permanent(namespace);
        self.definitions.classes.by_name.insert(name.clone(), id);
        let class = match parent.map(|parent| &self.definitions.classes[parent]) {
            Some(base) => Class {
                name,
                parent,
                namespace,
                fields: IndexMap::default(),
                lists_fields_first: false,
                is_extended: false,
                data_makers: base.data_makers.clone(),
                add_hooks: base.add_hooks.clone(),
                remove_hooks: base.remove_hooks.clone(),
                field_hooks: base.field_hooks.clone(),
                ..*base
            },
            None => Class {
                name,
                parent,
                namespace,
                fields: IndexMap::default(),
                lists_fields_first: false,
                is_extended: false,
                container: Container::None,
                is_datablock: false,
                has_callbacks: self.rules.objects.callbacks == Callbacks::AllClasses,
                linking: Some(self.rules.objects.linking).filter(|&linking| linking == Linking::Live),
                data_makers: Vec::new(),
                add_hooks: Vec::new(),
                remove_hooks: Vec::new(),
                field_hooks: Vec::new(),
            },
        };
        self.definitions.classes.all.push(class);
        Ok(id)
    }

    pub(crate) fn add_field(
        &mut self,
        class: ClassId,
        name: &str,
        type_name: impl Into<Cow<'static, str>>,
        count: u32,
        storage: Storage,
    ) {
        let name = self.definitions.intern(&mut self.heap.names, name);
        name.mark_builtin_field();
        self.outdate_machine_code();
        let field = Field { name: name.clone(), type_name: type_name.into(), count, storage, converter: None };
        self.definitions.classes[class].fields.insert(name, Rc::new(field));
    }

    /// Gives a converter to a field that a class declares or inherits, if the field is stored as text.
    pub(crate) fn set_converter(&mut self, class: ClassId, name: &str, converter: Converter) {
        let field = self.heap.names.get(name.as_bytes()).and_then(|name| self.definitions.classes.field(class, name));
        if let Some(Field { name, type_name, count, storage: Storage::Text(default), .. }) = field.map(Rc::as_ref) {
            let (name, type_name, storage) = (name.clone(), type_name.clone(), Storage::Text(default.clone()));
            let field = Field { name: name.clone(), type_name, count: *count, storage, converter: Some(converter) };
            self.definitions.classes[class].fields.insert(name, Rc::new(field));
        }
    }

    /// Makes the fields `class` and `superClass` of a class's objects name their namespaces.
    pub(crate) fn link_script_classes(&mut self, class: ClassId) {
        if self.definitions.classes[class].linking.replace(self.rules.objects.linking).is_none() {
            self.add_field(class, "class", "TypeString", 1, Storage::Class);
            self.add_field(class, "superClass", "TypeString", 1, Storage::SuperClass);
        }
    }

    #[inline]
    pub(crate) fn class_of(&self, id: ObjectId) -> Option<&Class> {
        Some(&self.definitions.classes[self.heap.objects.get(id)?.class])
    }

    #[inline]
    pub(crate) fn container(&self, id: ObjectId) -> Container {
        self.class_of(id).map_or(Container::None, |class| class.container)
    }
}
