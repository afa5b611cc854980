// Tests booting a game, which the program first writes to its working folder.

#include <sys/stat.h>

#include "check.h"

static void save(const char *path, const char *text) {
    FILE *file = fopen(path, "w");
    CHECK(file && fputs(text, file) >= 0 && fclose(file) == 0);
}

static void write_game(void) {
    CHECK(mkdir("game", 0700) == 0 && mkdir("game/tools", 0700) == 0 && mkdir("mod", 0700) == 0);
    save("game/main.cs",
         "exec(\"./colour.cs\"); exec(\"./tools/editor.cs\");\n"
         "echo($colour SPC $Game::argv1 SPC isToolBuild());\n"
         "setNetPort(28000); openVault(1);\n"
         "datablock StaticShapeData(Crate) { maxDamage = 100; };\n"
         "exec(\"./level.mis\");\n"
         "function onExit() { export(\"$colour\", \"prefs.cs\"); echo(\"bye\"); }\n"
         "schedule(100, 0, echo, \"later\");\n");
    save("game/level.mis", "new SimGroup(MissionGroup) {\n"
                           "new StaticShape(Box) { dataBlock = Crate; position = \"1 2 3\"; };\n"
                           "new Hovercraft(Ferry) { position = \"4 5 6\"; }; };");
    save("game/colour.cs", "$colour = \"red\";");
    save("game/tools/editor.cs", "paintTerrain();");
    save("game/licensed.cs", "if (!isOnline() || !hasLicence())\nquit();\nelse\nexec(\"./colour.cs\");");
    save("mod/colour.cs", "$colour = \"blue\";");
    save("shim.cs", "function isToolBuild() { return \"shimmed\"; }");
    save("engine.cpp", "ConsoleFunction(openVault, void, 2, 2, \"\") {}");
}

static tscript_status open_game(const tscript_game *game, const char *dialect) {
    tscript_options options = recording();
    options.dialect = dialect;
    SIZED(tscript_settings, settings);
    settings.options = &options;
    close_vm();
    return tscript_open_game(game, &settings, &vm);
}

static tscript_game plain_game(void) {
    SIZED(tscript_game, game);
    game.path = "game";
    return game;
}

static bool reports(uint32_t format, const char *words) {
    CHECK_OK(tscript_report(vm, format));
    return strstr(tscript_result(vm), words) != NULL;
}

static void booting(void) {
    const char *args[] = {"-fast", NULL}, *mods[] = {"mod", NULL}, *shims[] = {"shim.cs", NULL};
    tscript_game game = plain_game();
    game.args = args;
    game.mods = mods;
    game.shims = shims;
    game.writes = "saves";
    CHECK_OK(open_game(&game, "t3d4"));
    CHECK_TEXT(tscript_dialect(vm), "t3d4");
    CHECK(tscript_exclude(vm, "tools") == TSCRIPT_OK && tscript_result_number(vm) == 1);
    CHECK_ERROR(tscript_exclude(vm, "[a"), TSCRIPT_ERROR_USAGE, "[a");

    CHECK(tscript_run_game(vm, 50) == TSCRIPT_OK && !strstr(output, "later") && printed("blue -fast shimmed\n"));
    CHECK(tscript_run_game(vm, 5000) == TSCRIPT_OK && printed("later") && tscript_time(vm) < 5000);
    const uint64_t time = tscript_time(vm);
    CHECK(tscript_step_game(vm, 16) == TSCRIPT_OK && tscript_time(vm) == time + 16);
    CHECK(reports(TSCRIPT_REPORT_SUMMARY, "openVault") && reports(TSCRIPT_REPORT_HTML, "</html>"));
    CHECK(reports(TSCRIPT_REPORT_JSON, "\"setNetPort\"") && !reports(TSCRIPT_REPORT_JSON, "\"paintTerrain\""));
    CHECK_ERROR(tscript_report(vm, 99), TSCRIPT_ERROR_USAGE, "99");
    CHECK_ERROR(tscript_start_game(vm, TSCRIPT_TO_END), TSCRIPT_ERROR_USAGE, "started already");

    struct stat saved;
    CHECK(run("schedule(5, 0, quit);") == TSCRIPT_OK && tscript_step_game(vm, 16) == TSCRIPT_OK);
    CHECK(tscript_has_quit(vm) && printed("bye") && stat("saves/prefs.cs", &saved) == 0);
}

typedef struct { float position[3]; int32_t paint; } Shape;

static void *create(void *user) { return calloc(1, sizeof(Shape)); }
static void destroy(void *user, void *shape) { free(shape); }

HOOK(open_port) {
    CHECK_ERROR(tscript_step_game(own, 1), TSCRIPT_ERROR_USAGE, "from a callback");
    if (tscript_argument_number(own, 0) != 28000) return tscript_fail(own, "wrong port");
    return tscript_print(own, TSCRIPT_LEVEL_INFO, "port opened");
}

HOOK(halves) {
    const double damage = tscript_argument_number(own, 0) / 2;
    return tscript_call_replaced_with(own, 1, NULL, &damage);
}

