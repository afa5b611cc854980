// Tests objects that are given their data, extended classes, properties, and asking about objects.

#include "check.h"

typedef struct { int32_t mass; double wear[2]; } Body;
typedef struct { float radius; } Bounds;

static int created, destroyed;

static void *create(void *size) {
    created++;
    return calloc(1, *(size_t *)size);
}

static void destroy(void *user, void *data) {
    destroyed++;
    free(data);
}

static size_t body_size = sizeof(Body), bounds_size = sizeof(Bounds);
static const tscript_field mass = {"mass", TSCRIPT_FIELD_INT, offsetof(Body, mass), 0};
static const tscript_field radius = {"radius", TSCRIPT_FIELD_FLOAT, offsetof(Bounds, radius), 0};

static Body *new_body(int32_t given_mass) {
    Body *body = (Body *)calloc(1, sizeof(Body));
    body->mass = given_mass;
    return body;
}

HOOK(refuses_negative_mass) {
    return ((Body *)tscript_data(own, object, "Body"))->mass < 0 ? tscript_decline(own) : TSCRIPT_OK;
}

static void given_data(void) {
    const tscript_class body = {"Body", NULL, create, destroy, refuses_negative_mass, NULL, &mass, 1, &body_size};
    CHECK_OK(tscript_register_class(vm, &body));
    CHECK_OK(run("function Body::onAdd(%this) { $seen = %this.mass; } new SimGroup(Level);"));

    Body borrowed = {7, {0, 0}};
    tscript_object object;
    CHECK_OK(tscript_create(vm, "Body", NULL, NULL, &borrowed, &object));
    CHECK_VALUE("$seen", "7");
    CHECK(tscript_delete(vm, object) == TSCRIPT_OK && created == 0 && destroyed == 0);

    SIZED(tscript_new_object, owned);
    owned.class_name = "Body";
    owned.data = new_body(9);
    owned.destroy = destroy;
    owned.group = tscript_find(vm, "Level");
    CHECK_OK(tscript_create_object(vm, &owned, &object));
    CHECK_VALUE("$seen SPC Level.getObject(0).mass", "9 9");
    CHECK(tscript_data(vm, object, "Body") == owned.data && destroyed == 0);
    CHECK(tscript_delete(vm, object) == TSCRIPT_OK && created == 0 && destroyed == 1);

    owned.data = new_body(-1);
    CHECK_ERROR(tscript_create_object(vm, &owned, NULL), TSCRIPT_ERROR_USAGE, "refused");
    CHECK(destroyed == 2);
    owned.class_name = "Nothing";
    owned.data = new_body(1);
    CHECK_ERROR(tscript_create_object(vm, &owned, NULL), TSCRIPT_ERROR_NOT_FOUND, "Nothing");
    CHECK(destroyed == 3);
    CHECK_VALUE("return new Body() { mass = -1; };", "0");
    CHECK(created == 1 && destroyed == 4);
}

HOOK(counts) {
    ++*(int *)user;
    return TSCRIPT_OK;
}

static void extensions(void) {
    open_plain();
    created = destroyed = 0;
    // The subclass is extended before its parent, and with a larger struct.
    tscript_class group = {"SimGroup", NULL, create, destroy, NULL, NULL, &mass, 1, &body_size};
    tscript_class set = {"SimSet", NULL, create, destroy, NULL, NULL, &radius, 1, &bounds_size};
    CHECK(tscript_extend_class(vm, &group) == TSCRIPT_OK && tscript_extend_class(vm, &set) == TSCRIPT_OK);
    static int hooks;
    const tscript_class watched = {"SimSet", NULL, NULL, NULL, counts, counts, NULL, 0, &hooks};
    CHECK_OK(tscript_extend_class(vm, &watched));

    CHECK_OK(run("new ScriptGroup(G) { mass = 4; radius = 1.5; }; new SimSet(S);"));
    const tscript_object g = tscript_find(vm, "G"), root = tscript_find(vm, "RootGroup");
    CHECK(((Body *)tscript_data(vm, g, "simgroup"))->mass == 4);
    CHECK(((Bounds *)tscript_data(vm, g, "SimSet"))->radius == 1.5f);
    CHECK(!tscript_data(vm, tscript_find(vm, "S"), "SimGroup") && !tscript_data(vm, g, "ScriptGroup"));
    CHECK(run("G.delete();") == TSCRIPT_OK && hooks == 3 && created == 3 && destroyed == 2);
    ((Body *)tscript_data(vm, root, "SimGroup"))->mass = 6;
    CHECK_VALUE("RootGroup.mass", "6");

    Bounds bounds = {8};
    SIZED(tscript_new_object, given);
    given.class_name = "ScriptGroup";
    given.name = "Given";
    given.data = &bounds;
    given.data_class = "SimSet";
    CHECK_OK(tscript_create_object(vm, &given, NULL));
    CHECK_VALUE("Given.radius SPC Given.mass", "8 0");
    given.data_class = "SimObject";
    CHECK_ERROR(tscript_create_object(vm, &given, NULL), TSCRIPT_ERROR_USAGE, "not been extended");

    CHECK_ERROR(tscript_extend_class(vm, &set), TSCRIPT_ERROR_USAGE, "has a struct already");
    set.name = "Nothing";
    CHECK_ERROR(tscript_extend_class(vm, &set), TSCRIPT_ERROR_NOT_FOUND, "Nothing");
    set.parent = "SimObject";
    CHECK_ERROR(tscript_extend_class(vm, &set), TSCRIPT_ERROR_USAGE, "parent");
    group.name = "ScriptObject";
    group.create = NULL;
    CHECK_ERROR(tscript_extend_class(vm, &group), TSCRIPT_ERROR_USAGE, "needs `create`");
}

