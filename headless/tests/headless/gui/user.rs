//! Tests of using controls as a player would.

use super::{assert_warns, printed, with_canvas};

const PAGE: &str = r#"
    new GuiControlProfile(Keys) { canKeyFocus = true; };
    new GuiControl(Page) {
        new GuiButtonCtrl(Go) { command = "echo(gone);"; accelerator = "ctrl g"; };
        new GuiTextEditCtrl(Entry) {
            profile = Keys; maxLength = 3; variable = "$name";
            command = "echo(Entry.getText());"; altCommand = "echo(\"enter \" @ $name);";
        };
        new GuiPopUpMenuCtrl(Maps) { variable = "$map"; };
        new GuiTextListCtrl(Scores) { command = "echo(Scores.getSelectedId());"; };
        new GuiSliderCtrl(Volume) { variable = "$volume"; };
    };
"#;

fn on_page(script: &str) -> String {
    with_canvas(&format!("{PAGE}{script}"))
}

#[test]
fn a_player_clicks_types_and_selects() {
    let script = r#"
        Canvas.setContent(Page);
        echo(Test::click(Go));
        Test::type(Entry, "Anna");
        Test::press(keyboard, enter, 1);
        Maps.add("Dunes", 4);
        Scores.addRow(9, "1\tAnn");
        Test::select(Maps, "dunes");
        Test::select(Scores, "Ann");
        Test::select(Volume, 3);
        echo($map SPC $volume);
    "#;
    for engine in ["tge", "tge14", "t3d3", "t3d4"] {
        assert_eq!(printed(engine, &on_page(script)), "gone|1|A|An|Ann|enter Ann|9|4 1", "{engine}");
    }
}

#[test]
fn an_accelerator_acts_on_release_and_only_on_the_top_screen() {
    let script = r#"
        function tap() { echo(Test::press(keyboard, "ctrl g", 1)); Test::press(keyboard, "ctrl g", 0); }
        Canvas.setContent(Page);
        tap();
        Canvas.pushDialog(new GuiControl());
        tap();
    "#;
    assert_eq!(printed("t3d3", &on_page(script)), "1|gone|0");
}

#[test]
fn an_input_control_gets_keys_before_the_action_maps() {
    let script = r#"
        function Remap::onInputEvent(%this, %device, %action, %down) { echo(%device SPC %action SPC %down); }
        new ActionMap(Map).push();
        Map.bindCmd(mouse, button1, "echo(bound);", "");
        Canvas.pushDialog(new GuiInputCtrl(Remap) { profile = Keys; });
        Test::press(mouse, button1, 1);
        Canvas.popDialog(Remap);
        Test::press(mouse, button1, 1);
    "#;
    assert_eq!(printed("t3d3", &on_page(script)), "mouse0 button1 1|bound");
}

#[test]
fn what_a_player_could_not_do_is_refused_with_its_cause() {
    let script = r#"
        Test::click(Nothing);
        Test::click(Go);
        Canvas.setContent(Page);
        Page.setVisible(false);
        Test::click(Go);
        Page.setVisible(true);
        Go.setActive(false);
        Test::click(Go);
        Test::click(Page);
        Test::select(Maps, "Moon");
        Test::type(Maps, "x");
        Test::click(Entry);
        Test::press(keyboard, w, 1);
        new GuiControlProfile(Blocking) { modal = true; };
        Canvas.pushDialog(new GuiControl(Ask) { profile = Blocking; });
        Test::type(Entry, "x");
    "#;
    let causes = [
        "cannot click `Nothing`: there is no such control",
        "not awake",
        "inside Page, which is hidden",
        "inactive",
        "a click does nothing",
        "no choice `Moon`",
        "no text field",
        "the text field Entry has the keyboard",
        "the modal dialog Ask covers it",
    ];
    assert_warns("t3d3", &on_page(script), &causes);
}
