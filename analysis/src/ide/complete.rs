//! Completion: decides from the tokens before the cursor which names belong there.

use tscript_grammar::ast::Span;

use super::cursor::{Cursor, Open, is_object_keyword};
use super::declarations::{Table, owner_name};
use super::infer::{Bound, Type, is_inside};
use super::occurrences::naming::{self, Meaning};
use super::occurrences::{Kind, Role, Site};
use super::offers::{Offers, Source};
use super::{Category, Ide, strip_prefix, touches};
use crate::File;
use crate::completion::KEYWORDS;

/// The most candidates in one answer. An editor asks again as the user types on.
const MAX_CANDIDATES: usize = 200;
const DATABLOCK_CLASS: &str = "SimDataBlock";

/// The names that can be typed at a cursor.
#[derive(Debug, Default)]
pub struct Candidates {
    /// What has been typed of the name, which a candidate replaces.
    pub span: Span,
    /// The candidates that match what has been typed, the best first.
    pub best: Vec<Candidate>,
    /// Whether those are all.
    pub is_complete: bool,
    /// Whether the name is the whole of a string literal.
    pub is_quoted: bool,
}

/// A name that can be typed.
#[derive(Debug)]
pub struct Candidate {
    /// The name, with any `%` or `$`.
    pub name: String,
    /// What to insert. For the header of a callback, this includes the parameters.
    pub text: String,
    /// What the name stands for.
    pub category: Category,
    /// A line of code that shows what the name is, or nothing.
    pub detail: String,
    /// The documentation, or nothing.
    pub docs: String,
}

impl<'a> Ide<'a> {
    /// Returns the names that can be typed at an offset.
    pub fn complete(&self, file: &'a File, offset: u32) -> Candidates {
        Cursor::new(file, offset).and_then(|cursor| self.complete_at(cursor)).unwrap_or_default()
    }

    fn complete_at(&self, mut cursor: Cursor<'a>) -> Option<Candidates> {
        let (file, end) = (cursor.file, cursor.offset);
        let (is_quoted, inner) = (cursor.literal_start().is_some(), cursor.in_literal());
        let mut start = cursor.take_typed();
        let typed = file.show(Span { start, end }).into_owned();
        let open = cursor.open_brackets().pop();
        let place = Place { cursor: &cursor, open: open.as_ref() };
        let meaning = place.meaning();
        if is_quoted && meaning == Some(Meaning::Code) {
            return self.complete_at(inner?);
        }
        let mut offers = Offers::new(self, typed.clone(), (file, end));
        if is_quoted && meaning.is_none() && (typed.contains('/') || place.is_path()) {
            let (folder, name) = typed.split_at(typed.rfind('/').map_or(0, |slash| slash + 1));
            start = end - name.len() as u32;
            offers = Offers::new(self, name.to_owned(), (file, end));
            for entry in self.files.list(file.path(), folder) {
                let category = if entry.is_folder() { Category::Folder } else { Category::File };
                // A quote or a backslash in a name would end the literal or start an escape.
                if !entry.name().contains(|c: char| c.is_control() || matches!(c, '"' | '\\')) {
                    offers.add(entry.name(), Source::Other(category));
                }
            }
        } else if is_quoted {
            place.offer_value(meaning, &mut offers);
        } else if typed.starts_with('%') {
            offer_locals(file, end, &mut offers);
        } else if typed.starts_with('$') {
            offers.add_table(Table::Globals);
            self.catalog.globals().for_each(|name| offers.add(&format!("${name}"), Source::Other(Category::Global)));
        } else if !typed.starts_with(|c: char| c.is_ascii_digit() || c == '.') {
            place.offer_word(meaning, &mut offers);
        }
        let (best, is_complete) = offers.finish(MAX_CANDIDATES);
        Some(Candidates { span: Span { start, end }, best, is_complete, is_quoted })
    }
}

fn offer_locals<'a>(file: &'a File, offset: u32, offers: &mut Offers<'a, '_>) {
    let scopes = &file.occurrences().scopes;
    let innermost = scopes.iter().rposition(|scope| touches(scope.span, offset)).unwrap_or_default();
    let locals = || Site::all(file).filter(|site| site.kind == Kind::Local && site.scope as usize == innermost);
    locals().filter(|local| local.role != Role::Read).for_each(|local| offers.add_site(local));
    offers.next_tier();
    locals().for_each(|local| offers.add_site(local));
}

