// A game in C: a native class, a function, a budget of steps per frame, and an error.
//
//     cargo build --release -p tscript-capi
//     cc capi/examples/game.c -Icapi/include target/release/libtscript_capi.a -lm -o game

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "tscript.h"

#define COUNT(array) (sizeof(array) / sizeof(*(array)))

static const char SCRIPT[] =
    "function Monster::onHit(%this) {\n"
    "   echo(%this.getName() SPC \"has\" SPC %this.health SPC \"left\");\n"
    "   if (%this.health <= 0) %this.delete();\n"
    "}\n"
    "function attack(%target) {\n"
    "   %target.hit(20);\n"
    "   if (isObject(%target)) schedule(100, 0, attack, %target);\n"
    "}\n"
    "function think() {\n"
    "   for (%i = 1; %i <= 1000; %i++) %sum += %i;\n"
    "   return %sum;\n"
    "}\n"
    "function cheat() { playSound(\"\"); }\n"
    "new Monster(Ogre) { health = 50; position = \"1 2 0\"; };\n"
    "schedule(100, 0, attack, Ogre);\n";

typedef struct {
    int32_t health;
    float position[3];
} Monster;

static void print(void *stream, uint32_t level, const char *line) {
    fprintf(level == TSCRIPT_LEVEL_INFO ? stream : stderr, "%s\n", line);
}

static void *monster_create(void *user) {
    (void)user;
    return calloc(1, sizeof(Monster));
}

static void monster_destroy(void *user, void *monster) {
    (void)user;
    free(monster);
}

static tscript_status monster_removed(tscript_vm *vm, void *user, tscript_object object) {
    (void)user;
    Monster *monster = tscript_data(vm, object, "Monster");
    printf("a monster falls at %g, %g\n", monster->position[0], monster->position[1]);
    return TSCRIPT_OK;
}

static tscript_status monster_hit(tscript_vm *vm, void *user, tscript_object object, size_t argc,
                                  const char *const *argv) {
    (void)user, (void)argc;
    Monster *monster = tscript_data(vm, object, "Monster");
    monster->health -= atoi(argv[0]);
    // The script may delete the monster, so its data is not used after this.
    return tscript_call_method(vm, object, "onHit", 0, NULL, TSCRIPT_TO_END);
}

static tscript_status play_sound(tscript_vm *vm, void *user, tscript_object object, size_t argc,
                                 const char *const *argv) {
    (void)user, (void)object, (void)argc;
    if (!*argv[0]) return tscript_fail(vm, "a sound needs a name");
    return tscript_return_number(vm, 1);
}

static tscript_status check(tscript_vm *vm, tscript_status status) {
    if (status >= 0) return status;
    fprintf(stderr, "error: %s\n", vm ? tscript_last_error(vm)->message : "no interpreter");
    exit(1);
}

int main(void) {
    tscript_options options = {.max_memory = 16 << 20, .print = print, .user = stdout};
    tscript_vm *vm;
    tscript_status status = tscript_new(&options, &vm);
    check(vm, status);

    const tscript_field fields[] = {
        {"health", TSCRIPT_FIELD_INT, offsetof(Monster, health), 0},
        {"position", TSCRIPT_FIELD_VECTOR, offsetof(Monster, position), 0},
    };
    const tscript_class monster = {
        .name = "Monster",
        .create = monster_create,
        .destroy = monster_destroy,
        .on_remove = monster_removed,
        .fields = fields,
        .field_count = COUNT(fields),
    };
    const tscript_function functions[] = {
        {"Monster::hit(damage)", "Takes health away.", 1, 1, monster_hit, NULL},
        {"playSound(name)", "Plays a sound.", 1, 1, play_sound, NULL},
    };
    check(vm, tscript_register_class(vm, &monster));
    check(vm, tscript_register_functions(vm, functions, COUNT(functions)));
    check(vm, tscript_exec_bytes(vm, "game.cs", SCRIPT, strlen(SCRIPT), TSCRIPT_TO_END));

    // Frames of 16 ms, until the handle notices that the ogre is gone.
    tscript_object ogre = tscript_find(vm, "Ogre");
    while (tscript_exists(vm, ogre)) check(vm, tscript_advance(vm, 16, TSCRIPT_TO_END));

    // Long work, at 500 steps a frame.
    status = check(vm, tscript_call(vm, "think", 0, NULL, 500));
    printf("paused at %s:%u\n", tscript_current_file(vm), tscript_current_line(vm));
    while (status == TSCRIPT_PAUSED) status = check(vm, tscript_resume(vm, 500));
    printf("thought of %s\n", tscript_result(vm));

    if (tscript_call(vm, "cheat", 0, NULL, TSCRIPT_TO_END) < 0) {
        const tscript_error *error = tscript_last_error(vm);
        printf("%s:%u: %s\n%s", error->file, error->line, error->message, error->backtrace);
    }

    tscript_free(vm);
    return 0;
}
