//! Tests of what only Windows does with paths.

use std::fs::{self, File, OpenOptions};
use std::io::{self, ErrorKind};
use std::os::windows::fs::OpenOptionsExt;
use std::path::Path;
use std::process::Command;

use super::tests::{filled, game, text, tree};
use super::*;

/// Runs a line of `cmd` in a folder, and returns what it prints.
fn cmd(folder: &Path, line: &str) -> String {
    let output = tscript_testing::Process::output(Command::new("cmd").args(["/D", "/C", line]).current_dir(folder));
    assert!(output.status.success(), "{line}: {output:?}");
    String::from_utf8(output.stdout).unwrap()
}

#[track_caller]
fn assert_refused(folder: &Folder, path: &str, kind: ErrorKind) {
    let reads = [folder.read(path, 100).map(drop), folder.list(path).map(drop), folder.disk_path(path).map(drop)];
    let changes = [folder.write(path, b""), folder.append(path, b"x"), folder.remove(path), folder.create_folder(path)];
    for result in reads.into_iter().chain(changes) {
        assert_eq!(result.map_err(|error| error.kind()), Err(kind), "{path}");
    }
    assert_eq!(folder.locate(path), None, "{path}");
}

#[test]
fn no_path_of_windows_leaves_a_folder() {
    let disk = tempfile::tempdir().unwrap();
    let (root, beside) = (disk.path().join("root"), disk.path().join("beside"));
    fs::create_dir_all(root.join("inner")).unwrap();
    fs::write(&beside, "kept").unwrap();
    let (folder, whole) = (Folder::new(&root).unwrap(), beside.to_str().unwrap());
    let (drive, rooted) = whole.split_at(2);
    for path in [
        whole,
        rooted,
        &whole.replace('\\', "/"),
        &format!("{drive}beside"),
        &format!("inner/{whole}"),
        &format!(r"\\?\{whole}"),
        &format!(r"\\.\{whole}"),
        &format!(r"\??\{whole}"),
        r"..\beside",
        r"inner\..\..\beside",
    ] {
        assert_refused(&folder, path, ErrorKind::PermissionDenied);
    }
    assert_eq!(fs::read(&beside).unwrap(), b"kept");
    assert_eq!(tree(&game(folder)), "inner");
}

#[test]
fn a_script_cannot_name_a_drive_or_a_share() {
    let files = game(MemoryFiles::new());
    let drives = ["C:a", "C:/a", "./C:a", "x/../C:/a", "/GameRoot/C:/a", "game:/C:a", r"\\?\C:\a", r"\\.\NUL"];
    for path in drives.into_iter().chain([r"\\host.invalid\share\a", r"\\?\UNC\host.invalid\share\a"]) {
        assert!(matches!(files.expand(path.as_bytes(), Some("a.cs")), Err(FileError::OutsideRoot(_))), "{path}");
    }
}

#[test]
fn devices_streams_and_other_spellings_of_a_file_are_refused() {
    let disk = tempfile::tempdir().unwrap();
    let folder = filled(Folder::new(&disk).unwrap(), &[("main.cs", "kept")]);
    let devices = ["CON", "nul", "com1", "con.txt", "aux/a.cs", "new/NUL"];
    for path in devices.into_iter().chain(["main.cs.", "main.cs ", "main.cs:x", "main.cs::$DATA", "m*.cs", ".. /a"]) {
        assert_refused(&folder, path, ErrorKind::InvalidFilename);
    }
    let files = game(folder);
    assert_eq!([tree(&files), text(&files, "main.cs")], ["main.cs", "kept"]);
}

#[test]
fn a_short_name_does_not_reach_its_file() {
    let disk = tempfile::tempdir().unwrap();
    let folder = filled(Folder::new(&disk).unwrap(), &[("long name.tscript", "kept"), ("a~1.cs", "own")]);
    assert_eq!(folder.read("A~1.CS", 10).unwrap(), b"own");
    let listed = cmd(disk.path(), "for %f in (long*) do @echo %~snxf");
    // A volume can be set to make no short names.
    if listed.contains('~') {
        assert_eq!(fs::read(disk.path().join(listed.trim())).unwrap(), b"kept");
        assert_refused(&folder, listed.trim(), ErrorKind::InvalidFilename);
    }
}

#[test]
fn a_junction_counts_as_a_link() {
    let disk = tempfile::tempdir().unwrap();
    filled(Folder::new(&disk).unwrap(), &[("beside/a", "kept"), ("root/kept/b", ""), ("root/old/c", "")]);
    cmd(disk.path(), r"mklink /J root\out beside && mklink /J root\old\link root\kept");
    let folder = Folder::new(disk.path().join("root")).unwrap();
    assert_refused(&folder, "out/a", ErrorKind::PermissionDenied);
    let files = game(folder);
    assert_eq!(tree(&files), "kept kept/b old old/c old/link old/link/b");
    files.remove_tree("old").unwrap();
    assert_eq!(tree(&files), "kept kept/b");
}

#[test]
fn a_path_on_disk_is_given_in_its_usual_form() {
    let disk = tempfile::tempdir().unwrap();
    let root = dunce::canonicalize(&disk).unwrap();
    let folder = filled(Folder::new(format!(r"\\?\{}", root.display())).unwrap(), &[("a/b.cs", "")]);
    assert_eq!(folder.disk_path("a/b.cs").unwrap().as_os_str(), root.join(r"a\b.cs"));
    assert_eq!(folder.game_path(root.join(r"a\b.cs")).as_deref(), Some("a/b.cs"));
}

#[test]
fn a_file_that_another_program_has_locked_stays_intact() {
    const SHARE_READING: u32 = 1;
    let disk = tempfile::tempdir().unwrap();
    let files = game(filled(Folder::new(&disk).unwrap(), &[("a.cs", "old")]));
    let lock = OpenOptions::new().read(true).share_mode(SHARE_READING).open(disk.path().join("a.cs")).unwrap();
    assert!(files.write("a.cs", b"new").unwrap_err().to_string().starts_with("cannot write `a.cs`: "));
    assert_eq!([tree(&files), text(&files, "a.cs")], ["a.cs", "old"]);
    drop(lock);
    files.write("a.cs", b"new").unwrap();
    assert_eq!(text(&files, "a.cs"), "new");
}

#[test]
fn a_file_that_is_only_open_is_replaced() {
    let disk = tempfile::tempdir().unwrap();
    let files = game(filled(Folder::new(&disk).unwrap(), &[("a.cs", "old")]));
    let open = File::open(disk.path().join("a.cs")).unwrap();
    files.write("a.cs", b"new").unwrap();
    assert_eq!([io::read_to_string(open).unwrap(), text(&files, "a.cs")], ["old", "new"]);
}
