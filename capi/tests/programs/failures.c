// Tests that the message of tscript_fail is never lost, and that the last error can be cleared.

#include "check.h"

HOOK(fine) { return TSCRIPT_OK; }
HOOK(fails) { return tscript_fail(own, "the message"); }
HOOK(fails_otherwise) { return tscript_fail(own, "another failure"); }

HOOK(then_runs) {
    const tscript_status status = tscript_fail(own, "the message");
    tscript_eval(own, tscript_argument_text(own, 0), TSCRIPT_TO_END);
    return status;
}

HOOK(then_returns) {
    tscript_fail(own, "the message");
    return (tscript_status)tscript_argument_number(own, 0);
}

HOOK(then_passes_on) {
    tscript_fail(own, "the message");
    return tscript_eval(own, "1 +", TSCRIPT_TO_END);
}

HOOK(passes_on_after_cleanup) {
    const tscript_status status = tscript_eval(own, "fails();", TSCRIPT_TO_END);
    tscript_eval(own, "fine();", TSCRIPT_TO_END);
    tscript_delete(own, 999999);
    return status;
}

HOOK(passes_on_wrongly) { return tscript_eval(own, "fails();", TSCRIPT_TO_END) < 0 ? -1 : TSCRIPT_OK; }

HOOK(withdraws) {
    tscript_fail(own, "the message");
    tscript_clear_error(own);
    return TSCRIPT_OK;
}

#define CHECK_MESSAGE(call) CHECK_ERROR(call, TSCRIPT_ERROR_HOST, "the message")

static void in_natives(void) {
    define("fine()", fine);
    define("fails()", fails);
    define("failsOtherwise()", fails_otherwise);
    define("thenRuns(code)", then_runs);
    define("thenReturns(status)", then_returns);
    define("thenPassesOn()", then_passes_on);
    define("passesOnAfterCleanup()", passes_on_after_cleanup);
    define("passesOnWrongly()", passes_on_wrongly);
    define("withdraws()", withdraws);

    CHECK_MESSAGE(run("thenRuns(\"fine();\");"));
    CHECK_MESSAGE(run("thenRuns(\"1 +\");"));
    CHECK_MESSAGE(run("thenRuns(\"failsOtherwise();\");"));
    CHECK_MESSAGE(run("thenReturns(-5);"));
    CHECK_MESSAGE(run("thenReturns(1);"));
    CHECK_MESSAGE(run("passesOnAfterCleanup();"));
    CHECK_MESSAGE(run("passesOnWrongly();"));
    CHECK(!*output);

    CHECK(run_file("a.cs", "\nthenReturns(0);") == TSCRIPT_OK && printed("a.cs:2: the message"));
    CHECK(run("thenPassesOn();") == TSCRIPT_ERROR_SYNTAX && printed("the message"));
    CHECK(run("withdraws();") == TSCRIPT_OK && !*output);
}

static void through_scripts(void) {
    CHECK_MESSAGE(tscript_call(vm, "fails", 0, NULL, TSCRIPT_TO_END));
    CHECK_MESSAGE(run("eval(\"fails();\");"));
    CHECK_MESSAGE(run("call(\"fails\");"));
    CHECK_MESSAGE(run("for (%i = 0; %i < 5000; %i++) if (%i < 4999) fine(); else fails();"));
    CHECK_MESSAGE(run("function Bad::onAdd() { fails(); } new ScriptObject(Bad);"));
    CHECK_MESSAGE(run("function Worse::onRemove() { fails(); } new SimGroup() { new ScriptObject(Worse); }.delete();"));
    CHECK_OK(run("schedule(1, 0, fails);"));
    CHECK_MESSAGE(tscript_advance(vm, 1, TSCRIPT_TO_END));
    CHECK(tscript_eval(vm, "for (%i = 0; %i < 100; %i++) {} fails();", 10) == TSCRIPT_PAUSED);
    CHECK_MESSAGE(tscript_resume(vm, TSCRIPT_TO_END));
    CHECK_MESSAGE(run_file("b.cs", "function f() {\nfails();\n}\nf();"));
    CHECK(tscript_last_error(vm)->line == 2 && strstr(tscript_last_error(vm)->backtrace, "f at b.cs:2"));
}

static void *create_fails(void *user) {
    tscript_fail(vm, "the message");
    return NULL;
}

static void *create(void *user) { return malloc(1); }

static void destroy_fails(void *user, void *data) {
    free(data);
    tscript_fail(vm, "the message");
}

HOOK(never) {
    CHECK(!"a hook ran for an object that has no data");
    return TSCRIPT_OK;
}

static void in_classes(void) {
    const tscript_class classes[] = {
        {"NoAdd", NULL, NULL, NULL, fails, NULL, NULL, 0, NULL},
        {"NoRemove", NULL, NULL, NULL, NULL, fails, NULL, 0, NULL},
        {"NoCreate", NULL, create_fails, NULL, never, never, NULL, 0, NULL},
        {"NoDestroy", NULL, create, destroy_fails, NULL, NULL, NULL, 0, NULL},
    };
    for (int i = 0; i < 4; i++) CHECK_OK(tscript_register_class(vm, &classes[i]));
    CHECK_MESSAGE(tscript_create(vm, "NoAdd", NULL, NULL, NULL, NULL));
    CHECK_MESSAGE(run("new NoRemove().delete();"));
    CHECK_MESSAGE(tscript_create(vm, "NoCreate", "Ghost", NULL, NULL, NULL));
    CHECK(!tscript_find(vm, "Ghost") && printed("the message"));
    CHECK_VALUE("return new NoCreate();", "0");
    CHECK(printed("the message"));
    CHECK(run("new NoDestroy().delete(); fine();") == TSCRIPT_OK && printed("the message"));
}

static void print_fails(void *user, uint32_t level, const char *line) {
    record(user, level, line);
    tscript_fail(vm, "the message");
}

static void in_output(void) {
    tscript_options options = recording();
    options.print = print_fails;
    close_vm();
    CHECK_OK(tscript_new(&options, &vm));
    CHECK_OK(run("echo(1);"));
    CHECK_TEXT(output, "1\nwarning: the message\n");
}

static void clearing(void) {
    open_plain();
    CHECK(run("1 +") == TSCRIPT_ERROR_SYNTAX);
    CHECK(run("1") == TSCRIPT_OK && tscript_last_error(vm)->status == TSCRIPT_ERROR_SYNTAX);
    tscript_clear_error(vm);
    CHECK(!tscript_last_error(vm));
    CHECK_MESSAGE(tscript_fail(vm, "the message"));
    tscript_clear_error(NULL);
}

int main(void) {
    open_plain();
    in_natives();
    through_scripts();
    in_classes();
    in_output();
    clearing();
    return passed();
}
