//! Refers to a variable in script code, whatever its name is.
//!
//! An array element is a variable whose name ends with its index, so a name can hold any bytes. Code must write such a
//! name as an element again: `$cell-1` is `$cell["-1"]`.

use tscript::{Error, Interpreter, Object, Value};
use tscript_engines::Rules;
use tscript_grammar::{is_identifier, is_variable_name, parse_expression};
use tscript_inspect::describe::{exact_literal, quoted};

#[derive(Clone, Copy)]
pub(crate) enum Owner {
    Globals,
    Frame(Option<usize>),
    /// The object of a dynamic field.
    Object(Object),
    /// The object of a built-in field.
    Class(Object),
}

pub(crate) struct VariableName {
    pub(crate) owner: Owner,
    /// The name, with the sigil of a global or a local.
    pub(crate) name: Vec<u8>,
}

impl VariableName {
    /// Returns an expression that reads the variable, if there is one.
    pub(crate) fn expression(&self, vm: &Interpreter) -> Option<String> {
        let name = quoted(&self.name, Rules::of(vm.engine()).syntax.options().colors);
        let call = match self.owner {
            Owner::Object(object) | Owner::Class(object) => Some(format!("{object}.getFieldValue({name})")),
            Owner::Globals => vm.has_function("getVariable").then(|| format!("getVariable({name})")),
            Owner::Frame(_) => None,
        };
        self.place(vm).or(call.filter(|call| is_expression(vm, call)))
    }

    /// Returns code to which a value can be assigned, if the name starts as the names in code do.
    fn place(&self, vm: &Interpreter) -> Option<String> {
        let colors = Rules::of(vm.engine()).syntax.options().colors;
        let is_plain = |byte: &&u8| byte.is_ascii_alphanumeric() || b"$%:_".contains(byte);
        let plain = self.name.iter().take_while(is_plain).count();
        let write = |stem: &str| match &self.name[stem.len()..] {
            [] => stem.to_owned(),
            index => format!("{stem}[{}]", quoted(index, colors)),
        };
        let mut stems = (1..=plain.min(MAX_STEM_BYTES)).rev().filter_map(|end| str::from_utf8(&self.name[..end]).ok());
        let code = match self.owner {
            Owner::Globals | Owner::Frame(_) => write(stems.find(|stem| is_variable_name(&stem.as_bytes()[1..]))?),
            Owner::Class(object) => format!("{object}.{}", str::from_utf8(&self.name).ok()?),
            // A keyword is no stem, and the name of a built-in field would select that field.
            Owner::Object(object) => {
                let is_free = |stem: &&str| is_identifier(stem.as_bytes()) && vm.field_type(object, stem).is_none();
                stems
                    .filter(is_free)
                    .map(|stem| format!("{object}.{}", write(stem)))
                    .take(2)
                    .find(|code| is_expression(vm, code))?
            }
        };
        Some(code).filter(|code| is_expression(vm, code))
    }

    pub(crate) fn set(&self, vm: &mut Interpreter, value: Value) -> tscript::Result<()> {
        match (self.owner, str::from_utf8(&self.name)) {
            (Owner::Globals, Ok(name)) => vm.set_global(name, value),
            (Owner::Frame(frame), Ok(name)) => vm.set_local(frame, name, value),
            (Owner::Class(object), Ok(name)) => vm.set_field(object, name, value),
            (Owner::Object(object), Ok(name)) if !name.contains('[') => vm.set_field(object, name, value),
            // The interpreter's setters cannot spell the name, but script can.
            (owner, _) => {
                let place =
                    self.place(vm).ok_or_else(|| Error::new("no script can assign to a variable of this name"))?;
                let frame = if let Owner::Frame(frame) = owner { frame } else { None };
                vm.evaluate(frame, format!("{place} = {}", exact_literal(vm, &value))).map(drop)
            }
        }
    }
}

/// The most bytes of a name that are written before an index. The search for a stem is quadratic in its length.
const MAX_STEM_BYTES: usize = 256;

fn is_expression(vm: &Interpreter, code: &str) -> bool {
    parse_expression(code.as_bytes(), Rules::of(vm.engine()).syntax.options()).is_ok()
}
