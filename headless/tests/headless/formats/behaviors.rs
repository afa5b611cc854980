//! Tests of behaviors, their connections, and their custom node.

use tscript::Dialect;

use super::{FORMATS, assert_warns, copier, run};

const TEMPLATES: &str = r#"
    new BehaviorTemplate(Button); Button.addBehaviorOutput(pressed, "", "");
    new BehaviorTemplate(Bell); Bell.addBehaviorInput(ring, "", "");
    Bell.addBehaviorField(sound, "", asset, ""); Bell.addBehaviorField(times, "", int, 1);
    function Bell::onBehaviorAdd(%this) { echo("add " @ %this.times); }
    function Bell::ring(%this, %from, %output) { echo(%this.sound SPC %from.getTemplateName() SPC %output); }"#;

#[test]
fn behaviors_and_connections_are_read_and_written() {
    let taml = r#"<Sprite Name="Door"><Sprite.Behaviors><Button Id="4"/><Bell Id="2" sound="@asset=A:ding" times="3"/>
        <Connection ring="2" pressed="4"/></Sprite.Behaviors></Sprite>"#;
    for format in FORMATS {
        let code = copier(format) + TEMPLATES + r#"copy(TamlRead("a.taml")).raise(Door.getBehavior(Button), pressed);"#;
        let run = run(Dialect::T2d, &[("a.taml", taml)], &code);
        assert_eq!(
            (run.lines().join(","), run.warnings()),
            ("add 3,add 3,A:ding Button pressed".into(), String::new())
        );
    }
}

#[test]
fn a_missing_behavior_or_port_is_named() {
    let taml = r#"<Sprite class="Door"><Sprite.Behaviors><Lock/><Button/><Connection pressed="1" open="1"/>
        </Sprite.Behaviors></Sprite>"#;
    let code = r#"function Door::onBehaviorMissing(%this, %name) { echo(%name); } echo(TamlRead("a.taml").getBehaviorCount());"#;
    let run = run(Dialect::T2d, &[("a.taml", taml)], &format!("{TEMPLATES} {code}"));
    assert_eq!(run.lines(), ["Lock", "1"]);
    assert_warns(&run, &["<Lock> is left out: there is no behavior template", "<Connection> is left out"]);
}

#[test]
fn scripts_connect_raise_and_disconnect() {
    let code = r#"function Door::pressed(%this, %from) { echo("owner"); }
        new Sprite(Door); Door.addBehavior($a = Button.createInstance()); Door.addBehavior($b = Bell.createInstance());
        echo(Door.connect($a, $b, pressed, ring), Door.connect($a, $b, pressed, ring), Door.connect($b, $a, ring, pressed));
        echo(Door.getBehaviorConnectionCount($a, pressed), Door.getBehaviorConnection($a, pressed, 0) $= ($a @ "," @ $b @ ",pressed,ring"));
        Door.raise($a, pressed); Door.raise($a, pressed, 100);
        echo(Door.disconnect($a, $b, pressed, ring), Door.disconnect($a, $b, pressed, ring));"#;
    let run = run(Dialect::T2d, &[], &format!("{TEMPLATES} {code}"));
    assert_eq!(run.lines(), ["add 1", "100", "11", "owner", " Button pressed", "10", "owner"]);
}
