//! Saving objects in the engines' binary format, and loading them again.
//!
//! An object is its class and its name, the number of its fields, and the name and the value of each. A set continues
//! with the number of its members, and then each member as an object.

use foldhash::HashSet;
use tscript_grammar::ast::ObjectKeyword;
use tscript_sim::{ClassId, Flag, MeteredVec, Name, NativeData, ObjectId, Text, TextBuf, Value};

use super::binary::{MAX_SHORT_TEXT, short_text, take_number, take_short_text};
use super::losses::{Loss, Losses};
use super::{expand_from, files, if_present, or_warn};
use crate::diagnostic::abbreviated;
use crate::library::Library;
use crate::library::objects::fields::FieldTypes;
use crate::runtime::{Callable, Container, Env, Heap, Reference, Step, Storage, Subject, Task, This, World, id_value};
use crate::{DiagnosticKind, Feature, Result};

/// The names of the fields that `saveObject` leaves out of an object.
#[derive(Default)]
struct FieldFilter(HashSet<Name>);

impl NativeData for FieldFilter {
    fn heap_bytes(&self) -> usize {
        self.0.capacity() * 2 * size_of::<Name>()
    }
}

pub(super) fn register(lib: &mut Library) {
    lib.function(
        "saveObject(object, path)",
        "Writes an object and its members to a binary file, and returns whether it succeeded. Each name and value \
         is cut to 255 bytes, with a warning. `./` is not resolved against the script's folder.",
        save,
    );
    lib.function(
        "loadObject(path)",
        "Creates the objects that `saveObject` wrote, and returns the outermost. On failure, returns empty text \
         (0 in tge and t2d).",
        load,
    );
    lib.method(
        "SimObject::addFieldFilter(name)",
        "Makes `saveObject` leave out a field. This has an effect only inside the object's method `buildFilterList`, \
         which `saveObject` calls first.",
        |env: &mut Env<Heap>, this: This, name: Text| {
            let name = env.optional_name(&name);
            env.data::<FieldFilter>(this).0.extend(name);
        },
    );
    lib.method(
        "SimObject::removeFieldFilter(name)",
        "Undoes `addFieldFilter`.",
        |env: &mut Env<Heap>, this: This, name: Text| {
            if let Some(name) = env.heap().names.get(&name).cloned() {
                env.data::<FieldFilter>(this).0.remove(&name);
            }
        },
    );
}

/// Resolves the path of an object file, or warns. The engines do not start such a path at the calling script.
fn resolve(env: &mut Env<World>, path: &[u8]) -> Option<String> {
    let path = expand_from(env, path, None);
    or_warn(env, path)
}

fn save(env: &mut Env<World>, object: Reference, path: Text) -> Result<Value> {
    if object.0.is_none() {
        env.warn(DiagnosticKind::MissingObject, "there is no such object to save");
    }
    let Some((object, path)) = object.0.and_then(|object| Some((object, resolve(env, &path)?))) else {
        return Ok(Value::from_int(0));
    };
    let (bytes, pending) = (TextBuf::new(env.meter()), env.collect([(Visit::Filter, object)])?);
    env.finish_with(Saving { path, bytes, pending, open_sets: HashSet::default(), losses: Losses::default() })
}

/// The stages of saving one object.
enum Visit {
    Filter,
    Write,
    /// All the members have been written.
    Leave,
}

/// The task of `saveObject`.
struct Saving {
    path: String,
    bytes: TextBuf,
    /// The work list, which is processed from its end.
    pending: MeteredVec<(Visit, ObjectId)>,
    /// The sets whose members are being written.
    open_sets: HashSet<ObjectId>,
    losses: Losses,
}

