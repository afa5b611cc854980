//! Namespaces, their links, and the packages that lay functions over them.
//!
//! A namespace has one parent link, which lasts while an object or a child namespace uses it.
//! So a link only ever changes on a namespace without children, and making or dropping one
//! outdates the lookups of that namespace alone.

use std::cell::Cell;

use foldhash::fast::RandomState;
use indexmap::IndexMap;
use string_interner::backend::BufferBackend;
use string_interner::{DefaultSymbol, StringInterner, Symbol};

use crate::name::Name;

/// A namespace.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct NamespaceId(u32);

impl NamespaceId {
    /// Where plain functions are.
    pub const GLOBAL: NamespaceId = NamespaceId(0);
}

/// A package.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct PackageId(u32);

/// One name in one layer of one namespace. Redefining the function keeps its id.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct FunctionId(u32);

/// One layer of a namespace: its own functions, or those of a package.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Layer {
    /// The namespace.
    pub namespace: NamespaceId,
    /// The package, if it is one's.
    pub package: Option<PackageId>,
}

/// While a namespace's version is the same, lookups that start there give the same answers.
/// No two namespaces share one, and the default matches none.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Version {
    definitions: u64,
    link: u64,
}

/// A function, and where it is.
pub struct Definition<F> {
    /// Its name.
    pub name: Name,
    /// Where it is.
    pub layer: Layer,
    /// The function.
    pub function: F,
    /// Another definition of the same name in the same namespace.
    sibling: Option<FunctionId>,
    /// Lookups pass it by, until it is defined again.
    is_withdrawn: bool,
}

#[derive(Default)]
struct Namespace {
    name: Option<Name>,
    parent: Option<NamespaceId>,
    link_version: u64,
    /// The objects and the child namespaces that hold its link.
    users: usize,
    /// Its link is never dropped.
    permanent: bool,
    functions: IndexMap<DefaultSymbol, FunctionId, RandomState>,
    packages: Vec<PackageId>,
}

#[derive(Default)]
struct Package {
    defined: bool,
    /// Rises with each activation. A namespace's own functions rank 0.
    rank: Option<u64>,
}

#[derive(Clone, Copy, Default)]
struct CacheLine {
    version: Version,
    symbol: Option<DefaultSymbol>,
    found: Option<FunctionId>,
}

const CACHE_LINES: usize = 256;

/// Every namespace, package and function.
pub struct Namespaces<F> {
    spaces: Vec<Namespace>,
    free: Vec<NamespaceId>,
    definitions: Vec<Definition<F>>,
    /// Only defined functions get a symbol, since neither is ever freed.
    symbols: StringInterner<BufferBackend, RandomState>,
    packages: IndexMap<Name, Package, RandomState>,
    /// Counts the changes, and so gives versions and ranks.
    clock: u64,
    definitions_version: u64,
    /// Behind the caches of the call sites, for sites that meet many namespaces.
    cache: Box<[Cell<CacheLine>]>,
}

impl<F> Default for Namespaces<F> {
    fn default() -> Self {
        Namespaces {
            spaces: vec![Namespace { permanent: true, ..Namespace::default() }],
            free: Vec::new(),
            definitions: Vec::with_capacity(768),
            symbols: StringInterner::with_capacity(768),
            packages: IndexMap::default(),
            clock: 1,
            definitions_version: 1,
            cache: vec![Cell::default(); CACHE_LINES].into(),
        }
    }
}

impl<F> Namespaces<F> {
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

    /// The namespace of this name, made if need be. Link it or define something in it.
    pub fn open(&mut self, name: &Name) -> NamespaceId {
        name.namespace().unwrap_or_else(|| {
            let id = self.free.pop().unwrap_or_else(|| {
                self.spaces.push(Namespace::default());
                NamespaceId(self.spaces.len() as u32 - 1)
            });
            let version = self.tick();
            let space = self.space_mut(id);
            (space.name, space.link_version) = (Some(name.clone()), version);
            name.0.namespace.set(Some(id));
            id
        })
    }

