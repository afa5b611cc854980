//! Tests of the natives that only compute.

use super::{boot, printed};

#[test]
fn a_set_gives_a_random_member() {
    let main = "$s = new SimSet(); $s.add(new ScriptObject(Only)); echo($s.getRandom().getName());";
    assert_eq!(printed("t3d3", main), "Only");
}

#[test]
fn torque_game_builder_computes_with_vectors() {
    let main = r#"echo(t2dVectorAdd("1 2", "3 4") SPC t2dVectorSub("1 2", "3 5"));
        echo(t2dVectorScale("1 -2", 1.5) SPC t2dVectorMult("2 3", "4 5") SPC t2dVectorNormalise("0 -7"));
        echo(t2dVectorLength("3 4") SPC t2dVectorDistance("1 1", "4 5") SPC t2dVectorDot("1 2", "3 4"));
        echo(t2dAngleToPoint("0 0", "0 -1") SPC t2dAngleToPoint("0 0", "1 0") SPC t2dAngleBetween("1 0", "0 -3"));
        echo(t2dGetMin(2, 1.5) SPC t2dGetMax(2, 1.5) SPC t2dVectorCompare("1 1", "1 2") SPC t2dVectorCompare("1 1", "1 2", 1));"#;
    let expected = "4.000000 6.000000 -2.000000 -3.000000|1.500000 -3.000000 8.000000 15.000000 0.000000 -1.000000|\
        5 5 11|0 90 90|1.5 2 0 1";
    assert_eq!(printed("tgb", main), expected);
    assert!(boot("tgb", &[("main.cs", "t2dVectorLength(3);")]).warnings().contains("needs two numbers"));
}

#[test]
fn bans_need_no_object_and_expire() {
    let main = r#"function show() { echo(BanList::isBanned(1, "") @ BanList::isBanned(2, "") @ BanList::isBanned(3, "")); }
        BanList::add(1, "IP:10.0.0.1:28000", 5); BanList::add(2, "a\"); quit(); //", -1); BanList::add(3, "", -1);
        BanList::removeBan(3, ""); show();
        BanList::export("bans.cs"); BanList::removeBan(1, ""); BanList::removeBan(2, ""); show();
        exec("bans.cs"); show(); schedule(7000, 0, show);"#;
    for engine in ["tge", "tge14", "mbg", "blockland", "t3d3", "t3d4"] {
        let lines = printed(engine, main);
        let lines: Vec<_> = lines.split('|').filter(|line| !line.contains("bans.cs")).collect();
        assert_eq!(lines, ["110", "000", "110", "010"], "{engine}");
    }
}

#[test]
fn the_connection_to_the_server_is_found_with_no_object() {
    for engine in tscript::Engine::all() {
        assert_eq!(printed(engine.name(), "echo(isObject(GameConnection::getServerConnection()));"), "0", "{engine}");
    }
}

#[test]
fn tables_keep_what_they_are_given() {
    let main = r#"setClipboard("a b"); setColorTable(63, "1 0.5 0 1"); echo(getClipboard() SPC getColorIDTable(63));"#;
    assert_eq!(printed("blockland", main), "a b 1.000000 0.500000 0.000000 1.000000");
    assert!(boot("blockland", &[("main.cs", "setColorTable(64, 1);")]).warnings().contains("from 0 to 63"));
}

#[test]
fn a_scene_object_set_is_a_set() {
    let main = r#"new SceneObjectSet(Set); Set.add(new Sprite(A), new Sprite(B), new Sprite(C), A);
        Set.remove(B); A.delete(); echo(Set.getCount() SPC Set.getObject(0).getName() SPC Set.isMember(B));
        Set.deleteObjects(); echo(isObject(B) SPC isObject(C));"#;
    assert_eq!(printed("t2d", main), "1 C 0|1 0");
}
