// Tests natives that read their own arguments, wrappers, stubs, fallbacks, globals, calls and events.

#include "check.h"

HOOK(sum) {
    double total = 0;
    for (size_t i = 0; i <= tscript_argument_count(own); i++) total += tscript_argument_number(own, i);
    return tscript_return_number(own, total);
}

HOOK(describe) {
    const char *first = tscript_argument_text(own, 0);
    CHECK_OK(run("sum(7, 8)"));
    char text[128];
    snprintf(text, sizeof text, "%s|%d|%d|%s", first, tscript_argument_bool(own, 1),
             tscript_argument_object(own, 2) == tscript_find(own, "RootGroup"), tscript_argument_text(own, 3));
    return tscript_return(own, text);
}

HOOK(flip) {
    float vector[3];
    tscript_argument_vector(own, 0, vector);
    vector[2] = -vector[2];
    return tscript_return_vector(own, vector);
}

HOOK(evaluate) {
    const tscript_status status = run(tscript_argument_text(own, 0));
    return status < 0 ? status : tscript_return_result(own);
}

static tscript_status second(tscript_vm *own, void *user, tscript_object object, size_t argc, const char *const *argv) {
    return tscript_return_number(own, tscript_argument_number(own, 1));
}

static void arguments(void) {
    define("sum(numbers)", sum);
    define("describe(text, truth, object)", describe);
    define("flip(vector)", flip);
    define("evaluate(code)", evaluate);
    CHECK_VALUE("sum(1.5, \"2 apples\", \"none\")", "3.5");
    CHECK_VALUE("sum(\"16777217\", 2)", "16777219");
    CHECK_VALUE("describe(1 / 4, \"TRUE\", RootGroup)", "0.25|1|1|");
    CHECK_VALUE("evaluate(\"flip(\\\"1 2.5 3\\\")\")", "1 2.5 -3");
    float vector[3];
    tscript_result_vector(vm, vector);
    CHECK(vector[1] == 2.5f && vector[2] == -3 && tscript_result_bool(vm));
    CHECK(!tscript_argument_count(vm) && !*tscript_argument_text(vm, 0) && !tscript_argument_number(NULL, 0));

    const tscript_function released = {"second(a, b)", NULL, 0, 2, second, NULL};
    CHECK_OK(tscript_register_functions(vm, &released, 1));
    CHECK_VALUE("second(1, \"2.5x\") SPC second(1)", "2.5 0");
}

static void count_release(void *count) { ++*(int *)count; }

static void releasing(void) {
    static int released;
    tscript_definition definition = definition_of("pair(a, b)", sum);
    definition.min_args = definition.max_args = 2;
    definition.user = &released;
    definition.release = count_release;
    CHECK(tscript_define(vm, &definition) == TSCRIPT_OK && released == 0);
    CHECK_VALUE("pair(1)", "");
    CHECK(printed("cannot take 1 arguments"));
    CHECK(tscript_define(vm, &definition) == TSCRIPT_OK && released == 1);
    definition.signature = "no name";
    CHECK_ERROR(tscript_define(vm, &definition), TSCRIPT_ERROR_USAGE, "no name");
    CHECK(released == 2 && tscript_define(NULL, &definition) == TSCRIPT_ERROR_USAGE && released == 3);
    open_plain();
    CHECK(released == 4);
}

HOOK(passes_on) { return tscript_call_replaced(own); }

HOOK(adds_one) {
    const tscript_status status = tscript_call_replaced(own);
    return status < 0 ? status : tscript_return_number(own, tscript_result_number(own) + 1);
}

HOOK(from_two) {
    const char *texts[] = {tscript_argument_text(own, 0), NULL, NULL};
    const double numbers[] = {0, 2, 3};
    return tscript_call_replaced_with(own, 3, texts, numbers);
}

static void wrappers(void) {
    CHECK(wrap("strlen(text)", adds_one) == TSCRIPT_OK && wrap("strlen(text)", adds_one) == TSCRIPT_OK);
    CHECK_VALUE("strlen(\"four\")", "6");
    CHECK_OK(wrap("getSubStr(text)", from_two));
    CHECK_VALUE("getSubStr(\"abcdefg\")", "cde");
    CHECK_OK(wrap("SimGroup::getCount()", adds_one));
    CHECK_VALUE("new SimGroup(G) { new SimObject(); }; new SimSet(S); return G.getCount() SPC S.getCount();", "2 0");
    CHECK_OK(run("function SimObject::area(%this, %height) { return %this.width * %height; }"
                 "function ScriptObject::area(%this, %height) { return 2 * Parent::area(%this, %height); }"));
    CHECK_OK(wrap("ScriptObject::area(height)", adds_one));
    CHECK_VALUE("return new ScriptObject() { width = 3; }.area(4);", "25");
    CHECK_ERROR(wrap("misspelt()", passes_on), TSCRIPT_ERROR_NOT_FOUND, "misspelt");
    define("alone()", passes_on);
    CHECK_ERROR(run("alone();"), TSCRIPT_ERROR_HOST, "tscript_wrap");
}