impl Task for Saving {
    fn resume(&mut self, env: &mut Env<World>, _: Value) -> Result<Step> {
        while let Some((visit, id)) = self.pending.pop() {
            env.meter().spend(1)?;
            match visit {
                Visit::Filter => {
                    self.pending.push((Visit::Write, id))?;
                    take_filter(env, id);
                    if let Some(method) = env.method_named(id, b"buildFilterList") {
                        return Ok(Step::Call(Callable::Known(method, Some(id)), [id_value(id)].into_iter().collect()));
                    }
                }
                Visit::Write if env.heap.objects.get(id).is_none() || self.open_sets.contains(&id) => {
                    let message = format!("nothing is saved: object {id} contains itself, or has been deleted");
                    env.warn(DiagnosticKind::File, message);
                    return Ok(Step::Done(Value::from_int(0)));
                }
                Visit::Write => {
                    let filter = take_filter(env, id);
                    self.write_object(env, id, &filter)?;
                }
                Visit::Leave => _ = self.open_sets.remove(&id),
            }
        }
        std::mem::take(&mut self.losses).warn(env);
        Ok(Step::Done(Value::from_int(files::write(env, &self.path, &self.bytes)?.into())))
    }
}

fn take_filter(env: &mut Env<World>, id: ObjectId) -> FieldFilter {
    env.heap.objects.get_mut(id).and_then(|object| object.data_mut()).map(std::mem::take).unwrap_or_default()
}

impl Saving {
    fn write_object(&mut self, env: &Env<World>, id: ObjectId, FieldFilter(filter): &FieldFilter) -> Result<()> {
        let Some(object) = env.heap.objects.get(id) else { return Ok(()) };
        let class = &env.definitions.classes[object.class];
        let name = object.name().map(|name| name.text().clone()).unwrap_or_default();
        self.write_text(class.name.text(), || format!("the class of object {id}"))?;
        self.write_text(&name, || format!("the name of object {id}"))?;
        // The number of fields is filled in once they have been written.
        let (count_at, mut count) = (self.bytes.len(), 0_u32);
        self.bytes.put(&count.to_le_bytes())?;
        let mut write_field = |name: &[u8], value: &Value| -> Result<()> {
            env.meter().spend(2 + name.len() as u64 / 16)?;
            if env.heap.names.get(name).is_some_and(|name| filter.contains(name)) {
                return Ok(());
            }
            count += 1;
            let place = || format!("`{}` of object {id}", abbreviated(name));
            [name, &env.text(value)].iter().try_for_each(|text| self.write_text(text, place))
        };
        for field in env.definitions.classes.fields(object.class) {
            write_field(field.name.text(), &env.read_builtin(Subject::Registered(id), &field, 0)?)?;
        }
        if !object.flag(Flag::DynamicFieldsNotSaved) {
            object.fields.iter(env.meter()).try_for_each(|(key, value)| write_field(&key.to_bytes(), value))?;
        }
        self.bytes[count_at..][..size_of::<u32>()].copy_from_slice(&count.to_le_bytes());
        let mut data = object.extras().into_iter().flat_map(|extras| &extras.data);
        if data.any(|data| !(&**data as &dyn std::any::Any).is::<FieldTypes>() && data.heap_bytes() > 0) {
            self.losses.add(Loss::NativeState, || format!("object {id}"));
        }
        if class.container != Container::None {
            self.bytes.put(&(env.heap.objects.member_count(id) as u32).to_le_bytes())?;
            self.open_sets.insert(id);
            self.pending.push((Visit::Leave, id))?;
            self.pending.extend(env.heap.objects.members(id).rev().map(|member| (Visit::Filter, member)))?;
        }
        Ok(())
    }

    fn write_text(&mut self, text: &[u8], place: impl FnOnce() -> String) -> Result<()> {
        if text.len() > MAX_SHORT_TEXT {
            self.losses.add(Loss::LongText, place);
        } else {
            self.losses.add_if_tag(text, place);
        }
        Ok(self.bytes.put(&short_text(text))?)
    }
}

/// An object that has been read from a file.
struct Record {
    class: ClassId,
    name: Text,
    fields: MeteredVec<(Text, Text)>,
    member_count: usize,
}

