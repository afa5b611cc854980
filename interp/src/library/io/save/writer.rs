//! Writes the declarations of saved objects, and after them the calls that restore what a declaration cannot express.

use std::any::Any;

use foldhash::HashMap;
use tscript_sim::{Flag, MeteredVec, Name, Object, Text};

use super::SaveEnv;
use super::layout::Layout;
use crate::Result;
use crate::diagnostic::abbreviated;
use crate::library::array::Pairs;
use crate::library::io::by_name::ByName;
use crate::library::io::dump::dynamic_fields;
use crate::library::io::losses::{Loss, Losses};
use crate::library::io::script_text::{Script, field_stem, is_word};
use crate::library::objects::fields::FieldTypes;
use crate::runtime::{Field, Storage, Subject};

const INDENT: &str = "   ";
/// Deeper declarations are indented no further, so that a script's size stays linear in the number of objects.
const MAX_INDENT: usize = 32;
/// The start of the names of the globals through which the calls refer to objects.
const VARIABLE: &str = "$Saved::object::";
/// The steps for the fixed work of writing one object.
const OBJECT_STEPS: u64 = 16;

/// The flags that are saved, each with the method and the argument that turn it on. Whether an editor shows an object
/// as selected or expanded is not part of the object's data.
const FLAGS: [(Flag, &str, &[u8]); 5] = [
    (Flag::Hidden, "SimObject::setHidden", b"1"),
    (Flag::Locked, "SimObject::setLocked", b"1"),
    (Flag::NotSaved, "SimObject::setCanSave", b"0"),
    (Flag::EditorOnly, "SimObject::setEditorOnly", b"1"),
    (Flag::NameFixed, "SimObject::setNameChangeAllowed", b"0"),
];

pub(super) fn write(env: &SaveEnv, layout: &Layout) -> Result<(Script, Losses)> {
    let mut writer = Writer {
        env,
        layout,
        declarations: Script::new(env),
        calls: Script::new(env),
        has_variable: MeteredVec::collect(env.meter(), layout.nodes.iter().map(|_| false))?,
        last_named: HashMap::default(),
        losses: Losses::default(),
    };
    let objects =
        || layout.nodes.iter().enumerate().filter_map(|(at, node)| Some((at, env.heap().objects.get(node.id)?)));
    let mut statement_starts = MeteredVec::new(env.meter());
    for (at, object) in objects() {
        let depth = layout.nodes[at].depth;
        if depth == 0 {
            statement_starts.push((at, writer.declarations.len()))?;
        }
        writer.open(at, object)?;
        for depth in (layout.nodes.get(at + 1).map_or(0, |next| next.depth)..=depth).rev() {
            writer.indent(depth)?.end_line("};")?;
        }
    }
    for (at, object) in objects() {
        writer.names(at, object)?;
        writer.flags(at, object)?;
        writer.members(at, object)?;
        writer.native_data(at, object)?;
    }
    writer.finish(&statement_starts)
}

struct Writer<'w, 'v> {
    env: &'w SaveEnv<'v>,
    layout: &'w Layout,
    declarations: Script,
    calls: Script,
    /// Whether the calls need a variable for each object of the layout.
    has_variable: MeteredVec<bool>,
    /// The last object so far that has each name.
    last_named: HashMap<Name, usize>,
    losses: Losses,
}

impl Writer<'_, '_> {
    fn indent(&mut self, depth: usize) -> Result<&mut Script> {
        self.declarations.code(INDENT.repeat(depth.min(MAX_INDENT)))
    }

    /// Returns the variable for an object. The variable is set through those of the enclosing declarations.
    fn variable(&mut self, at: usize) -> String {
        let mut next = Some(at);
        while let Some(at) = next.filter(|&at| !self.has_variable[at]) {
            self.has_variable[at] = true;
            next = self.layout.nodes[at].parent;
        }
        format!("{VARIABLE}{at}")
    }

    /// Writes a call of a method. The call names the method's class, because a script's class may override the method.
    fn call(&mut self, at: usize, method: &str, arguments: &[&[u8]]) -> Result<()> {
        let object = self.variable(at);
        self.calls.code(format!("{method}({object}"))?;
        for argument in arguments {
            self.calls.code(", ")?.string(argument)?;
        }
        self.calls.end_line(");")
    }

    fn check_value(&mut self, object: &Object, place: &[u8], value: &[u8]) {
        self.losses.add_if_tag(value, || format!("`{}` of {}", abbreviated(place), describe(object)));
    }

