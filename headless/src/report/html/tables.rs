//! Renders the report's tables.

use std::fmt::{Display, Write};

use super::Section;
use crate::callbacks::Callback;
use crate::emulator::usage::{Kind, Provider};
use crate::report::files::BadPath;
use crate::report::natives::{Entry, Shape};
use crate::report::suppliers::Supplier;
use crate::report::{Findings, signature};

/// The deepest indentation in the object tree.
const MAX_INDENT: usize = 24;

/// The HTML of a table cell. Any text from a game is escaped by [`text`] or [`lines`].
struct Cell(String);

fn text(text: impl Display) -> Cell {
    Cell(super::text(text))
}

fn lines<T: Display>(items: impl IntoIterator<Item = T>) -> Cell {
    let items = items.into_iter().map(|item| format!("<div>{}</div>", text(item).0));
    Cell(items.collect())
}

struct Table<'r> {
    id: &'static str,
    title: &'static str,
    note: &'static str,
    /// The column headings. A leading `#` marks a numeric column.
    columns: &'static [&'static str],
    /// The rows are made as they are written, because their cells take several times the memory of the page.
    rows: Box<dyn ExactSizeIterator<Item = Vec<Cell>> + 'r>,
}

pub(super) fn sections(report: &Findings) -> impl Iterator<Item = Section<'_>> {
    tables(report).into_iter().map(|table| {
        let (id, title, note, count) = (table.id, table.title, table.note, table.rows.len());
        Section { id, title, note, count, write: Box::new(move |page| write_table(page, table)) }
    })
}

fn write_table(page: &mut String, Table { columns, rows, .. }: Table) {
    *page += "<table>\n<thead><tr>";
    let class = |column: &str| if column.starts_with('#') { " class=\"number\"" } else { "" };
    for column in columns {
        let heading = column.trim_start_matches('#');
        _ = write!(page, "<th{}><button>{heading}</button></th>", class(column));
    }
    *page += "</tr></thead>\n<tbody>\n";
    for row in rows {
        *page += "<tr>";
        for (column, cell) in columns.iter().zip(row) {
            _ = write!(page, "<td{}>{}</td>", class(column), cell.0);
        }
        *page += "</tr>\n";
    }
    *page += "</tbody>\n</table>\n";
}

