//! The formatter's layout of code.

use tscript_grammar::{FormatError, Options, SyntaxErrorKind, format, lossy_text};

/// Asserts that `source` is formatted as `expected`, and that `expected` stays as it is. The first line end of each is
/// dropped, so that they can start on a line of their own.
#[track_caller]
pub(crate) fn formats(source: &str, expected: &str) {
    let [source, expected] = [source, expected].map(|text| text.strip_prefix('\n').unwrap_or(text));
    for text in [source, expected] {
        assert_eq!(lossy_text(&format(text.as_bytes(), Options::default()).unwrap()), expected);
    }
}

#[track_caller]
pub(crate) fn stays(source: &str) {
    formats(source, source);
}

#[test]
fn blocks_get_lines_of_their_own() {
    formats(
        "function A :: f( %a,%b ){if(%a){g();}else if(%b)return(1);else{while(%a)%a--;}\
         for(;;){break;}foreach$(%w in %a)continue;do{g();}while(%b) do g();while(%a) }",
        "
function A::f(%a, %b)
{
   if (%a)
   {
      g();
   }
   else if (%b)
      return (1);
   else
   {
      while (%a)
         %a--;
   }
   for (;;)
   {
      break;
   }
   foreach$ (%w in %a)
      continue;
   do
   {
      g();
   } while (%b)
   do
      g();
   while (%a)
}
",
    );
    stays("function f() {}\nfunction g()\n{}\nfunction h()\n{\n}\n");
}

#[test]
fn an_else_is_below_its_own_if() {
    formats("if (%a) if (%b) f();\nelse g();", "if (%a)\n   if (%b)\n      f();\n   else\n      g();\n");
    formats("if (%a) f();\nelse\nif (%b) g()\n;", "if (%a)\n   f();\nelse if (%b)\n   g();\n");
    stays("if (%a)\n   f();\nelse\n   if (%b)\n      g();\n   else\n      h();\n");
}

#[test]
fn only_a_short_case_stays_beside_its_label() {
    formats(
        "switch$(%a){case $b::c :f();case \"long\" or 2:g();h();\ncase %x?1:2 : f();break;default:if(%a)f();}",
        r#"
switch$ (%a)
{
   case $b::c: f();
   case "long" or 2:
      g();
      h();
   case %x ? 1 : 2: f(); break;
   default:
      if (%a)
         f();
}
"#,
    );
}

#[test]
fn objects_keep_the_forms_that_torque_uses() {
    formats(
        "datablock D( a:b ){x[ 0,1 ]=1;\nTypeF32 y=2;} ;\n\
         %s.add(new A(){z=1;new B([n]){k=1;};});\n%o=new (%c)(:b)\n{\nz=1;};",
        "
datablock D(a : b)
{
   x[0, 1] = 1;
   TypeF32 y = 2;
};
%s.add(new A() {
   z = 1;
   new B([n]) { k = 1; };
});
%o = new (%c)(: b)
{
   z = 1;
};
",
    );
    stays("%s.add(\n   new A() {\n      z = 1;\n   },\n   function(%a?, %b = 1) { return %a; }\n);\n");
}

#[test]
fn dynamic_fields_stay_where_the_engine_writes_them() {
    stays("%l = new A() {\n   a[0] = \"1\";\n      b = \"2\";\n\n   new B() {\n         c = \"3\";\n   };\n};\n");
    formats("new A() {\n      a = \"1\";\n      b = 2;\n};", "new A() {\n   a = \"1\";\n   b = 2;\n};\n");
}

#[test]
fn the_functions_of_a_package_may_stay_at_the_margin() {
    formats("package P{function f(){g();}};", "package P\n{\n   function f()\n   {\n      g();\n   }\n};\n");
    stays("package P\n{\nfunction f()\n{\n   g();\n}\n// The end.\n};\n");
}

