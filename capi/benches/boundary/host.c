// The C side of the boundary benchmark, for tscript and for Lua.
//
//     host tscript|lua ROW CALLS SCRIPT
//
// It loads the script, makes the crossing of one row that many times, and prints the sum of the results and the
// nanoseconds of CPU time for each crossing.

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

#include <lauxlib.h>
#include <lua.h>
#include <lualib.h>

#include "tscript.h"

static const char *const NAMES[] = {"Ogre", "Skeleton", "Imp", "DragonWhelp"};

static void fail(const char *message) {
    fprintf(stderr, "%s\n", message);
    exit(1);
}

// tscript

typedef struct {
    float health;
} Unit;

static tscript_vm *vm;
static tscript_object unit;

static void check(tscript_status status) {
    if (status != TSCRIPT_OK) fail(tscript_last_error(vm)->message);
}

static tscript_status host_add(tscript_vm *own, void *user, tscript_object object) {
    return tscript_return_number(own, tscript_argument_number(own, 0) + tscript_argument_number(own, 1));
}

static tscript_status host_length(tscript_vm *own, void *user, tscript_object object) {
    return tscript_return_number(own, (double)strlen(tscript_argument_text(own, 0)));
}

static tscript_status unit_scale(tscript_vm *own, void *user, tscript_object object) {
    const Unit *data = tscript_data(own, object, "Unit");
    return tscript_return_number(own, data->health * tscript_argument_number(own, 0) + tscript_argument_number(own, 1));
}

static void *create_unit(void *user) { return calloc(1, sizeof(Unit)); }

static void destroy_unit(void *user, void *data) { free(data); }

static void define(const char *signature, uint32_t count, tscript_hook native) {
    const tscript_definition definition = {
        .size = sizeof definition, .signature = signature, .min_args = count, .max_args = count, .native = native};
    check(tscript_define(vm, &definition));
}

static void open_tscript(const char *script) {
    const tscript_field health = {.name = "health", .kind = TSCRIPT_FIELD_FLOAT, .offset = offsetof(Unit, health)};
    const tscript_class unit_class = {
        .name = "Unit", .create = create_unit, .destroy = destroy_unit, .fields = &health, .field_count = 1};
    check(tscript_new(NULL, &vm));
    check(tscript_register_class(vm, &unit_class));
    define("hostAdd(a, b)", 2, host_add);
    define("hostLength(text)", 1, host_length);
    define("Unit::scale(a, b)", 2, unit_scale);
    check(tscript_eval(vm, script, TSCRIPT_TO_END));
    unit = tscript_find(vm, "Hero");
}

static double run_tscript(const char *row, int calls) {
    const tscript_handle *handle = tscript_function_handle(vm, row);
    double sum = 0;
    if (!strcmp(row, "add") || !strcmp(row, "addTo")) {
        const tscript_object object = strcmp(row, "add") ? unit : 0;
        for (int i = 0; i < calls; i++) {
            const double numbers[] = {i & 1023, 0.5};
            check(tscript_call_handle(vm, handle, object, 2, NULL, numbers, TSCRIPT_TO_END));
            sum += tscript_result_number(vm);
        }
    } else if (!strcmp(row, "addByName")) {
        for (int i = 0; i < calls; i++) {
            const double numbers[] = {i & 1023, 0.5};
            check(tscript_call_numbers(vm, row, 2, numbers, TSCRIPT_TO_END));
            sum += tscript_result_number(vm);
        }
    } else if (!strcmp(row, "isImp")) {
        for (int i = 0; i < calls; i++) {
            check(tscript_call_handle(vm, handle, 0, 1, &NAMES[i & 3], NULL, TSCRIPT_TO_END));
            sum += tscript_result_number(vm);
        }
    } else {
        const double numbers[] = {calls, unit};
        check(tscript_call_handle(vm, handle, 0, 2, NULL, numbers, TSCRIPT_TO_END));
        sum = tscript_result_number(vm);
    }
    return sum;
}

// Lua

static lua_State *lua;
// The references of a table that has a method in its metatable, and of a userdata that holds a Unit.
static int lua_object, lua_unit;

static void check_lua(int status) {
    if (status != LUA_OK) fail(lua_tostring(lua, -1));
}

static int lua_host_add(lua_State *own) {
    lua_pushnumber(own, luaL_checknumber(own, 1) + luaL_checknumber(own, 2));
    return 1;
}

