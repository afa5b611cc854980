//! Tests of the loopback connection.

use tscript::Dialect;

use crate::Run;

const CONNECT: &str = r#"new GameConnection(ServerConnection);
    ServerConnection.setConnectArgs("Ann");
    echo("[" @ ServerConnection.connectLocal() @ "]");"#;

#[test]
fn commands_go_both_ways_in_order() {
    let main = r#"function GameConnection::onConnect(%client, %name) {
            %client.nick = %name;
            commandToClient(%client, 'Say', 'Hello, %1!', %name);
            commandToClient(%client, 'Say', "second");
        }
        function clientCmdSay(%text) { echo(detag(%text)); commandToServer('Heard', $said++); }
        function serverCmdHeard(%client, %count) { echo(%client.nick SPC %count SPC ClientGroup.getCount()); }"#;
    for dialect in Dialect::ALL {
        let run = Run::of_main(dialect, &format!("{main}{CONNECT}"));
        assert_eq!(run.lines(), ["[]", "Hello, Ann!", "second", "Ann 1 1", "Ann 2 1"], "{dialect}");
    }
}

#[test]
fn a_mission_download_goes_through_its_phases_and_ends_in_a_drop() {
    let main = r#"function GameConnection::onConnect(%this) { %this.transmitDataBlocks(4); }
        function GameConnection::onDataBlocksDone(%this, %sequence) { echo(%sequence); %this.activateGhosting(); }
        function GameConnection::onGhostAlwaysObjectsReceived(%this) { %this.delete("bye"); }
        function GameConnection::onDrop(%this, %why) { echo("server" SPC %why); }
        function GameConnection::onConnectionDropped(%this, %why) { echo("client" SPC %why); }"#;
    let run = Run::of_main(Dialect::T3d3, &format!("{main}{CONNECT}"));
    assert_eq!(run.lines(), ["[]", "4", "server bye"]);
}

#[test]
fn a_server_can_refuse() {
    let main = r#"function GameConnection::onConnectRequest(%this, %address, %name) { return "no" SPC %name; }
        function GameConnection::onConnectRequestRejected(%this, %why) { echo(%why); }"#;
    let run = Run::of_main(Dialect::T3d3, &format!("{main}{CONNECT}"));
    assert_eq!(run.lines(), ["no Ann", "[error]"]);
}

#[test]
fn a_mod_needs_no_connection_for_its_commands_and_an_unanswered_one_is_a_warning() {
    let main = r#"function serverCmdPing(%client) { echo("ping"); commandToClient(%client, 'Pong'); }
        commandToServer('Ping');"#;
    let run = Run::of_main(Dialect::T3d3, main);
    assert_eq!(run.lines(), ["ping"]);
    assert!(run.warnings().contains("clientCmdPong"));
    assert!(run.native("clientCmdPong").is_null());
}

#[test]
fn the_client_is_notified_of_its_first_control_object_and_bots_join() {
    let main = r#"function GameConnection::onConnect(%this, %name) { %this.setControlObject(new Camera(Eye @ %name)); }
        function GameConnection::initialControlSet(%this) {
            aiConnect("Bot");
            echo(%this.getControlObject().getName() SPC ClientGroup.getCount() SPC isObject(EyeBot));
        }"#;
    assert_eq!(Run::of_main(Dialect::T3d3, &format!("{main}{CONNECT}")).lines(), ["[]", "EyeAnn 2 1"]);
}
