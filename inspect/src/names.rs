//! The names and values of a live interpreter, for completion, hints and hovers. No script runs to read them.

use tscript::{FileEntry, FunctionInfo, Interpreter, Object, Value};
use tscript_analysis::completion::{Callee, Members, Names, Operand};

use crate::Sources;

/// The names that code can see: those of an interpreter, with the locals of one of its frames.
pub struct Scope<'a> {
    /// The interpreter.
    pub vm: &'a Interpreter,
    /// The frame's index, or `None` for the locals of `eval`.
    pub frame: Option<usize>,
    /// The files, for completing paths.
    pub sources: &'a Sources,
}

/// Returns every method in an object's namespaces, including overridden ones, in lookup order.
pub fn methods(vm: &Interpreter, object: Object) -> Vec<FunctionInfo> {
    let (namespaces, packages) = (vm.namespaces(object), vm.packages());
    let rank = |function: &FunctionInfo| {
        let namespace = namespaces.iter().position(|name| Some(&**name) == function.namespace())?;
        let active = |name| packages.iter().position(|package| package.is_active() && package.name() == name);
        let layer = function.package().map_or(Some(0), |name| Some(active(name)? + 1))?;
        Some((namespace, function.name().to_lowercase(), std::cmp::Reverse(layer)))
    };
    let mut ranked: Vec<_> = vm.functions().into_iter().filter_map(|method| Some((rank(&method)?, method))).collect();
    ranked.sort_by(|a, b| a.0.cmp(&b.0));
    ranked.into_iter().map(|(_, method)| method).collect()
}

impl Scope<'_> {
    /// Returns the function of the innermost call that is open at the end of `code`.
    pub fn callee(&self, code: &str) -> Option<FunctionInfo> {
        match Callee::at_end_of(code)? {
            Callee::Function(name) => self.vm.function(&name),
            Callee::Method(owner, name) => {
                let namespaces = self.vm.namespaces(self.object(&owner)?);
                self.vm.function(&format!("{}::{name}", namespaces.first()?))
            }
        }
    }

    /// Returns the value of code that is just a variable, an array element, a field or a name.
    pub fn peek(&self, code: &str) -> Option<Value> {
        self.value(&Operand::parse(code)?)
    }

    fn frame_locals(&self) -> impl Iterator<Item = (String, Value)> {
        self.vm.locals(self.frame).unwrap_or_default().into_iter()
    }

    fn object(&self, operand: &Operand) -> Option<Object> {
        self.vm.find(&self.value(operand)?.to_string())
    }

    fn value(&self, operand: &Operand) -> Option<Value> {
        match operand {
            Operand::Literal(text) => Some((*text).into()),
            Operand::Variable { name, indices } => {
                let name = format!("{name}{}", self.index(indices)?);
                if name.starts_with('$') {
                    return Some(self.vm.global(&name));
                }
                self.frame_locals().find(|(local, _)| local.eq_ignore_ascii_case(&name)).map(|(_, value)| value)
            }
            Operand::Field { owner, name, indices } => {
                let index = self.index(indices)?;
                let name = if index.is_empty() { (*name).to_owned() } else { format!("{name}[{index}]") };
                Some(self.vm.field(self.object(owner)?, &name))
            }
        }
    }

    /// Joins the values of indices with `_`, as in the name of an array element.
    fn index(&self, indices: &[Operand]) -> Option<String> {
        let values = indices.iter().map(|index| Some(self.value(index)?.to_string()));
        Some(values.collect::<Option<Vec<_>>>()?.join("_"))
    }
}

impl Names for Scope<'_> {
    fn globals(&self) -> Vec<String> {
        self.vm.globals()
    }

    fn locals(&self) -> Vec<String> {
        self.frame_locals().map(|(name, _)| name).collect()
    }

    fn functions(&self) -> Vec<String> {
        let full_name = |function: &FunctionInfo| match function.namespace() {
            Some(namespace) => format!("{namespace}::{}", function.name()),
            None => function.name().to_owned(),
        };
        self.vm.functions().iter().map(full_name).collect()
    }

    fn packages(&self) -> Vec<String> {
        self.vm.packages().iter().map(|package| package.name().to_owned()).collect()
    }

    fn classes(&self) -> Vec<String> {
        self.vm.classes()
    }

    fn objects(&self) -> Vec<String> {
        self.vm.objects().into_iter().filter_map(|object| self.vm.name(object)).collect()
    }

    fn members(&self, owner: Option<&Operand>) -> Members {
        let Some(object) = owner.and_then(|owner| self.object(owner)) else { return Members::default() };
        Members {
            methods: methods(self.vm, object).iter().map(|method| method.name().to_owned()).collect(),
            fields: self.vm.fields(object).iter().map(|field| field.name().to_owned()).collect(),
        }
    }

    fn folder(&self, path: &str) -> Vec<FileEntry> {
        self.sources.list(path)
    }
}