    /// A namespace's name. The global one has none.
    pub fn name(&self, id: NamespaceId) -> Option<&Name> {
        self.space(id).name.as_ref()
    }

    /// A namespace's parent.
    #[inline]
    pub fn parent(&self, id: NamespaceId) -> Option<NamespaceId> {
        self.space(id).parent
    }

    /// A namespace and its ancestors, nearest first.
    pub fn chain(&self, id: NamespaceId) -> impl Iterator<Item = NamespaceId> {
        std::iter::successors(Some(id), |&id| self.parent(id))
    }

    /// Whether a namespace's place in the tree is taken.
    #[inline]
    pub(crate) fn is_linked(&self, id: NamespaceId) -> bool {
        let space = self.space(id);
        space.permanent || space.parent.is_some()
    }

    /// Gives a namespace a parent, which must be linked itself. False if it has another.
    /// The link lasts once something [holds](Self::hold) it.
    #[inline]
    pub fn link(&mut self, child: NamespaceId, parent: NamespaceId) -> bool {
        if self.is_linked(child) {
            return self.parent(child) == Some(parent);
        }
        self.hold(parent);
        let version = self.tick();
        let space = self.space_mut(child);
        (space.parent, space.link_version) = (Some(parent), version);
        true
    }

    /// Keeps a namespace's link, or its lack of one, for good.
    pub fn make_permanent(&mut self, id: NamespaceId) {
        self.space_mut(id).permanent = true;
    }

    /// Drops even a permanent link, unless something holds it.
    pub fn unlink_if_unused(&mut self, id: NamespaceId) -> bool {
        let space = self.space_mut(id);
        let is_unused = space.users == 0;
        if is_unused {
            space.permanent = false;
            self.release(id);
        }
        is_unused
    }

    /// Counts one more user of a namespace's link.
    #[inline]
    pub fn hold(&mut self, id: NamespaceId) {
        self.space_mut(id).users += 1;
    }