/// Takes one object from the front of `bytes`, without its members. The inner error says what is wrong with the file.
fn take_record(env: &Env<World>, bytes: &mut &[u8]) -> Result<Result<Record, String>> {
    let cut_short = || Ok(Err("it is not a complete object file".into()));
    let (Some(class), Some(name), Some(count)) = (take_short_text(bytes), take_short_text(bytes), take_number(bytes))
    else {
        return cut_short();
    };
    let Some(class) = env.class_named(&class) else {
        return Ok(Err(format!("there is no class `{}`", abbreviated(&class))));
    };
    let fields = (0..count).map_while(|_| take_short_text(bytes).zip(take_short_text(bytes)));
    let fields = env.collect(env.meter().each(fields))?;
    let is_set = env.definitions.classes[class].container != Container::None;
    match if is_set { take_number(bytes) } else { Some(0) } {
        Some(members) if fields.len() == count as usize => {
            Ok(Ok(Record { class, name, fields, member_count: members as usize }))
        }
        _ => cut_short(),
    }
}

/// Reads all the objects of a file, with each set after its members, which is the order in which they get their ids.
fn read_records(env: &Env<World>, mut bytes: &[u8]) -> Result<Result<MeteredVec<Record>, String>> {
    // Each open record has the number of its members that are still unread.
    let (mut complete, mut open) = (MeteredVec::new(env.meter()), MeteredVec::new(env.meter()));
    loop {
        env.meter().spend(4)?;
        match take_record(env, &mut bytes)? {
            Ok(record) => open.push((record.member_count, record))?,
            Err(problem) => return Ok(Err(problem)),
        }
        while let Some((0, _)) = open.last() {
            complete.extend(open.pop().map(|(_, record)| record))?;
            match open.last_mut() {
                Some((unread, _)) => *unread -= 1,
                None => return Ok(Ok(complete)),
            }
        }
    }
}

fn load(env: &mut Env<World>, path: Text) -> Result<Value> {
    env.require(Feature::Objects)?;
    let failure = if env.rules.objects.returns_objects_as_text { Value::EMPTY } else { Value::from_int(0) };
    let Some(path) = resolve(env, &path) else { return Ok(failure) };
    let contents = files::read_expanded(env, &path)?;
    let Some((bytes, _file)) = if_present(env, contents) else { return Ok(failure) };
    // The texts of the records. Each one that is not stored inline has a header as well.
    let texts = env.reserve(4 * bytes.len())?;
    let mut records = match read_records(env, &bytes)? {
        Ok(records) => records.into_iter(),
        Err(problem) => {
            env.warn(DiagnosticKind::File, format!("nothing is loaded from `{path}`: {problem}"));
            return Ok(failure);
        }
    };
    // The objects that wait for their set, or in the end the outermost object.
    let mut created = MeteredVec::<ObjectId>::new(env.meter());
    env.finish_with(move |env: &mut Env<World>, _| {
        let _texts = &texts;
        let Some(record) = records.next() else { return Ok(Step::Done(env.object_result(created.pop()))) };
        let first_member = created.len() - record.member_count;
        begin_object(env, record)?;
        let registration = env.close_declaration(None)?;
        for &member in env.meter().clone().each(created[first_member..].iter()) {
            // The engine fills a set before it registers the set, so the set gets no callbacks.
            _ = env.add_member(registration.id(), member);
        }
        created.truncate(first_member);
        created.push(registration.id())?;
        Ok(Step::Task(Box::new(registration)))
    })
}

/// Makes an object pending, with the name and the fields of a record. As in the engines, the name may be in use.
fn begin_object(env: &mut Env<World>, record: Record) -> Result<()> {
    let name = env.optional_name(&record.name);
    env.begin_object(ObjectKeyword::New, record.class, name)?;
    for (name, value) in record.fields {
        let builtin = env.heap.names.get(&name).and_then(|name| env.builtin_field(Subject::New, name));
        // A write-only field was saved as empty text, which it must not be given.
        if !builtin.is_some_and(|field| matches!(field.storage, Storage::Keyed(_))) {
            let value = env.charged(value);
            env.set_field(Subject::New, &name, b"", &value)?;
        }
    }
    Ok(())
}
