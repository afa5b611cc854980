//! An object's id, names, class and group.

use std::rc::Rc;

use tscript_grammar::lossy_text;
use tscript_sim::{ClassId, Flag, Name, Object, ObjectId, Site, Text, TextBuf, Value};

use crate::Result;
use crate::library::Library;
use crate::runtime::{
    Callable, Container, Definitions, Deletion, Env, Heap, Reference, Rest, Step, Storage, Subject, This, Uses, World,
    call_once, id_value,
};

fn text_of(name: Option<&Name>) -> Option<Text> {
    name.map(|name| name.text().clone())
}

fn is_a(env: &Env<impl Uses<Definitions>>, class: Option<ClassId>, base: &[u8]) -> bool {
    class.zip(env.class_named(base)).is_some_and(|(class, base)| env.definitions().classes.is_a(class, base))
}

fn class_names(env: &Env<Definitions>, classes: impl Iterator<Item = ClassId>, separator: u8) -> Result<TextBuf> {
    env.join(classes.map(|class| env.definitions().classes[class].name.text()), separator)
}

pub(super) fn functions(lib: &mut Library) {
    lib.function(
        "isObject(object)",
        "Returns whether an id, a name or a path refers to an existing object.",
        |object: Reference| object.0.is_some(),
    );
    lib.function(
        "nameToID(object)",
        "Returns the id of the object that a name, an id or a path refers to, or -1 if there is none.",
        |object: Reference| object.0.map_or(-1, |id| id.get() as i32),
    );
    lib.function(
        "isClass(name)",
        "Returns whether a native class with this name exists.",
        |env: &mut Env<Definitions>, name: Text| env.class_named(&name).is_some(),
    );
    lib.function(
        "isMemberOfClass(class, base)",
        "Returns whether the native class `class` is `base` or derives from it.",
        |env: &mut Env<Definitions>, class: Text, base: Text| is_a(env, env.class_named(&class), &base),
    );
    lib.function(
        "getClassHierarchy(class)",
        "Returns the names of a native class and of its base classes, separated by spaces.",
        |env: &mut Env<Definitions>, class: Text| {
            env.class_named(&class).map(|class| class_names(env, env.definitions().classes.chain(class), b' '))
        },
    );
    lib.function(
        "enumerateConsoleClasses(base)",
        "Returns the names of all native classes, separated by tabs. With `base`, returns only that class \
         and those that derive from it.",
        |env: &mut Env<Definitions>, base: Option<Text>| {
            let base = base.filter(|base| !base.is_empty()).map(|base| env.class_named(&base));
            let all = env.definitions().classes.iter().filter_map(|class| env.definitions().classes.named(&class.name));
            let mut classes: Vec<_> = env
                .meter()
                .each(all)
                .filter(|&class| {
                    base.is_none_or(|base| base.is_some_and(|base| env.definitions().classes.is_a(class, base)))
                })
                .collect();
            classes.sort_by_cached_key(|&class| env.definitions().classes[class].name.text().to_ascii_lowercase());
            class_names(env, classes.into_iter(), b'\t')
        },
    );
    lib.function(
        "getUniqueName(stem)",
        "Returns `stem` if no object has that name, and otherwise a free name that ends in a number, such \
         as `Tree2` for `Tree`.",
        |env: &mut Env<World>, stem: Text| match env.heap().names.get(&stem).and_then(Name::object) {
            Some(_) => text_of(next_free_name(env, &stem).as_ref()),
            None => Some(stem),
        },
    );
    lib.function(
        "isValidObjectName(name)",
        "Returns whether a name has only letters, digits and `_`, and does not start with a digit. The \
         empty name is valid.",
        |name: Text| {
            name.first().is_none_or(|first| !first.is_ascii_digit())
                && name.iter().all(|&byte| byte.is_ascii_alphanumeric() || byte == b'_')
        },
    );
}

/// Returns the first unused name that follows `name` in numbering, such as `Tree2` for `Tree`.
pub(super) fn next_free_name(env: &mut Env<World>, name: &[u8]) -> Option<Name> {
    env.meter().charge_bytes(name.len());
    let (stem, digits) = name.split_at(name.iter().rposition(|byte| !byte.is_ascii_digit()).map_or(0, |last| last + 1));
    let number = str::from_utf8(digits).ok().and_then(|digits| digits.parse::<u32>().ok());
    env.numbered_name(stem, number.unwrap_or(1).saturating_add(1))
}

