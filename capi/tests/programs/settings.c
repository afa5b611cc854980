// Tests the host's files and clock, warnings, dialects, limits, and structs from older and newer headers.

#include "check.h"

// The store has the folder `Scripts` and these files, of which the last is free for a script to write.
static struct { char path[32], text[64]; } store[] = {
    {"main.cs", "exec(\"./scripts/LIB.cs\");"},
    {"Scripts/lib.cs", "function version() { return 1; }"},
    {"damaged.cs", "1;"},
    {"", ""},
};
static char made_folder[32];

static int find_file(const char *path) {
    for (int i = 0; i < 4; i++) if (strcmp(store[i].path, path) == 0) return i;
    return -1;
}

static tscript_status stat_file(tscript_vm *own, void *user, const char *path, tscript_file_info *info) {
    CHECK(info->size == sizeof *info && user == store && run("1") == TSCRIPT_ERROR_USAGE);
    if (strcmp(path, "offline.cs") == 0) return tscript_fail(own, "the disc is out");
    info->is_folder = strcmp(path, "Scripts") == 0;
    if (info->is_folder) return TSCRIPT_OK;
    if (find_file(path) < 0) return TSCRIPT_ERROR_NOT_FOUND;
    info->length = strlen(store[find_file(path)].text);
    return TSCRIPT_OK;
}

static tscript_status read_file(tscript_vm *own, void *user, const char *path, char *buffer, size_t length) {
    if (strcmp(path, "damaged.cs") == 0) return tscript_fail(own, "the checksum is wrong");
    memcpy(buffer, store[find_file(path)].text, length);
    return TSCRIPT_OK;
}

static tscript_status list_files(tscript_vm *own, void *user, const char *path, tscript_listing *listing) {
    if (strcmp(path, "Scripts") == 0) return tscript_list_entry(listing, "lib.cs", false);
    if (*path) return TSCRIPT_ERROR_NOT_FOUND;
    tscript_list_entry(listing, "main.cs", false);
    return tscript_list_entry(listing, "Scripts", true);
}

static tscript_status list_whole_paths(tscript_vm *own, void *user, const char *path, tscript_listing *listing) {
    CHECK(tscript_list_entry(listing, "Scripts/lib.cs", false) == TSCRIPT_ERROR_USAGE);
    return TSCRIPT_OK;
}

static tscript_status write_file(tscript_vm *own, void *user, const char *path, const char *bytes, size_t length) {
    snprintf(store[3].path, sizeof store[3].path, "%s", path);
    snprintf(store[3].text, sizeof store[3].text, "%.*s", (int)length, length ? bytes : "");
    return TSCRIPT_OK;
}

static tscript_status remove_file(tscript_vm *own, void *user, const char *path) {
    *store[find_file(path)].path = 0;
    return TSCRIPT_OK;
}

static tscript_status create_folder(tscript_vm *own, void *user, const char *path) {
    snprintf(made_folder, sizeof made_folder, "%s", path);
    return TSCRIPT_OK;
}

static void record_exec(void *user, const char *path) { record(user, 0, path); }

static const char SAVE[] = "%file = new FileObject(); %ok = %file.openForWrite(\"save.txt\");"
                           "%file.writeLine(\"gold\"); %file.close(); return %ok;";

static void files(void) {
    tscript_file_system system = {sizeof system, store, stat_file, read_file, list_files, NULL, NULL, NULL};
    SIZED(tscript_settings, settings);
    settings.files = &system;
    settings.on_exec = record_exec;
    CHECK_OK(open_with(settings));
    CHECK_OK(tscript_exec(vm, "main.cs", TSCRIPT_TO_END));
    CHECK(strstr(output, "main.cs\n") && printed("\nScripts/lib.cs\n"));
    strcpy(store[1].text, "function version() { return 2; }");
    CHECK_OK(tscript_reload(vm, "Scripts/lib.cs"));
    CHECK_VALUE("version() SPC findFirstFile(\"*/l*.cs\") SPC isFile(\"none.cs\")", "2 Scripts/lib.cs 0");
    CHECK_ERROR(tscript_exec(vm, "damaged.cs", TSCRIPT_TO_END), TSCRIPT_ERROR_FILE, "the checksum is wrong");
    CHECK(tscript_exec(vm, "offline.cs", TSCRIPT_TO_END) == TSCRIPT_ERROR_FILE && printed("the disc is out"));
    CHECK_VALUE(SAVE, "0");

    system.write = write_file;
    system.remove = remove_file;
    system.create_folder = create_folder;
    system.list = list_whole_paths;
    settings.max_file_bytes = 26;
    CHECK_OK(open_with(settings));
    CHECK_VALUE(SAVE, "1");
    CHECK(strcmp(store[3].path, "save.txt") == 0 && strncmp(store[3].text, "gold", 4) == 0);
    CHECK(run("fileDelete(\"save.txt\"); createPath(\"shots/\");") == TSCRIPT_OK && !*store[3].path);
    CHECK_TEXT(made_folder, "shots");
    CHECK(printed("cannot be the name of a listed file"));
    CHECK(tscript_exec(vm, "Scripts/lib.cs", TSCRIPT_TO_END) == TSCRIPT_ERROR_FILE);

    tscript_options options = recording();
    options.root = ".";
    settings.options = &options;
    CHECK_ERROR(open_with(settings), TSCRIPT_ERROR_USAGE, "both");
    settings.options = NULL;
    system.read = NULL;
    CHECK_ERROR(open_with(settings), TSCRIPT_ERROR_USAGE, "`read`");
}

