//! Draws each level from above, as inline SVG.

use std::collections::HashSet;
use std::fmt::Write;

use indexmap::IndexMap;
use tscript_analysis::plural;

use super::frame::{Frame, SIZE};
use super::{Section, text};
use crate::key;
use crate::report::Findings;
use crate::report::levels::{Contents, Format, Level, MAX_MAPS, Outline, Placed, Point};

/// The most objects that are drawn on one map, and on all maps together.
const MAX_MARKS: usize = 2000;
const MAX_TOTAL_MARKS: usize = 16_000;
const MAX_LINE_NODES: usize = 64;
/// The number of classes on a map that get a colour of their own.
const COLORS: usize = 8;
/// The distance from the edge at which an object that is off the map is shown.
const EDGE: f64 = 7.0;

pub(super) fn section(report: &Findings) -> Section<'_> {
    let write = |page: &mut String| {
        *page += "<div class=\"levels\">\n";
        let mut room = MAX_TOTAL_MARKS;
        for (index, level) in report.levels.iter().enumerate() {
            let share = room / (report.levels.len() - index).min(MAX_MAPS);
            room -= write_level(page, level, &level.read(report.engine), share.min(MAX_MARKS));
        }
        *page += "</div>\n";
    };
    Section {
        id: "levels",
        title: "Levels",
        note: "Each level file from above, as it is written. Point at an object or tap it for its name. \
               A ring on the edge is an object that lies off the map in that direction.",
        count: report.levels.len(),
        write: Box::new(write),
    }
}

/// Writes a level's figure with at most `max_marks` objects, and returns how many it has.
fn write_level(page: &mut String, level: &Level, contents: &Contents, max_marks: usize) -> usize {
    let (objects, ran) = (&contents.objects, if level.ran { ", run by the boot" } else { "" });
    _ = write!(page, "<figure class=\"item\"><figcaption><b>{}</b> ", text(&level.file));
    _ = writeln!(page, "<small>{}{ran}</small></figcaption>", plural(objects.len(), "placed object"));
    let mut drawn = 0;
    if !objects.is_empty() {
        let mut classes = IndexMap::<_, Vec<_>>::new();
        objects.iter().for_each(|object| classes.entry(key(&object.class)).or_default().push(object));
        let mut classes: Vec<_> = classes.into_values().collect();
        classes.sort_by_key(|members| std::cmp::Reverse(members.len()));
        let frame = Frame::around(objects);
        let marks = thinned(&classes, &frame, max_marks);
        drawn = marks.len();
        write_map(page, level, &frame, marks);
        write_legend(page, &classes);
    }
    if drawn < objects.len() {
        _ = writeln!(page, "<p>To keep the page small, {drawn} of them are drawn.</p>");
    }
    if contents.unplaced > 0 {
        _ = writeln!(
            page,
            "<p>Not drawn: {} whose position is not plain numbers.</p>",
            plural(contents.unplaced, "object")
        );
    }
    if let Some(fault) = &contents.fault {
        _ = writeln!(page, "<p><mark>{}.</mark></p>", text(fault));
    }
    *page += "</figure>\n";
    drawn
}

/// Returns at most `max` objects, each with the rank of its class. If there are more, objects that overlap one of their
/// class go first, and the common classes give up more than the rare ones.
fn thinned<'o>(classes: &[Vec<&'o Placed>], frame: &Frame, max: usize) -> Vec<(usize, &'o Placed)> {
    let is_crowded = classes.iter().map(Vec::len).sum::<usize>() > max;
    let mut marks = Vec::new();
    for (rank, members) in classes.iter().enumerate().rev() {
        let (mut members, mut cells) = (members.clone(), HashSet::new());
        if is_crowded {
            members.retain(|object| cells.insert((frame.project(object.at) / 4.0).as_ivec2()));
            let share = ((max - marks.len()) / (rank + 1)).min(members.len());
            members = (0..share).map(|index| members[index * members.len() / share]).collect();
        }
        marks.extend(members.into_iter().map(|object| (rank, object)));
    }
    marks
}

