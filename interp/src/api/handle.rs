//! Calls of script functions by the host, and the handles that save such calls the lookup of a name.

use std::cell::OnceCell;
use std::fmt;
use std::ops::Range;
use std::rc::Rc;

use tscript_sim::{FunctionId, Name, NamespaceId};

use crate::runtime::{CodeBlock, Function, World, id_value};
use crate::vm::ArgumentSlots;
use crate::{Error, ErrorKind, Interpreter, IntoArgs, Job, Object, Result, Value};

/// The name of a function or a method, prepared for many calls in one interpreter.
///
/// A handle stands for the name, and not for one definition. Each call reaches the function that a call by name would,
/// so a handle follows redefinitions, packages and links, and can be made before its function is defined.
///
/// ```
/// use tscript::{Interpreter, NewObject};
///
/// let mut vm = Interpreter::new();
/// let (damage, on_hit) = (vm.function_handle("Rules::damage"), vm.function_handle("onHit"));
/// vm.eval("function Rules::damage(%speed) { return %speed * 2; }")?;
/// assert_eq!(damage.call(&mut vm, (21,))?, "42");
///
/// vm.eval("function Ogre::onHit(%this, %amount) { return %this.health -= %amount; }")?;
/// let ogre = vm.create(NewObject::new("ScriptObject").field("class", "Ogre").field("health", 50))?;
/// assert_eq!(on_hit.call_method(&mut vm, ogre, (42,))?, "8");
/// assert!(!on_hit.is_method_of(&vm, vm.root()));
/// # Ok::<(), tscript::Error>(())
/// ```
#[derive(Clone)]
pub struct FunctionHandle {
    interpreter: Rc<()>,
    name: Box<str>,
    /// The namespace, if the name has one, and the rest of the name. They are kept once the interpreter has interned
    /// them. Interning them here would decide their letter case.
    interned: OnceCell<(Option<Name>, Name)>,
}

impl FunctionHandle {
    /// Returns the name for which the handle was made. Pass it to [`Job::call`] or [`Job::method`] in order to run a
    /// call in slices or to schedule it.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// Calls the function, as [`Interpreter::call`] does. This fails with [`ErrorKind::Usage`] if another interpreter
    /// made the handle.
    #[inline(always)]
    pub fn call(&self, vm: &mut Interpreter, args: impl IntoArgs) -> Result<Value> {
        self.require_owner(vm)?;
        vm.call_found(self.function(&vm.world), None, &self.name, args)
    }

    /// Calls the method of an object, as [`Interpreter::call_method`] does. This fails with [`ErrorKind::Usage`] if
    /// another interpreter made the handle.
    #[inline(always)]
    pub fn call_method(&self, vm: &mut Interpreter, object: Object, args: impl IntoArgs) -> Result<Value> {
        self.require_owner(vm)?;
        vm.call_found(self.method(&vm.world, object), Some(object), &self.name, args)
    }

    /// Returns whether the function exists. The result is false if another interpreter made the handle.
    pub fn is_defined(&self, vm: &Interpreter) -> bool {
        self.belongs_to(vm) && self.function(&vm.world).is_some()
    }

    /// Returns whether an object exists and has the method. The result is false if another interpreter made the handle.
    pub fn is_method_of(&self, vm: &Interpreter, object: Object) -> bool {
        self.belongs_to(vm) && self.method(&vm.world, object).is_some()
    }

    #[inline]
    fn belongs_to(&self, vm: &Interpreter) -> bool {
        Rc::ptr_eq(&self.interpreter, &vm.identity)
    }

    #[inline]
    fn require_owner(&self, vm: &Interpreter) -> Result<()> {
        if self.belongs_to(vm) { Ok(()) } else { Err(self.misplaced()) }
    }

    #[cold]
    fn misplaced(&self) -> Error {
        Error::of(ErrorKind::Usage, format!("the handle of `{}` belongs to another interpreter", self.name))
    }

    #[inline(always)]
    fn function(&self, world: &World) -> Option<FunctionId> {
        let (namespace, name) = self.interned.get().or_else(|| self.find_names(world))?;
        match namespace {
            Some(namespace) => world.cached_function_in(namespace.namespace()?, name),
            None => world.cached_function_in(NamespaceId::GLOBAL, name),
        }
    }

