#pragma once

#include <genbindings/genbindings.h>

#include <lua.hpp>
#include <stdexcept>
#include <string>
#include <vector>

#include "percent_converter.h"

int register_all_workshop(lua_State* L);

/// A Lua state with the workshop in its globals, and the runtime's library as `gb`.
class WorkshopState {
public:
    WorkshopState() : L(luaL_newstate()) {
        luaL_openlibs(L);
        register_all_workshop(L);
        genbindings::setErrorHandler(L, [this](const std::string& error) { errors.push_back(error); });
        run("gb = require('genbindings')");
    }
    WorkshopState(const WorkshopState&) = delete;
    WorkshopState& operator=(const WorkshopState&) = delete;
    ~WorkshopState() { close(); }

    void close() {
        if (L != nullptr) lua_close(std::exchange(L, nullptr));
    }

    /// The chunk's error message, or nothing.
    std::string errorOf(const std::string& code) const {
        if (luaL_loadbuffer(L, code.data(), code.size(), "=test") == 0 && lua_pcall(L, 0, 0, 0) == 0) return "";
        return pop<std::string>();
    }

    void run(const std::string& code) const {
        const std::string error = errorOf(code);
        if (!error.empty()) throw std::runtime_error(error);
    }

    void push(const std::string& expression) const {
        run("result = " + expression);
        lua_getglobal(L, "result");
        run("result = nil");
    }

    template <class T>
    T pop() const {
        T value = genbindings::check<T>(L, -1);
        lua_pop(L, 1);
        return value;
    }

    template <class T>
    T value(const std::string& expression) const {
        push(expression);
        return pop<T>();
    }

    template <class T>
    void set(const char* global, T&& value) const {
        genbindings::push(L, std::forward<T>(value));
        lua_setglobal(L, global);
    }

    void define(const char* global, genbindings::Wrapper body) const {
        genbindings::pushFunction(L, global, body);
        lua_setglobal(L, global);
    }

    lua_State* L;
    std::vector<std::string> errors;  // what the error handler was given
};
