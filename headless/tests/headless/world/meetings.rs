//! Rays, boxes, and `Test::touch`.

use super::play;

#[test]
fn a_ray_hits_the_nearest_box() {
    let main = r#"new GroundPlane(Floor);
        new StaticShape(Far) { dataBlock = Crate; position = "10 0 1"; scale = "4 1 1"; rotation = "0 0 1 90"; };
        new Player(Ann) { dataBlock = Body; position = "5 0 0"; };
        function ray(%from, %to, %exempt) {
            %hit = containerRayCast(%from, %to, -1, %exempt);
            for (%i = 1; %i < getWordCount(%hit); %i++) %rest = %rest SPC mFloor(getWord(%hit, %i) * 100 + 0.5) / 100;
            echo(%hit ? firstWord(%hit).getName() @ %rest : %hit);
        }
        ray("0 0 1", "20 0 1"); ray("0 0 1", "20 0 1", Ann); ray("0 1.5 1", "20 1.5 1"); ray("0 2.5 1", "20 2.5 1");
        ray("0 0 1", "4 0 1"); ray("0 0 3", "0 0 -3");
        Ann.applyDamage(100); ray("0 0 1", "20 0 1");"#;
    let far = "Far 9.5 0 1 -1 0 0 9.5";
    let wanted = ["Ann 4.5 0 1 -1 0 0 4.5", far, "Far 9.5 1.5 1 -1 0 0 9.5", "0", "0", "Floor 0 0 0 0 0 1 3", far];
    assert_eq!(play("t3d3", main).lines(), wanted);
}

#[test]
fn boxes_are_searched() {
    let main = r#"new Item(A) { dataBlock = Gem; }; new Item(B) { dataBlock = Gem; position = "2 0 0"; };
        $mask = $TypeMasks::ItemObjectType;
        echo(containerFindFirst($mask, "1 0 0", "1 1 1").getName() @ containerFindNext().getName() @ containerFindNext());
        echo(containerBoxEmpty($mask, "1 0 0", 0.4) SPC containerBoxEmpty($mask, "1 0 0", 0.6));"#;
    assert_eq!(play("t3d3", main).lines(), ["BA", "1 0"]);
}

#[test]
fn touch_makes_the_callbacks_that_the_engine_would() {
    let main = r#"datablock ProjectileData(Bolt) { lifetime = 1000; };
        function ShapeBaseData::onCollision(%data, %own, %other) { echo(%own.getName() SPC %other.getName()); }
        function Bolt::onCollision(%data, %bolt, %other, %fade, %at) { echo("hit" SPC %other.getName() SPC %at); }
        function Bolt::onExplode() { echo("bang"); }
        function Room::onEnterTrigger(%data, %trigger, %who) { echo("enter"); }
        function Room::onLeaveTrigger(%data, %trigger, %who) { echo("leave"); }
        new Player(Ann) { dataBlock = Body; position = "50 0 0"; }; new Item(Ruby) { dataBlock = Gem; };
        new Trigger(Hall) { dataBlock = Room; polyhedron = $Cube; }; new Projectile(Shot) { dataBlock = Bolt; };
        echo(Test::touch(Ruby, Ann)); Ruby.setHidden(true); echo(Test::touch(Ann, Ruby));
        echo(Test::touch(Ann, Shot)); echo(Test::touch(Shot, Ann));
        echo(Test::touch(Ann, Hall)); echo(Test::touch(Ann, Nobody));"#;
    let run = play("t3d3", main);
    assert_eq!(run.lines().join(","), "Ann Ruby,Ruby Ann,1,0,hit Ann 50 0 1,bang,1,0,enter,1,0,leave");
    assert!(run.warnings().contains("no object `Nobody`"));
}

#[test]
fn a_player_meets_what_comes_to_it_and_leaves_the_missions_area() {
    let main = r#"function Gem::onCollision(%data, %gem) { echo(tick() SPC "gem"); %gem.setHidden(true); }
        function Body::onLeaveMissionArea() { echo(tick() SPC "out"); }
        function Body::onEnterMissionArea() { echo(tick() SPC "in"); }
        new MissionArea(Area) { area = "-10 -10 20 20"; };
        new Player(Ann) { dataBlock = Body; position = "0 0 0"; };
        new Item(Ruby) { dataBlock = Gem; position = "5 0 0"; };
        Ruby.schedule(1000, setTransform, "0 0 1"); Ruby.schedule(2000, setHidden, false);
        Ann.schedule(3000, setTransform, "11 0 0"); Area.schedule(4000, setFieldValue, area, "0 0 20 20");"#;
    assert_eq!(play("t3d3", main).lines(), ["32 gem", "63 gem", "94 out", "126 in"]);
}

#[test]
fn a_bot_connection_controls_a_player_and_is_dropped() {
    let main = r#"function Body::onTrigger(%data, %who, %index, %down) { echo(%index SPC %down); }
        function GameConnection::onDrop(%client, %why) { echo("dropped" SPC %why); }
        $bot = aiConnect("Bot"); $p = new Player() { dataBlock = Body; };
        $bot.setControlObject($p); echo($p.getControllingClient() == $bot);
        $bot.setTrigger(2, true); $bot.schedule(100, delete, "kicked");"#;
    assert_eq!(play("t3d3", main).lines(), ["1", "2 1", "dropped kicked"]);
}

#[test]
fn a_command_needs_a_connection_that_lasts() {
    let main = r#"function clientCmdSay(%text) { echo(detag(%text)); }
        function serverCmdSay(%client) { echo("too late"); }
        function leave() { commandToServer('Say'); ServerConnection.delete(); }
        new GameConnection(ServerConnection); ServerConnection.connectLocal();
        commandToClient(new ScriptObject(), 'Say', "no connection");
        commandToClient(new GameConnection(), 'Say', "not connected");
        commandToClient(LocalClientConnection, 'Say', '%1 joined, 100%%', addTaggedString("Ada"));
        schedule(100, 0, leave);"#;
    assert_eq!(play("t3d3", main).lines(), ["Ada joined, 100%"]);
}

#[test]
fn a_bot_sees_what_is_before_it_and_not_behind_a_wall() {
    let main = r#"new AIPlayer(Bot) { dataBlock = Body; position = "0 0 0"; };
        new Player(Ann) { dataBlock = Body; position = "0 10 0"; };
        function look() { echo(Bot.getTargetDistance() SPC Bot.checkInFoV() SPC Bot.checkInLos()); }
        Bot.setAimObject(Ann); look();
        new StaticShape() { dataBlock = Crate; position = "0 5 1"; }; look();
        Ann.setTransform("6 -8 0"); look();"#;
    assert_eq!(play("t3d3", main).lines(), ["10 1 1", "10 1 0", "10 0 1"]);
}

#[test]
fn a_blast_is_stopped_by_a_high_wall_and_scenery_follows_its_carrier() {
    let main = r#"new Player(Ann) { dataBlock = Body; position = "0 10 0"; };
        new StaticShape(Wall) { dataBlock = Crate; position = "0 1 1"; };
        function blast() { echo(calcExplosionCoverage("0 0 1", Ann.getId(), -1)); }
        blast(); Wall.setScale("1 1 4"); blast();
        Ann.mountObject(new TSStatic(Hat), 0, "0 0 2"); Test::wait(32); echo(Hat.getPosition());"#;
    assert_eq!(play("t3d3", main).lines(), ["1", "0", "0 10 2"]);
}
