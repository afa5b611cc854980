// Calls through handles, and the texts of a native's arguments.

#include "check.h"

static tscript_status call(const tscript_handle *handle, tscript_object object, double number) {
    return tscript_call_handle(vm, handle, object, 1, NULL, &number, TSCRIPT_TO_END);
}

static void functions(void) {
    const tscript_handle *same = tscript_function_handle(vm, "Rules::same");
    CHECK(same && same == tscript_function_handle(vm, "Rules::same") && !tscript_handle_is_defined(vm, same, 0));
    CHECK_ERROR(call(same, 0, 1), TSCRIPT_ERROR_NOT_FOUND, "Rules::same");
    CHECK_OK(run("function Rules::same(%a, %b) { return %a @ %b; }"));
    CHECK(tscript_handle_is_defined(vm, same, 0));

    const double numbers[] = {0, -7, 0.5, 2147483647.0, -2147483648.0, 4294967295.0};
    const char *const shown[] = {"0", "-7", "0.5", "2147483647", "-2147483648", "4294967295"};
    for (int i = 0; i < 60; i++) {
        CHECK_OK(call(same, 0, numbers[i % 6]));
        CHECK_TEXT(tscript_result(vm), shown[i % 6]);
    }

    // An argument may be the result that the call replaces.
    CHECK_OK(run("return \"a text that is not stored inline \";"));
    const char *texts[] = {tscript_result(vm), NULL};
    CHECK_OK(tscript_call_handle(vm, same, 0, 2, texts, numbers, TSCRIPT_TO_END));
    CHECK_TEXT(tscript_result(vm), "a text that is not stored inline -7");
    texts[0] = "a";
    CHECK_ERROR(tscript_call_handle(vm, same, 0, 2, texts, NULL, TSCRIPT_TO_END), TSCRIPT_ERROR_USAGE, "argument 1");

    CHECK_OK(run("function Rules::same(%n) { for (%i = 0; %i < %n; %i++) {} return %i; }"));
    const double turns = 1000;
    CHECK(tscript_call_handle(vm, same, 0, 1, NULL, &turns, 10) == TSCRIPT_PAUSED);
    CHECK(call(same, 0, 3) == TSCRIPT_OK && tscript_result_number(vm) == 3);
    CHECK(tscript_resume(vm, 100000) == TSCRIPT_OK && tscript_result_number(vm) == 1000);
}

static void methods(void) {
    const tscript_handle *hit = tscript_function_handle(vm, "hit");
    CHECK_OK(run("function Ogre::hit(%this, %n) { return %this.health -= %n; }"
                 "new ScriptObject(Ogre) { health = 50; }; new ScriptObject(Rock);"));
    const tscript_object ogre = tscript_find(vm, "Ogre"), rock = tscript_find(vm, "Rock");
    CHECK(tscript_handle_is_defined(vm, hit, ogre) && !tscript_handle_is_defined(vm, hit, rock));
    CHECK(call(hit, ogre, 8) == TSCRIPT_OK && tscript_result_number(vm) == 42);
    CHECK_ERROR(call(hit, rock, 8), TSCRIPT_ERROR_NOT_FOUND, "no method `hit`");
    CHECK_OK(tscript_delete(vm, ogre));
    CHECK(!tscript_handle_is_defined(vm, hit, ogre));
    CHECK_ERROR(call(hit, ogre, 8), TSCRIPT_ERROR_NOT_FOUND, "there is no object");
}

static void misuse(void) {
    tscript_vm *other;
    CHECK_OK(tscript_new(NULL, &other));
    const tscript_handle *foreign = tscript_function_handle(other, "strlen");
    CHECK_ERROR(call(foreign, 0, 1), TSCRIPT_ERROR_USAGE, "another interpreter");
    CHECK(tscript_handle_is_defined(other, foreign, 0) && !tscript_handle_is_defined(vm, foreign, 0));
    CHECK_OK(tscript_free(other));
    CHECK_ERROR(call(NULL, 0, 1), TSCRIPT_ERROR_USAGE, "the handle is NULL");
    CHECK(!tscript_function_handle(vm, NULL) && !tscript_function_handle(vm, "\xff"));
    CHECK(!tscript_function_handle(NULL, "strlen"));
}

// Takes the texts of its arguments, calls itself with others, and then returns the first texts joined.
HOOK(join) {
    const char *texts[8];
    const size_t count = tscript_argument_count(own);
    for (size_t i = 0; i < count; i++) texts[i] = tscript_argument_text(own, i);
    if (*texts[0] == 'a') CHECK_OK(run("join(x, x, x, x, x, strrepeat(x, 100));"));
    char joined[512] = "";
    for (size_t i = 0; i < count; i++) {
        CHECK(tscript_argument_text(own, i) == texts[i]);
        strcat(joined, texts[i]);
    }
    return tscript_return(own, joined);
}

static void argument_texts(void) {
    define("join(texts)", join);
    CHECK_VALUE("join(a, 1, \"\", 0.5, e, 2 * 3)", "a10.5e6");
    CHECK_OK(run("%long = strrepeat(b, 63); %same = true;"
                 "for (%i = 0; %i < 3; %i++) { %same &= join(a, %long) $= (a @ %long); %long = %long @ %i; }"));
    CHECK_VALUE("%same", "1");
    CHECK_OK(run("for (%i = 0; %i < 18; %i++) { %t = getSubStr(bcdefghijklmnopqrs, 0, %i);"
                 "%same &= !strcmp(join(a, %t, 1, 2, %t), a @ %t @ 12 @ %t); }"));
    CHECK_VALUE("%same", "1");
}

// Sets each argument as its result in turn, as a number if it is not 0.
HOOK(last) {
    for (size_t i = 0; i < tscript_argument_count(own); i++) {
        const double number = tscript_argument_number(own, i);
        CHECK_OK(number ? tscript_return_number(own, number) : tscript_return(own, tscript_argument_text(own, i)));
    }
    return TSCRIPT_OK;
}

HOOK(negated) { return tscript_return_number(own, -tscript_argument_number(own, 0)); }

static void results(void) {
    define("last(values)", last);
    define("negated(number)", negated);
    CHECK_VALUE("last() @ last(1, 2) SPC last(3, \"a text on the heap\")", "2 a text on the heap");
    CHECK_VALUE("last(\"a text on the heap\", 2.5) SPC last(\"a text on the heap\", 4, b)", "2.5 b");
    CHECK_VALUE("negated(0) SPC negated(\"-9999999\") SPC negated(\"20000001\")", "0 9999999 -20000001");
}

int main(void) {
    open_plain();
    functions();
    methods();
    misuse();
    argument_texts();
    results();
    return passed();
}