pub(super) fn methods(lib: &mut Library) {
    lib.method("SimObject::getId()", "Returns the object's id.", |This(id): This| id.get() as i32);
    lib.method(
        "SimObject::delete()",
        "Deletes the object immediately. Deleting a group also deletes its members.",
        |env: &mut Env<World>, This(id): This| env.finish_with(Deletion::of(id)),
    );
    lib.method(
        "SimObject::getClassName()",
        "Returns the name of the object's native class.",
        |env: &mut Env<(Heap, Definitions)>, This(id): This| text_of(env.class_of(id).map(|class| &class.name)),
    );
    lib.method(
        "SimObject::isMemberOfClass(class)",
        "Returns whether the object's native class is `class` or derives from it.",
        |env: &mut Env<(Heap, Definitions)>, This(id): This, base: Text| {
            is_a(env, env.heap().objects.get(id).map(|object| object.class), &base)
        },
    );
    names(lib);
    lib.method(
        "SimObject::isInNamespaceHierarchy(namespace)",
        "Returns whether `namespace` is among the namespaces that are searched for the object's methods.",
        |env: &mut Env<(Heap, Definitions)>, This(id): This, name: Text| {
            let wanted = env.heap().names.get(&name).and_then(Name::namespace);
            env.heap().objects.get(id).is_some_and(|object| {
                env.definitions().namespaces.chain(object.namespace).any(|namespace| Some(namespace) == wanted)
            })
        },
    );
    lib.method(
        "SimObject::isMethod(name)",
        "Returns whether the object has a method with this name.",
        |env: &mut Env<(Heap, Definitions)>, This(id): This, name: Text| env.method_named(id, &name).is_some(),
    );
    lib.method(
        "SimObject::call(method, arguments...)",
        "Calls the object's method with this name, and returns its result.",
        |env: &mut Env<World>, This(id): This, method: Text, arguments: Rest| {
            let arguments = std::iter::once(id_value(id)).chain(arguments.0).collect();
            env.finish_with(call_once(Step::Call(Callable::Method(id, method), arguments)))
        },
    );
    lib.method(
        "SimObject::getGroup()",
        "Returns the group that owns the object. If there is none, returns empty text (-1 in tge and t2d).",
        |env: &mut Env<Heap>, This(id): This| env.object_result(env.heap().objects.get(id).and_then(Object::group)),
    );
    lib.method(
        "SimObject::isChildOfGroup(group)",
        "Returns whether the object is `group` or is owned by it at any depth. In tge and t2d, `group` must \
         be an id and not a name.",
        |env: &mut Env<World>, This(id): This, group: Value| {
            let group = match env.rules().objects.child_test_takes_name {
                true => env.find(&group),
                false => ObjectId::new(group.prefix_int(&env.rules().numbers) as u32),
            };
            group
                .is_some_and(|group| env.container(group) == Container::Group && env.heap().objects.encloses(group, id))
        },
    );
    origin(lib);
    flags(lib);
}

fn names(lib: &mut Library) {
    type Getter = fn(&Object) -> Option<&Name>;
    let getters: [(_, _, Getter); 4] = [
        ("SimObject::getName()", "Returns the object's name.", Object::name),
        (
            "SimObject::getInternalName()",
            "Returns the object's internal name, by which the `->` operator finds it in a set or group.",
            Object::internal_name,
        ),
        ("SimObject::getClassNamespace()", "Returns the name of the object's script class.", |object| {
            object.script_class.as_ref()
        }),
        (
            "SimObject::getSuperClassNamespace()",
            "Returns the name of the object's script superclass.",
            Object::super_class,
        ),
    ];
    for (signature, help, get) in getters {
        lib.method(signature, help, move |env: &mut Env<Heap>, This(id): This| {
            text_of(env.heap().objects.get(id).and_then(get))
        });
    }
    for (signature, help, which) in [
        ("SimObject::setName(name)", "Renames the object.", Storage::Name),
        (
            "SimObject::setInternalName(name)",
            "Sets the object's internal name, by which the `->` operator finds it in a set or group.",
            Storage::InternalName,
        ),
        ("SimObject::setClassNamespace(class)", "Sets the object's script class.", Storage::Class),
        ("SimObject::setSuperClassNamespace(class)", "Sets the object's script superclass.", Storage::SuperClass),
    ] {
        lib.method(signature, help, move |env: &mut Env<World>, This(id): This, name: Option<Text>| {
            let name = env.object_name(&name.unwrap_or_default())?;
            env.write_name(Subject::Registered(id), &which, name);
            Ok(())
        });
    }
}

