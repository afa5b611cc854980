//! The SimXMLDocument class. A script moves through a document with a stack of elements, whose top is the *current*
//! element.

mod document;
mod reader;
mod writer;

use tscript_engines::Dimensions;
use tscript_files::FileError;
use tscript_sim::{Meter, Text, Value};

use self::document::{Document, Kind, NodeId, ROOT, push};
use self::reader::Malformed;
use super::{expand_from, files, if_present, or_warn};
use crate::diagnostic::abbreviated;
use crate::library::Library;
use crate::library::text::expand_escapes;
use crate::runtime::{Definitions, Env, Heap, Host, Reference, Storage, Subject, This, Uses};
use crate::{DiagnosticKind, Result};

const HEADER: &str = r#"<?xml version="1.0" encoding="utf-8" standalone="yes" ?>"#;

/// Returns the document together with the meter that pays for work on it.
fn metered<'e>(env: &'e mut Env<impl Uses<Heap>>, this: This) -> (Meter, &'e mut Document) {
    (env.meter().clone(), env.data(this))
}

pub(super) fn register(lib: &mut Library) {
    lib.class("SimXMLDocument", "SimObject");
    loading(lib);
    moving(lib);
    reading(lib);
    listing_attributes(lib);
    building(lib);
}

fn clear(env: &mut Env<impl Uses<Heap>>, this: This) {
    let (meter, document) = metered(env, this);
    meter.charge(std::mem::take(document).nodes.len() as u64);
}

/// Resolves the path of a document. The 2D engines expand it, so that `./` starts at the script's folder.
fn locate(env: &Env<impl Uses<Host>>, path: &[u8]) -> Result<String, FileError> {
    let script = env.script_path().filter(|_| env.rules().game.dimensions == Dimensions::Two);
    expand_from(env, path, script.as_deref())
}

/// Replaces a document's contents. Warns and returns false if the source, which `origin` names, is malformed.
fn parse(env: &mut Env<impl Uses<Heap>>, this: This, origin: &str, source: &[u8]) -> Result<bool> {
    clear(env, this);
    let rules = &env.rules().files;
    let (meter, document) = metered(env, this);
    let Err(Malformed { line, cause }) = reader::read(&meter, document, source, rules)? else { return Ok(true) };
    document.error = cause.as_str().into();
    env.warn(DiagnosticKind::Arguments, format!("{origin} is not valid: line {line}: {cause}"));
    Ok(false)
}

fn loading(lib: &mut Library) {
    lib.method(
        "SimXMLDocument::parse(xml)",
        "Replaces the document with one that is read from text. At an error, warns and keeps what came before it.",
        |env: &mut Env<Heap>, this: This, source: Text| parse(env, this, "the XML", &source).map(drop),
    );
    lib.method(
        "SimXMLDocument::loadFile(path)",
        "Reads a file like `parse`, and returns whether it succeeded. `./` is the script's folder only in the 2D engines.",
        |env: &mut Env<(Heap, Host)>, this: This, path: Text| {
            let contents = match locate(env, &path) {
                Ok(path) => files::read_for_decoding(env, &path)?,
                Err(error) => Err(error),
            };
            let Some((bytes, _memory)) = if_present(env, contents) else {
                clear(env, this);
                env.data::<Document>(this).error = "the file cannot be read".into();
                return Ok(false);
            };
            parse(env, this, &format!("the XML of `{}`", abbreviated(&path)), &tscript_grammar::decode(&bytes))
        },
    );
    lib.method(
        "SimXMLDocument::saveFile(path)",
        "Writes the document to a file, and returns whether it succeeded.",
        |env: &mut Env<(Heap, Host)>, this: This, path: Text| {
            let path = locate(env, &path);
            let Some(path) = or_warn(env, path) else { return Ok(false) };
            let (meter, document) = metered(env, this);
            let xml = writer::write(&meter, document)?;
            files::write(env, &path, &xml)
        },
    );
    lib.methods(
        ["SimXMLDocument::clear()", "SimXMLDocument::reset()"],
        "Empties the document and its stack of elements.",
        |env: &mut Env<Heap>, this: This| clear(env, this),
    );
    lib.method(
        "SimXMLDocument::getErrorDesc()",
        "Returns why the document could not be read, or empty text.",
        |env: &mut Env<Heap>, this: This| env.data::<Document>(this).error.clone(),
    );
    lib.method("SimXMLDocument::clearError()", "Forgets the error.", |env: &mut Env<Heap>, this: This| {
        env.data::<Document>(this).error = Text::default();
    });
}

