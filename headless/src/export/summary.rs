//! The summary of an export, for a terminal.

use std::fmt;

use tscript_analysis::{display_path, plural};

use super::gaps::AbsentScript;
use super::{Export, LEVEL_GROUP};

impl fmt::Display for Export {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let document = &self.document;
        let level = document.level.as_ref().map(|level| {
            let placed = document.objects.iter().filter(|object| object.pose.is_some()).count();
            let file = display_path(level.file.as_deref().unwrap_or(LEVEL_GROUP));
            format!("{file}: {}, {placed} placed", plural(document.objects.len(), "object"))
        });
        let absent = |noun: &str, count: fn(&AbsentScript) -> usize| {
            let largest = document.absent_scripts.iter().max_by_key(|script| count(script))?;
            let total: usize = document.absent_scripts.iter().map(count).sum();
            let example = display_path(&largest.file);
            (total > 0).then(|| format!("{} that the game did not load or keep, as in {example}", plural(total, noun)))
        };
        let missing = document.missing_files.first().map(|first| {
            format!(
                "{} that fields name, such as {}",
                plural(document.missing_files.len(), "file"),
                display_path(first)
            )
        });
        let lines = [
            ("Server", document.server_started_by.map(|name| format!("started with {name}(), to load its datablocks"))),
            ("Level", level.or(Some("none".into()))),
            ("Datablocks", Some(document.datablocks.len().to_string())),
            ("Controls", Some(document.guis.len().to_string())),
            ("Resources", Some(document.resources.len().to_string())),
            ("Left out", absent("datablock", |script| script.datablocks)),
            ("Left out", absent("control", |script| script.guis)),
            ("Missing", missing),
        ];
        write!(f, "{:>12}  {}", "Dialect", document.dialect)?;
        for (label, text) in lines {
            text.map_or(Ok(()), |text| write!(f, "\n{label:>12}  {text}"))?;
        }
        Ok(())
    }
}