/// The tokens before the name that is being typed, and the innermost bracket that is open there.
struct Place<'a, 'c> {
    cursor: &'c Cursor<'a>,
    open: Option<&'c Open>,
}

impl<'a> Place<'a, '_> {
    /// Returns the position of the field whose value is being typed.
    fn assigned_field(&self) -> Option<usize> {
        let cursor = self.cursor;
        let field = cursor.operand_before(cursor.len().checked_sub(1).filter(|_| cursor.back(1) == "=")?)?;
        (!cursor.text(field).starts_with(['%', '$'])).then_some(field)
    }

    /// Returns the bracket of the call of which a whole argument is being typed.
    fn call(&self) -> Option<&Open> {
        self.open.filter(|open| matches!(self.cursor.back(1), "(" | ",") && self.cursor.called(open).is_some())
    }

    fn meaning(&self) -> Option<Meaning> {
        match self.call() {
            Some(open) => self.cursor.argument_meaning(open, open.commas.len()),
            None => naming::of_field(self.cursor.text(self.assigned_field()?)),
        }
    }

    fn is_path(&self) -> bool {
        let callee = self.call().filter(|open| open.commas.is_empty()).map(|open| self.cursor.before(open.at, 1));
        callee.is_some_and(|callee| ["exec", "compile", "isFile"].iter().any(|name| name.eq_ignore_ascii_case(callee)))
    }

    /// Returns the operand that ends before the token at `end`, and its type.
    fn owner(&self, ide: &Ide<'a>, end: usize) -> (Option<Site<'a>>, Option<Type<'a>>) {
        let Some(at) = self.cursor.operand_before(end) else { return (None, None) };
        let site = self.cursor.site(at);
        (site, site.map_or_else(|| ide.object_type(self.cursor.text(at)), |site| ide.type_of(site)))
    }

    /// Returns the type of the declaration whose body or header the cursor is in.
    fn declared(&self, ide: &Ide<'a>) -> Option<Type<'a>> {
        let at = self.cursor.declared_class(self.open?)?;
        let class = self.cursor.site(at).filter(|class| class.kind == Kind::Class);
        Some(class.map_or_else(|| ide.namespace_type(self.cursor.text(at)), |class| ide.declared_type(class)))
    }

    /// Offers the names that an argument or a field takes, whether they are quoted or not.
    fn offer_value(&self, meaning: Option<Meaning>, offers: &mut Offers<'a, '_>) {
        let ide = offers.ide;
        let receiver = || self.owner(ide, self.call().map_or(0, |open| open.at.saturating_sub(2)));
        let held_class = || {
            let field = self.assigned_field()?;
            let owner = self.declared(ide).or_else(|| self.owner(ide, field.checked_sub(1)?).1)?;
            let held = ide.catalog.class_held_by(ide.native_field(&owner, self.cursor.text(field))?)?;
            // Every game object declares its datablock as a `GameBaseData`, but only its own kind will do.
            let own = || owner.namespaces.iter().find_map(|class| ide.catalog.class(&format!("{class}Data")));
            Some(own().filter(|_| self.cursor.text(field).eq_ignore_ascii_case("dataBlock")).unwrap_or(held))
        };
        match (meaning, held_class()) {
            (_, Some(class)) => offers.add_objects_of(class),
            (Some(Meaning::Callee(kind) | Meaning::Name(kind)), _) => match kind {
                Kind::Function => offers.add_functions(),
                Kind::Method => offer_methods(receiver().1.as_ref(), offers),
                Kind::Field => receiver().1.iter().for_each(|owner| offers.add_fields_of(owner)),
                Kind::Child => offers.add_table(Table::InternalNames),
                Kind::Package => offers.add_table(Table::Packages),
                Kind::Namespace => offers.add_script_namespaces(),
                _ => offers.add_objects(),
            },
            (Some(Meaning::MemberMethod), _) => offers.add_all_methods(),
            (Some(Meaning::Command(side)), _) => {
                for (_, header) in ide.project.firsts(Table::Functions, |_| true) {
                    strip_prefix(&header.name(), side.prefix())
                        .into_iter()
                        .for_each(|name| offers.add(name, Source::Script(header)));
                }
            }
            (Some(Meaning::Code) | None, _) => {}
        }
    }

    fn offer_word(&self, meaning: Option<Meaning>, offers: &mut Offers<'a, '_>) {
        let (cursor, ide) = (self.cursor, offers.ide);
        let last = cursor.len().saturating_sub(1);
        let is_datablock = |class: &str| ide.catalog.lineage(class).any(|own| own == DATABLOCK_CLASS);
        match (cursor.back(1), self.declared(ide)) {
            // The dot is a decimal point.
            (".", _) if cursor.back(2).starts_with(|c: char| c.is_ascii_digit()) => {}
            (".", _) => {
                let (site, owner) = self.owner(ide, last);
                site.into_iter().for_each(|site| offers.add_assigned_fields(&owner_name(site)));
                owner.iter().for_each(|owner| offers.add_fields_of(owner));
                offer_methods(owner.as_ref(), offers);
                if owner.is_none_or(|owner| owner.bound == Bound::Guess) {
                    offers.add_table(Table::Fields);
                }
            }
            ("->" | "-->", _) => {
                if let (_, Some(owner)) = self.owner(ide, last) {
                    let names = owner.objects.iter().flat_map(|class| Site::all(class.file));
                    let names = names.filter(|name| name.kind == Kind::Child && name.role == Role::Declaration);
                    names.filter(|name| is_inside(*name, &owner)).for_each(|name| offers.add_site(name));
                }
                offers.next_tier();
                offers.add_table(Table::InternalNames);
            }
            ("::", _) => self.offer_in_namespace(offers),
            ("function", _) => {
                offers.add_script_namespaces();
                offers.add_objects();
                offers.add_callbacks("");
                offers.next_tier();
                offers.add_classes(|_| true);
            }
            ("package", _) => {}
            ("datablock", _) => offers.add_classes(is_datablock),
            (keyword, _) if is_object_keyword(keyword) => offers.add_classes(|_| true),
            (":", Some(declared)) => {
                let class = declared.namespaces.iter().find_map(|own| ide.catalog.class(own));
                class.into_iter().for_each(|class| offers.add_objects_of(class));
                offers.next_tier();
                offers.add_objects();
                offers.remove(cursor.back(2));
            }
            // The name of a new object is the user's to choose.
            ("(", Some(_)) => {}
            ("{" | ";", Some(declared)) => {
                offers.add_fields_of(&declared);
                offers.next_tier();
                offers.add("new", Source::Other(Category::Keyword));
            }
            _ => {
                self.offer_value(meaning, offers);
                offers.next_tier();
                KEYWORDS
                    .split(' ')
                    .chain(["Parent", "SPC", "TAB", "NL"])
                    .for_each(|word| offers.add(word, Source::Other(Category::Keyword)));
                offers.add_functions();
                offers.add_objects();
                offers.next_tier();
                offers.add_script_namespaces();
                offers.add_table(Table::Packages);
            }
        }
    }

    fn offer_in_namespace(&self, offers: &mut Offers<'a, '_>) {
        let (cursor, ide) = (self.cursor, offers.ide);
        if !cursor.back(2).eq_ignore_ascii_case("parent") {
            let own = ide.namespace_type(cursor.back(2));
            if cursor.back(3) == "function" {
                own.namespaces.iter().for_each(|namespace| offers.add_callbacks(namespace));
                offers.next_tier();
            }
            return offers.add_methods_of(&own);
        }
        let mut scopes = cursor.file.occurrences().scopes.iter().filter(|scope| touches(scope.span, cursor.offset));
        let Some(function) = scopes.find_map(|scope| Site::new(cursor.file, scope.name?)) else { return };
        offers.add_site(function);
        offers.next_tier();
        match function.namespace() {
            Some(namespace) => offers.add_methods_of(&ide.namespace_type(&namespace.name())),
            None => offers.add_functions(),
        }
    }
}

/// Offers the methods of a type, and then every other method unless the type is certain.
fn offer_methods<'a>(owner: Option<&Type<'a>>, offers: &mut Offers<'a, '_>) {
    owner.into_iter().for_each(|owner| offers.add_methods_of(owner));
    if owner.is_none_or(|owner| owner.bound == Bound::Guess) {
        offers.next_tier();
        offers.add_all_methods();
    }
}
