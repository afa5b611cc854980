//! Tests of what a policy keeps untrusted scripts from doing.

use tscript::{ErrorKind, Feature, FileAccess, FileSystem, Interpreter, Policy};

use crate::{captured, failure, files, value, warnings};

fn under(policy: Policy) -> Interpreter {
    Interpreter::builder().policy(policy).files(files(&[("loop.cs", "$ran = 1; while (0) {}")])).build()
}

#[test]
fn a_forbidden_feature_is_refused_in_every_form() {
    for (feature, forms) in [
        (
            Feature::Loops,
            &[
                "while (0) {}",
                "for (;0;) {}",
                "do {} while (0)",
                "foreach (%a in RootGroup) {}",
                "function f() { foreach$ (%a in a) {} }",
            ][..],
        ),
        (Feature::Functions, &["function f() {}", "package P { function f() {} };", "function A::f() {}"]),
        (
            Feature::Objects,
            &[
                "new SimObject();",
                "singleton SimObject(A);",
                "datablock SimDataBlock(D) {};",
                "DataBlockGroup.clone();",
                "DataBlockGroup.deepClone();",
            ],
        ),
        (
            Feature::GlobalWrites,
            &[
                "$a = 1;",
                "$a++;",
                "$a[1] += 1;",
                "function f($a) {}",
                "foreach$ ($a in a) {}",
                r#"setVariable("$a", 1);"#,
                r#"deleteVariables("$a");"#,
                r#"nextToken("a", "a", " ");"#,
                r#"isDefined("$a", 1);"#,
            ],
        ),
        (Feature::Eval, &[r#"eval("");"#, r#"call("ev" @ "al", "");"#]),
    ] {
        for code in forms {
            let mut vm = under(Policy::default().forbid(feature));
            assert!(failure(&mut vm, code, ErrorKind::Forbidden).contains("not allowed"), "{code}");
            under(Policy::default()).eval(code).unwrap();
        }
    }
}

#[test]
fn nothing_of_a_refused_script_runs_however_it_is_loaded() {
    let mut vm = under(Policy::default().forbid(Feature::Loops));
    assert_eq!(vm.exec("loop.cs").unwrap_err().to_string(), "loop.cs:1: loops are not allowed here");
    vm.eval(r#"exec("loop.cs"); eval("$ran = 1; while (0) {}");"#).unwrap();
    assert!(vm.global("ran").is_empty());
}

#[test]
fn the_games_own_functions_keep_what_is_forbidden_later() {
    let mut vm = Interpreter::new();
    vm.eval("function walk(%n) { while (%n-- >= 0) $x++; }").unwrap();
    vm.forbid(Feature::Loops);
    vm.forbid(Feature::GlobalWrites);
    assert_eq!(value(&mut vm, "walk(3); return $x;"), "3");
    failure(&mut vm, "$x = 100;", ErrorKind::Forbidden);
    // The target may be a field of an object, so the assignment compiles. It must not change a word of the global.
    assert_eq!(value(&mut vm, "$x.y = 100; return $x;"), "3");
}

#[test]
fn a_removed_built_in_cannot_be_reached() {
    let (mut vm, output) = captured(
        Interpreter::builder().policy(Policy::default().without_function("QUIT").without_function("SimObject::delete")),
    );
    vm.eval("quit(); call(quit); new ScriptObject(A).delete();").unwrap();
    assert!(vm.quit_status().is_none() && vm.find("A").is_some());
    assert_eq!(warnings(&output).len(), 3);
}

/// A script that calls every built-in that writes files, on the path `%p`.
const WRITE: &str = r#"
    %file = new FileObject();
    if (%file.openForWrite(%p)) %file.writeLine("$new = 1;");
    %file.close();
    if (%file.openForAppend(%p)) %file.writeLine("$new = 2;");
    %file.close();
    $x = 1; export("$x", %p @ ".a"); %file.save(%p @ ".b"); pathCopy("kept.cs", %p @ ".c"); createPath(%p @ ".d/");"#;

#[test]
fn file_access_decides_where_writes_go() {
    for (access, seen, stored) in [
        (FileAccess::None, "0 0 0", 1),
        (FileAccess::ReadOnly, "1 0 0", 1),
        (FileAccess::WriteToMemory, "1 1 1", 1),
        (FileAccess::Full, "1 1 1", 5),
    ] {
        let disk = files(&[("kept.cs", "$kept = 1;")]);
        let mut vm = Interpreter::builder().files(disk.clone()).policy(Policy::default().files(access)).build();
        let script =
            format!(r#"%p = "new.cs"; {WRITE} return exec("kept.cs") SPC exec(%p) SPC fileDelete("kept.cs");"#);
        assert_eq!(value(&mut vm, &script), seen, "{access:?}");
        assert_eq!(
            (disk.list("").unwrap().len(), disk.metadata("kept.cs").is_ok()),
            (stored, access != FileAccess::Full)
        );
    }
}

#[test]
#[cfg(unix)]
fn nothing_escapes_the_root() {
    use std::fs;
    use std::os::unix::fs::symlink;

    use tscript::Folder;

    let temporary = tempfile::tempdir().unwrap();
    let (root, outside) = (temporary.path().join("game"), temporary.path().join("outside"));
    for (folder, file) in [(&root, "kept.cs"), (&outside, "secret.cs")] {
        fs::create_dir(folder).unwrap();
        fs::write(folder.join(file), format!("$read = \"{file}\";")).unwrap();
    }
    symlink(&outside, root.join("door")).unwrap();
    symlink("../outside/secret.cs", root.join("link.cs")).unwrap();
    symlink("../outside/new.cs", root.join("dangling.cs")).unwrap();
    let absolute = outside.join("secret.cs").display().to_string();
    for dialect in tscript::Engine::all() {
        for path in [
            "../outside/secret.cs",
            "./../outside/secret.cs",
            "a/../../outside/secret.cs",
            "..\\outside\\secret.cs",
            "~/../../outside/secret.cs",
            "^up/secret.cs",
            &absolute,
            "door/secret.cs",
            "DOOR/Secret.cs",
            "door/new.cs",
            "link.cs",
            "dangling.cs",
        ] {
            let mut vm = Interpreter::builder().engine(dialect).files(Folder::new(&root).unwrap()).build();
            vm.set_global("path", path).unwrap();
            let read = r#"
                %p = $path; addPathExpando("up", "../outside"); setCurrentDirectory("..");
                exec(%p); %file = new FileObject(); %file.openForRead(%p); pathCopy(%p, "copy.cs");
                return $read @ %file.readLine() @ findFirstFile("*secret*")
                    @ isFile("copy.cs") @ (getFileCRC(%p) != -1);"#;
            assert_eq!(value(&mut vm, read), "00", "{path} in {dialect}");
            vm.eval(format!("%p = $path; {WRITE} fileDelete(%p); directoryDelete(filePath(%p) @ \"/\");")).unwrap();
            assert_eq!(fs::read_dir(&outside).unwrap().count(), 1, "{path} in {dialect}");
            assert_eq!(fs::read_to_string(outside.join("secret.cs")).unwrap(), "$read = \"secret.cs\";");
        }
    }
}
