// Every function of the header, used rightly and wrongly. It is C, and C++ too.

#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "tscript.h"

#define CHECK(condition) \
    do if (!(condition)) { printf("line %d: %s\n", __LINE__, #condition); exit(1); } while (0)
#define SAME(a, b) CHECK(strcmp(a, b) == 0)
#define SAYS(status_, words) \
    CHECK(tscript_last_error(vm)->status == (status_) && strstr(tscript_last_error(vm)->message, words))
#define NATIVE(name) \
    static tscript_status name(tscript_vm *own, void *user, tscript_object object, size_t argc, const char *const *argv)
#define UNUSED (void)own, (void)user, (void)object, (void)argc, (void)argv

static tscript_vm *vm;
static char last_line[256];
static uint32_t last_level;
static tscript_status status_in_print;

static void print(void *user, uint32_t level, const char *line) {
    (void)user;
    snprintf(last_line, sizeof last_line, "%s", line);
    last_level = level;
    status_in_print = tscript_eval(vm, "1", TSCRIPT_TO_END);
}

static tscript_options options(void) {
    tscript_options zero;
    memset(&zero, 0, sizeof zero);
    zero.print = print;
    return zero;
}

static void open_with(tscript_options given) {
    CHECK(tscript_free(vm) == TSCRIPT_OK);
    CHECK(tscript_new(&given, &vm) == TSCRIPT_OK);
}

static tscript_status run(const char *code) { return tscript_eval(vm, code, TSCRIPT_TO_END); }

static const char *value(const char *code) {
    CHECK(run(code) == TSCRIPT_OK);
    return tscript_result(vm);
}

static void wrong_options(void) {
    tscript_options given = options();
    given.dialect = "lua";
    CHECK(tscript_new(&given, &vm) == TSCRIPT_ERROR_USAGE);
    SAYS(TSCRIPT_ERROR_USAGE, "t3d3");
    tscript_free(vm);
    given = options();
    given.root = "no such folder";
    CHECK(tscript_new(&given, &vm) == TSCRIPT_ERROR_FILE);
    SAYS(TSCRIPT_ERROR_FILE, "no such folder");
    tscript_free(vm);
    CHECK(tscript_new(NULL, &vm) == TSCRIPT_OK && !tscript_last_error(vm));
}

static void null_pointers(void) {
    CHECK(tscript_new(NULL, NULL) == TSCRIPT_ERROR_USAGE);
    CHECK(tscript_eval(NULL, "1", TSCRIPT_TO_END) == TSCRIPT_ERROR_USAGE);
    CHECK(!*tscript_result(NULL) && !tscript_last_error(NULL) && !tscript_find(NULL, "a"));
    CHECK(tscript_free(NULL) == TSCRIPT_OK);
    tscript_interrupt(NULL);
    CHECK(run(NULL) == TSCRIPT_ERROR_USAGE);
    CHECK(tscript_call(vm, "strlen", 1, NULL, TSCRIPT_TO_END) == TSCRIPT_ERROR_USAGE);
    SAYS(TSCRIPT_ERROR_USAGE, "argv is NULL");
    CHECK(tscript_register_class(vm, NULL) == TSCRIPT_ERROR_USAGE);
    CHECK(tscript_set_global(vm, "\xff", "1") == TSCRIPT_ERROR_USAGE);
}

static void values_and_output(void) {
    tscript_options given = options();
    given.dialect = "t3d4";
    open_with(given);
    SAME(value("1 / 3"), "0.333333333");
    CHECK(tscript_set_global(vm, "$a", "2.5 caf\xe9") == TSCRIPT_OK);
    CHECK(tscript_get_global(vm, "a") == TSCRIPT_OK && tscript_result_number(vm) == 2.5);
    const char *earlier = tscript_result(vm);
    CHECK(tscript_result(vm) == earlier);
    CHECK(tscript_call(vm, "strupr", 1, &earlier, TSCRIPT_TO_END) == TSCRIPT_OK);
    SAME(tscript_result(vm), "2.5 CAF\xe9");
    run("error(\"oh\");");
    SAME(last_line, "oh");
    CHECK(last_level == TSCRIPT_LEVEL_ERROR && status_in_print == TSCRIPT_ERROR_USAGE);
    CHECK(tscript_call(vm, "nothing", 0, NULL, TSCRIPT_TO_END) == TSCRIPT_ERROR_NOT_FOUND);
    CHECK(!tscript_has_quit(vm) && run("quit();") == TSCRIPT_OK && tscript_has_quit(vm));
}

NATIVE(wrap) {
    UNUSED;
    tscript_return(own, "outer");
    return tscript_eval(own, argv[0], TSCRIPT_TO_END);
}

NATIVE(count) {
    UNUSED;
    return tscript_return_number(own, 16777216.0 + (double)argc);
}

NATIVE(free_now) {
    UNUSED;
    return tscript_free(own);
}

NATIVE(odd_status) {
    UNUSED;
    return 42;
}

static void natives(void) {
    open_with(options());
    const tscript_function functions[] = {
        {"wrap(code)", NULL, 1, 1, wrap, NULL},
        {"count(values)", NULL, 0, TSCRIPT_ANY_ARGS, count, NULL},
        {"freeNow()", NULL, 0, 0, free_now, NULL},
        {"oddStatus()", NULL, 0, 0, odd_status, NULL},
        {"broken()", NULL, 0, 0, NULL, NULL},
    };
    CHECK(tscript_register_functions(vm, functions, 5) == TSCRIPT_ERROR_USAGE);
    SAME(value("count(1)"), "16777217");
    SAME(value("wrap(\"count()\")"), "outer");
    SAME(value("wrap()"), "");
    CHECK(last_level == TSCRIPT_LEVEL_WARNING && strstr(last_line, "wrap"));
    CHECK(run("wrap(\"1 +\");") == TSCRIPT_ERROR_SYNTAX);
    CHECK(run("function again() { wrap(\"again()\"); } again();") == TSCRIPT_ERROR_LIMIT);
    CHECK(run("freeNow();") == TSCRIPT_ERROR_HOST);
    SAYS(TSCRIPT_ERROR_HOST, "cannot be freed");
    CHECK(run("oddStatus();") == TSCRIPT_ERROR_HOST);
    SAYS(TSCRIPT_ERROR_HOST, "42");
}

typedef struct { float mass; bool solid; } Shape;
typedef struct { Shape shape; int32_t slots[3]; } Crate;
static int alive, added;

static void *create(void *size) {
    alive++;
    return calloc(1, *(size_t *)size);
}

static void destroy(void *size, void *data) {
    (void)size;
    alive--;
    CHECK(run("1") == TSCRIPT_ERROR_USAGE && tscript_free(vm) == TSCRIPT_ERROR_USAGE);
    free(data);
}

static tscript_status on_add(tscript_vm *own, void *user, tscript_object object) {
    (void)user;
    added += tscript_data(own, object, "Shape") != NULL;
    return TSCRIPT_OK;
}

static void classes(void) {
    static size_t shape_size = sizeof(Shape), crate_size = sizeof(Crate);
    const tscript_field shape_fields[] = {
        {"mass", TSCRIPT_FIELD_FLOAT, offsetof(Shape, mass), 0},
        {"solid", TSCRIPT_FIELD_BOOL, offsetof(Shape, solid), 0},
    };
    const tscript_field slots = {"slot", TSCRIPT_FIELD_INT, offsetof(Crate, slots), 3};
    const tscript_class all[] = {
        {"Shape", NULL, create, destroy, on_add, NULL, shape_fields, 2, &shape_size},
        {"Crate", "Shape", create, destroy, NULL, NULL, &slots, 1, &crate_size},
        {"Barrel", "Crate", NULL, NULL, NULL, NULL, NULL, 0, NULL},
    };
    for (int i = 0; i < 3; i++) CHECK(tscript_register_class(vm, &all[i]) == TSCRIPT_OK);
    CHECK(tscript_register_class(vm, all) == TSCRIPT_ERROR_USAGE);

    run("new Barrel(B) { mass = 2.5; solid = true; slot[2] = 7; slot[3] = 8; }; new Shape(S);");
    Crate *crate = (Crate *)tscript_data(vm, tscript_find(vm, "B"), "Crate");
    CHECK(crate->shape.mass == 2.5f && crate->shape.solid && crate->slots[2] == 7);
    CHECK(alive == 2 && added == 2 && !tscript_data(vm, tscript_find(vm, "S"), "Crate"));

    Crate mine = {{1, false}, {4, 5, 6}};
    const char *fields[] = {"slot[0]", "9", "label", "mine", NULL};
    tscript_object object;
    CHECK(tscript_create(vm, "Crate", "Mine", fields, &mine, &object) == TSCRIPT_OK);
    CHECK(tscript_set_field(vm, object, "mass", "3") == TSCRIPT_OK);
    CHECK(mine.slots[0] == 9 && mine.shape.mass == 3 && alive == 2);
    CHECK(tscript_get_field(vm, object, "label") == TSCRIPT_OK);
    SAME(tscript_result(vm), "mine");
    SAME(value("Mine.slot[1]"), "5");
    CHECK(tscript_delete(vm, object) == TSCRIPT_OK && !tscript_exists(vm, object));
    CHECK(tscript_get_field(vm, object, "mass") == TSCRIPT_ERROR_NOT_FOUND);
    CHECK(tscript_create(vm, "Nothing", NULL, NULL, NULL, NULL) == TSCRIPT_ERROR_NOT_FOUND);
    open_with(options());
    CHECK(alive == 0);
}

static void *interrupt(void *target) {
    tscript_interrupt((tscript_vm *)target);
    return NULL;
}

static void stepping(void) {
    CHECK(tscript_resume(vm, 1) == TSCRIPT_ERROR_USAGE && !tscript_current_file(vm));
    CHECK(tscript_eval(vm, "while (!$stop) {} return 5;", 100) == TSCRIPT_PAUSED);
    CHECK(tscript_resume(vm, 0) == TSCRIPT_PAUSED);
    CHECK(tscript_eval(vm, "1", 100) == TSCRIPT_ERROR_USAGE);
    CHECK(run("$stop = true;") == TSCRIPT_OK && tscript_resume(vm, TSCRIPT_TO_END) == TSCRIPT_OK);
    SAME(tscript_result(vm), "5");
    CHECK(tscript_eval(vm, "while (1) {}", 100) == TSCRIPT_PAUSED && tscript_abort(vm) == TSCRIPT_OK);

    pthread_t thread;
    CHECK(pthread_create(&thread, NULL, interrupt, vm) == 0);
    CHECK(run("while (1) {}") == TSCRIPT_ERROR_INTERRUPTED);
    pthread_join(thread, NULL);
}

static void save(const char *text) {
    FILE *file = fopen("mod.cs", "w");
    CHECK(file && fputs(text, file) >= 0 && fclose(file) == 0);
}

static void sandbox(void) {
    tscript_options given = options();
    given.root = ".";
    given.file_access = TSCRIPT_FILES_READ_ONLY;
    given.forbidden = TSCRIPT_FORBID_EVAL | TSCRIPT_FORBID_OBJECTS;
    given.removed_functions = "quit strlen";
    given.max_steps = 10000;
    open_with(given);
    CHECK(run("while (1) {}") == TSCRIPT_ERROR_LIMIT);
    CHECK(run("new SimObject();") == TSCRIPT_ERROR_FORBIDDEN);
    SAME(value("isFunction(\"strlen\")"), "0");

    save("$runs++; function version() { return 1; }");
    CHECK(tscript_exec(vm, "mod.cs", TSCRIPT_TO_END) == TSCRIPT_OK);
    SAME(value("fileDelete(\"mod.cs\")"), "0");
    save("$runs++; function version() { return 2; }");
    CHECK(tscript_reload(vm, "mod.cs") == TSCRIPT_OK);
    save("\nfunction version( {");
    CHECK(tscript_reload(vm, "mod.cs") == TSCRIPT_ERROR_SYNTAX && tscript_last_error(vm)->line == 2);
    SAME(tscript_last_error(vm)->file, "mod.cs");
    SAME(value("version() SPC $runs"), "2 1");
    CHECK(tscript_exec(vm, "other.cs", TSCRIPT_TO_END) == TSCRIPT_ERROR_FILE);
}

int main(void) {
    wrong_options();
    null_pointers();
    values_and_output();
    natives();
    classes();
    stepping();
    sandbox();
    tscript_free(vm);
    puts("passed");
    return 0;
}
