//! Namespaces, the links between them, and the packages that override their functions.
//!
//! A namespace has at most one *link*, to its parent, which lasts while an object or a child namespace uses it. Links
//! never form a cycle. Creating or dropping the link of a namespace without children, as creating or deleting an object
//! does, invalidates the cached lookups of that namespace alone.
//!
//! Within a namespace, functions are in *layers*: the namespace's own at the bottom, and above it one for each active
//! package, in the order of activation. A lookup goes down the layers and then to the parent.

use std::cell::Cell;
use std::collections::BTreeMap;

use foldhash::fast::RandomState;
use indexmap::{IndexMap, IndexSet};
use string_interner::backend::BufferBackend;
use string_interner::{DefaultSymbol, StringInterner, Symbol};

use crate::meter::Meter;
use crate::name::Name;

/// The id of a namespace.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[repr(transparent)]
pub struct NamespaceId(u32);

impl NamespaceId {
    /// The namespace of the functions that are declared without one.
    pub const GLOBAL: NamespaceId = NamespaceId(0);

    /// Returns the namespace's position in [`Namespaces::link_versions`].
    #[inline(always)]
    pub fn index(self) -> usize {
        self.0 as usize
    }
}

/// The id of a package.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct PackageId(u32);

/// The id of a function: one name in one layer of one namespace. Redefining the function keeps its id.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct FunctionId(u32);

/// A layer of a namespace: its own functions, or those of a package.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Layer {
    /// The namespace.
    pub namespace: NamespaceId,
    /// The package, or `None` for the namespace's own functions.
    pub package: Option<PackageId>,
}

/// The version of a namespace, which validates inline caches. While it is unchanged, lookups that start at the
/// namespace have the same results. No two namespaces share a version, and the default matches none.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Version {
    /// Changes for all namespaces when a function is added or withdrawn, the active packages change, or a namespace
    /// that has children is linked.
    definitions: u64,
    /// Changes when this namespace is created, linked or unlinked.
    link: u64,
}

/// A function, with its name and its layer.
pub struct Definition<F> {
    /// The function's name.
    pub name: Name,
    /// The layer that holds the function.
    pub layer: Layer,
    /// The function.
    pub function: F,
    /// The next definition of the same name in another layer of the same namespace.
    sibling: Option<FunctionId>,
    /// Whether lookups skip the function until it is defined again.
    is_withdrawn: bool,
}

#[derive(Default)]
struct Namespace {
    name: Option<Name>,
    parent: Option<NamespaceId>,
    /// The number of objects and child namespaces that use the link.
    users: usize,
    /// Whether the link stays when it has no users.
    permanent: bool,
    /// The newest definition of each name. The others follow through `sibling`.
    functions: IndexMap<DefaultSymbol, FunctionId, RandomState>,
    /// The packages that have a layer in this namespace.
    packages: IndexSet<PackageId, RandomState>,
}

#[derive(Default)]
struct Package {
    defined: bool,
    /// The package's priority while it is active. A later activation ranks higher, and a namespace's own functions rank
    /// 0.
    rank: Option<u64>,
}

#[derive(Clone, Copy, Default)]
struct CacheLine {
    version: Version,
    symbol: Option<DefaultSymbol>,
    found: Option<FunctionId>,
}

impl CacheLine {
    #[inline(always)]
    fn lookup(self, version: Version, symbol: DefaultSymbol) -> Option<Option<FunctionId>> {
        (self.version == version && self.symbol == Some(symbol)).then_some(self.found)
    }
}

const CACHE_LINES: usize = 4096;

#[inline(always)]
fn cache_line(start: NamespaceId, symbol: DefaultSymbol) -> usize {
    (start.0 as usize * 2 + symbol.to_usize() * 73) % CACHE_LINES
}

/// The memory of a definition and of its entries in the tables of its namespace, which may have no others.
const BYTES_PER_DEFINITION: usize = 240;
const BYTES_PER_PACKAGE: usize = 96;