/// Pushes the element that `choose` finds, starting at the first child of the current one. Returns false if it finds none.
fn push_child(
    env: &mut Env<Heap>,
    this: This,
    choose: impl FnOnce(&Meter, &Document, Option<NodeId>) -> Option<NodeId>,
) -> Result<bool> {
    let (meter, document) = metered(env, this);
    document.listed = None;
    let first = document.container().and_then(|parent| document.nodes[parent].first_child);
    let Some(child) = choose(&meter, document, first) else { return Ok(false) };
    push(&meter, &mut document.stack, Some(child)).map(|()| true)
}

fn moving(lib: &mut Library) {
    lib.method(
        "SimXMLDocument::pushFirstChildElement(name)",
        "Pushes the first child element with this name onto the stack, which makes it current, and returns whether \
         there is one. Names are case-sensitive.",
        |env: &mut Env<Heap>, this: This, name: Text| {
            push_child(env, this, |meter, document, first| document.element_named(meter, first, &name))
        },
    );
    lib.method(
        "SimXMLDocument::pushChildElement(index)",
        "Pushes the child element at `index`, and returns whether there is one.",
        |env: &mut Env<Heap>, this: This, index: i32| {
            push_child(env, this, |meter, document, first| {
                let is_element = |&node: &NodeId| document.nodes[node].kind == Kind::Element;
                document.siblings(meter, first).filter(is_element).nth(index.max(0) as usize)
            })
        },
    );
    lib.method(
        "SimXMLDocument::nextSiblingElement(name)",
        "Replaces the current element with its next sibling of this name, and returns whether there is one. If not, \
         no element is current until `popElement`.",
        |env: &mut Env<Heap>, this: This, name: Text| {
            let (meter, document) = metered(env, this);
            let after = document.current().and_then(|element| document.nodes[element].next);
            let sibling = document.element_named(&meter, after, &name);
            document.listed = None;
            document.stack.last_mut().into_iter().for_each(|top| *top = sibling);
            sibling.is_some()
        },
    );
    lib.method(
        "SimXMLDocument::popElement()",
        "Removes the current element from the stack.",
        |env: &mut Env<Heap>, this: This| _ = env.data::<Document>(this).stack.pop(),
    );
}

fn attribute(env: &mut Env<Heap>, this: This, name: Text) -> Option<Text> {
    let (meter, document) = metered(env, this);
    let element = document.current()?;
    let value = &document.nodes[element].attributes[document.attribute_index(&meter, element, &name)?].1;
    meter.charge_bytes(value.len());
    Some(value.clone())
}

