//! Tests of the canvas and of the state of controls. Their expectations were read from the engines' source.

use super::{printed, with_canvas};

fn shown(engine: &str, script: &str) -> String {
    printed(engine, &with_canvas(script))
}

#[test]
fn each_way_of_opening_a_display_makes_a_canvas() {
    for function in ["createCanvas", "createEffectCanvas"] {
        assert_eq!(printed("tge", &format!(r#"echo({function}("T") SPC Canvas.isAwake());"#)), "1 1");
    }
}

#[test]
fn controls_wake_and_sleep_as_they_join_and_leave_an_awake_parent() {
    let script = r#"
        Canvas.setContent(new GuiControl(Page));
        new GuiControl(Shelf);
        new GuiControl(A) { class = Noisy; };
        Page.add(A);
        Shelf.add(A);
        Page.addGuiControl(A);
        Page.remove(A);
        Page.add(A, new GuiControl(B) { class = Noisy; });
        A.delete();
        Page.clear();
    "#;
    let expected = "onWake A|onSleep A|onWake A|onSleep A|onWake A|onWake B|onSleep A|onRemove A|onSleep B|onRemove B";
    assert_eq!(shown("t3d3", script), expected);
}

#[test]
fn older_engines_wake_hidden_controls_and_remove_before_they_sleep() {
    let script = r#"
        function A::onWake() { echo("wake"); }
        function A::onSleep() { echo("sleep"); }
        function A::onRemove() { echo("remove"); }
        Canvas.setContent(new GuiControl(Page) { new GuiControl(A) { visible = false; }; });
        echo(Page.isVisible() SPC A.isVisible() SPC Page.getExtent());
        A.delete();
    "#;
    for engine in ["tge", "tge14", "blockland"] {
        assert_eq!(shown(engine, script), "wake|1 0 64 64|remove|sleep");
    }
}

#[test]
fn callbacks_may_delete_the_controls_that_are_waking_or_sleeping() {
    let script = r#"
        function A::onWake() { B.delete(); Page.add(new GuiControl(C) { class = Noisy; }); }
        function A::onSleep() { Page.delete(); }
        Canvas.setContent(new GuiControl(Page) { new GuiControl(A); new GuiControl(B); });
        Canvas.setContent(new GuiControl(Next));
        echo(isObject(Page) SPC Canvas.getCount());
    "#;
    assert_eq!(shown("t3d3", script), "onWake C|onSleep C|onRemove C|0 1");
}

#[test]
fn dialogs_are_ordered_by_layer_in_every_engine() {
    let script = r#"
        Canvas.setContent(new GuiControl(Page));
        Canvas.pushDialog(new GuiControl(High), 9);
        Canvas.pushDialog(new GuiControl(Low), 1);
        echo(Canvas.getObject(1).getName());
        Canvas.popLayer(1);
        Canvas.cursorOff();
        echo(Low.isAwake() SPC High.isAwake() SPC Canvas.isCursorOn());
    "#;
    for engine in ["tge", "tge14", "blockland", "tgb", "t2d", "t3d3", "t3d4"] {
        assert_eq!(shown(engine, script), "Low|0 1 0", "{engine}");
    }
}

#[test]
fn only_a_change_of_active_is_told_and_passed_on() {
    let script = r#"
        new GuiControl(A) { class = Noisy; new GuiControl(B) { class = Noisy; }; };
        A.setActive(true);
        A.active = false;
        A.setActive(false);
        B.visible = true;
        A.setHidden(true);
        echo(B.active SPC B.isActive() SPC A.visible SPC A.profile);
    "#;
    assert_eq!(shown("t3d3", script), "onActive A 0|onActive B 0|onVisible B 1|onVisible A 0|0 0 0 GuiDefaultProfile");
}

#[test]
fn a_dialog_takes_the_keyboard_and_gives_it_back() {
    let script = r#"
        new GuiControlProfile(Keys) { tab = true; canKeyFocus = true; };
        function Field::onGainFirstResponder(%this) { echo("gain " @ %this.getName()); }
        function Field::onLoseFirstResponder(%this) { echo("lose " @ %this.getName()); }
        Canvas.setContent(new GuiControl(Page) { new GuiTextEditCtrl(A) { class = Field; profile = Keys; }; });
        Page.setFirstResponder();
        A.makeFirstResponder(true);
        new GuiControl(Ask) { new GuiTextEditCtrl(B) { class = Field; profile = Keys; validate = "echo(checked);"; }; };
        Canvas.pushDialog(Ask);
        Canvas.popDialog(Ask);
        echo(A.isFirstResponder() SPC Canvas.getFirstResponder().getName());
    "#;
    assert_eq!(shown("t3d3", script), "gain A|lose A|gain B|checked|lose B|gain A|1 A");
}

#[test]
fn children_follow_their_parent_s_size() {
    let script = r#"
        new GuiControl(Page) {
            position = "5 5"; extent = "100 100";
            new GuiControl() { position = "10 10"; extent = "20 20"; horizSizing = width; vertSizing = top; };
            new GuiControl() { position = "10 11"; extent = "20 21"; horizSizing = center; vertSizing = relative; };
        };
        Page.resize(1, 2, 200, 150);
        for (%i = 0; %i < 2; %i++)
            echo(Page.getObject(%i).position SPC Page.getObject(%i).getExtent());
        Page.setExtent("1 1");
        echo(Page.extent SPC Page.getObject(0).getGlobalPosition());
    "#;
    assert_eq!(shown("t3d3", script), "10 60 120 20|90 17 20 31|8 2 11 -86");
    assert_eq!(shown("tge14", script), "10 60 120 20|90 16 20 32|8 2 11 -86");
}

#[test]
fn each_kind_of_control_has_its_own_value() {
    let script = r#"
        new GuiMLTextCtrl(Story) { text = "Once"; };
        Story.addText(" upon", true);
        new GuiProgressCtrl(Bar).setValue(7);
        new GuiSliderCtrl(Dial) { range = "0 10"; ticks = 4; snap = true; variable = "$dial"; };
        Dial.value = 4.9;
        new GuiTextEditCtrl(Entry) { variable = "$entry"; };
        Entry.setText("kept");
        Entry.setValue("shown");
        echo(Story.getValue() SPC Story.text SPC Bar.getValue() SPC $dial SPC Entry.getText() SPC $entry);
    "#;
    assert_eq!(shown("t3d3", script), "Once upon Once 1 4 shown kept");
}

#[test]
fn check_boxes_differ_between_the_engines() {
    let script = r#"
        new GuiCheckBoxCtrl(Box) { variable = "$on"; command = "echo(Box.getValue() SPC $on);"; };
        Box.performClick();
    "#;
    assert_eq!(shown("t3d4", script), "1 1");
    assert_eq!(shown("tge14", script), "1 1|1 1");
    assert_eq!(shown("t2d", script), "1 ");
}

#[test]
fn a_tab_book_shows_one_page() {
    let script = r#"
        function Book::onTabSelected(%this, %text, %index) { echo(%text SPC %index); }
        new GuiTabBookCtrl(Book) {
            defaultPage = 0;
            new GuiTabPageCtrl(A) { text = "Sound"; };
            new GuiTabPageCtrl(B) { text = "Video"; };
        };
        Canvas.setContent(Book);
        Book.addPage("Keys");
        B.select();
        B.delete();
        echo(Book.getSelectedPage() SPC A.isVisible() SPC A.isAwake());
    "#;
    assert_eq!(shown("t3d3", script), "Sound 0|Video 1|Sound 0|Keys 2|Video 1|Keys 1|1 0 1");
}

#[test]
fn a_stack_lays_out_its_visible_children() {
    let script = r#"
        new GuiStackControl(Column) {
            extent = "100 16"; padding = 2;
            new GuiControl(A) { extent = "10 20"; };
            new GuiControl(B) { extent = "10 30"; };
        };
        function report() { echo(B.position SPC B.extent SPC Column.extent); }
        report();
        A.setExtent(10, 40);
        report();
        Column.freeze(true);
        A.setVisible(false);
        report();
        Column.freeze(false);
        A.delete();
        report();
    "#;
    let expected = "0 22 100 30 100 52|0 42 100 30 100 72|0 42 100 30 100 72|0 0 100 30 100 30";
    assert_eq!(shown("t3d3", script), expected);
}