    /// Writes the start of a declaration, with the object's fields.
    fn open(&mut self, at: usize, object: &Object) -> Result<()> {
        let (env, depth) = (self.env, self.layout.nodes[at].depth);
        env.meter().spend(OBJECT_STEPS)?;
        let name = self.declared_name(at, object)?;
        let class = env.definitions().classes[object.class].name.text();
        let script = self.indent(depth)?.code("new ")?;
        if is_word(class) { script.code(class) } else { script.code("(")?.string(class)?.code(")") }?.code("(")?;
        if name.is_empty() || is_word(&name) { script.code(&name) } else { script.string(&name) }?.end_line(") {")?;
        let mut has_class = false;
        for field in env.definitions().classes.fields(object.class).iter() {
            // `className` is a second name for `class`.
            if !(matches!(field.storage, Storage::Class) && std::mem::replace(&mut has_class, true)) {
                self.builtin_field(depth + 1, object, field)?;
            }
        }
        if !object.flag(Flag::DynamicFieldsNotSaved) {
            self.dynamic_fields(at, object)?;
        }
        if env.heap().objects.members(object.id()).next().is_some() {
            self.declarations.end_line("")?;
        }
        Ok(())
    }

    /// Returns the name for an object's declaration. A name that a declaration would refuse is set by a call instead.
    fn declared_name(&mut self, at: usize, object: &Object) -> Result<Text> {
        let Some(name) = object.name() else { return Ok(Text::default()) };
        let (rules, is_taken) = (&self.env.rules().objects, self.last_named.insert(name.clone(), at).is_some());
        let is_class = self.env.definitions().classes.named(name).is_some();
        if (rules.names_are_unique && is_taken) || (rules.class_names_are_reserved && is_class) {
            return self.call(at, "SimObject::setName", &[name.text()]).map(|()| Text::default());
        }
        Ok(name.text().clone())
    }

    fn builtin_field(&mut self, depth: usize, object: &Object, field: &Field) -> Result<()> {
        let (env, name) = (self.env, field.name.text());
        let is_always_saved =
            env.rules().files.always_saved.iter().any(|always| always.as_bytes().eq_ignore_ascii_case(name));
        let default = match &field.storage {
            Storage::ParentGroup | Storage::Keyed(_) => return Ok(()),
            Storage::Name if !is_always_saved => return Ok(()),
            Storage::Flag(_, when_off) if !is_always_saved => Some(Text::from(if *when_off { "1" } else { "0" })),
            Storage::Text(default) => Some(env.text(default)),
            Storage::Host(_) => None,
            _ => Some(Text::default()),
        };
        for index in 0..field.count {
            env.meter().spend(1)?;
            let value = env.text(&env.read_builtin(Subject::Registered(object.id()), field, index as i32)?);
            if default.as_ref() != Some(&value) {
                self.check_value(object, name, &value);
                let index = if field.count > 1 { format!("[{index}]") } else { String::new() };
                self.indent(depth)?.code(name)?.code(index)?.code(" = ")?.string(&value)?.end_line(";")?;
            }
        }
        Ok(())
    }

    fn dynamic_fields(&mut self, at: usize, object: &Object) -> Result<()> {
        let (env, subject) = (self.env, Subject::Registered(object.id()));
        let is_builtin =
            |stem: &[u8]| env.heap().names.get(stem).is_some_and(|stem| env.builtin_field(subject, stem).is_some());
        for (name, value) in dynamic_fields(env, object)?.iter() {
            let value = env.text(value);
            self.check_value(object, name, &value);
            match field_stem(name, is_builtin) {
                Some(stem) => {
                    let script = self.indent(self.layout.nodes[at].depth + 2)?;
                    script.name(name, stem)?.code(" = ")?.string(&value)?.end_line(";")?;
                }
                // An empty index keeps brackets in the name from being read as an index.
                None if name.ends_with(b"]") => self.call(at, "SimObject::setFieldValue", &[name, &value, b""])?,
                None => self.call(at, "SimObject::setFieldValue", &[name, &value])?,
            }
        }
        let Some(FieldTypes(types)) = object.data() else { return Ok(()) };
        let types = ByName::collect(env.meter(), types.iter().map(|(field, kind)| (field.text(), kind)))?;
        types.iter().try_for_each(|(field, kind)| self.call(at, "SimObject::setFieldType", &[field, kind.text()]))
    }

    /// Returns whether an object's class has a built-in field with this storage.
    fn has_field(&self, object: &Object, is_wanted: impl Fn(&Storage) -> bool) -> bool {
        self.env.definitions().classes.fields(object.class).iter().any(|field| is_wanted(&field.storage))
    }

