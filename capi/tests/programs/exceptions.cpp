// Tests tscript.hpp. With an argument, the program lets an exception leave a native, which must abort it.

#include <stdexcept>

#include "check.h"
#include "tscript.hpp"

HOOK(unguarded) { throw std::runtime_error("escaped"); }

int main(int argc, char **) {
    open_plain();
    if (argc > 1) {
        define("unguarded()", unguarded);
        try {
            run("unguarded();");
        } catch (...) {
        }
        return passed();
    }

    const auto calls = std::make_shared<int>(0);
    CHECK_OK(tscript::define(vm, "risky(kind)", 1, 1, [calls](tscript_vm *own, tscript_object) {
        ++*calls;
        if (tscript_argument_number(own, 0) == 1) throw std::out_of_range("too far");
        if (tscript_argument_number(own, 0) == 2) throw 2;
    }));
    CHECK_OK(tscript::wrap(vm, "strlen(text)", 1, 1, [](tscript_vm *own, tscript_object) {
        tscript_call_replaced(own);
        return tscript_return_number(own, -tscript_result_number(own));
    }));
    CHECK_ERROR(run_file("a.cs", "\nrisky(1);"), TSCRIPT_ERROR_HOST, "too far");
    CHECK(tscript_last_error(vm)->line == 2);
    CHECK_ERROR(run("risky(2);"), TSCRIPT_ERROR_HOST, "no std::exception");
    CHECK_VALUE("risky(0) @ strlen(\"four\")", "-4");
    CHECK(*calls == 3 && calls.use_count() == 2);
    close_vm();
    CHECK(calls.use_count() == 1);
    return passed();
}