static tscript_status unknown_function(tscript_vm *own, void *user, tscript_object object, const char *space,
                                       const char *name) {
    if (strcmp(name, "unwanted") == 0) return tscript_decline(own);
    char text[128];
    snprintf(text, sizeof text, "%s|%d|%s|%s|%s", (const char *)user, object != 0, space, name,
             tscript_argument_text(own, 0));
    return tscript_return(own, text);
}

static tscript_status unknown_class(tscript_vm *own, void *user, const char *name) {
    if (strcmp(name, "Ship") != 0) return tscript_fail(own, name);
    const tscript_class ship = {name, "SimGroup", NULL, NULL, NULL, NULL, NULL, 0, NULL};
    return tscript_register_class(own, &ship);
}

HOOK(declines) { return tscript_decline(own); }

static void stubs_and_fallbacks(void) {
    open_plain();
    const tscript_function stubs[] = {
        {"strlen(a, b)", NULL, 0, 2, second, NULL},
        {"getPing(a, b)", NULL, 0, 2, second, NULL},
        {"getLag(a, b)", NULL, 0, 2, second, NULL},
    };
    CHECK_OK(tscript_register_stubs(vm, stubs, 2));
    CHECK_VALUE("strlen(\"four\") SPC getPing(1, 2)", "4 2");
    CHECK_OK(tscript_register_stub_class(vm, "SimSet", NULL));
    CHECK_OK(tscript_register_stub_class(vm, "Fleet", "SimSet"));
    CHECK_VALUE("return new Fleet().getCount();", "0");

    static char tag[] = "mine";
    CHECK_OK(tscript_on_unknown_function(vm, unknown_function, tag));
    CHECK_OK(tscript_on_unknown_class(vm, unknown_class, NULL));
    CHECK(tscript_register_stubs(vm, stubs, 3) == TSCRIPT_OK && !tscript_has_function(vm, "getLag"));
    CHECK(tscript_register_stub_class(vm, "Boat", NULL) == TSCRIPT_OK && !tscript_has_class(vm, "Boat"));
    CHECK_VALUE("Net::getLag(5)", "mine|0|Net|getLag|5");
    CHECK_VALUE("return new Ship().sail(\"west\");", "mine|1||sail|west");
    CHECK(!*output && run("unwanted();") == TSCRIPT_OK && printed("unwanted"));
    CHECK_ERROR(run("new Raft();"), TSCRIPT_ERROR_HOST, "Raft");
    CHECK_ERROR(tscript_on_unknown_class(vm, NULL, NULL), TSCRIPT_ERROR_USAGE, "NULL");
    define("declines()", declines);
    CHECK_ERROR(run("declines();"), TSCRIPT_ERROR_HOST, "tscript_decline");
}

static const char *get_title(void *title, void *data, size_t index) { return (const char *)title; }

static void set_title(void *title, void *data, size_t index, const char *text) {
    if (strlen(text) < 8) strcpy((char *)title, text);
    else tscript_fail(vm, "the title is too long");
}

