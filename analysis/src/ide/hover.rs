//! What an editor shows about the name under the pointer.

use tscript_grammar::ast::{ObjectKeyword, Span};

use super::catalog::Callback;
use super::declarations::Table;
use super::infer::{Bound, Type};
use super::occurrences::{Kind, Role, Site};
use super::signature::{MAX_PROTOTYPES, Prototype};
use super::{Ide, comments, key};
use crate::{File, display_path, plural};

/// The description of a name.
#[derive(Debug, Default)]
pub struct Hover {
    /// The name.
    pub span: Span,
    /// Lines of code that show what the name is.
    pub code: Vec<String>,
    /// Paragraphs of plain text: the documentation, and then remarks.
    pub text: Vec<String>,
}

impl<'a> Ide<'a> {
    /// Describes the name or the `exec` path at an offset.
    pub fn hover(&self, file: &'a File, offset: u32) -> Option<Hover> {
        if let Some(script) = self.executed_at(file, offset) {
            let text = vec![format!("Runs {}.", display_path(script.path()))];
            return Some(Hover { span: Span { start: offset, end: offset }, code: Vec::new(), text });
        }
        let site = Site::at(file, offset)?;
        let mut hover = Hover { span: site.written_span(), ..Hover::default() };
        match self.kind_of(site)? {
            Kind::Function | Kind::Method => self.describe_function(site, &mut hover),
            Kind::Namespace => self.describe_namespace(site, &mut hover),
            Kind::Package => self.describe_definition(site, &mut hover),
            _ => self.describe_value(site, &mut hover),
        }
        hover.text.retain(|paragraph| !paragraph.is_empty());
        Some(hover).filter(|hover| !hover.code.is_empty())
    }

    fn describe_function(&self, site: Site<'a>, hover: &mut Hover) {
        let mut callees = self.refuelled(|| self.callees(site));
        callees.scripted.sort_by_key(|header| *header != site);
        let scripted = callees.scripted.iter().map(|header| {
            let package = header.package().map(|package| format!("package {}, ", package.name())).unwrap_or_default();
            (Prototype::of_script(*header), "function ", format!("{package}{}", header.position()))
        });
        let natives = callees.natives.iter().map(|native| (Prototype::of_native(native), "", "native".to_owned()));
        let shown: Vec<_> = scripted.chain(natives).take(MAX_PROTOTYPES).collect();
        hover.code.extend(shown.iter().map(|(prototype, keyword, place)| format!("{keyword}{prototype}  // {place}")));
        // With several candidates of unknown class, the documentation of one would mislead.
        if callees.is_sure || shown.len() == 1 {
            hover.text.extend(shown.iter().map(|(prototype, ..)| prototype.docs.clone()).find(|docs| !docs.is_empty()));
        } else {
            hover.text.push("The object's class is not certain, so any of these may run.".to_owned());
        }
        let others = callees.scripted.len() + callees.natives.len() - shown.len();
        hover.text.extend((others > 0).then(|| format!("It has {}.", plural(others, "more definition"))));
        if let Some(callback) = self.callback_answered_by(site) {
            let arguments: Vec<_> = callback.arguments.iter().map(|name| format!("%{name}")).collect();
            hover.text.push(format!("The engine calls this as {}({}).", callback.name, arguments.join(", ")));
        }
    }

    /// Returns the callback of the engine that a function's header defines.
    pub(super) fn callback_answered_by(&self, header: Site<'a>) -> Option<&'a Callback> {
        let name = key(&header.name());
        let namespaces = match header.namespace() {
            _ if header.role != Role::Declaration => return None,
            Some(namespace) => self.namespace_type(&namespace.name()).namespaces,
            None => vec![String::new()],
        };
        namespaces.iter().find_map(|namespace| self.catalog.members(namespace)?.callbacks.get(&name))
    }

    fn describe_namespace(&self, site: Site<'a>, hover: &mut Hover) {
        let name = site.name();
        let declared = self.project.declared(Table::Objects, &name).filter(|_| site.kind != Kind::Class);
        if let Some(declared) =
            declared.min_by_key(|declared| (*declared != site, !std::ptr::eq(declared.file, site.file)))
        {
            hover.code.push(format!("{}  // {}", declaration_header(declared), declared.position()));
            hover.text.push(comments::above(declared.file, declared.span));
        } else if let Some(class) = self.catalog.class_of_object(&name) {
            hover.code.push(format!("new {class}({name})  // made by the engine"));
        } else if let Some(class) = self.catalog.class(&name) {
            hover.code.push(format!("{class}  // native class"));
        } else if self.is_namespace(&name) {
            hover.code.push(format!("{name}  // namespace"));
        }
        hover.text.push(search_order(&self.namespace_type(&name)));
    }

    /// Describes a variable, a field or an internal name.
    fn describe_value(&self, site: Site<'a>, hover: &mut Hover) {
        let owner = site.receiver().and_then(|owner| self.type_of(owner));
        let native = owner
            .as_ref()
            .filter(|_| site.kind == Kind::Field)
            .and_then(|owner| self.native_field(owner, &site.name()));
        match native {
            Some(field) => {
                let default = field.default.iter().map(|value| format!(" = {value:?}")).collect::<String>();
                hover.code.push(format!("{}.{}{default}  // native, {}", field.class, field.name, field.type_name));
            }
            None if site.parameter_index().is_some() => {
                let function = site.function().map(|function| format!(" of {}", function.full_name()));
                hover.code.push(format!("{}  // parameter{}", site.written_name(), function.unwrap_or_default()));
            }
            None => self.describe_definition(site, hover),
        }
        hover.text.extend(self.type_of(site).map(|found| search_order(&found)));
    }

    /// Shows the line that defines a name, and the comment above that line.
    fn describe_definition(&self, site: Site<'a>, hover: &mut Hover) {
        if let Some(first) = self.definitions_of(site).first() {
            let line = comments::line_text(first.file, first.file.line(first.span));
            hover.code.push(format!("{line}  // {}", first.position()));
            hover.text.push(comments::above(first.file, first.span));
        }
    }
}

/// Returns `new Class(Name)`, given the name in a declaration.
pub(super) fn declaration_header(name: Site) -> String {
    let class = name.receiver();
    let keyword = match class.and_then(Site::object).map(|object| object.keyword) {
        Some(ObjectKeyword::Datablock) => "datablock",
        Some(ObjectKeyword::Singleton) => "singleton",
        _ => "new",
    };
    format!("{keyword} {}({})", class.map(Site::name).unwrap_or_default(), name.name())
}

fn search_order(found: &Type) -> String {
    let label = if found.bound == Bound::Guess { "Class, probably" } else { "Class" };
    format!("{label}: {}", found.namespaces.join(" → "))
}
