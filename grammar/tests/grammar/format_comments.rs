//! Where the formatter puts comments, and what comments tell it.

use crate::format::{formats, stays};

#[test]
fn a_comment_is_indented_like_the_code_that_it_is_about() {
    formats(
        "
  /// Says hello.  
function f() {// at once
        // first
     // second
  switch (%a) {
    // one
    case 1:
      // nothing to do
    case 2:
      g(/* a */1/* b */,2);
      // after g
    // three
    default:
      /* now */ h();
      // after h
  }
 // last
}",
        "
/// Says hello.  
function f()
{ // at once
   // first
   // second
   switch (%a)
   {
      // one
      case 1:
         // nothing to do
      case 2:
         g(/* a */ 1 /* b */, 2);
         // after g
      // three
      default:
         /* now */ h();
         // after h
   }
   // last
}
",
    );
}

#[test]
fn code_in_comments_keeps_its_shape() {
    formats(
        "function f()\n{\n\t//if (%a)\n\t\t//g();\n//\th();\n\t/* one\n\t   two */\n\ti();\n}\n",
        "function f()\n{\n   //if (%a)\n      //g();\n//\th();\n\t/* one\n\t   two */\n   i();\n}\n",
    );
}

#[test]
fn a_comment_leaves_the_margin_with_code_that_had_no_indentation() {
    formats("function f()\n{\n// one\ng();\n// two\n}\n", "function f()\n{\n   // one\n   g();\n   // two\n}\n");
}

#[test]
fn a_line_comment_still_ends_its_line() {
    formats(
        "if (%a) // why\n{ f(1, // one\n2) // two\n; }",
        "if (%a) // why\n{\n   f(1, // one\n      2) // two\n      ;\n}\n",
    );
    stays("if (%a)\n   f();\nelse // or\nif (%b)\n   /// A statement in some engines.\n   g();\n");
}

#[test]
fn formatting_can_be_turned_off() {
    formats(
        "if (1) {\n// tscript: fmt off\n%a=1;  %b=2; \n  if(2){f( );}\n // tscript: fmt on\ng( );}",
        "if (1)\n{\n// tscript: fmt off\n%a=1;  %b=2; \n  if(2){f( );}\n // tscript: fmt on\n   g();\n}\n",
    );
    formats("f( );\n//tscript: fmt off\ng( ); ", "f();\n//tscript: fmt off\ng( ); ");
    formats("f( \"// tscript: fmt off\" );g( );", "f(\"// tscript: fmt off\");\ng();\n");
}

#[test]
fn what_the_engine_saves_is_left_to_the_engine() {
    let saved = "//--- OBJECT WRITE BEGIN ---\r\nnew A() {\r\n\ta = \"1\";\r\n\t\tb[0,1] = \"2\";\r\n};\r\n\
                 //--- OBJECT WRITE END ---\r\n";
    formats(&format!("f( );\r\n{saved}g( );"), &format!("f();\r\n{saved}g();\r\n"));
    // The engine does not recognize an indented marker, and must not begin to.
    stays(&format!("  {saved}"));
}

#[test]
fn a_line_whose_lint_is_silenced_is_not_split() {
    formats(
        "if(a()) b(); // tscript: allow(x)\n// tscript: allow(x)\nif(a()) b();\nif(a()) b();",
        "if (a()) b(); // tscript: allow(x)\n// tscript: allow(x)\nif (a()) b();\nif (a())\n   b();\n",
    );
}

#[test]
fn the_expected_output_of_a_case_stays() {
    formats("echo( 1 );\n\n//--- tge t3d3\n//> 1 \n//>\n", "echo(1);\n\n//--- tge t3d3\n//> 1 \n//>\n");
}