/// All namespaces, packages and functions. `F` is the interpreter's type of function. Every method that goes
/// through several of them charges a step for each.
pub struct Namespaces<F> {
    meter: Meter,
    spaces: Vec<Namespace>,
    /// [`Version::link`] of each namespace. Every call of a method reads one, so they are kept close together.
    link_versions: Vec<u64>,
    free: Vec<NamespaceId>,
    definitions: Vec<Definition<F>>,
    /// The symbols of function names. Only a defined function gets one, since neither symbols nor definitions are
    /// freed.
    symbols: StringInterner<BufferBackend, RandomState>,
    packages: IndexMap<Name, Package, RandomState>,
    /// The active packages, by rank.
    active: BTreeMap<u64, PackageId>,
    /// A counter of changes, from which versions and ranks are taken.
    clock: u64,
    definitions_version: u64,
    redefinitions: u64,
    /// The global method cache.
    cache: Box<[Cell<CacheLine>]>,
}

impl<F> Namespaces<F> {
    /// Creates the global namespace, with no functions.
    pub fn new(meter: Meter) -> Self {
        Namespaces {
            meter,
            active: BTreeMap::new(),
            spaces: vec![Namespace { permanent: true, ..Namespace::default() }],
            link_versions: vec![0],
            free: Vec::new(),
            definitions: Vec::with_capacity(768),
            symbols: StringInterner::with_capacity(768),
            packages: IndexMap::default(),
            clock: 1,
            definitions_version: 1,
            redefinitions: 0,
            cache: vec![Cell::default(); CACHE_LINES].into(),
        }
    }

    #[inline(always)]
    fn space(&self, id: NamespaceId) -> &Namespace {
        &self.spaces[id.0 as usize]
    }

    #[inline]
    fn space_mut(&mut self, id: NamespaceId) -> &mut Namespace {
        &mut self.spaces[id.0 as usize]
    }

    fn tick(&mut self) -> u64 {
        self.clock += 1;
        self.clock
    }

    /// Returns the namespace of this name, and creates it if necessary. The caller must then link it or define
    /// something in it, or it is never freed.
    pub fn open(&mut self, name: &Name) -> NamespaceId {
        name.namespace().unwrap_or_else(|| {
            let id = self.free.pop().unwrap_or_else(|| {
                self.meter.charge_memory(size_of::<Namespace>());
                self.spaces.push(Namespace::default());
                self.link_versions.push(0);
                NamespaceId(self.spaces.len() as u32 - 1)
            });
            self.link_versions[id.0 as usize] = self.tick();
            self.space_mut(id).name = Some(name.clone());
            name.0.namespace.set(Some(id));
            id
        })
    }

    /// Returns a namespace's name. The global namespace has none.
    pub fn name(&self, id: NamespaceId) -> Option<&Name> {
        self.space(id).name.as_ref()
    }

    /// Returns a namespace's parent.
    #[inline]
    pub fn parent(&self, id: NamespaceId) -> Option<NamespaceId> {
        self.space(id).parent
    }

    /// Returns a namespace and its ancestors, nearest first.
    pub fn chain(&self, id: NamespaceId) -> impl Iterator<Item = NamespaceId> {
        self.meter.each(std::iter::successors(Some(id), |&id| self.parent(id)))
    }

    /// Returns whether a namespace's parent, or its lack of one, is already fixed.
    #[inline]
    pub(crate) fn is_linked(&self, id: NamespaceId) -> bool {
        let space = self.space(id);
        space.permanent || space.parent.is_some()
    }

    /// Links a namespace to a parent. Returns false if the namespace is already linked differently, or would become its
    /// own ancestor. The link lasts while something [holds](Self::hold) it.
    #[inline]
    pub fn link(&mut self, child: NamespaceId, parent: NamespaceId) -> bool {
        if self.is_linked(child) {
            return self.parent(child) == Some(parent);
        }
        let may_have_children = self.space(child).users > 0;
        if child == parent || (may_have_children && self.chain(parent).any(|ancestor| ancestor == child)) {
            return false;
        }
        self.hold(parent);
        let version = self.tick();
        if may_have_children {
            self.definitions_version = version;
        }
        (self.space_mut(child).parent, self.link_versions[child.0 as usize]) = (Some(parent), version);
        true
    }