static uint64_t noon_in_2001(void *user) { return 978350400000u; }
static int32_t two_hours(void *user) { return 7200; }

static void clocks(void) {
    SIZED(tscript_settings, settings);
    CHECK_OK(open_with(settings));
    CHECK_VALUE("getLocalTime()", "6 1 1 2000 00 00 00");
    settings.utc_offset = two_hours;
    CHECK_ERROR(open_with(settings), TSCRIPT_ERROR_USAGE, "`now`");
    settings.now = noon_in_2001;
    CHECK_OK(open_with(settings));
    CHECK_VALUE("getLocalTime()", "1 1 1 2001 14 00 00");
    CHECK(tscript_system_time(NULL) > noon_in_2001(NULL));
}

static void record_diagnostic(void *user, const tscript_diagnostic *warning) {
    char line[512];
    CHECK(warning->size == sizeof *warning);
    snprintf(line, sizeof line, "%u %u %s:%u:%u [%s] [%s] %s", warning->kind, warning->level, warning->file,
             warning->line, warning->column, warning->subject, warning->help, warning->message);
    record(user, 0, line);
    record(user, 0, warning->backtrace);
}

HOOK(complains) {
    CHECK_OK(tscript_resolve_path(own, "./sky.png"));
    CHECK_TEXT(tscript_result(own), "art/sky.png");
    CHECK(tscript_get_backtrace(own) == TSCRIPT_OK && strstr(tscript_result(own), "art/b.cs:1"));
    CHECK(tscript_current_line(own) == 1);
    return tscript_warn(own, "no such texture");
}

static void diagnostics(void) {
    SIZED(tscript_settings, settings);
    settings.on_diagnostic = record_diagnostic;
    CHECK_OK(open_with(settings));
    CHECK_OK(run_file("a.cs", "function f() {\n  strlem(1);\n}\nf();"));
    CHECK(strstr(output, "2 1 a.cs:2:3 [strlem] [") && strstr(output, "`strlen`") && printed("f at a.cs:2"));
    define("complains()", complains);
    CHECK(run_file("art/b.cs", "complains();") == TSCRIPT_OK && printed("0 1 art/b.cs:1:1 [] [] no such texture"));
    CHECK_ERROR(tscript_print(vm, 9, ""), TSCRIPT_ERROR_USAGE, "no level");
    CHECK(tscript_check(vm, "c.cs", "echo(1);", 8) == TSCRIPT_OK && !*output);
    CHECK(tscript_check(vm, "c.cs", "\n1 +", 4) == TSCRIPT_ERROR_SYNTAX && tscript_last_error(vm)->line == 2);
}

static void dialects(void) {
    tscript_options options = recording();
    SIZED(tscript_settings, settings);
    settings.options = &options;
    bool has_newer = false;
    for (size_t i = 0; (options.dialect = tscript_dialect_name(i)); i++) {
        CHECK_OK(open_with(settings));
        CHECK_TEXT(tscript_dialect(vm), options.dialect);
        has_newer |= strcmp(options.dialect, "blockland") == 0;
    }
    CHECK(has_newer && !tscript_dialect(NULL) && strchr(tscript_version(), '.'));
}

HOOK(works) { return tscript_spend(own, (uint64_t)tscript_argument_number(own, 0)); }
HOOK(keeps) { return tscript_set_host_memory(own, (size_t)tscript_argument_number(own, 0)); }
HOOK(nests) { return run("nests();"); }