fn write_map(page: &mut String, level: &Level, frame: &Frame, mut marks: Vec<(usize, &Placed)>) {
    // What is large or common is drawn first, so that it covers nothing.
    let area = |object: &Placed| match &object.outline {
        Outline::Rectangle { size, .. } => size.x * size.y,
        Outline::Line(_) => f64::MIN_POSITIVE,
        Outline::Dot => 0.0,
    };
    marks.sort_by(|a, b| area(b.1).total_cmp(&area(a.1)).then(a.0.cmp(&b.0)));
    let is_dense = marks.len() > 150;
    let (density, space) =
        (if is_dense { "dense" } else { "sparse" }, if level.format == Format::Mission { "solid" } else { "flat" });
    let (width, height, file) = (SIZE.x, SIZE.y, text(&level.file));
    _ = writeln!(
        page,
        "<svg viewBox=\"0 0 {width} {height}\" role=\"img\" aria-label=\"Map of {file}\" class=\"{density} {space}\">"
    );
    for (rank, object) in marks {
        let (tag, attributes) = mark(frame, object, if is_dense { 3 } else { 5 });
        let up = if level.format == Format::GameBuilder { 1.0 } else { -1.0 };
        let [x, y] = [object.at.x, object.at.y * up].map(|number| (number * 10.0).round() / 10.0 + 0.0);
        let title = text(format!("{} {}", object.class, object.label).trim_end());
        let class = format!("c{}{}", rank.min(COLORS), if frame.shows(object) { "" } else { " far" });
        _ = writeln!(page, "<{tag} class=\"{class}\" {attributes}><title>{title} at {x} {y}</title></{tag}>");
    }
    let ((length, decimals), bottom) = (frame.ruler(), height - 22.0);
    let unit = if level.format == Format::Mission { "m" } else { "units" };
    _ = write!(page, "<path class=\"ruler\" d=\"M20 {bottom}v6h{:.0}v-6\"/>", length * frame.scale);
    _ = writeln!(page, "<text x=\"26\" y=\"{bottom}\">{length:.decimals$} {unit}</text>\n</svg><output></output>");
}

/// Returns the element and the attributes that draw an object.
fn mark(frame: &Frame, object: &Placed, radius: u8) -> (&'static str, String) {
    let at = frame.project(object.at);
    match &object.outline {
        Outline::Rectangle { size, clockwise_degrees } if frame.shows(object) => {
            let (half, turn) = (*size * frame.scale / 2.0, Point::from_angle(clockwise_degrees.to_radians()));
            let half = half.max(Point::splat(1.5));
            let corners = [half, half.with_x(-half.x), -half, half.with_y(-half.y)];
            ("polygon", points(corners.into_iter().map(|corner| at + turn.rotate(corner))))
        }
        Outline::Line(nodes) if frame.shows(object) => {
            let kept = nodes.iter().step_by(nodes.len().div_ceil(MAX_LINE_NODES).max(1)).chain(nodes.last());
            ("polyline", points(kept.map(|node| frame.project(*node))))
        }
        _ => {
            let at = at.clamp(Point::splat(EDGE), SIZE - EDGE);
            ("circle", format!("cx=\"{:.0}\" cy=\"{:.0}\" r=\"{radius}\"", at.x, at.y))
        }
    }
}

fn points(points: impl Iterator<Item = Point>) -> String {
    const FAR: Point = Point::splat(1e6);
    let points = points.map(|point| point.clamp(-FAR, FAR)).map(|point| format!("{:.0},{:.0}", point.x, point.y));
    format!("points=\"{}\"", points.collect::<Vec<_>>().join(" "))
}

fn write_legend(page: &mut String, classes: &[Vec<&Placed>]) {
    let (colored, others) = classes.split_at(classes.len().min(COLORS));
    let colored = colored.iter().filter_map(|members| Some((text(&members.first()?.class), members.len())));
    let others = Some(("others".into(), others.iter().map(Vec::len).sum())).filter(|(_, count)| *count > 0);
    *page += "<p class=\"legend\">";
    for (rank, (class, count)) in colored.chain(others).enumerate() {
        _ = write!(page, "<span><i class=\"c{rank}\"></i>{class} {count}</span> ");
    }
    *page += "</p>\n";
}