    /// Makes a namespace's link, or its lack of one, permanent.
    pub fn make_permanent(&mut self, id: NamespaceId) {
        self.space_mut(id).permanent = true;
    }

    /// Drops a link, even a permanent one, unless something holds it. Returns whether the link was unused.
    pub fn unlink_if_unused(&mut self, id: NamespaceId) -> bool {
        let space = self.space_mut(id);
        let is_unused = space.users == 0;
        if is_unused {
            space.permanent = false;
            self.release(id);
        }
        is_unused
    }

    /// Frees a namespace that was [opened](Self::open) in vain.
    pub fn close_if_unused(&mut self, id: NamespaceId) {
        self.hold(id);
        self.release(id);
    }

    /// Adds a user of a namespace's link.
    #[inline]
    pub fn hold(&mut self, id: NamespaceId) {
        self.space_mut(id).users += 1;
    }

    /// Removes a user. With the last user the link is dropped, and the namespace is freed if it has no functions.
    #[inline]
    pub fn release(&mut self, id: NamespaceId) {
        let mut next = Some(id);
        while let Some(id) = next {
            let space = self.space_mut(id);
            space.users = space.users.saturating_sub(1);
            if space.users > 0 || space.permanent {
                return;
            }
            next = space.parent.take();
            if let Some(name) = space.name.take_if(|_| space.functions.is_empty()) {
                name.0.namespace.set(None);
                self.free.push(id);
            }
            self.link_versions[id.0 as usize] = self.tick();
        }
    }

    /// Returns the current version of a namespace.
    #[inline(always)]
    pub fn version(&self, id: NamespaceId) -> Version {
        Version { definitions: self.definitions_version, link: self.link_versions[id.0 as usize] }
    }

    /// Returns the part of each namespace's version that changes with its link. No two namespaces have the same.
    #[inline(always)]
    pub fn link_versions(&self) -> &Vec<u64> {
        &self.link_versions
    }

    /// Returns a number that grows whenever the version of every namespace changes, or a function is replaced.
    #[inline(always)]
    pub fn edits(&self) -> u64 {
        self.definitions_version + self.redefinitions
    }

    /// Returns whether a version is the current one of a namespace.
    #[inline(always)]
    pub fn is_current(&self, id: NamespaceId, version: Version) -> bool {
        self.is_current_global(version) && self.link_versions.get(id.0 as usize) == Some(&version.link)
    }

    /// Returns whether a version of the global namespace is still current.
    #[inline(always)]
    pub fn is_current_global(&self, version: Version) -> bool {
        version.definitions == self.definitions_version
    }

    /// Returns the definitions of a name in all layers of a namespace.
    fn siblings(&self, id: NamespaceId, symbol: DefaultSymbol) -> impl Iterator<Item = FunctionId> {
        let first = self.space(id).functions.get(&symbol).copied();
        self.meter.each(std::iter::successors(first, |&function| self.definition(function).sibling))
    }

    /// Defines or replaces a function.
    pub fn define(&mut self, layer: Layer, name: &Name, function: F) {
        // A function's name comes from a syntax tree or from the host, and both hold it as a `str`.
        let intern = || self.symbols.get_or_intern(str::from_utf8(name.text()).unwrap_or_default());
        let symbol = name.0.function.get().unwrap_or_else(intern);
        name.0.function.set(Some(symbol));
        let same_layer = |&id: &FunctionId| self.definition(id).layer == layer;
        let existing = self.siblings(layer.namespace, symbol).find(same_layer);
        if let Some(id) = existing {
            let definition = &mut self.definitions[id.0 as usize];
            definition.function = function;
            self.redefinitions += 1;
            if std::mem::take(&mut definition.is_withdrawn) {
                self.definitions_version = self.tick();
            }
            return;
        }
        self.meter.charge_memory(BYTES_PER_DEFINITION + name.text().len());
        let id = FunctionId(self.definitions.len() as u32);
        let space = self.space_mut(layer.namespace);
        let sibling = space.functions.insert(symbol, id);
        space.packages.extend(layer.package);
        self.definitions.push(Definition { name: name.clone(), layer, function, sibling, is_withdrawn: false });
        self.definitions_version = self.tick();
    }

