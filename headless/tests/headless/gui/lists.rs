//! Tests of lists and menus. Their expectations were read from the engines' source.

use super::printed;

#[test]
fn torque3d_sorts_numbers_in_texts_by_their_value() {
    let script = r#"
        new GuiTextListCtrl(List);
        List.addRow(1, "x\tmap10");
        List.addRow(2, "y\tMap9");
        List.addRow(3, "z");
        List.sort(1);
        echo(List.getRowId(0) @ List.getRowId(1) @ List.getRowId(2));
        List.sort(0, false);
        echo(List.getRowId(0));
    "#;
    assert_eq!(printed("t3d3", script), "321|3");
    assert_eq!(printed("tge", script), "312|3");
}

#[test]
fn an_inactive_row_cannot_be_selected() {
    let script = r#"
        new GuiTextListCtrl(List);
        List.addRow(7, "a");
        List.setValue("A");
        echo(List.getSelectedId());
        List.setRowActive(7, false);
        List.setSelectedRow(0);
        echo(List.getSelectedId() SPC List.isRowActive(7));
    "#;
    assert_eq!(printed("t3d3", script), "7|-1 0");
}

#[test]
fn a_menu_keeps_its_selection_when_it_is_sorted() {
    let script = r#"
        new GuiPopUpMenuCtrl(Menu) { command = "echo(command);"; };
        Menu.add("b|1|2|3", 4);
        Menu.add("a", 6);
        Menu.setSelected(4);
        Menu.sort();
        echo(Menu.getSelected() SPC Menu.getValue());
        Menu.setFirstSelected(false);
        Menu.clearEntry(4);
        echo(Menu.getText() SPC Menu.size());
    "#;
    assert_eq!(printed("t3d3", script), "command|4 b|a 1");
}

#[test]
fn a_list_box_s_selection_follows_its_items() {
    let script = r#"
        function Box::onSelect(%this, %index, %text) { echo("select " @ %index SPC %text); }
        function Box::onUnSelect(%this, %index, %text) { echo("unselect " @ %text); }
        function Box::onClearSelection() { echo("clear"); }
        new GuiListBoxCtrl(Box);
        foreach$ (%text in "a b c")
            Box.addItem(%text);
        Box.setCurSelRange(2, 1);
        Box.setSelected(2);
        Box.insertItem("first", 0);
        echo(Box.getSelectedItems());
        Box.setSelected(2, false);
        Box.setMultipleSelection(false);
        Box.setCurSel(0);
        Box.deleteItem(0);
        echo(Box.getSelCount() SPC Box.findItemText("B") SPC Box.findItemText("B", true));
    "#;
    assert_eq!(printed("t3d3", script), "select 1 b|select 2 c|2 3 |unselect b|clear|select 0 first|0 1 -1");
}

#[test]
fn a_drop_down_has_one_selection_and_runs_its_command() {
    let script = r#"
        new GuiDropDownCtrl(Drop) { command = "echo(Drop.getText());"; };
        Drop.addItemWithID("b", 20);
        Drop.insertItem(0, "a");
        Drop.setSelected(0);
        Drop.setSelected(Drop.findItemID(20));
        Drop.sortByText(false);
        echo(Drop.getSelectedItem());
    "#;
    assert_eq!(printed("t2d", script), "a|b|0");
}
