// tscript for C++17: ownership of an interpreter, lambdas as natives, and exceptions as errors. Everything
// else is in tscript.h.

#ifndef TSCRIPT_HPP
#define TSCRIPT_HPP

#include <exception>
#include <memory>
#include <type_traits>
#include <utility>

#include "tscript.h"

namespace tscript {

struct Free {
    void operator()(tscript_vm *vm) const noexcept { tscript_free(vm); }
};

// Owns an interpreter.
using Vm = std::unique_ptr<tscript_vm, Free>;

// Returns a struct such as tscript_game with its `size` set, and its other members zero.
template <class Struct>
Struct sized() noexcept {
    Struct zeroed{};
    zeroed.size = sizeof zeroed;
    return zeroed;
}

// Runs the body of a callback, which returns a status or nothing. An exception becomes a call of
// tscript_fail with its `what()`.
template <class Body>
tscript_status guard(tscript_vm *vm, Body &&body) noexcept {
    const auto run = [&]() -> tscript_status {
        if constexpr (std::is_void_v<decltype(body())>) {
            body();
            return TSCRIPT_OK;
        } else {
            static_assert(std::is_same_v<decltype(body()), tscript_status>, "a callback returns a status or nothing");
            return body();
        }
    };
#if defined(__cpp_exceptions) || defined(_CPPUNWIND)
    try {
        return run();
    } catch (const std::exception &exception) {
        return tscript_fail(vm, exception.what());
    } catch (...) {
        return tscript_fail(vm, "a native threw an exception that is no std::exception");
    }
#else
    static_cast<void>(vm);
    return run();
#endif
}

namespace detail {

template <class Native>
tscript_definition definition(const char *signature, uint32_t min_args, uint32_t max_args, Native native) {
    auto definition = sized<tscript_definition>();
    definition.signature = signature;
    definition.min_args = min_args;
    definition.max_args = max_args;
    definition.native = [](tscript_vm *vm, void *user, tscript_object object) noexcept {
        return guard(vm, [&] { return (*static_cast<Native *>(user))(vm, object); });
    };
    definition.user = new Native(std::move(native));
    definition.release = [](void *user) noexcept { delete static_cast<Native *>(user); };
    return definition;
}

}  // namespace detail

// Calls tscript_define for a lambda, which the interpreter then owns. The lambda takes a `tscript_vm *` and a
// `tscript_object`, and runs inside `guard`.
template <class Native>
tscript_status define(tscript_vm *vm, const char *signature, uint32_t min_args, uint32_t max_args, Native native) {
    const auto definition = detail::definition(signature, min_args, max_args, std::move(native));
    return tscript_define(vm, &definition);
}

// Calls tscript_wrap for a lambda, which is like that of `define`.
template <class Native>
tscript_status wrap(tscript_vm *vm, const char *signature, uint32_t min_args, uint32_t max_args, Native native) {
    const auto definition = detail::definition(signature, min_args, max_args, std::move(native));
    return tscript_wrap(vm, &definition);
}

}  // namespace tscript

#endif  // TSCRIPT_HPP