static void replacing(void) {
    const char *engines[] = {"engine.cpp", NULL};
    tscript_game game = plain_game();
    game.engines = engines;
    CHECK_OK(open_game(&game, "t3d3"));
    define("setNetPort(port)", open_port);
    CHECK_OK(wrap("ShapeBase::applyDamage(amount)", halves));
    const tscript_field position = {"position", TSCRIPT_FIELD_VECTOR, offsetof(Shape, position), 0};
    const tscript_class classes[] = {
        {"ShapeBase", NULL, create, destroy, NULL, NULL, &position, 1, NULL},
        {"Hovercraft", NULL, create, destroy, NULL, NULL, &position, 1, NULL},
    };
    CHECK(tscript_extend_class(vm, classes) == TSCRIPT_OK && tscript_extend_class(vm, classes + 1) == TSCRIPT_OK);

    CHECK(tscript_start_game(vm, 1) == TSCRIPT_PAUSED);
    CHECK_ERROR(tscript_run_game(vm, 1), TSCRIPT_ERROR_USAGE, "paused");
    CHECK(tscript_resume(vm, TSCRIPT_TO_END) == TSCRIPT_OK && printed("port opened"));
    CHECK(tscript_run_game(vm, 1000) == TSCRIPT_OK && !strstr(output, "port opened"));
    Shape *box = (Shape *)tscript_data(vm, tscript_find(vm, "Box"), "ShapeBase");
    CHECK(box->position[2] == 3);
    CHECK(((Shape *)tscript_data(vm, tscript_find(vm, "Ferry"), "Hovercraft"))->position[0] == 4);
    CHECK_VALUE("Box.applyDamage(30); return Box.getDamageLevel();", "15");
    CHECK(run("Box.setTransform(\"7 8 9 0 0 1 0\");") == TSCRIPT_OK && box->position[0] == 7);
    CHECK_OK(tscript_set_field(vm, tscript_find(vm, "Box"), "position", "5 8 9"));
    CHECK_VALUE("Box.getPosition()", "5 8 9");
    CHECK(!reports(TSCRIPT_REPORT_SUMMARY, "setNetPort"));

    CHECK_OK(run("schedule(1, 0, setNetPort, 1);"));
    CHECK_ERROR(tscript_step_game(vm, 16), TSCRIPT_ERROR_HOST, "wrong port");
    CHECK(reports(TSCRIPT_REPORT_JSON, "wrong port"));
}

static void leaving_out(void) {
    tscript_game game = plain_game();
    game.without = TSCRIPT_PART_DAMAGE | TSCRIPT_PART_GUI;
    // The struct comes from a newer header, which has one more member.
    struct { tscript_game game; size_t newer; } larger = {game, 0};
    larger.game.size = sizeof larger;
    CHECK(open_game(&larger.game, "t3d3") == TSCRIPT_OK && tscript_run_game(vm, 0) == TSCRIPT_OK);
    CHECK_VALUE("Box.applyDamage(30); return Box.getDamageLevel();", "0");
    larger.newer = 1;
    CHECK_ERROR(open_game(&larger.game, "t3d3"), TSCRIPT_ERROR_USAGE, "newer than this library");
}

static bool exports(uint32_t format, const char *words) {
    CHECK_OK(tscript_get_export(vm, format));
    return strstr(tscript_result(vm), words) != NULL;
}

static void exporting(void) {
    tscript_game game = plain_game();
    game.size = offsetof(tscript_game, args);
    CHECK_OK(open_game(&game, "t3d3"));
    CHECK_ERROR(tscript_get_export(vm, TSCRIPT_EXPORT_JSON), TSCRIPT_ERROR_USAGE, "no export");
    CHECK_OK(tscript_export(vm, 1000, NULL));
    CHECK(exports(TSCRIPT_EXPORT_JSON, "\"Crate\"") && exports(TSCRIPT_EXPORT_GLTF, "\"translation\""));
    CHECK(exports(TSCRIPT_EXPORT_SUMMARY, "level.mis"));
    CHECK(tscript_get_export(vm, TSCRIPT_EXPORT_WARNINGS) == TSCRIPT_OK);
    CHECK_ERROR(tscript_export(vm, 0, "absent.mis"), TSCRIPT_ERROR_NOT_FOUND, "absent.mis");
}

HOOK(yes) { return tscript_return_number(own, 1); }

static tscript_status set_up(tscript_vm *trial, void *boots) {
    ++*(int *)boots;
    CHECK(tscript_free(trial) == TSCRIPT_ERROR_USAGE);
    const tscript_definition definition = definition_of("isOnline()", yes);
    return tscript_define(trial, &definition);
}

static void blaming(void) {
    tscript_game game = plain_game();
    game.main_script = "licensed.cs";
    CHECK_OK(open_game(&game, "t3d3"));
    define("isOnline()", yes);
    int boots = 0;
    CHECK(tscript_run_game(vm, 60000) == TSCRIPT_OK && tscript_has_quit(vm));
    CHECK(tscript_find_blame(vm, set_up, &boots) == TSCRIPT_OK && boots > 0);
    CHECK(reports(TSCRIPT_REPORT_JSON, "function hasLicence()"));
    CHECK(!reports(TSCRIPT_REPORT_JSON, "function isOnline()"));
}

static void mistakes(void) {
    const char *absent[] = {"absent", NULL};
    tscript_game game = plain_game();
    game.engines = absent;
    CHECK_ERROR(open_game(&game, NULL), TSCRIPT_ERROR_FILE, "absent");
    game = plain_game();
    game.without = (size_t)1 << 30;
    CHECK_ERROR(open_game(&game, NULL), TSCRIPT_ERROR_USAGE, "no part");
    game = plain_game();
    CHECK_ERROR(open_game(&game, "lua"), TSCRIPT_ERROR_USAGE, "t3d3");
    game.path = "nowhere";
    CHECK_ERROR(open_game(&game, NULL), TSCRIPT_ERROR_FILE, "nowhere");
    CHECK_ERROR(open_game(NULL, NULL), TSCRIPT_ERROR_USAGE, "NULL");
    CHECK_ERROR(tscript_run_game(vm, 1), TSCRIPT_ERROR_USAGE, "no game");
    CHECK_VALUE("1 + 1", "2");
}

int main(void) {
    write_game();
    booting();
    replacing();
    leaving_out();
    exporting();
    blaming();
    mistakes();
    return passed();
}