    /// Restores the names that no built-in field holds, and which of several objects a shared name refers to.
    fn names(&mut self, at: usize, object: &Object) -> Result<()> {
        let is_shadowed = |name: &&Name| name.object() == Some(object.id()) && self.last_named.get(name) != Some(&at);
        if let Some(name) = object.name().filter(is_shadowed) {
            self.call(at, "SimObject::setName", &[name.text()])?;
        }
        for (name, storage, method) in [
            (object.internal_name(), Storage::InternalName, "SimObject::setInternalName"),
            (object.super_class(), Storage::SuperClass, "SimObject::setSuperClassNamespace"),
            (object.script_class.as_ref(), Storage::Class, "SimObject::setClassNamespace"),
        ] {
            let is_same = |other: &Storage| std::mem::discriminant(other) == std::mem::discriminant(&storage);
            if let Some(name) = name.filter(|_| !self.has_field(object, is_same)) {
                self.call(at, method, &[name.text()])?;
            }
        }
        Ok(())
    }

    /// Restores the flags that no built-in field holds.
    fn flags(&mut self, at: usize, object: &Object) -> Result<()> {
        for (flag, method, argument) in FLAGS {
            if object.flag(flag)
                && !self.has_field(object, |storage| matches!(*storage, Storage::Flag(own, _) if own == flag))
            {
                self.call(at, method, &[argument])?;
            }
        }
        Ok(())
    }

    /// Adds the members that are declared elsewhere, and restores the order of all members.
    fn members(&mut self, at: usize, set: &Object) -> Result<()> {
        let (env, layout, mut has_added) = (self.env, self.layout, false);
        for member in env.heap().objects.members(set.id()).filter_map(|member| layout.index_of(member)) {
            let is_declared_here = layout.nodes[member].parent == Some(at);
            has_added |= !is_declared_here;
            if has_added {
                let method = if is_declared_here { "pushToBack" } else { "add" };
                let (set, member) = (self.variable(at), self.variable(member));
                self.calls.end_line(&format!("SimSet::{method}({set}, {member});"))?;
            }
        }
        Ok(())
    }

    fn native_data(&mut self, at: usize, object: &Object) -> Result<()> {
        for data in object.extras().iter().flat_map(|extras| &extras.data) {
            let any: &dyn Any = &**data;
            if let Some(pairs) = any.downcast_ref() {
                self.pairs(at, object, pairs)?;
            } else if !any.is::<FieldTypes>() && data.heap_bytes() > 0 {
                self.losses.add(Loss::NativeState, || describe(object));
            }
        }
        Ok(())
    }

    fn pairs(&mut self, at: usize, array: &Object, pairs: &Pairs) -> Result<()> {
        let class = Pairs::class_of(self.env, array);
        let add = format!("{class}::add");
        for (key, value) in pairs.iter() {
            [key, value].iter().for_each(|text| self.check_value(array, key, text));
            self.call(at, &add, &[key, value])?;
        }
        if (1..=pairs.last_index()).contains(&pairs.cursor) {
            self.call(at, &format!("{class}::setCurrent"), &[pairs.cursor.to_string().as_bytes()])?;
        }
        Ok(())
    }

    /// Joins the parts of the script. Every variable is set before the first call, because calls move members.
    fn finish(self, statement_starts: &[(usize, usize)]) -> Result<(Script, Losses)> {
        if self.calls.is_empty() {
            return Ok((self.declarations, self.losses));
        }
        let (mut script, mut copied) = (Script::new(self.env), 0);
        for &(at, start) in statement_starts.iter().filter(|&&(at, _)| self.has_variable[at]) {
            script.code(&self.declarations[copied..start])?.code(format!("{VARIABLE}{at} = "))?;
            copied = start;
        }
        script.code(&self.declarations[copied..])?;
        for (at, node) in self.layout.nodes.iter().enumerate().filter(|&(at, _)| self.has_variable[at]) {
            if let Some(parent) = node.parent {
                script
                    .end_line(&format!("{VARIABLE}{at} = SimSet::getObject({VARIABLE}{parent}, {});", node.position))?;
            }
        }
        script.code(&*self.calls)?.end_line(&format!("deleteVariables(\"{VARIABLE}*\");"))?;
        Ok((script, self.losses))
    }
}

fn describe(object: &Object) -> String {
    match object.name() {
        Some(name) => format!("object {} (`{}`)", object.id(), abbreviated(name.text())),
        None => format!("object {}", object.id()),
    }
}