    /// Returns the definition of a function.
    #[inline(always)]
    pub fn definition(&self, id: FunctionId) -> &Definition<F> {
        &self.definitions[id.0 as usize]
    }

    /// Returns every function that has not been withdrawn, including those of inactive packages, oldest first.
    pub fn definitions(&self) -> impl Iterator<Item = &Definition<F>> + Clone {
        self.meter.each(self.definitions.iter()).filter(|definition| !definition.is_withdrawn)
    }

    /// Withdraws the functions that `unwanted` selects, so that the functions which they overrode are visible again.
    pub fn withdraw(&mut self, unwanted: impl Fn(&Definition<F>) -> bool) {
        for definition in self.meter.each(self.definitions.iter_mut()) {
            definition.is_withdrawn |= unwanted(definition);
        }
        self.definitions_version = self.tick();
    }

    /// Finds a function, starting at the top layer of a namespace.
    #[inline]
    pub fn find(&self, start: NamespaceId, name: &Name) -> Option<FunctionId> {
        self.probe(start, name).unwrap_or_else(|| self.find_and_cache(start, name))
    }

    /// The fast path of [`find`](Self::find), which makes no call. Returns `None` if a full lookup is needed.
    #[inline(always)]
    pub fn probe(&self, start: NamespaceId, name: &Name) -> Option<Option<FunctionId>> {
        let Some(symbol) = name.0.function.get() else { return Some(None) };
        let version =
            Version { definitions: self.definitions_version, link: *self.link_versions.get(start.0 as usize)? };
        let line = cache_line(start, symbol);
        if let found @ Some(_) = self.cache.get(line)?.get().lookup(version, symbol) {
            return found;
        }
        // An evicted line moves next door, so that two hot functions which share a line both stay in the cache.
        self.cache.get(line ^ 1)?.get().lookup(version, symbol)
    }

    #[inline(never)]
    fn find_and_cache(&self, start: NamespaceId, name: &Name) -> Option<FunctionId> {
        let (symbol, version) = (name.0.function.get()?, self.version(start));
        let [line, neighbour] = [0, 1].map(|flip| &self.cache[cache_line(start, symbol) ^ flip]);
        // Every named object has a namespace, and most of those are empty. Their parent's line serves them all.
        let space = self.space(start);
        let inherited =
            space.parent.filter(|&parent| space.functions.is_empty() && !self.space(parent).functions.is_empty());
        let found = inherited.map_or_else(|| self.find_uncached(start, name), |parent| self.find(parent, name));
        let evicted = line.replace(CacheLine { version, symbol: Some(symbol), found });
        if evicted.version.definitions == version.definitions {
            neighbour.set(evicted);
        }
        found
    }

    /// Finds a function as [`find`](Self::find) does, without the cache.
    pub fn find_uncached(&self, start: NamespaceId, name: &Name) -> Option<FunctionId> {
        self.find_below_rank(start, u64::MAX, name)
    }

    /// Finds a function for `Parent::`, starting just below a layer.
    pub fn find_below(&self, layer: Layer, name: &Name) -> Option<FunctionId> {
        self.find_below_rank(layer.namespace, self.rank(layer.package).unwrap_or(1), name)
    }