    /// Counts one user less. The link goes with the last one, and so does an empty namespace.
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
            self.space_mut(id).link_version = self.tick();
        }
    }

    /// The current version of a namespace.
    #[inline(always)]
    pub fn version(&self, id: NamespaceId) -> Version {
        Version { definitions: self.definitions_version, link: self.space(id).link_version }
    }

    /// Whether a version that the global namespace gave is current.
    #[inline(always)]
    pub fn is_current_global(&self, version: Version) -> bool {
        version.definitions == self.definitions_version
    }

    fn siblings(&self, id: NamespaceId, symbol: DefaultSymbol) -> impl Iterator<Item = FunctionId> {
        let first = self.space(id).functions.get(&symbol).copied();
        std::iter::successors(first, |&function| self.definition(function).sibling)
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
            if std::mem::take(&mut definition.is_withdrawn) {
                self.definitions_version = self.tick();
            }
            return;
        }
        let id = FunctionId(self.definitions.len() as u32);
        let space = self.space_mut(layer.namespace);
        let sibling = space.functions.insert(symbol, id);
        space.packages.extend(layer.package.filter(|package| !space.packages.contains(package)));
        self.definitions.push(Definition { name: name.clone(), layer, function, sibling, is_withdrawn: false });
        self.definitions_version = self.tick();
    }

    /// A function and where it is.
    #[inline(always)]
    pub fn definition(&self, id: FunctionId) -> &Definition<F> {
        &self.definitions[id.0 as usize]
    }

    /// Every function, active or not, oldest first.
    pub fn definitions(&self) -> impl Iterator<Item = &Definition<F>> + Clone {
        self.definitions.iter().filter(|definition| !definition.is_withdrawn)
    }

    /// Takes back the functions that `unwanted` picks, so that what they hid shows again.
    pub fn withdraw(&mut self, unwanted: impl Fn(&Definition<F>) -> bool) {
        for definition in &mut self.definitions {
            definition.is_withdrawn |= unwanted(definition);
        }
        self.definitions_version = self.tick();
    }

    /// Finds a function, starting at the top layer of a namespace.
    #[inline]
    pub fn find(&self, start: NamespaceId, name: &Name) -> Option<FunctionId> {
        let (symbol, version) = (name.0.function.get()?, self.version(start));
        let line = &self.cache[(start.0 as usize * 31 + symbol.to_usize()) % CACHE_LINES];
        let cached = line.get();
        if cached.version == version && cached.symbol == Some(symbol) {
            return cached.found;
        }
        let found = self.find_uncached(start, name);
        line.set(CacheLine { version, symbol: Some(symbol), found });
        found
    }

    /// As [`find`](Self::find), without the cache.
    pub fn find_uncached(&self, start: NamespaceId, name: &Name) -> Option<FunctionId> {
        self.find_under(start, u64::MAX, name)
    }

    /// Finds a function for `Parent::`, starting just under a layer.
    pub fn find_beneath(&self, layer: Layer, name: &Name) -> Option<FunctionId> {
        self.find_under(layer.namespace, self.rank(layer.package).unwrap_or(1), name)
    }

    fn find_under(&self, start: NamespaceId, mut ceiling: u64, name: &Name) -> Option<FunctionId> {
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

    fn rank(&self, package: Option<PackageId>) -> Option<u64> {
        package.map_or(Some(0), |package| self.packages[package.0 as usize].rank)
    }

    /// The layer of a namespace where lookups start.
    pub fn top_layer(&self, namespace: NamespaceId) -> Layer {
        let active = self.space(namespace).packages.iter().filter_map(|&id| Some((self.rank(Some(id))?, id)));
        Layer { namespace, package: active.max_by_key(|&(rank, _)| rank).map(|(_, id)| id) }
    }

    fn package(&mut self, name: &Name) -> (PackageId, &mut Package) {
        let entry = self.packages.entry(name.clone());
        (PackageId(entry.index() as u32), entry.or_default())
    }

    /// The package of this name, for functions to be defined in.
    pub fn define_package(&mut self, name: &Name) -> PackageId {
        let (id, package) = self.package(name);
        package.defined = true;
        id
    }

    /// A package's name.
    pub fn package_name(&self, id: PackageId) -> Option<&Name> {
        self.packages.get_index(id.0 as usize).map(|(name, _)| name)
    }

    /// Whether a package of this name has been defined.
    pub fn is_package(&self, name: &Name) -> bool {
        self.packages.get(name).is_some_and(|package| package.defined)
    }

    /// Whether a package is active.
    pub fn is_active(&self, name: &Name) -> bool {
        self.packages.get(name).is_some_and(|package| package.rank.is_some())
    }

    /// Puts a package on top, unless it is active. It need not be defined yet.
    pub fn activate(&mut self, name: &Name) {
        if !self.is_active(name) {
            self.definitions_version = self.tick();
            self.package(name).1.rank = Some(self.clock);
        }
    }

    /// Takes a package away, and leaves those above it.
    pub fn deactivate(&mut self, name: &Name) {
        if self.packages.get_mut(name).and_then(|package| package.rank.take()).is_some() {
            self.definitions_version = self.tick();
        }
    }

    /// The active packages, oldest first.
    pub fn active_packages(&self) -> Vec<Name> {
        let mut active: Vec<_> =
            self.packages.iter().filter_map(|(name, package)| Some((package.rank?, name))).collect();
        active.sort_unstable_by_key(|&(rank, _)| rank);
        active.into_iter().map(|(_, name)| name.clone()).collect()
    }

    /// The defined packages, oldest first.
    pub fn defined_packages(&self) -> impl Iterator<Item = &Name> {
        self.packages.iter().filter(|(_, package)| package.defined).map(|(name, _)| name)
    }

    /// The memory that they take, apart from what the functions point to.
    pub fn heap_bytes(&self) -> usize {
        self.spaces.capacity() * size_of::<Namespace>()
            + self.definitions.capacity() * (size_of::<Definition<F>>() + 96)
            + self.packages.capacity() * 64
    }
}