fn tables(report: &Findings) -> [Table<'_>; 11] {
    let files = &report.files;
    let natives = |is_listed: fn(&&Entry) -> bool| {
        Box::new(report.natives.iter().filter(is_listed).collect::<Vec<_>>().into_iter().map(native_row))
    };
    let warnings = report.warnings.iter().map(|warning| {
        let (kind, site) = (text(crate::report::kind_name(warning.kind)), lines(&warning.site));
        vec![text(&warning.severity), kind, text(&warning.message), text(warning.count), site]
    });
    let runs = files.run.iter().enumerate();
    let objects = report.objects.nodes.iter().map(|object| {
        let (indent, class) = (object.depth.min(MAX_INDENT), text(&object.class).0);
        let class = Cell(format!("<div style=\"margin-left:{indent}em\">{class}</div>"));
        vec![class, text(&object.name), text(object.id)]
    });
    let syntax_errors = report
        .syntax_errors
        .iter()
        .map(|error| vec![text(&error.message), text(if error.needed { "yes" } else { "no" }), lines([&error.site])]);
    [
        Table {
            id: "callbacks",
            title: "Callbacks",
            note: "Functions that the game defines for its engine to call. A method also gets its object as %this. \
                   Your engine must make those that tscript does not, and the others once it replaces the model.",
            columns: &["Callback", "Evidence", "Made by tscript", "#Definitions", "Defined as"],
            rows: Box::new(report.callbacks_by_use().into_iter().map(callback_row)),
        },
        Table {
            id: "needed",
            title: "The boot needs",
            note: "Natives that were called, and classes whose objects were made. One that is not \
                   stock belongs to the game's own engine, or to a script that is missing.",
            columns: &["Name", "Kind", "Subsystem", "Stock", "Played by", "#Calls", "Sample arguments", "Where"],
            rows: natives(|entry| entry.needed),
        },
        Table {
            id: "no-effect",
            title: "Had no effect",
            note: "Natives that were called to change something, and have only a stand-in. Those that only draw, \
                   make sound or answer a question are left out.",
            columns: &["Name", "Kind", "Subsystem", "Stock", "Played by", "#Calls", "Sample arguments", "Where"],
            rows: natives(|entry| entry.had_no_effect()),
        },
        Table {
            id: "mentioned",
            title: "Only mentioned",
            note: "Natives that only code which did not run refers to. Arguments are as written.",
            columns: &["Name", "Kind", "Subsystem", "Stock", "Played by", "#Mentions", "Sample arguments", "Where"],
            rows: natives(|entry| !entry.needed),
        },
        Table {
            id: "run",
            title: "Files run",
            note: "In order, with repeats.",
            columns: &["#Order", "File"],
            rows: Box::new(runs.map(|(index, file)| vec![text(index + 1), text(file)])),
        },
        Table {
            id: "never-reached",
            title: "Never reached",
            note: "Scripts that this boot did not run.",
            columns: &["File"],
            rows: Box::new(files.never_reached.iter().map(|file| vec![text(file)])),
        },
        Table {
            id: "syntax",
            title: "Syntax errors",
            note: "The first few of each script. The command tscript check lists them all.",
            columns: &["Message", "Script ran", "Where"],
            rows: Box::new(syntax_errors),
        },
        Table {
            id: "missing",
            title: "Missing files",
            note: "Paths that lead to no file.",
            columns: &["Path", "Asked for by", "Where"],
            rows: Box::new(files.missing.iter().map(path_row)),
        },
        Table {
            id: "wrong-case",
            title: "Wrong case",
            note: "Paths that work only where letter case is ignored.",
            columns: &["Path", "On disk", "Asked for by", "Where"],
            rows: Box::new(files.wrong_case.iter().map(path_row)),
        },
        Table {
            id: "warnings",
            title: "Warnings",
            note: "What the interpreter raised during the boot.",
            columns: &["Severity", "Kind", "Message", "#Times", "Where"],
            rows: Box::new(warnings),
        },
        Table {
            id: "objects",
            title: "Objects",
            note: "The tree when the boot stopped.",
            columns: &["Class", "Name", "#Id"],
            rows: Box::new(objects),
        },
    ]
}

fn native_row(entry: &Entry) -> Vec<Cell> {
    let kind = match (&entry.shape, entry.native.kind) {
        (Shape::Class { parent }, _) => format!("class : {parent}"),
        (_, Kind::Method) => "method".into(),
        _ => "function".into(),
    };
    let provider = match entry.provider {
        _ if entry.supplier == Some(Supplier::Host) => "host",
        Provider::StandIn => "stand-in",
        Provider::Model => "model",
        Provider::Shim => "shim",
    };
    vec![
        text(&entry.native),
        text(kind),
        text(entry.subsystem.label()),
        if entry.known { text("yes") } else { Cell("<mark>unknown</mark>".into()) },
        text(provider),
        text(if entry.needed { entry.calls } else { entry.mentions }),
        lines(entry.samples()),
        lines(&entry.examples.sites),
    ]
}

fn callback_row(callback: &Callback) -> Vec<Cell> {
    vec![
        lines([signature(callback)]),
        if callback.known { text("known") } else { Cell("<mark>inferred</mark>".into()) },
        text(if callback.modelled { "yes" } else { "no" }),
        text(callback.definitions),
        lines(callback.examples.iter().map(|example| format!("{} at {}", example.name, example.site))),
    ]
}

fn path_row(bad: &BadPath) -> Vec<Cell> {
    let asker = text(if bad.needed { "the boot" } else { "other code" });
    let paths = [&bad.path].into_iter().chain(&bad.actual).map(text);
    paths.chain([asker, lines(&bad.sites)]).collect()
}
