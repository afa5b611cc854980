//! Streams, binary object files, and the file and date functions of Blockland and Marble Blast Ultra.

use std::time::Duration;

use tscript::{Clock, Dialect, FileAccess, Interpreter, Limits, Policy};

use crate::scripts::Session;

const STREAMS: &str = "new FileStreamObject(In); new FileStreamObject(Out);";

#[test]
fn a_stream_ends_only_when_a_read_goes_past_its_end() {
    Session::new(STREAMS).check(&[
        ("In.getStatus() @ In.isEOS() @ In.getPosition() @ In.getStreamSize() @ In.setPosition(1)", "1000"),
        (r#"In.open("dir/a", "read") @ Out.open("dir/a", "Write")"#, "01"),
        (r#"Out.writeLine("one") @ Out.writeLine("t\rwo") @ Out.getPosition() SPC Out.getStreamSize()"#, "11 11"),
        (r#"Out.close() @ In.open("dir/a", "READ") SPC In.readLine() SPC In.readLine()"#, "1 one two"),
        ("In.isEOF() SPC In.getStatus()", "0 Ok"),
        ("In.readLine() @ In.isEOF() SPC In.getStatus() SPC In.getPosition()", "1 EOS 11"),
        ("In.setPosition(1) SPC In.getStatus() SPC In.readLine()", "1 Ok ne"),
    ]);
}

#[test]
fn a_stream_writes_text_after_its_length() {
    let mut session = Session::new(STREAMS);
    session.run(r#"Out.open("a", "Write"); Out.writeString("Hi"); Out.writeString("there", 3); Out.writeLongString(4, "longer");"#);
    assert_eq!(session.file("a"), b"\x02Hi\x03the\x04\0\0\0long");
    session
        .check(&[
            (
                r#"In.open("a", "Read") SPC In.readString() SPC In.readSTString() SPC In.readLongString(5)"#,
                "1 Hi the long",
            ),
            ("In.readString() @ In.getStatus()", "EOS"),
            ("In.setPosition(7) @ In.readLongString(4) SPC In.getStatus() SPC In.getPosition()", "1 IOError 11"),
        ])
        .warns(r#"Out.writeString(strrepeat("x", 300)) @ Out.getStreamSize()"#, "271", "255 bytes");
}

#[test]
fn the_mode_decides_where_a_stream_writes() {
    let mut session = Session::new(STREAMS);
    session.run(r#"Out.open("a", "ReadWrite"); Out.writeLine("abcdef"); Out.setPosition(1); Out.writeString("X");"#);
    session.check(&[("Out.readLine()", "def")]).run(r#"Out.setPosition(10); Out.writeLine("");"#);
    session.run(r#"Out.open("a", "WriteAppend"); Out.setPosition(0); Out.writeString("z"); Out.delete();"#);
    assert_eq!(session.file("a"), b"a\x01Xdef\r\n\0\0\r\n\x01z");
    session.run(r#"new FileStreamObject(Out).open("b", "Write"); In.open("a", "Read"); In.setPosition(12);"#);
    session.check(&[("Out.copyFrom(In) SPC In.getPosition() SPC In.getStatus()", "1 14 Ok")]);
    assert_eq!(session.file("b"), b"\x01z");
}

#[test]
fn a_misused_stream_warns() {
    let mut limits = Limits::default();
    limits.file_bytes = 100;
    Session::with(Interpreter::builder().limits(limits), STREAMS)
        .warns(r#"Out.open("a", "w")"#, "0", "mode is")
        .warns(r#"Out.writeLine("a")"#, "", "not open for writing")
        .warns(
            r#"Out.open("a", "Write") @ Out.readLine() SPC Out.getStatus()"#,
            "1 IllegalCall",
            "not open for reading",
        )
        .warns(r#"Out.setPosition(-1) @ Out.writeLine("a") SPC Out.getStatus()"#, "1 IOError", "too large")
        .warns(r#"Out.writeLine("a") @ fileSize("a")"#, "0", "earlier operation")
        .warns("Out.copyFrom(Nothing)", "0", "no such stream");
}

#[test]
fn nothing_is_written_without_permission() {
    let builder = Interpreter::builder().policy(Policy::default().files(FileAccess::ReadOnly));
    let mut session = Session::with(builder, STREAMS);
    for (call, result) in [
        (r#"Out.open("a1", "Write")"#, "0"),
        (r#"Out.open("a2", "ReadWrite")"#, "0"),
        (r#"Out.open("a3", "WriteAppend")"#, "0"),
        (r#"saveObject(Out, "a4")"#, "0"),
        (r#"new MessageVector().dump("a5")"#, ""),
    ] {
        session.warns(call, result, "`a");
    }
    session.check(&[(r#"getFileCount("*")"#, "0")]);
}

#[test]
fn an_object_file_has_the_engines_layout() {
    let mut session =
        Session::of(Dialect::Tge, r#"new SimSet(Box) { size = 2; new SimObject(); }; saveObject(Box, "a");"#);
    assert_eq!(session.file("a"), b"\x06SimSet\x03Box\x01\0\0\0\x04size\x012\x01\0\0\0\x09SimObject\0\0\0\0\0");
    session.check(&[(r#"Box.delete() @ loadObject("a").size SPC Box.getCount() SPC loadObject("missing")"#, "2 1 0")]);
}

#[test]
fn loading_restores_fields_and_creates_members_first() {
    let setup = r#"
        function Pet::onAdd(%this) { $added = $added @ %this.getName() @ %this.legs[1] @ " "; }
        function Home::onAdd(%this) { $added = $added @ %this.getName() @ %this.getCount(); }
        new ScriptGroup(Home) {
            new ScriptObject(Rex) { class = "Pet"; legs[1] = 4; internalName = "dog"; };
            new SimGroup(Shed) { new ArrayObject(Tools); };
        };
        $saved = saveObject(Home, "dir/home.bin"); Home.delete(); $added = "";"#;
    Session::new(setup).check(&[
        (r#"$saved SPC loadObject("dir/home.bin").name SPC $added"#, "1 Home Rex4 Home2"),
        ("Home->dog.name SPC Tools.getGroup().name SPC Shed.getGroup().name SPC Tools.count()", "Rex Shed Home 0"),
        ("Rex.getId() < Tools.getId() && Tools.getId() < Shed.getId() && Shed.getId() < Home.getId()", "1"),
    ]);
}

#[test]
fn an_object_filters_its_fields_as_it_is_saved() {
    let setup = r#"
        function Thing::buildFilterList(%this) { %this.addFieldFilter(b); %this.addFieldFilter(c); %this.removeFieldFilter(c); }
        new ScriptObject(Thing) { a = 1; b = 2; c = 3; };
        Thing.addFieldFilter(a); saveObject(Thing, "a"); Thing.delete(); loadObject("a");"#;
    Session::of(Dialect::T2d, setup).check(&[("Thing.a SPC Thing.b SPC Thing.c", "1  3")]);
}

#[test]
fn what_cannot_be_saved_or_loaded_warns() {
    Session::new(&format!(r#"{STREAMS} new SimSet(A); new SimSet(B); A.add(B); In.note = strrepeat("x", 256);"#))
        .warns(r#"saveObject(Nothing, "a")"#, "0", "no such object")
        .warns(r#"saveObject(In, "a") SPC strlen(loadObject("a").note)"#, "1 255", "first 255")
        .warns(r#"B.add(A) @ saveObject(A, "b") @ isFile("b")"#, "00", "contains itself")
        .run(r#"Out.open("a", "Write"); Out.writeString("SimSet"); Out.writeString("Half");"#)
        .warns(r#"loadObject("a") @ isObject(Half)"#, "0", "not a complete")
        .run(r#"Out.open("a", "Write"); Out.writeString("Alien"); Out.writeString(""); Out.writeLongString(0, "");"#)
        .warns(r#"loadObject("a")"#, "", "no class `Alien`");
}

#[test]
fn files_are_copied_measured_and_deleted() {
    Session::new(STREAMS).run(r#"Out.open("b", "Write"); Out.open("a", "Write"); Out.writeLine("abc");"#).check(&[
        (r#"fileCopy("a", "b") SPC getFileLength("b") SPC fileCopy("missing", "b")"#, "1 5 0"),
        (r#"deletePrefs("b") @ isFile("b")"#, "10"),
    ]);
}

/// A clock that has stopped at 7:08:09 on 5 March 2024.
struct Stopped;

impl Clock for Stopped {
    fn now(&self) -> Duration {
        Duration::from_secs(1_709_622_489)
    }
}

#[test]
fn dates_come_from_the_hosts_clock() {
    Session::with(Interpreter::builder().clock(Stopped), r#"new FileObject().openForWrite("a");"#).check(&[
        ("getDateTime()", "03/05/24 07:08:09"),
        ("getYearNum() SPC getMonthNum() SPC getDayNum()", "2024 3 5"),
        ("getDayOfYear(1, 1) SPC getDayOfYear(3, 5) SPC getDayOfYear(12, 31) SPC getDayOfYear(-4, 2)", "1 64 365 2"),
        (r#"getFileModifiedTime("a") SPC getFileModifiedSortTime("a")"#, "03/05/24 07:08:09 20240305070809"),
        (r#"getFileModifiedTime("b") SPC getFileModifiedSortTime("b")"#, " 00000000000000"),
    ]);
}