    /// Finds a function, considering in `start` only the layers that rank below `ceiling`.
    fn find_below_rank(&self, start: NamespaceId, mut ceiling: u64, name: &Name) -> Option<FunctionId> {
        let symbol = name.0.function.get()?;
        self.chain(start).find_map(|id| {
            let ceiling = std::mem::replace(&mut ceiling, u64::MAX);
            let ranked = |function| Some((self.rank(self.definition(function).layer.package)?, function));
            let visible = self
                .siblings(id, symbol)
                .filter(|&id| !self.definition(id).is_withdrawn)
                .filter_map(ranked)
                .filter(|&(rank, _)| rank < ceiling);
            visible.max_by_key(|&(rank, _)| rank).map(|(_, function)| function)
        })
    }

    /// Returns the rank of a layer, or `None` if its package is not active.
    fn rank(&self, package: Option<PackageId>) -> Option<u64> {
        package.map_or(Some(0), |package| self.packages[package.0 as usize].rank)
    }

    /// Returns the layer of a namespace where lookups start.
    pub fn top_layer(&self, namespace: NamespaceId) -> Layer {
        let own = &self.space(namespace).packages;
        // Either list can be long, so the shorter one is searched.
        let package = if own.len() < self.active.len() {
            self.meter.each(own.iter()).filter_map(|&id| self.rank(Some(id))).max().map(|rank| self.active[&rank])
        } else {
            self.meter.each(self.active.values().rev().copied()).find(|id| own.contains(id))
        };
        Layer { namespace, package }
    }

    fn package(&mut self, name: &Name) -> (PackageId, &mut Package) {
        self.meter.charge_memory(BYTES_PER_PACKAGE);
        let entry = self.packages.entry(name.clone());
        (PackageId(entry.index() as u32), entry.or_default())
    }

    /// Marks a package as defined, and returns its id.
    pub fn define_package(&mut self, name: &Name) -> PackageId {
        let (id, package) = self.package(name);
        package.defined = true;
        id
    }

    /// Returns a package's name.
    pub fn package_name(&self, id: PackageId) -> Option<&Name> {
        self.packages.get_index(id.0 as usize).map(|(name, _)| name)
    }

    /// Returns whether a package of this name has been defined.
    pub fn is_package(&self, name: &Name) -> bool {
        self.packages.get(name).is_some_and(|package| package.defined)
    }

    /// Returns whether a package is active.
    pub fn is_active(&self, name: &Name) -> bool {
        self.packages.get(name).is_some_and(|package| package.rank.is_some())
    }

    /// Activates a package above all others, unless it is already active. The package need not be defined yet.
    pub fn activate(&mut self, name: &Name) {
        if !self.is_active(name) {
            self.definitions_version = self.tick();
            let (rank, (id, package)) = (self.clock, self.package(name));
            package.rank = Some(rank);
            self.active.insert(rank, id);
        }
    }

    /// Deactivates a package. The packages above it stay active.
    pub fn deactivate(&mut self, name: &Name) {
        let Some(rank) = self.packages.get_mut(name).and_then(|package| package.rank.take()) else { return };
        self.active.remove(&rank);
        self.definitions_version = self.tick();
        // Nothing refers to a package that is neither defined nor active.
        while self.packages.last().is_some_and(|(_, package)| !package.defined && package.rank.is_none()) {
            self.packages.pop();
        }
    }

    /// Returns the active packages in the order of activation.
    pub fn active_packages(&self) -> impl DoubleEndedIterator<Item = &Name> {
        self.meter.each(self.active.values()).filter_map(|&id| self.package_name(id))
    }

    /// Returns the defined packages, oldest first.
    pub fn defined_packages(&self) -> impl Iterator<Item = &Name> {
        self.meter.each(self.packages.iter()).filter(|(_, package)| package.defined).map(|(name, _)| name)
    }

    /// Estimates the memory of the namespaces, without what their functions point to.
    pub fn heap_bytes(&self) -> usize {
        self.spaces.len() * size_of::<Namespace>()
            + self.definitions.len() * BYTES_PER_DEFINITION
            + self.symbols.iter().map(|(_, name)| name.len()).sum::<usize>()
            + self.packages.len() * BYTES_PER_PACKAGE
    }
}