    #[inline(always)]
    fn method(&self, world: &World, Object(id): Object) -> Option<FunctionId> {
        match self.interned.get().or_else(|| self.find_names(world))? {
            (None, name) => world.cached_function_in(world.heap.objects.get(id)?.namespace, name),
            (Some(_), _) => None,
        }
    }

    #[cold]
    fn find_names(&self, world: &World) -> Option<&(Option<Name>, Name)> {
        let find = |text: &[u8]| world.heap.names.get(text).cloned();
        let names = match split_qualified(self.name.as_bytes()) {
            (Some(namespace), name) => (Some(find(namespace)?), find(name)?),
            (None, name) => (None, find(name)?),
        };
        Some(self.interned.get_or_init(|| names))
    }
}

impl fmt::Debug for FunctionHandle {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("FunctionHandle").field(&self.name).finish()
    }
}

/// Splits `name` or `Space::name` into the namespace, if there is one, and the rest.
fn split_qualified(name: &[u8]) -> (Option<&[u8]>, &[u8]) {
    match name.iter().enumerate().position(|(at, &byte)| byte == b':' && name.get(at + 1) == Some(&b':')) {
        Some(at) => (Some(&name[..at]), &name[at + 2..]),
        None => (None, name),
    }
}

impl World {
    /// Finds the function `name` or `Space::name`.
    pub(super) fn qualified_function(&self, name: &[u8]) -> Option<FunctionId> {
        let (namespace, name) = split_qualified(name);
        self.function(namespace, name)
    }

    /// Finds a function, with no call if the method cache has it.
    #[inline(always)]
    fn cached_function_in(&self, namespace: NamespaceId, name: &Name) -> Option<FunctionId> {
        match self.definitions.namespaces.probe(namespace, name) {
            Some(found) => found,
            None => self.function_in(namespace, name),
        }
    }

    /// Returns the code of the function that a lookup has found, if it is written in TorqueScript.
    #[inline(always)]
    fn script_code(&self, found: Option<FunctionId>) -> Option<Rc<CodeBlock>> {
        match &self.definitions.namespaces.definition(found?).function {
            Function::Script(code) => Some(code.clone()),
            _ => None,
        }
    }
}

impl Interpreter {
    /// Returns a handle for calling the function `name` or `Space::name`, or the method `name` of any object.
    pub fn function_handle(&self, name: &str) -> FunctionHandle {
        FunctionHandle { interpreter: self.identity.clone(), name: name.into(), interned: OnceCell::new() }
    }

    /// Calls what the lookup of a function, or of an object's method, has found under this name.
    #[inline(always)]
    pub(super) fn call_found(
        &mut self,
        found: Option<FunctionId>,
        object: Option<Object>,
        name: &str,
        args: impl IntoArgs,
    ) -> Result<Value> {
        let mut slots = ArgumentSlots::new(self);
        if let Some(Object(id)) = object {
            slots.push(self, id_value(id));
        }
        args.for_each_arg(
            #[inline(always)]
            |argument| slots.push(self, argument.into_raw()),
        );
        match self.world.script_code(found) {
            Some(code) => self.run_function(code, object.map(|Object(id)| id), slots)?,
            None => self.call_as_task(object, name, slots.base()..slots.base() + slots.count())?,
        }
        Ok(Value::of_set(self.take_slot(slots.base()), &self.world.rules.numbers))
    }

    /// Calls a native or a missing function. The result takes the place of the first argument on the value stack.
    #[inline(never)]
    fn call_as_task(&mut self, object: Option<Object>, name: &str, arguments: Range<usize>) -> Result<()> {
        let own = arguments.skip(object.iter().count());
        let args: Vec<_> = own.map(|at| Value::of_set(self.take_slot(at), &self.world.rules.numbers)).collect();
        let result = self.run_as_task(match object {
            Some(object) => Job::method(object, name, args),
            None => Job::call(name, args),
        })?;
        ArgumentSlots::new(self).push(self, result.into_raw());
        Ok(())
    }
}
