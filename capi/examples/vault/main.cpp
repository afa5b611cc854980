// The start of a C++ engine for the game in examples/vault. It boots the game against the stand-ins, replaces the
// class Item and two natives, walks the hero to each coin, and calls the game back when they touch.
// docs/c-api.md says how to build it.
//
//     vault examples/vault [the game's own arguments]

#include <algorithm>
#include <array>
#include <cmath>
#include <cstddef>
#include <iostream>
#include <new>
#include <stdexcept>
#include <string>
#include <vector>

#include "tscript.hpp"

namespace {

using Point = std::array<float, 3>;

// The engine's side of an Item.
struct Item {
    Point position{};
    bool is_hidden = false;
};

// The ids of the items in the level, in the order of their creation.
using Items = std::vector<tscript_object>;

constexpr uint64_t FRAME_MILLISECONDS = 32;
constexpr float STRIDE = 0.25f;
constexpr float REACH = 1.5f;

std::string place(const std::string &file, uint32_t line) {
    return file.empty() ? "" : file + ':' + std::to_string(line) + ": ";
}

void check(tscript_vm *vm, tscript_status status) {
    if (status >= 0) return;
    const tscript_error *error = tscript_last_error(vm);
    if (!error) throw std::runtime_error("there is no interpreter");
    throw std::runtime_error(place(error->file, error->line) + error->message);
}

Item &item_of(tscript_vm *vm, tscript_object object) {
    void *data = tscript_data(vm, object, "Item");
    if (!data) throw std::runtime_error("the object is no Item");
    return *static_cast<Item *>(data);
}

// Returns the object that a field refers to, or 0.
tscript_object object_in(tscript_vm *vm, tscript_object object, const char *field) {
    check(vm, tscript_get_field(vm, object, field));
    return tscript_find(vm, tscript_result(vm));
}

tscript::Vm open_game(const char *path, const char *const *args) {
    auto game = tscript::sized<tscript_game>();
    game.path = path;
    game.args = args;
    game.without = TSCRIPT_PART_CONTACTS;  // This engine finds its own collisions.

    tscript_options options{};
    options.print = [](void *, uint32_t, const char *line) { std::cout << line << '\n'; };
    auto settings = tscript::sized<tscript_settings>();
    settings.options = &options;
    settings.on_diagnostic = [](void *, const tscript_diagnostic *warning) {
        std::cerr << place(warning->file, warning->line) << warning->message << '\n';
    };

    tscript_vm *opened = nullptr;
    const tscript_status status = tscript_open_game(&game, &settings, &opened);
    tscript::Vm vm(opened);
    check(opened, status);
    return vm;
}

// Gives every Item a struct, and keeps its `position` there.
void replace_item_class(tscript_vm *vm, Items &items) {
    const tscript_field position = {"position", TSCRIPT_FIELD_VECTOR, offsetof(Item, position), 0};
    tscript_class item{};
    item.name = "Item";
    item.fields = &position;
    item.field_count = 1;
    item.user = &items;
    item.create = [](void *) -> void * { return new (std::nothrow) Item; };
    item.destroy = [](void *, void *data) { delete static_cast<Item *>(data); };
    item.on_add = [](tscript_vm *vm, void *user, tscript_object object) {
        return tscript::guard(vm, [&] { static_cast<Items *>(user)->push_back(object); });
    };
    item.on_remove = [](tscript_vm *, void *user, tscript_object object) {
        Items &items = *static_cast<Items *>(user);
        items.erase(std::remove(items.begin(), items.end(), object), items.end());
        return TSCRIPT_OK;
    };
    check(vm, tscript_extend_class(vm, &item));
}

void replace_natives(tscript_vm *vm) {
    // This native does all the work itself.
    check(vm, tscript::define(vm, "Item::setHidden(hidden)", 1, 1, [](tscript_vm *vm, tscript_object object) {
        item_of(vm, object).is_hidden = tscript_argument_bool(vm, 0);
    }));
    // This one draws the text, and lets the model keep it for `getText`.
    check(vm, tscript::wrap(vm, "GuiTextCtrl::setText(text)", 1, 1, [](tscript_vm *vm, tscript_object) {
        std::cout << "the screen shows \"" << tscript_argument_text(vm, 0) << "\"\n";
        return tscript_call_replaced(vm);
    }));
}

// Calls `onCollision` on the item's datablock, as Torque does.
void collide(tscript_vm *vm, tscript_object item, tscript_object hero) {
    const double arguments[] = {double(item), double(hero)};
    auto call = tscript::sized<tscript_invocation>();
    call.object = object_in(vm, item, "dataBlock");
    call.name = "onCollision";
    call.argc = 2;
    call.numbers = arguments;
    check(vm, tscript_callback(vm, &call, TSCRIPT_TO_END));
}

float distance(const Point &from, const Point &to) {
    return std::hypot(to[0] - from[0], to[1] - from[1], to[2] - from[2]);
}

// Walks the hero to an item, one frame at a time. A script may delete either of them in any frame.
void fetch(tscript_vm *vm, tscript_object hero, tscript_object item) {
    Point at;
    check(vm, tscript_get_field(vm, hero, "position"));
    tscript_result_vector(vm, at.data());
    for (int frames = 0; tscript_exists(vm, hero) && tscript_exists(vm, item); frames++) {
        const Point goal = item_of(vm, item).position;
        const float left = distance(at, goal);
        if (!(left > REACH)) {
            std::cout << "after " << frames << " frames, ";
            std::cout << "the hero reaches the item at " << goal[0] << ", " << goal[1] << '\n';
            return collide(vm, item, hero);
        }
        for (size_t axis = 0; axis < at.size(); axis++) at[axis] += (goal[axis] - at[axis]) * STRIDE / left;
        check(vm, tscript_set_field_vector(vm, hero, "position", at.data()));
        check(vm, tscript_step_game(vm, FRAME_MILLISECONDS));
    }
}

void play(const char *path, const char *const *args) {
    Items items;  // The hooks use this list, so it outlives the interpreter.
    const tscript::Vm owner = open_game(path, args);
    tscript_vm *vm = owner.get();
    replace_item_class(vm, items);
    replace_natives(vm);

    check(vm, tscript_run_game(vm, 1000));
    if (!tscript_find(vm, "MissionGroup")) check(vm, tscript_call(vm, "startGame", 0, nullptr, TSCRIPT_TO_END));
    check(vm, tscript_step_game(vm, 1000));
    std::cout << "the level has " << items.size() << " items in the dialect " << tscript_dialect(vm) << '\n';

    tscript_object client = 0;
    if (tscript_members(vm, tscript_find(vm, "ClientGroup"), &client, 1) > 0) {
        for (const tscript_object item : Items(items)) fetch(vm, object_in(vm, client, "player"), item);
    }
    check(vm, tscript_step_game(vm, 1000));
    const auto is_hidden = [&](tscript_object item) { return item_of(vm, item).is_hidden; };
    std::cout << std::count_if(items.begin(), items.end(), is_hidden) << " items are hidden\n";

    check(vm, tscript_report(vm, TSCRIPT_REPORT_SUMMARY));
    std::cout << '\n' << tscript_result(vm) << '\n';
}

}  // namespace

int main(int argc, char **argv) {
    if (argc < 2) {
        std::cerr << "usage: vault GAME [ARGUMENT]...\n";
        return 2;
    }
    try {
        play(argv[1], argv + 2);
    } catch (const std::exception &error) {
        std::cerr << "error: " << error.what() << '\n';
        return 1;
    }
}
