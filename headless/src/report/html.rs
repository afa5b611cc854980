//! Renders the report as one HTML page. The page works without its JavaScript, which only adds tabs, sorting and
//! filtering.

use std::fmt::{Display, Write};

use quick_xml::escape::escape;

use super::files::BadPath;
use super::natives::{Entry, Shape};
use super::{Findings, printable, summary};
use crate::emulator::usage::{Kind, Provider};

/// The deepest indentation in the object tree.
const MAX_INDENT: usize = 24;

/// The HTML of a table cell. Any text from a game is escaped by [`text`] or [`lines`].
struct Cell(String);

fn text(text: impl Display) -> Cell {
    Cell(escape(printable(&text.to_string())).into_owned())
}

fn lines<T: Display>(items: impl IntoIterator<Item = T>) -> Cell {
    let items = items.into_iter().map(|item| format!("<div>{}</div>", text(item).0));
    Cell(items.collect())
}

struct Section<'r> {
    id: &'static str,
    title: &'static str,
    note: &'static str,
    /// The column headings. A leading `#` marks a numeric column.
    columns: &'static [&'static str],
    /// The rows are made as they are written, because their cells take several times the memory of the page.
    rows: Box<dyn ExactSizeIterator<Item = Vec<Cell>> + 'r>,
}

pub(super) fn page(report: &Findings) -> String {
    let sections = sections(report);
    let title = text(&report.game.root).0;
    let mut page = format!(
        "<!DOCTYPE html>\n<html lang=\"en\">\n<meta charset=\"utf-8\">\n\
         <meta name=\"viewport\" content=\"width=device-width, initial-scale=1\">\n\
         <title>Porting report: {title}</title>\n<style>\n{}</style>\n\
         <h1>Porting report</h1>\n<dl>\n",
        include_str!("page.css")
    );
    for (label, line) in summary::lines(report) {
        _ = writeln!(page, "<dt>{label}</dt><dd>{}</dd>", text(line).0);
    }
    page += "</dl>\n<nav>\n";
    for Section { id, title, rows, .. } in &sections {
        _ = writeln!(page, "<a href=\"#{id}\">{title} <span>{}</span></a>", rows.len());
    }
    page += "<input type=\"search\" placeholder=\"Filter by words\" aria-label=\"Filter\">\n</nav>\n";
    for section in sections {
        write_section(&mut page, section);
    }
    page + "<script>\n" + include_str!("page.js") + "</script>\n</html>\n"
}

fn write_section(page: &mut String, section: Section) {
    let Section { id, title, note, columns, rows } = section;
    _ = write!(page, "<section id=\"{id}\">\n<h2>{title}</h2>\n<p>{note}</p>\n<table>\n<thead><tr>");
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
    *page += "</tbody>\n</table>\n</section>\n";
}

fn sections(report: &Findings) -> [Section<'_>; 9] {
    let files = &report.files;
    let natives = |is_listed: fn(&&Entry) -> bool| {
        Box::new(report.natives.iter().filter(is_listed).collect::<Vec<_>>().into_iter().map(native_row))
    };
    let warnings = report.warnings.iter().map(|warning| {
        let (kind, site) = (text(warning.kind), lines(&warning.site));
        vec![text(&warning.severity), kind, text(&warning.message), text(warning.count), site]
    });
    let runs = files.run.iter().enumerate();
    let objects = report.objects.nodes.iter().map(|object| {
        let (indent, class) = (object.depth.min(MAX_INDENT), text(&object.class).0);
        let class = Cell(format!("<div style=\"margin-left:{indent}em\">{class}</div>"));
        vec![class, text(&object.name), text(object.id)]
    });
    [
        Section {
            id: "needed",
            title: "The boot needs",
            note: "Natives that were called, and classes whose objects were made. One that is not \
                   stock belongs to the game's own engine, or to a script that is missing.",
            columns: &["Name", "Kind", "Stock", "Played by", "#Calls", "Sample arguments", "Where"],
            rows: natives(|entry| entry.needed),
        },
        Section {
            id: "no-effect",
            title: "Had no effect",
            note: "Natives that were called to change something, and have only a stand-in. Those that only draw, \
                   make sound or answer a question are left out.",
            columns: &["Name", "Kind", "Stock", "Played by", "#Calls", "Sample arguments", "Where"],
            rows: natives(|entry| entry.had_no_effect()),
        },
        Section {
            id: "mentioned",
            title: "Only mentioned",
            note: "Natives that only code which did not run refers to. Arguments are as written.",
            columns: &["Name", "Kind", "Stock", "Played by", "#Mentions", "Sample arguments", "Where"],
            rows: natives(|entry| !entry.needed),
        },
        Section {
            id: "run",
            title: "Files run",
            note: "In order, with repeats.",
            columns: &["#Order", "File"],
            rows: Box::new(runs.map(|(index, file)| vec![text(index + 1), text(file)])),
        },
        Section {
            id: "never-reached",
            title: "Never reached",
            note: "Scripts that this boot did not run.",
            columns: &["File"],
            rows: Box::new(files.never_reached.iter().map(|file| vec![text(file)])),
        },
        Section {
            id: "missing",
            title: "Missing files",
            note: "Paths that lead to no file.",
            columns: &["Path", "Asked for by", "Where"],
            rows: Box::new(files.missing.iter().map(path_row)),
        },
        Section {
            id: "wrong-case",
            title: "Wrong case",
            note: "Paths that work only where letter case is ignored.",
            columns: &["Path", "On disk", "Asked for by", "Where"],
            rows: Box::new(files.wrong_case.iter().map(path_row)),
        },
        Section {
            id: "warnings",
            title: "Warnings",
            note: "What the interpreter raised during the boot.",
            columns: &["Severity", "Kind", "Message", "#Times", "Where"],
            rows: Box::new(warnings),
        },
        Section {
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
        Provider::StandIn => "stand-in",
        Provider::Model => "model",
        Provider::Shim => "shim",
    };
    vec![
        text(&entry.native),
        text(kind),
        if entry.known { text("yes") } else { Cell("<mark>unknown</mark>".into()) },
        text(provider),
        text(if entry.needed { entry.calls } else { entry.mentions }),
        lines(entry.samples()),
        lines(&entry.examples.sites),
    ]
}

fn path_row(bad: &BadPath) -> Vec<Cell> {
    let asker = text(if bad.needed { "the boot" } else { "other code" });
    let paths = [&bad.path].into_iter().chain(&bad.actual).map(text);
    paths.chain([asker, lines(&bad.sites)]).collect()
}