static void globals(void) {
    open_plain();
    static int32_t lives = 3;
    static float gravity = 9.5f, wind[3];
    static bool is_paused;
    CHECK_OK(tscript_bind_global(vm, "$lives", TSCRIPT_FIELD_INT, &lives));
    CHECK_OK(tscript_bind_global(vm, "World::gravity", TSCRIPT_FIELD_FLOAT, &gravity));
    CHECK_OK(tscript_bind_global(vm, "wind", TSCRIPT_FIELD_VECTOR, wind));
    CHECK_OK(tscript_bind_global(vm, "paused", TSCRIPT_FIELD_BOOL, &is_paused));
    CHECK_OK(run("$lives--; $World::gravity *= 2; $wind = \"1 2 3\"; $paused = true;"));
    CHECK(lives == 2 && gravity == 19 && wind[2] == 3 && is_paused);
    CHECK(run("$lives = \"many\";") == TSCRIPT_OK && lives == 2 && printed("$lives"));
    CHECK(tscript_set_global_number(vm, "lives", 16777217) == TSCRIPT_OK && lives == 16777217);
    CHECK_ERROR(tscript_bind_global(vm, "a", 99, &lives), TSCRIPT_ERROR_USAGE, "99");
    CHECK_ERROR(tscript_bind_global(vm, "a", TSCRIPT_FIELD_INT, NULL), TSCRIPT_ERROR_USAGE, "NULL");

    static char title[8] = "Vault";
    SIZED(tscript_property, property);
    property.name = "$title";
    property.user = title;
    property.get_text = get_title;
    CHECK_ERROR(tscript_bind_property(vm, &property), TSCRIPT_ERROR_USAGE, "set_text");
    property.set_text = set_title;
    CHECK_OK(tscript_bind_property(vm, &property));
    CHECK_VALUE("$title = $title SPC 2; $title = $title SPC 3; return $title;", "Vault 2");
    CHECK(printed("the title is too long"));
}

static void calls(void) {
    CHECK_OK(run("function join(%a, %b) { return %a @ \"|\" @ %b; } new ScriptObject(Box);"
                 "function Box::put(%this, %a, %b) { return %this.got = join(%a, %b); }"));
    const double numbers[] = {16777217, 0.5};
    const char *texts[] = {NULL, "text"};
    const tscript_object box = tscript_find(vm, "Box");
    CHECK_OK(tscript_call_numbers(vm, "join", 2, numbers, TSCRIPT_TO_END));
    CHECK_TEXT(tscript_result(vm), "16777217|0.5");
    CHECK_OK(tscript_call_method_numbers(vm, box, "put", 1, numbers + 1, TSCRIPT_TO_END));
    CHECK_TEXT(tscript_result(vm), "0.5|");

    CHECK_OK(tscript_call_method(vm, box, "put", 1, texts + 1, TSCRIPT_TO_END));
    CHECK_TEXT(tscript_result(vm), "text|");

    tscript_invocation call = {sizeof call, "put", box, 2, texts, numbers};
    CHECK_OK(tscript_callback(vm, &call, TSCRIPT_TO_END));
    CHECK_TEXT(tscript_result(vm), "16777217|text");
    call.name = "onMissing";
    CHECK(tscript_callback(vm, &call, TSCRIPT_TO_END) == TSCRIPT_OK && !*tscript_result(vm));
    CHECK_ERROR(tscript_invoke(vm, &call, TSCRIPT_TO_END), TSCRIPT_ERROR_NOT_FOUND, "onMissing");
    CHECK(tscript_has_method(vm, box, "put") && !tscript_has_method(vm, box, "onMissing"));
    call.numbers = NULL;
    CHECK_ERROR(tscript_invoke(vm, &call, TSCRIPT_TO_END), TSCRIPT_ERROR_USAGE, "argument 0");
}

static tscript_status tick(tscript_vm *own, void *count) {
    return ++*(int *)count < 3 ? tscript_schedule_tick(own, 10, tick, count) : TSCRIPT_OK;
}

static void events(void) {
    const char *text = "due";
    const tscript_invocation call = {sizeof call, "echo", 0, 1, &text, NULL};
    tscript_event kept, cancelled;
    CHECK(tscript_next_event(vm) == TSCRIPT_NEVER);
    CHECK(tscript_schedule(vm, 50, &call, &kept) == TSCRIPT_OK);
    CHECK(tscript_schedule(vm, 20, &call, &cancelled) == TSCRIPT_OK);
    CHECK(tscript_next_event(vm) == 20 && tscript_cancel(vm, cancelled) && !tscript_cancel(vm, cancelled));
    int ticks = 0;
    CHECK_OK(tscript_schedule_tick(vm, 10, tick, &ticks));
    CHECK(tscript_advance(vm, 49, TSCRIPT_TO_END) == TSCRIPT_OK && ticks == 3 && !*output && tscript_time(vm) == 49);
    CHECK(tscript_advance(vm, 1, TSCRIPT_TO_END) == TSCRIPT_OK && printed("due") && !tscript_cancel(vm, kept));

    CHECK(run("quitWithStatus(3);") == TSCRIPT_OK && tscript_quit_status(vm) == 3);
    CHECK(tscript_clear_quit(vm) == TSCRIPT_OK && !tscript_has_quit(vm));
}

int main(void) {
    open_plain();
    arguments();
    releasing();
    wrappers();
    stubs_and_fallbacks();
    globals();
    calls();
    events();
    return passed();
}
