//! The SimXMLDocument class.

use crate::scripts::Session;

const SHOP: &str = r#"
    $xml = "<?xml version='1.0'?><!-- stock --><shop><!--first-->"
        @ "<item id='7x' price='1.50' note='a &amp; b && &#233;'>  Big\n  &lt;hat&gt; </item>"
        @ "<sign/><item id='8'><![CDATA[ <raw> ]]></item></shop>";
    new SimXMLDocument(Doc).parse($xml);"#;

#[test]
fn a_script_walks_through_elements() {
    Session::new(SHOP).check(&[
        ("Doc.getErrorDesc() @ Doc.elementValue() @ Doc.readComment(0) @ Doc.readComment(1)", " stock "),
        (r#"Doc.pushFirstChildElement("Shop") @ Doc.pushFirstChildElement("shop") SPC Doc.readComment(0)"#, "01 first"),
        ("Doc.pushChildElement(3) @ Doc.pushChildElement(1) SPC Doc.elementValue() @ Doc.popElement()", "01 sign"),
        (r#"Doc.pushFirstChildElement("item") SPC Doc.getText()"#, "1 Big <hat>"),
        (r#"Doc.nextSiblingElement("item") @ Doc.getData()"#, "1 <raw> "),
        (r#"Doc.nextSiblingElement("item") @ Doc.elementValue() @ Doc.pushChildElement(0)"#, "00"),
        ("Doc.popElement() @ Doc.elementValue()", "shop"),
        ("Doc.reset() @ Doc.elementValue() @ Doc.pushChildElement(0)", "0"),
    ]);
}

#[test]
fn attributes_are_read_and_listed() {
    Session::new(SHOP).run("Doc.pushChildElement(0); Doc.pushChildElement(0);").check(&[
        (r#"Doc.attribute("note") @ Doc.attribute("ID")"#, "a & b && é"),
        (r#"Doc.attributeS32("id") SPC Doc.attributeF32("price") SPC Doc.attributeS32("none")"#, "7 1.5 0"),
        (r#"Doc.attributeExists("id") @ Doc.attributeExists("none")"#, "10"),
        (
            "Doc.firstAttribute() SPC Doc.nextAttribute() SPC Doc.prevAttribute() SPC Doc.prevAttribute()",
            "id price id ",
        ),
        ("Doc.lastAttribute() SPC Doc.nextAttribute() @ Doc.prevAttribute()", "note "),
    ]);
}

#[test]
fn a_built_document_is_saved_and_loaded() {
    let mut session = Session::new(
        r#"new SimXMLDocument(Doc); Doc.addHeader(); Doc.addComment("saved"); Doc.addNewElement("game");
        Doc.pushNewElement("hero"); Doc.setAttribute("say", "x"); Doc.setAttribute("say", "\"<hi>\"\n");
        Doc.addText("old"); Doc.removeText(); Doc.addData("R&D");
        Doc.addNewElement("thing"); Doc.setObjectAttributes(new ScriptObject(Box) { class = "Crate"; size = 2; });"#,
    );
    session.check(&[(r#"Doc.saveFile("a.xml")"#, "1")]);
    let expected = r#"<?xml version="1.0" encoding="utf-8" standalone="yes" ?>
<!--saved-->
<game>
    <hero say='&quot;&lt;hi&gt;&quot;&#x0A;'>R&amp;D</hero>
    <thing Name="Box">
        <Property name="class" type="TypeString" data="Crate" />
        <Property name="canSave" type="TypeBool" data="1" />
        <Property name="canSaveDynamicFields" type="TypeBool" data="1" />
    </thing>
</game>
"#;
    assert_eq!(String::from_utf8(session.file("a.xml")).unwrap(), expected);
    session.check(&[(r#"Doc.clear() @ Doc.loadFile("a.xml") @ Doc.saveFile("b.xml")"#, "11")]);
    assert_eq!(session.file("b.xml"), expected.as_bytes());
}

#[test]
fn bytes_that_are_not_utf8_are_kept() {
    Session::new(r#"new SimXMLDocument(Doc).parse("<a>caf\xe9</a>"); Doc.pushChildElement(0);"#)
        .check(&[(r#"strcmp(Doc.getText(), "caf\xe9")"#, "0")]);
}

#[test]
fn a_value_needs_no_quotes() {
    Session::new(r#"new SimXMLDocument(Doc).parse("<a x=1 y=two/>"); Doc.pushChildElement(0);"#)
        .check(&[(r#"Doc.attribute("x") SPC Doc.attribute("y")"#, "1 two")])
        .warns(r#"Doc.parse("<a>\n<b x/></a>")"#, "", "line 2: <b> has a malformed attribute");
}

#[test]
fn a_failure_is_described() {
    Session::new(SHOP)
        .check(&[(
            r#"Doc.loadFile("missing") @ Doc.pushChildElement(0) SPC Doc.getErrorDesc()"#,
            "00 the file cannot be read",
        )])
        .warns(
            r#"Doc.parse("<a><b>") @ Doc.pushChildElement(0) SPC Doc.getErrorDesc()"#,
            "1 <b> is never closed",
            "not valid",
        )
        .check(&[("Doc.clearError() @ Doc.getErrorDesc()", "")])
        .warns(r#"Doc.parse("<a></b>")"#, "", "not valid")
        .warns(r#"Doc.parse(" ")"#, "", "empty")
        .warns(r#"Doc.addText("lost")"#, "", "no current element");
}
