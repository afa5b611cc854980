// Boots the game that the command line names, with the natives that were generated for it. With no game, it calls them
// on a bare interpreter.

#include <stdio.h>

#include NATIVES

static void print(void *user, uint32_t level, const char *line) { puts(line); }

int main(int argc, char **argv) {
    static tscript_options options;
    static tscript_settings settings;
    static tscript_game game;
    options.dialect = "t3d3";
    options.print = print;
    settings.size = sizeof settings;
    settings.options = &options;
    game.size = sizeof game;
    game.path = argv[1];

    tscript_vm *vm;
    tscript_status status = argc > 1 ? tscript_open_game(&game, &settings, &vm) : tscript_open(&settings, &vm);
    if (status == TSCRIPT_OK) status = register_natives(vm);
    if (status == TSCRIPT_OK && argc > 1) status = tscript_run_game(vm, 60000);
    if (status == TSCRIPT_OK && argc > 1) status = tscript_report(vm, TSCRIPT_REPORT_JSON);
    if (status == TSCRIPT_OK && argc == 1)
        status = tscript_eval(vm, "setNetPort(1) SPC new Player().getEnergyLevel() SPC isObject(new Rocket())", TSCRIPT_TO_END);
    puts(status == TSCRIPT_OK ? tscript_result(vm) : tscript_last_error(vm)->message);
    tscript_free(vm);
    return status != TSCRIPT_OK;
}
