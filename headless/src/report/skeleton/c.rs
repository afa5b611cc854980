//! Writes a skeleton as a C file.

use std::collections::HashSet;
use std::fmt::Write;

use super::parameters::{Parameter, Type};
use super::{Answer, Skeleton, Stub};

const HEADER: &str = r#"// The natives that this game uses, for the C API of tscript. This file compiles as C99 and as C++.
//
// To write a native, change the word STUB before its name to NATIVE, and fill in its body.
//
// Call `register_natives` on the interpreter of a game, before it boots. A STUB keeps its stand-in
// or its model there, so that its body does not run, and a NATIVE replaces it. On a bare
// interpreter, each STUB is registered too.
//
// The names and types of the parameters are inferred from the game's calls: check them. An
// argument that is left out reads as "" or as 0.

#include <stdbool.h>
#include <stddef.h>
#include <stdio.h>
#include <stdlib.h>

#include "tscript.h"

// The bodies do not use their parameters yet.
#if defined(__GNUC__)
#pragma GCC diagnostic ignored "-Wunused-function"
#pragma GCC diagnostic ignored "-Wunused-parameter"
#pragma GCC diagnostic ignored "-Wunused-variable"
#elif defined(_MSC_VER)
#pragma warning(disable : 4100 4189 4505)
#endif

#define DEFINE(name, stub)          \
    enum { name##_is_stub = stub }; \
    static tscript_status name(tscript_vm *vm, void *user, tscript_object self, size_t argc, const char *const *argv)
#define STUB(name) DEFINE(name, 1)
#define NATIVE(name) DEFINE(name, 0)

static void read_vector(const char *text, float *numbers, int count) {
    for (int i = 0; i < count; i++) {
        char *end;
        numbers[i] = strtof(text, &end);
        text = end;
    }
}
"#;

const FOOTER: &str = r#"    {false, {NULL, NULL, 0, 0, NULL, NULL}},
};

// Registers all of them. To give a class data, fields or hooks of its own, call
// `tscript_extend_class` afterwards.
#ifdef __cplusplus
extern "C"
#endif
tscript_status register_natives(tscript_vm *vm) {
    tscript_status status = TSCRIPT_OK;
    for (size_t i = 0; classes[i][0] && status == TSCRIPT_OK; i++)
        status = tscript_register_stub_class(vm, classes[i][0], classes[i][1]);
    for (size_t i = 0; natives[i].function.signature && status == TSCRIPT_OK; i++)
        status = (natives[i].is_stub ? tscript_register_stubs : tscript_register_functions)(vm, &natives[i].function, 1);
    return status;
}
"#;

pub(super) fn file(skeleton: &Skeleton) -> String {
    let (mut code, mut table, mut names) = (HEADER.to_owned(), String::new(), HashSet::new());
    for name in &skeleton.left_out {
        // A backslash at the end of a comment would continue it.
        _ = writeln!(code, "\n// Left out, since its name is not plain: \"{name}\"");
    }
    for (is_needed, about) in [(true, "The boot calls these."), (false, "Only code that did not run mentions these.")] {
        _ = writeln!(code, "\n// ---- {about} ----");
        for stub in skeleton.stubs.iter().filter(|stub| stub.is_needed == is_needed) {
            let mut name = format!("native_{}", stub.native).replace("::", "_");
            // `A::b` and `A_b` are different natives.
            while name.ends_with("_is_stub") || !names.insert(name.clone()) {
                name += "_2";
            }
            code += &definition(stub, &name);
            let parameters = &stub.parameters;
            let least = parameters.named.iter().filter(|parameter| !parameter.is_optional).count();
            let most =
                if parameters.takes_more { "TSCRIPT_ANY_ARGS".into() } else { parameters.named.len().to_string() };
            let signature = literal(&stub.signature());
            _ = writeln!(table, "    {{{name}_is_stub, {{{signature}, NULL, {least}, {most}, {name}, NULL}}}},");
        }
    }
    code += "\n// Each class with its parent.\nstatic const char *const classes[][2] = {\n";
    for (class, parent) in &skeleton.classes {
        _ = writeln!(code, "    {{{}, {}}},", literal(class), literal(parent));
    }
    code +=
        "    {NULL, NULL},\n};\n\n// Each native with its signature, and its least and greatest number of arguments.\n";
    code + "static const struct {\n    bool is_stub;\n    tscript_function function;\n} natives[] = {\n"
        + &table
        + FOOTER
}

fn definition(stub: &Stub, name: &str) -> String {
    let notes: String = stub.notes.iter().map(|note| format!("// {note}\n")).collect();
    let locals: String = stub.parameters.named.iter().enumerate().map(local).collect();
    let result = match &stub.result {
        Answer::Nothing => "TSCRIPT_OK".to_owned(),
        Answer::Bool(truth) => format!("tscript_return_number(vm, {truth})"),
        Answer::Int(number) | Answer::Float(number) => format!("tscript_return_number(vm, {number})"),
        Answer::Text(text) => format!("tscript_return(vm, {})", literal(text)),
    };
    format!("\n{notes}STUB({name}) {{\n{locals}    return {result};\n}}\n")
}

/// Declares the variable that holds an argument.
fn local((index, Parameter { name, kind, .. }): (usize, &Parameter)) -> String {
    let declaration = match kind {
        Type::Bool => format!("bool {name} = tscript_argument_bool(vm, {index});"),
        Type::Int => format!("int {name} = (int)tscript_argument_number(vm, {index});"),
        Type::Float => format!("float {name} = (float)tscript_argument_number(vm, {index});"),
        Type::Vector(3) => format!("float {name}[3];\n    tscript_argument_vector(vm, {index}, {name});"),
        Type::Vector(length) => {
            format!("float {name}[{length}];\n    read_vector(tscript_argument_text(vm, {index}), {name}, {length});")
        }
        Type::Object => format!("tscript_object {name} = tscript_argument_object(vm, {index});"),
        Type::Text | Type::Any => format!("const char *{name} = tscript_argument_text(vm, {index});"),
    };
    format!("    {declaration}\n")
}

/// Quotes text. A question mark is escaped because two of them can start a trigraph.
fn literal(text: &str) -> String {
    let escaped = text.bytes().map(|byte| match byte {
        b'\t' => "\\t".to_owned(),
        b'"' | b'\\' | b'?' => format!("\\{}", char::from(byte)),
        b' '..=b'~' => char::from(byte).to_string(),
        _ => format!("\\{byte:03o}"),
    });
    format!("\"{}\"", escaped.collect::<String>())
}