static double get_wear(void *user, void *data, size_t index) { return ((Body *)data)->wear[index]; }
static void set_wear(void *user, void *data, size_t index, double wear) { ((Body *)data)->wear[index] = wear; }

static void properties(void) {
    static int writes;
    SIZED(tscript_property, wear);
    wear.name = "wear";
    wear.count = 2;
    wear.get_number = get_wear;
    wear.set_number = set_wear;
    wear.on_set = counts;
    wear.user = &writes;
    CHECK_OK(tscript_add_property(vm, "SimGroup", &wear));
    CHECK_VALUE("new SimGroup(Worn) { wear[0] = 1; }; Worn.wear[1] = 2.5; return Worn.wear[0] + Worn.wear[1];", "3.5");
    CHECK(writes == 1 && ((Body *)tscript_data(vm, tscript_find(vm, "Worn"), "SimGroup"))->wear[1] == 2.5);

    SIZED(tscript_property, watcher);
    watcher.name = "mass";
    watcher.on_set = counts;
    watcher.user = &writes;
    CHECK_OK(tscript_add_property(vm, "SimGroup", &watcher));
    CHECK_VALUE("Worn.mass = 3; return Worn.mass;", "3");
    CHECK(writes == 2);
    CHECK_VALUE("Worn.wear[0] = \"16777217\"; return Worn.wear[0];", "16777217");
    CHECK_ERROR(tscript_add_property(vm, "Nothing", &watcher), TSCRIPT_ERROR_NOT_FOUND, "Nothing");
    CHECK_ERROR(tscript_add_property(vm, "ScriptObject", &wear), TSCRIPT_ERROR_USAGE, "no struct");
    CHECK_ERROR(tscript_bind_property(vm, &wear), TSCRIPT_ERROR_USAGE, "on_set");

    wear.get_number = NULL;
    CHECK_ERROR(tscript_add_property(vm, "SimGroup", &wear), TSCRIPT_ERROR_USAGE, "get_number");
    open_plain();
    CHECK(created == destroyed);
}

static tscript_status print_field(tscript_vm *own, void *user, const char *name, const char *value) {
    char line[128];
    snprintf(line, sizeof line, "%s=%s", name, value);
    return tscript_print(own, TSCRIPT_LEVEL_INFO, line);
}

static void questions(void) {
    CHECK_OK(run("new SimGroup(Level) { new ScriptObject(First); new SimObject(); }; new SimSet(Chosen);"));
    const tscript_object level = tscript_find(vm, "Level"), chosen = tscript_find(vm, "Chosen");
    tscript_object ids[3] = {0, 0, 0};
    CHECK(tscript_members(vm, level, NULL, 0) == 2 && tscript_members(vm, level, ids, 1) == 2 && ids[1] == 0);
    CHECK(tscript_members(vm, level, ids, 3) == 2 && tscript_group(vm, ids[1]) == level);
    CHECK(!tscript_members(vm, 0, ids, 3));
    CHECK(tscript_get_name(vm, ids[1]) == TSCRIPT_OK && !*tscript_result(vm));
    CHECK_OK(tscript_get_name(vm, ids[0]));
    CHECK_TEXT(tscript_result(vm), "First");
    CHECK_OK(tscript_get_class_name(vm, ids[0]));
    CHECK_TEXT(tscript_result(vm), "ScriptObject");
    CHECK(tscript_is_a(vm, level, "SimSet") && !tscript_is_a(vm, chosen, "SimGroup"));
    CHECK(!tscript_is_a(vm, 0, "SimObject"));
    CHECK(tscript_add(vm, chosen, ids[0]) == TSCRIPT_OK && tscript_members(vm, chosen, NULL, 0) == 1);
    CHECK_ERROR(tscript_add(vm, ids[0], chosen), TSCRIPT_ERROR_USAGE, "no set");
    CHECK_ERROR(tscript_get_name(vm, 999999), TSCRIPT_ERROR_NOT_FOUND, "999999");

    const float up[3] = {0, 0.5f, 1};
    CHECK(tscript_set_field_number(vm, ids[0], "count", 16777217) == TSCRIPT_OK);
    CHECK(tscript_set_field_vector(vm, ids[0], "up", up) == TSCRIPT_OK);
    CHECK_OK(tscript_each_field(vm, ids[0], print_field, NULL));
    CHECK(strstr(output, "count=16777217\n") && printed("up=0 0.5 1\n"));

    const size_t count = tscript_objects(vm, NULL, 0);
    CHECK(run("Level.delete();") == TSCRIPT_OK && tscript_objects(vm, ids, 2) == count - 3 && ids[0] < ids[1]);
}

int main(void) {
    open_plain();
    given_data();
    extensions();
    properties();
    questions();
    return passed();
}