fn reading(lib: &mut Library) {
    lib.method(
        "SimXMLDocument::elementValue()",
        "Returns the name of the current element.",
        |env: &mut Env<Heap>, this: This| {
            let document = env.data::<Document>(this);
            document.current().map(|element| document.nodes[element].value.clone())
        },
    );
    lib.methods(
        ["SimXMLDocument::getText()", "SimXMLDocument::getData()"],
        "Returns the text that the current element starts with. Reading a document condenses its white space, except in t3d4.",
        |env: &mut Env<Heap>, this: This| {
            let document = env.data::<Document>(this);
            Some(document.nodes[document.leading_text(document.current()?)?].value.clone())
        },
    );
    lib.method(
        "SimXMLDocument::readComment(index)",
        "Returns the document's node at `index`, if that is a comment. Inside an element, finds only a comment that \
         comes first.",
        |env: &mut Env<Heap>, this: This, index: i32| {
            let (meter, document) = metered(env, this);
            let parent = document.container().filter(|&parent| parent == ROOT || index <= 0)?;
            let node = document.siblings(&meter, document.nodes[parent].first_child).nth(index.max(0) as usize)?;
            Some(&document.nodes[node]).filter(|node| node.kind == Kind::Comment).map(|node| node.value.clone())
        },
    );
    lib.method("SimXMLDocument::attribute(name)", "Returns an attribute of the current element.", attribute);
    lib.method(
        "SimXMLDocument::attributeExists(name)",
        "Returns whether the current element has this attribute.",
        |env: &mut Env<Heap>, this: This, name: Text| attribute(env, this, name).is_some(),
    );
    let value = |env: &mut Env<Heap>, this, name| Value::from(attribute(env, this, name).unwrap_or_default());
    lib.method(
        "SimXMLDocument::attributeS32(name)",
        "Returns an attribute of the current element as an integer.",
        move |env: &mut Env<Heap>, this: This, name: Text| value(env, this, name).prefix_int(&env.rules().numbers),
    );
    lib.method(
        "SimXMLDocument::attributeF32(name)",
        "Returns an attribute of the current element as a float.",
        move |env: &mut Env<Heap>, this: This, name: Text| {
            let value = value(env, this, name);
            env.float_argument(&value)
        },
    );
}

fn listing_attributes(lib: &mut Library) {
    type Choice = fn(&Document) -> Option<(NodeId, usize)>;
    let choices: [(_, _, Choice); 4] = [
        (
            "SimXMLDocument::firstAttribute()",
            "Returns the name of the current element's first attribute.",
            |document| Some((document.current()?, 0)),
        ),
        ("SimXMLDocument::lastAttribute()", "Returns the name of the current element's last attribute.", |document| {
            document
                .current()
                .and_then(|element| Some((element, document.nodes[element].attributes.len().checked_sub(1)?)))
        }),
        (
            "SimXMLDocument::nextAttribute()",
            "Returns the name of the attribute after the one last named.",
            |document| document.listed.map(|(element, index)| (element, index + 1)),
        ),
        (
            "SimXMLDocument::prevAttribute()",
            "Returns the name of the attribute before the one last named.",
            |document| document.listed.and_then(|(element, index)| Some((element, index.checked_sub(1)?))),
        ),
    ];
    for (signature, help, choose) in choices {
        lib.method(signature, help, move |env: &mut Env<Heap>, this: This| {
            let document = env.data::<Document>(this);
            document.listed =
                choose(document).filter(|&(element, index)| index < document.nodes[element].attributes.len());
            document.listed.map(|(element, index)| document.nodes[element].attributes[index].0.clone())
        });
    }
}

/// Changes the node that `choose` finds, or warns if it finds none.
fn change(
    env: &mut Env<impl Uses<Heap>>,
    this: This,
    choose: fn(&Document) -> Option<NodeId>,
    change: impl FnOnce(&Meter, &mut Document, NodeId) -> Result<()>,
) -> Result<()> {
    let (meter, document) = metered(env, this);
    if let Some(node) = choose(document) {
        return change(&meter, document, node);
    }
    env.warn(DiagnosticKind::Arguments, "the XML document has no current element to change");
    Ok(())
}

