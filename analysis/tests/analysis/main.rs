//! Tests of the analysis on texts alone: no disk, and no interpreter.

mod completion;
mod damage;
mod facts;
mod ide;
mod incremental;

use tscript_analysis::lint::{Linter, Settings};
use tscript_analysis::{Natives, Project, Provider, Signature};

fn project(files: &[(&str, &str)]) -> Project {
    let mut project = Project::default();
    for (path, text) in files {
        project.set(path, text.as_bytes());
    }
    project
}

fn natives() -> Natives {
    let mut natives = Natives::default();
    for name in ["echo", "eval", "exec", "isFile", "isFunction"] {
        natives.add(Provider::Library, Signature { namespace: None, name, min_args: 1, max_args: None });
    }
    let get_id = Signature { namespace: Some("SimObject"), name: "getId", min_args: 0, max_args: Some(0) };
    natives.add(Provider::Library, get_id);
    natives
}

/// Returns each finding as `path:line lint`.
fn findings_with(project: &Project, settings: &Settings) -> Vec<String> {
    let natives = natives();
    let linter = Linter::new(project, &natives, settings);
    let all = project.files().flat_map(|file| linter.lint(file).into_iter().map(move |finding| (file, finding)));
    all.map(|(file, finding)| format!("{} {}", file.position(finding.span), finding.lint.name())).collect()
}

fn findings(project: &Project) -> Vec<String> {
    findings_with(project, &Settings::default())
}

fn mentioned(project: &Project) -> Vec<&str> {
    project.mentions().map(|(_, mention)| mention.name.as_str()).collect()
}
