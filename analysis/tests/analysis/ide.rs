//! The editor's questions have answers inside the file, whatever state the file is in.

use proptest::prelude::*;
use tscript_analysis::ide::{self, Catalog, Files, Ide};
use tscript_analysis::{ExecPath, Project};
use tscript_files::FileEntry;

struct NoFiles;

impl Files for NoFiles {
    fn resolve(&self, _: &str, _: &ExecPath) -> Option<&str> {
        None
    }

    fn list(&self, _: &str, _: &str) -> Vec<FileEntry> {
        Vec::new()
    }

    fn is_editable(&self, _: &str) -> bool {
        true
    }
}

const PIECES: &str = r#"function f( A::g( Parent:: package new datablock A B(C:D) %a $b %this . -> ( ) { } [ ] ; , = @ "f" "A::g"
    "f(\"é\");" " ' \ command class return schedule( commandToServer( /// /* é 1"#;

proptest! {
    #[test]
    fn any_text_can_be_asked_about_at_any_offset(
        pieces in prop::collection::vec(prop::sample::select(PIECES.split(' ').collect::<Vec<_>>()), 0..24),
        gap in " ?",
    ) {
        let text = pieces.join(&gap);
        let (mut project, catalog) = (crate::project(&[("b.cs", "new B(A : A); function f() { return f(); }")]), Catalog::default());
        project.set("a.cs", text.as_bytes());
        let (ide, file) = (Ide::new(&project, &catalog, &NoFiles), project.file("a.cs").unwrap());
        for offset in (0..=text.len()).filter(|at| text.is_char_boundary(*at)).map(|at| at as u32) {
            let typed = ide.complete(file, offset).span;
            prop_assert!(file.slice(typed).is_some());
            let renamed = ide.prepare_rename(file, offset).and_then(|rename| ide.rename(&rename, "z")).unwrap_or_default();
            let references = ide.references(file, offset).into_iter().map(|reference| reference.location);
            for place in references.chain(ide.definitions(file, offset)).chain(renamed.into_iter().map(|edit| edit.0)) {
                prop_assert!(place.file.slice(place.span).is_some());
            }
            _ = (ide.hover(file, offset), ide.call_help(file, offset));
        }
        prop_assert!(ide.highlights(file).is_sorted_by(|a, b| a.span.end <= b.span.start));
        prop_assert!(ide::outline(file).iter().all(|item| !item.name.is_empty()));
        prop_assert!(ide::folds(file).iter().all(|fold| 1 <= fold.first && fold.first < fold.last));
    }
}

#[test]
fn the_index_forgets_what_an_edit_removes() {
    let (mut project, catalog) =
        (crate::project(&[("a.cs", "function old() {}"), ("b.cs", "new A(Gone);")]), Catalog::default());
    let names = |project: &Project| {
        Ide::new(project, &catalog, &NoFiles).search("").into_iter().map(|symbol| symbol.name).collect::<Vec<_>>()
    };
    assert_eq!(names(&project), ["Gone", "old"]);
    project.set("a.cs", b"function A::young() {}");
    project.remove("b.cs");
    assert_eq!(names(&project), ["A::young"]);
}
