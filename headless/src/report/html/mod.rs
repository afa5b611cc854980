//! Renders the report as one HTML page. The page works without its JavaScript, which only adds tabs, sorting and
//! filtering.

mod frame;
mod level_maps;
mod plan;
mod script_map;
mod tables;

use std::fmt::{Display, Write};

use quick_xml::escape::escape;

use super::{Findings, printable, summary};

/// Returns a game's text as HTML, for an element or for an attribute.
fn text(text: impl Display) -> String {
    escape(printable(&text.to_string())).into_owned()
}

/// A part of the page below the plan, with its own tab.
struct Section<'r> {
    id: &'static str,
    title: &'static str,
    note: &'static str,
    /// The number of the section's rows or items.
    count: usize,
    /// Writes the section. It goes straight into the page, which may be large.
    write: Box<dyn FnOnce(&mut String) + 'r>,
}

pub(super) fn page(report: &Findings) -> String {
    let title = text(&report.game.root);
    let mut page = format!(
        "<!DOCTYPE html>\n<html lang=\"en\">\n<meta charset=\"utf-8\">\n\
         <meta name=\"viewport\" content=\"width=device-width, initial-scale=1\">\n\
         <title>Porting report: {title}</title>\n<style>\n{}</style>\n\
         <header><h1>Porting report</h1> <span>{title}</span>\n\
         <div><a href=\"#levels\">Levels</a> <a href=\"#scripts\">Script map</a> <a href=\"#callbacks\">Callbacks</a>\
         </div></header>\n<div class=\"top\">\n",
        include_str!("../page.css")
    );
    plan::write_steps(&mut page, report);
    page += "<aside>\n";
    plan::write_progress(&mut page, report);
    page += "<h2>This boot</h2>\n<dl>\n";
    for (label, line) in summary::facts(report) {
        _ = writeln!(page, "<dt>{label}</dt><dd>{}</dd>", text(line));
    }
    page += "</dl>\n</aside>\n</div>\n<nav>\n<div>\n";
    let maps = [plan::subsystems(report), level_maps::section(report), script_map::section(report)];
    let sections: Vec<_> = maps.into_iter().chain(tables::sections(report)).collect();
    for Section { id, title, count, .. } in &sections {
        _ = writeln!(page, "<a href=\"#{id}\">{title} <span>{count}</span></a>");
    }
    page += "</div>\n<input type=\"search\" placeholder=\"Filter by words\" aria-label=\"Filter\">\n</nav>\n";
    for Section { id, title, note, count, write } in sections {
        _ = write!(page, "<section id=\"{id}\">\n<h2>{title}</h2>\n<p>{note}</p>\n");
        match count {
            0 => page += "<p>There are none.</p>\n",
            _ => write(&mut page),
        }
        page += "</section>\n";
    }
    page + "<script>\n" + include_str!("../page.js") + "</script>\n</html>\n"
}