fn building(lib: &mut Library) {
    lib.method(
        "SimXMLDocument::pushNewElement(name)",
        "Adds an element at the end of the current one, or else of the document, and pushes it.",
        |env: &mut Env<Heap>, this: This, name: Text| {
            change(env, this, Document::container, |meter, document, parent| {
                let element = document.add(meter, parent, Kind::Element, name)?;
                push(meter, &mut document.stack, Some(element))
            })
        },
    );
    lib.method(
        "SimXMLDocument::addNewElement(name)",
        "Adds an element as the last sibling of the current one, and makes it current instead. At the top level, \
         pushes it.",
        |env: &mut Env<Heap>, this: This, name: Text| {
            let parent = |document: &Document| document.stack.iter().nth_back(1).copied().unwrap_or(Some(ROOT));
            change(env, this, parent, |meter, document, parent| {
                let element = document.add(meter, parent, Kind::Element, name)?;
                document.stack.pop_if(|_| parent != ROOT);
                push(meter, &mut document.stack, Some(element))
            })
        },
    );
    let add = |env: &mut Env<Heap>, this, parent, kind, text| {
        change(env, this, parent, |meter, document, parent| document.add(meter, parent, kind, text).map(drop))
    };
    lib.method(
        "SimXMLDocument::addHeader()",
        "Adds an XML declaration at the end of the document.",
        move |env: &mut Env<Heap>, this: This| add(env, this, |_| Some(ROOT), Kind::Other, HEADER.into()),
    );
    lib.method(
        "SimXMLDocument::addComment(text)",
        "Adds a comment at the end of the document.",
        move |env: &mut Env<Heap>, this: This, text: Text| add(env, this, |_| Some(ROOT), Kind::Comment, text),
    );
    lib.methods(
        ["SimXMLDocument::addText(text)", "SimXMLDocument::addData(text)"],
        "Adds text at the end of the current element.",
        move |env: &mut Env<Heap>, this: This, text: Text| add(env, this, Document::current, Kind::Text, text),
    );
    lib.method(
        "SimXMLDocument::removeText()",
        "Removes the text that the current element starts with.",
        |env: &mut Env<Heap>, this: This| {
            let document = env.data::<Document>(this);
            document.current().into_iter().for_each(|element| document.remove_leading_text(element));
        },
    );
    lib.method(
        "SimXMLDocument::setAttribute(name, value)",
        "Sets an attribute of the current element.",
        |env: &mut Env<Heap>, this: This, name: Text, value: Text| {
            change(env, this, Document::current, |meter, document, element| {
                document.set_attribute(meter, element, name, value)
            })
        },
    );
    lib.method(
        "SimXMLDocument::setObjectAttributes(object)",
        "Sets the current element's attribute `Name` to an object's name, and adds a `Property` element for each of \
         the object's built-in fields that has a value.",
        describe_object,
    );
}

fn describe_object(env: &mut Env<(Heap, Definitions)>, this: This, object: Reference) -> Result<()> {
    let Some(object) = object.0.and_then(|id| env.heap().objects.get(id)) else {
        env.warn(DiagnosticKind::MissingObject, "there is no such object to describe");
        return Ok(());
    };
    let (subject, name) = (Subject::Registered(object.id()), object.name().map(|name| name.text().clone()));
    let mut properties = env.collect([])?;
    for field in env.definitions().classes.fields(object.class) {
        env.meter().spend(1)?;
        let value = env.read_builtin(subject, &field, 0)?;
        let is_described = match field.storage {
            Storage::Name | Storage::ParentGroup => false,
            Storage::Flag(_, false) => value.is_true(&env.rules().numbers),
            _ => !value.is_empty() && field.count == 1 && !field.name.text().eq_ignore_ascii_case(b"className"),
        };
        if is_described {
            properties.push((expand_escapes(env, env.text(&value))?, field))?;
        }
    }
    change(env, this, Document::current, |meter, document, element| {
        document.set_attribute(meter, element, "Name".into(), name.unwrap_or_default())?;
        properties.into_iter().try_for_each(|(data, field)| {
            let property = document.add(meter, element, Kind::Element, "Property".into())?;
            let attributes =
                [("name", field.name.text().clone()), ("type", (*field.type_name).into()), ("data", data.into())];
            attributes
                .into_iter()
                .try_for_each(|(name, value)| document.set_attribute(meter, property, name.into(), value))
        })
    })
}