#[test]
fn spacing_never_joins_or_splits_tokens() {
    for (source, expected) in [
        ("%a=%a% %b%2;", "%a = %a % %b % 2;"),
        ("%a=- -1- - - %b;", "%a = - -1 - - -%b;"),
        ("%a=%b -- >%c --> d -> e;", "%a = %b-- > %c-->d->e;"),
        ("%a=%b+++%c;", "%a = %b++ + %c;"),
        ("%a=%c?$a::b :A::f();", "%a = %c ? $a::b : A::f();"),
        ("%a=!$b$=$c&&%d!$=~ 1;", "%a = !$b $= $c && %d !$= ~1;"),
        ("%a=%o.foreach$=1 . e5;", "%a = %o.foreach $= 1.e5;"),
        ("%a=0X1f SPC.50@1E+3@'a  b'@\"\t\";", "%a = 0X1f SPC .50 @ 1E+3 @ 'a  b' @ \"\t\";"),
        ("%o.v={1,-2};", "%o.v = { 1, -2 };"),
        ("%a=1/ /**/2;", "%a = 1 / /**/ 2;"),
    ] {
        formats(source, &format!("{expected}\n"));
    }
}

#[test]
fn later_lines_of_a_statement_keep_their_relation_to_the_first() {
    formats(
        r#"
function f()
{
	if( g( 1,
	       2 ) &&
	    %b )
		show( "a",
			"b"
			);
	%text="a"
	     @"b" @
	"c";
	%long  =  first()
	      SPC second();
	if(%a ||
	  %b) {}
}"#,
        r#"
function f()
{
   if (g(1,
         2) &&
       %b)
      show("a",
         "b"
      );
   %text = "a"
         @ "b" @
      "c";
   %long = first()
       SPC second();
   if (%a ||
       %b) {}
}
"#,
    );
}

#[test]
fn what_the_author_aligned_stays_aligned() {
    formats(
        "
new A()
{
\tsize\t\t= 1;
\tcolors[0,1] = -2;    // first
\tx           =  3*4;  // second
\t                     // and more

\tother = 4;
\tlone    = 5;     // alone
};
add( \"a\",    1 );
add( \"long\", 2 );
",
        "
new A()
{
   size         = 1;
   colors[0, 1] = -2;     // first
   x            =  3 * 4; // second
                          // and more

   other = 4;
   lone = 5; // alone
};
add(\"a\",    1);
add(\"long\", 2);
",
    );
    stays("%a = \"é\";   // one\n%b = \"two\"; // two\n");
    let windows_1252 = b"%a = \"\xA9\";   // one\n%b = \"two\"; // two\n";
    assert_eq!(format(windows_1252, Options::default()).unwrap(), windows_1252);
}

#[test]
fn empty_lines_and_line_ends_stay() {
    for end in ["\n", "\r\n", "\r"] {
        let source = " \n\nif (%a) {  \n\t\n\n\n f(); g(); }\n\n".replace('\n', end);
        let expected = "\n\nif (%a)\n{\n\n\n\n   f();\n   g();\n}\n\n".replace('\n', end);
        assert_eq!(lossy_text(&format(source.as_bytes(), Options::default()).unwrap()), expected);
    }
    formats("a();\r\nb();c();\nd();\r\t\ne();", "a();\r\nb();\r\nc();\nd();\r \ne();\n");
    stays("");
    formats("  ", "");
}

#[test]
fn a_script_with_an_error_is_refused() {
    let refusal = |source: &str| format(source.as_bytes(), Options::default()).unwrap_err();
    for source in ["f();\n%a %b;", "f();\n%a = 1 .5;", "f();\n/* open", "f();\ng(\0);"] {
        assert!(matches!(refusal(source), FormatError::Syntax { line: 2, .. }), "{source}");
    }
    assert!(refusal("\n\nf(").to_string().starts_with("syntax error on line 3: "));
    assert_eq!(refusal("using System;\nclass A {}"), FormatError::CSharp);
    let too_deep = refusal(&"if (1) ".repeat(5_000));
    assert!(matches!(too_deep, FormatError::Syntax { error, .. } if error.kind == SyntaxErrorKind::TooDeep));
}

#[test]
fn deep_and_long_code_gives_a_result_of_proportional_size() {
    for source in [
        "if (1) {".repeat(2_000) + &"f();".repeat(2_000) + &"}".repeat(2_000),
        format!("%a = {}1{};", "(\n".repeat(2_000), "\n)".repeat(2_000)),
        format!("f({}1);", "1,  /**/ /**/\n // a;\n".repeat(10_000)),
        format!("if (1) f();{}", " else if (1) f();".repeat(10_000)),
    ] {
        let formatted = format(source.as_bytes(), Options::default()).unwrap();
        assert!(formatted.len() < 50 * source.len());
        assert_eq!(format(&formatted, Options::default()).unwrap(), formatted);
    }
}
