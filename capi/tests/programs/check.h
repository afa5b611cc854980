// What the test programs share. Each is valid as both C and C++, and prints "passed" if it does.

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "tscript.h"

static tscript_vm *vm;
// Every line that has been printed since the interpreter was opened or `printed` was last called.
static char output[1 << 16];

static inline void fail_at(int line, const char *what, const char *found) {
    const tscript_error *error = tscript_last_error(vm);
    printf("line %d: %s\nfound: %s\n", line, what, found);
    printf("last error: %s\noutput: %s\n", error ? error->message : "", output);
    exit(1);
}

static inline void check_text(int line, const char *found, const char *wanted) {
    if (strcmp(found, wanted) != 0) fail_at(line, wanted, found);
}

static inline void check_error(int line, tscript_status status, tscript_status wanted, const char *words) {
    const tscript_error *error = tscript_last_error(vm);
    const bool matches = status == wanted && error && error->status == wanted && strstr(error->message, words);
    if (!matches) fail_at(line, words, "");
}

#define CHECK(condition) ((condition) ? (void)0 : fail_at(__LINE__, #condition, "false"))
#define CHECK_OK(call) CHECK((call) == TSCRIPT_OK)
#define CHECK_TEXT(found, wanted) check_text(__LINE__, found, wanted)
#define CHECK_ERROR(call, status, words) check_error(__LINE__, call, status, words)
#define CHECK_VALUE(code, wanted) (CHECK_OK(run(code)), CHECK_TEXT(tscript_result(vm), wanted))

#define ZEROED(type, name) type name; memset(&name, 0, sizeof name)
#define SIZED(type, name) ZEROED(type, name); name.size = sizeof name
#define HOOK(name) static tscript_status name(tscript_vm *own, void *user, tscript_object object)

static inline void record(void *user, uint32_t level, const char *line) {
    const size_t used = strlen(output);
    snprintf(output + used, sizeof output - used, "%s\n", line);
}

// Returns whether the output has these words, and empties it if it does.
static inline bool printed(const char *words) {
    if (!strstr(output, words)) return false;
    *output = 0;
    return true;
}

static inline void close_vm(void) {
    CHECK_OK(tscript_free(vm));
    vm = NULL;
    *output = 0;
}

static inline tscript_options recording(void) {
    ZEROED(tscript_options, options);
    options.print = record;
    return options;
}

static inline tscript_status open_with(tscript_settings settings) {
    const tscript_options options = recording();
    if (!settings.options) settings.options = &options;
    close_vm();
    return tscript_open(&settings, &vm);
}

static inline void open_plain(void) {
    SIZED(tscript_settings, settings);
    CHECK_OK(open_with(settings));
}

static inline tscript_status run(const char *code) { return tscript_eval(vm, code, TSCRIPT_TO_END); }

static inline tscript_status run_file(const char *path, const char *code) {
    return tscript_exec_bytes(vm, path, code, strlen(code), TSCRIPT_TO_END);
}

static inline tscript_definition definition_of(const char *signature, tscript_hook native) {
    SIZED(tscript_definition, definition);
    definition.signature = signature;
    definition.max_args = TSCRIPT_ANY_ARGS;
    definition.native = native;
    return definition;
}

static inline void define(const char *signature, tscript_hook native) {
    const tscript_definition definition = definition_of(signature, native);
    CHECK_OK(tscript_define(vm, &definition));
}

static inline tscript_status wrap(const char *signature, tscript_hook native) {
    const tscript_definition definition = definition_of(signature, native);
    return tscript_wrap(vm, &definition);
}

static inline int passed(void) {
    close_vm();
    puts("passed");
    return 0;
}