static int lua_host_length(lua_State *own) {
    lua_pushinteger(own, (lua_Integer)strlen(luaL_checkstring(own, 1)));
    return 1;
}

static int lua_unit_scale(lua_State *own) {
    const Unit *data = luaL_checkudata(own, 1, "Unit");
    lua_pushnumber(own, data->health * luaL_checknumber(own, 2) + luaL_checknumber(own, 3));
    return 1;
}

// The `__index` of a Unit, which finds its field or its method.
static int lua_unit_get(lua_State *own) {
    const Unit *data = lua_touserdata(own, 1);
    if (!strcmp(luaL_checkstring(own, 2), "health")) {
        lua_pushnumber(own, data->health);
    } else {
        lua_pushcfunction(own, lua_unit_scale);
    }
    return 1;
}

static int lua_unit_set(lua_State *own) {
    Unit *data = lua_touserdata(own, 1);
    if (!strcmp(luaL_checkstring(own, 2), "health")) data->health = (float)luaL_checknumber(own, 3);
    return 0;
}

static void open_lua(const char *script) {
    const luaL_Reg accessors[] = {{"__index", lua_unit_get}, {"__newindex", lua_unit_set}, {NULL, NULL}};
    lua = luaL_newstate();
    luaL_openlibs(lua);
    lua_register(lua, "hostAdd", lua_host_add);
    lua_register(lua, "hostLength", lua_host_length);
    *(Unit *)lua_newuserdata(lua, sizeof(Unit)) = (Unit){.health = 2};
    luaL_newmetatable(lua, "Unit");
    luaL_setfuncs(lua, accessors, 0);
    lua_setmetatable(lua, -2);
    lua_unit = luaL_ref(lua, LUA_REGISTRYINDEX);
    check_lua(luaL_dostring(lua, script));
    lua_getglobal(lua, "Hero");
    lua_object = luaL_ref(lua, LUA_REGISTRYINDEX);
}

// Calls the function below these arguments, and returns its result.
static double call_lua(int arguments) {
    check_lua(lua_pcall(lua, arguments, 1, 0));
    const double result = lua_tonumber(lua, -1);
    lua_pop(lua, 1);
    return result;
}

static double run_lua(const char *row, int calls) {
    lua_getglobal(lua, row);
    const int function = luaL_ref(lua, LUA_REGISTRYINDEX);
    double sum = 0;
    if (!strcmp(row, "add")) {
        for (int i = 0; i < calls; i++) {
            lua_rawgeti(lua, LUA_REGISTRYINDEX, function);
            lua_pushnumber(lua, i & 1023);
            lua_pushnumber(lua, 0.5);
            sum += call_lua(2);
        }
    } else if (!strcmp(row, "addTo")) {
        // The method is looked up once, which favours Lua: a handle of tscript finds the method of each object.
        for (int i = 0; i < calls; i++) {
            lua_rawgeti(lua, LUA_REGISTRYINDEX, function);
            lua_rawgeti(lua, LUA_REGISTRYINDEX, lua_object);
            lua_pushnumber(lua, i & 1023);
            lua_pushnumber(lua, 0.5);
            sum += call_lua(3);
        }
    } else if (!strcmp(row, "addByName")) {
        for (int i = 0; i < calls; i++) {
            lua_getglobal(lua, row);
            lua_pushnumber(lua, i & 1023);
            lua_pushnumber(lua, 0.5);
            sum += call_lua(2);
        }
    } else if (!strcmp(row, "isImp")) {
        for (int i = 0; i < calls; i++) {
            lua_rawgeti(lua, LUA_REGISTRYINDEX, function);
            lua_pushstring(lua, NAMES[i & 3]);
            sum += call_lua(1);
        }
    } else {
        lua_rawgeti(lua, LUA_REGISTRYINDEX, function);
        lua_pushinteger(lua, calls);
        lua_rawgeti(lua, LUA_REGISTRYINDEX, lua_unit);
        sum = call_lua(2);
    }
    return sum;
}

int main(int argc, const char **argv) {
    if (argc != 5) fail("usage: host tscript|lua ROW CALLS SCRIPT");
    const bool is_lua = !strcmp(argv[1], "lua");
    const int calls = atoi(argv[3]);
    (is_lua ? open_lua : open_tscript)(argv[4]);
    const clock_t start = clock();
    const double sum = (is_lua ? run_lua : run_tscript)(argv[2], calls);
    printf("%.17g %g\n", sum, (double)(clock() - start) * 1e9 / CLOCKS_PER_SEC / calls);
    return 0;
}
