//! Writes a report as JUnit XML, with a suite for each area and a test for each run.

use std::io;

use path_slash::PathExt;
use quick_xml::Writer;
use quick_xml::events::{BytesDecl, BytesText, Event};
use quick_xml::writer::ElementWriter;

use crate::Report;
use crate::failure::printable;
use crate::report::{Counts, Outcome, Run};

impl Report {
    /// Writes the report as JUnit XML, in which a known departure is a skipped test.
    pub fn write_junit(&self, out: impl io::Write) -> io::Result<()> {
        let mut xml = Writer::new_with_indent(out, ' ', 2);
        xml.write_event(Event::Decl(BytesDecl::new("1.0", Some("UTF-8"), None)))?;
        let all: Vec<_> = self.runs.iter().collect();
        with_totals(xml.create_element("testsuites"), "tscript", &all).write_inner_content(|xml| {
            for (area, runs) in self.areas() {
                with_totals(xml.create_element("testsuite"), area, &runs)
                    .write_inner_content(|xml| runs.iter().try_for_each(|run| test(xml, run)))?;
            }
            Ok(())
        })?;
        let out = xml.get_mut();
        out.write_all(b"\n").and_then(|()| out.flush())
    }
}

fn with_totals<'x, W>(element: ElementWriter<'x, W>, name: &str, runs: &[&Run]) -> ElementWriter<'x, W> {
    let counts = Counts::of(runs.iter().copied());
    let seconds: f64 = runs.iter().map(|run| run.time.as_secs_f64()).sum();
    element.with_attributes([
        ("name", &*printable(name)),
        ("tests", &runs.len().to_string()),
        ("failures", &counts.failed.to_string()),
        ("errors", "0"),
        ("skipped", &counts.departed.to_string()),
        ("time", &format!("{seconds:.6}")),
    ])
}

fn test<W: io::Write>(xml: &mut Writer<W>, run: &Run) -> io::Result<()> {
    let element = xml.create_element("testcase").with_attributes([
        ("name", &*run.label(&run.name)),
        ("classname", &printable(&run.area)),
        ("file", &printable(&run.path.to_slash_lossy())),
        ("time", &format!("{:.6}", run.time.as_secs_f64())),
    ]);
    match &run.outcome {
        Outcome::Passed | Outcome::Blessed => element.write_empty(),
        Outcome::Failed(failure) => element.write_inner_content(|xml| {
            let message = printable(failure.summary.lines().next().unwrap_or_default());
            let element = xml.create_element("failure").with_attribute(("message", &*message));
            element.write_text_content(BytesText::new(&failure.to_string())).map(drop)
        }),
        Outcome::Departed(reason) => element.write_inner_content(|xml| {
            let message = printable(&format!("known departure: {reason}"));
            let element = xml.create_element("skipped").with_attribute(("message", &*message));
            element.write_empty().map(drop)
        }),
    }
    .map(drop)
}