static void limits(void) {
    tscript_options options = recording();
    options.max_memory = 4 << 20;
    SIZED(tscript_settings, settings);
    settings.options = &options;
    settings.max_total_steps = 10000000;
    settings.max_host_depth = 3;
    CHECK_OK(open_with(settings));
    define("works(steps)", works);
    define("keeps(bytes)", keeps);
    define("nests()", nests);
    CHECK_ERROR(run("nests();"), TSCRIPT_ERROR_LIMIT, "limit of 3");
    const size_t used = tscript_memory_used(vm);
    CHECK(run("keeps(500000);") == TSCRIPT_OK && tscript_memory_used(vm) > used + 400000);
    CHECK(run("keeps(0);") == TSCRIPT_OK && tscript_memory_used(vm) < used + 100000);
    CHECK(run("keeps(50000000);") == TSCRIPT_ERROR_LIMIT);

    const uint64_t steps = tscript_steps(vm);
    CHECK(run("works(5000);") == TSCRIPT_OK && tscript_steps(vm) > steps + 5000);
    CHECK(tscript_set_max_steps(vm, 1000) == TSCRIPT_OK && run("works(5000);") == TSCRIPT_ERROR_LIMIT);
    tscript_interrupt(vm);
    tscript_clear_interrupt(vm);
    CHECK(tscript_eval(vm, "while (1) {}", 100) == TSCRIPT_PAUSED && tscript_is_paused(vm));
    CHECK(tscript_abort(vm) == TSCRIPT_OK && !tscript_is_paused(vm));
    CHECK(tscript_forbid(vm, TSCRIPT_FORBID_LOOPS) == TSCRIPT_OK && run("while (0) {}") == TSCRIPT_ERROR_FORBIDDEN);
    CHECK(tscript_check(vm, "a.cs", "while (0) {}", 12) == TSCRIPT_ERROR_FORBIDDEN);
    CHECK(tscript_set_max_steps(vm, 0) == TSCRIPT_OK && run("works(50000);") == TSCRIPT_OK);
    CHECK(run("works(10000000);") == TSCRIPT_ERROR_LIMIT);
}

// Returns a copy of a struct that has exactly `size` bytes, so that valgrind sees a read beyond them.
static void *resized(const void *original, size_t size) {
    const size_t own_size = *(const size_t *)original;
    size_t *copy = (size_t *)calloc(1, size);
    memcpy(copy, original, size < own_size ? size : own_size);
    *copy = size;
    return copy;
}

static tscript_status use_settings(void *given) { return close_vm(), tscript_open((tscript_settings *)given, &vm); }
static tscript_status use_definition(void *given) { return tscript_define(vm, (tscript_definition *)given); }
static tscript_status use_invocation(void *given) {
    return tscript_invoke(vm, (tscript_invocation *)given, TSCRIPT_TO_END);
}
static tscript_status use_new_object(void *given) {
    return tscript_create_object(vm, (tscript_new_object *)given, NULL);
}
static tscript_status use_property(void *given) {
    return tscript_add_property(vm, "SimObject", (tscript_property *)given);
}

static tscript_status use_files(void *given) {
    SIZED(tscript_settings, settings);
    settings.files = (tscript_file_system *)given;
    return open_with(settings);
}

// `older_size` is the size of the struct in a header that ends before a member that `use` does not need.
static void check_sizes(const void *given, size_t older_size, tscript_status (*use)(void *)) {
    const size_t size = *(const size_t *)given;
    size_t *older = (size_t *)resized(given, older_size), *newer = (size_t *)resized(given, size + 16);
    CHECK_OK(use(older));
    CHECK_OK(use(newer));
    ((char *)newer)[size + 15] = 1;
    CHECK_ERROR(use(newer), TSCRIPT_ERROR_USAGE, "newer than this library");
    const size_t wrong[] = {0, older_size + 1, (size_t)1 << 30};
    for (int i = 0; i < 3; i++) {
        *newer = wrong[i];
        CHECK_ERROR(use(newer), TSCRIPT_ERROR_USAGE, "must be sizeof");
    }
    free(older);
    free(newer);
}

HOOK(nothing) { return TSCRIPT_OK; }

static void sizes(void) {
    SIZED(tscript_settings, settings);
    check_sizes(&settings, offsetof(tscript_settings, files), use_settings);
    const tscript_file_system system = {sizeof system, store, stat_file, read_file, NULL, NULL, NULL, NULL};
    check_sizes(&system, offsetof(tscript_file_system, list), use_files);
    const tscript_definition definition = definition_of("nothing()", nothing);
    check_sizes(&definition, offsetof(tscript_definition, user), use_definition);
    const tscript_invocation call = {sizeof call, "nothing", 0, 0, NULL, NULL};
    check_sizes(&call, offsetof(tscript_invocation, object), use_invocation);
    SIZED(tscript_new_object, object);
    object.class_name = "SimObject";
    check_sizes(&object, offsetof(tscript_new_object, name), use_new_object);
    SIZED(tscript_property, property);
    property.name = "internalName";
    property.on_set = nothing;
    check_sizes(&property, offsetof(tscript_property, user), use_property);

    // A member beyond the size is not read, even where the memory goes on.
    settings.utc_offset = two_hours;
    settings.size = offsetof(tscript_settings, utc_offset);
    CHECK_OK(use_settings(&settings));
    CHECK_ERROR(tscript_define(vm, NULL), TSCRIPT_ERROR_USAGE, "tscript_definition is NULL");
}

int main(void) {
    files();
    clocks();
    diagnostics();
    dialects();
    limits();
    sizes();
    return passed();
}