fn site<'a>(env: &'a Env<Heap>, id: ObjectId) -> Option<&'a Site> {
    env.heap().objects.get(id)?.site.as_deref()
}

fn origin(lib: &mut Library) {
    for signature in ["SimObject::getFilename()", "SimObject::getProgenitorFile()"] {
        lib.method(
            signature,
            "Returns the path of the file that declared the object.",
            |env: &mut Env<Heap>, This(id): This| site(env, id).map(|site| tscript_files::name::encode(&site.file)),
        );
    }
    for signature in ["SimObject::setFilename(path)", "SimObject::setProgenitorFile(path)"] {
        lib.method(
            signature,
            "Sets the path that the object reports as the file that declared it.",
            |env: &mut Env<Heap>, this: This, path: Text| -> Result<()> {
                // Each invalid byte becomes three, and the text is copied once more.
                let _copies = env.reserve(6 * path.len())?;
                let line = site(env, this.0).map_or(0, |site| site.line);
                let site = Site { file: lossy_text(&path).into(), line };
                env.meter().charge_memory(Site::BYTES + site.file.len());
                if let Some(object) = env.heap_mut().objects.get_mut(this.0) {
                    object.site = Some(Rc::new(site));
                }
                Ok(())
            },
        );
    }
    lib.method(
        "SimObject::getDeclarationLine()",
        "Returns the number of the line that declared the object.",
        |env: &mut Env<Heap>, This(id): This| site(env, id).map_or(0, |site| site.line as i32),
    );
}

fn flags(lib: &mut Library) {
    // The last column is the script-visible value while the flag is clear.
    for (signature, help, flag, when_off) in [
        (
            "SimObject::getCanSave()",
            "Returns the object's `canSave` flag. In t3d3 and t3d4, `save` skips objects whose flag is false.",
            Flag::NotSaved,
            true,
        ),
        (
            "SimObject::isSelected()",
            "Returns whether the object is marked as selected in an editor.",
            Flag::Selected,
            false,
        ),
        (
            "SimObject::isExpanded()",
            "Returns whether the object is marked as expanded in an editor's tree view.",
            Flag::Expanded,
            false,
        ),
        (
            "SimObject::isEditorOnly()",
            "Returns whether the object is marked as belonging to an editor.",
            Flag::EditorOnly,
            false,
        ),
        (
            "SimObject::isNameChangeAllowed()",
            "Returns whether the object is marked as one that an editor may rename.",
            Flag::NameFixed,
            true,
        ),
    ] {
        lib.method(signature, help, move |env: &mut Env<Heap>, This(id): This| {
            env.heap().objects.get(id).is_some_and(|object| object.flag(flag) != when_off)
        });
    }
    for (signature, help, flag, when_off) in [
        (
            "SimObject::setCanSave(on)",
            "Sets the object's `canSave` flag. In t3d3 and t3d4, `save` skips objects whose flag is false.",
            Flag::NotSaved,
            true,
        ),
        (
            "SimObject::setIsSelected(on)",
            "Sets whether the object is marked as selected in an editor.",
            Flag::Selected,
            false,
        ),
        (
            "SimObject::setIsExpanded(on)",
            "Sets whether the object is marked as expanded in an editor's tree view.",
            Flag::Expanded,
            false,
        ),
        (
            "SimObject::setEditorOnly(on)",
            "Sets whether the object is marked as belonging to an editor.",
            Flag::EditorOnly,
            false,
        ),
        (
            "SimObject::setNameChangeAllowed(on)",
            "Sets whether the object is marked as one that an editor may rename.",
            Flag::NameFixed,
            true,
        ),
        (
            "SimObject::setHidden(on)",
            "Sets the object's `hidden` field. Has no visible effect in tge, which lacks that field.",
            Flag::Hidden,
            false,
        ),
        (
            "SimObject::setLocked(on)",
            "Sets the object's `locked` field. Has no visible effect in tge, which lacks that field.",
            Flag::Locked,
            false,
        ),
    ] {
        lib.method(signature, help, move |env: &mut Env<Heap>, This(id): This, on: Option<bool>| {
            env.heap_mut()
                .objects
                .get_mut(id)
                .into_iter()
                .for_each(|object| object.set_flag(flag, on.unwrap_or(true) != when_off));
        });
    }
}
