//! Prints a table of ratios, with the geometric mean and the worst of each column.

/// A ratio, or `None` where there is none to show.
pub(crate) type Cell = Option<f64>;

pub(crate) struct Row {
    pub(crate) name: String,
    /// The time that the ratios are multiples of.
    pub(crate) seconds: f64,
    pub(crate) cells: Vec<Cell>,
}

impl Row {
    pub(crate) fn print(&self) {
        let cells = self.cells.iter().map(|cell| cell.map_or("-".into(), |ratio| format!("{ratio:.2}")));
        print_line(&self.name, &format!("{:.0}", self.seconds * 1e3), cells);
    }
}

pub(crate) fn print_heading(unit: &str, columns: &[String]) {
    print_line("Workload", &format!("{unit}, ms"), columns.iter().cloned());
    println!("|---|--:|{}", "--:|".repeat(columns.len()));
}

/// Prints the last two lines of a table. A mean that leaves rows out says how many it covers.
pub(crate) fn print_summary(rows: &[Row]) {
    let Some(first) = rows.first() else { return };
    let (mut means, mut worsts) = (Vec::new(), Vec::new());
    for column in 0..first.cells.len() {
        let ratios: Vec<_> = rows.iter().filter_map(|row| Some((row.cells[column]?, &row.name))).collect();
        let Some((worst, name)) = ratios.iter().max_by(|a, b| a.0.total_cmp(&b.0)) else {
            means.push("-".into());
            worsts.push("-".into());
            continue;
        };
        let mean = libm::exp(ratios.iter().map(|(ratio, _)| libm::log(*ratio)).sum::<f64>() / ratios.len() as f64);
        let covered =
            if ratios.len() < rows.len() { format!(" ({} of {})", ratios.len(), rows.len()) } else { "".into() };
        means.push(format!("{mean:.2}{covered}"));
        worsts.push(format!("{worst:.2} ({name})"));
    }
    print_line("geometric mean", "", means.into_iter());
    print_line("worst", "", worsts.into_iter());
}

fn print_line(name: &str, time: &str, cells: impl Iterator<Item = String>) {
    let cells: Vec<_> = cells.map(|cell| format!("{cell:>5}")).collect();
    println!("| {name:14} | {time:>7} | {} |", cells.join(" | "));
}
