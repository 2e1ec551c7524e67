// Builds a module's tables from its description, and lets hand-written functions join them.
#include "module.h"

#include <cstring>

#include "../core/classes.h"
#include "../core/system.h"
#include "../dispatch/dispatch.h"
#include "../dispatch/members.h"
#include "../dispatch/metatables.h"
#include "../dispatch/open_state.h"
#include "../dispatch/scope.h"
#include "genbindings/genbindings.h"
#include "library.h"

namespace genbindings {
namespace detail {
namespace {

/// Replaces the table on top of the stack by the one at a dotted path in it, which is made if need be.
GB_COLD void descend(State& state, lua_State* L, std::string_view path) {
    while (!path.empty()) {
        const std::string_view name = path.substr(0, path.find('.'));
        path.remove_prefix(std::min(path.size(), name.size() + 1));
        const Class* cls = classOfTable(state, L, -1);
        cls != nullptr ? lua::pushRef(L, cls->own) : lua_pushvalue(L, -1);  // not an inherited one, nor a strict global
        lua_pushlstring(L, name.data(), name.size());
        if (lua::rawGet(L, -2) != LUA_TTABLE) {
            lua_pop(L, 1);
            lua_newtable(L);
            lua_pushlstring(L, name.data(), name.size());
            lua_pushvalue(L, -2);
            store(state, L, -5);
        }
        lua_replace(L, -3);
        lua_pop(L, 1);
    }
}

// A table with live variables has these metamethods. Upvalue 1 maps names to variables; 2 is the former metamethod.

FieldBinding* findVariable(lua_State* L) {
    lua_pushvalue(L, 2);
    lua_rawget(L, lua_upvalueindex(1));
    auto* variable = static_cast<FieldBinding*>(lua_touserdata(L, -1));
    lua_pop(L, 1);
    return variable;
}

int indexVariables(lua_State* L) {
    lua_settop(L, 2);
    if (FieldBinding* variable = findVariable(L)) return getField(L, *variable, nullptr);
    lua_pushvalue(L, lua_upvalueindex(2));
    if (lua_isnil(L, -1)) return 1;
    lua_insert(L, lua_isfunction(L, -1) ? 1 : 2);
    lua_isfunction(L, 1) ? lua_call(L, 2, 1) : static_cast<void>(lua_gettable(L, 2));
    return 1;
}

int assignVariables(lua_State* L) {
    luaL_checktype(L, 1, LUA_TTABLE);
    lua_settop(L, 3);
    if (FieldBinding* variable = findVariable(L)) return setField(L, *variable, nullptr);
    if (lua_isnil(L, lua_upvalueindex(2))) {
        lua_rawset(L, 1);
    } else if (lua_isfunction(L, lua_upvalueindex(2))) {
        lua_pushvalue(L, lua_upvalueindex(2));
        lua_insert(L, 1);
        lua_call(L, 3, 0);
    } else {
        lua_settable(L, lua_upvalueindex(2));
    }
    return 0;
}

/// Like `next` over the table at index 1, and then over its variables.
int nextWithVariables(lua_State* L) {
    luaL_checktype(L, 1, LUA_TTABLE);
    lua_settop(L, 2);
    if (findVariable(L) == nullptr) {
        if (lua_next(L, 1) != 0) return 2;
        lua_pushnil(L);
    }
    if (lua_next(L, lua_upvalueindex(1)) == 0) return 0;
    lua_pushvalue(L, 2);
    lua_gettable(L, 1);
    lua_replace(L, 3);
    return 2;
}

int pairsWithVariables(lua_State* L) {
    lua_settop(L, 1);
    lua_pushvalue(L, lua_upvalueindex(1));
    lua_pushcclosure(L, nextWithVariables, 1);
    lua_insert(L, 1);
    return 2;
}

/// Pushes the map of variables of the table on top of the stack.
GB_COLD void pushVariables(lua_State* L) {
    constexpr const char* kVariables = "genbindings variables";
    if (luaL_getmetafield(L, -1, kVariables) != 0) return;
    if (lua_getmetatable(L, -1) == 0) lua_newtable(L);
    lua_newtable(L);
    const luaL_Reg metamethods[] = {
        {"__index", indexVariables}, {"__newindex", assignVariables}, {"__pairs", pairsWithVariables}};
    for (const luaL_Reg& metamethod : metamethods) {
        lua_pushvalue(L, -1);
        lua_getfield(L, -3, metamethod.name);
        lua_pushcclosure(L, metamethod.func, 2);
        lua_setfield(L, -3, metamethod.name);
    }
    lua_pushvalue(L, -1);
    lua_setfield(L, -3, kVariables);
    lua_insert(L, -2);
    lua_setmetatable(L, -3);
}

/// One that a double cannot hold becomes a variable that raises when it is read.
GB_COLD void installConstant(State& state, lua_State* L, const Constant& constant) {
    const bool wrapped = constant.isLarge && !lua::kHasIntegers;
    const auto large = static_cast<lua_Number>(static_cast<std::uint64_t>(constant.value));
    const bool exact =
        wrapped ? large < 0x1p64 && static_cast<std::int64_t>(static_cast<std::uint64_t>(large)) == constant.value
                : lua::holdsExactly(constant.value);
    if (exact) {
        lua_pushstring(L, constant.name);
        wrapped ? lua_pushnumber(L, large) : lua::pushInteger(L, constant.value);
        return store(state, L, -3);
    }
    if (classOfTable(state, L, -1) != nullptr) return;  // it is still in its enum's own table
    auto& fields = *static_cast<Field(*)[1]>(permanentMemory(L, sizeof(Field)));
    fields[0] = {constant.name, "integer", [](Call& call) { return call.push(INT64_MAX); }, nullptr, 0, 0};
    FieldBinding* variable = bindFields(state, L, fields, nullptr, "");
    pushVariables(L);
    lua_pushlightuserdata(L, variable);
    lua_setfield(L, -2, constant.name);
    lua_pop(L, 1);
}

GB_COLD void installTable(State& state, lua_State* L, const TableInfo& info) {
    lua_pushvalue(L, -1);
    descend(state, L, info.path);
    const auto add = [](lua_State* thread, Binding& binding, void*) {
        lua_pushvalue(thread, -2);
        lua_pushvalue(thread, -2);
        store(*binding.state, thread, -5);
    };
    bindFunctions(state, L, info.functions, nullptr, info.name, add, nullptr);
    for (const Constant& constant : info.constants) {
        if (constant.name != nullptr) installConstant(state, L, constant);
    }
    if (FieldBinding* variables = bindFields(state, L, info.variables, nullptr, info.name)) {
        pushVariables(L);
        for (std::size_t i = 0; i < info.variables.count; ++i) {
            lua_pushlightuserdata(L, variables + i);
            lua_setfield(L, -2, variables[i].key);
        }
        lua_pop(L, 1);
    }
    lua_pop(L, 1);
}

/// Places the class at those of its paths that have `depth` dots, and says whether any is deeper.
GB_COLD bool placeClass(State& state, lua_State* L, const ClassInfo& info, std::ptrdiff_t depth) {
    bool deeper = false;
    for (std::string_view paths = info.paths; !paths.empty();) {
        const std::string_view path = paths.substr(0, paths.find(' '));
        paths.remove_prefix(std::min(paths.size(), path.size() + 1));
        const std::ptrdiff_t dots = std::count(path.begin(), path.end(), '.');
        deeper = deeper || dots > depth;
        if (dots != depth) continue;
        const std::size_t nameStart = path.rfind('.') + 1;
        lua_pushvalue(L, -1);
        descend(state, L, path.substr(0, nameStart));
        lua_pushlstring(L, path.data() + nameStart, path.size() - nameStart);
        lua::pushRef(L, declareClass(state, L, info.key).table);
        store(state, L, -3);
        lua_pop(L, 1);
    }
    return deeper;
}

/// Fills the table on top of the stack.
GB_COLD void install(State& state, lua_State* L, const ModuleInfo& module) {
    platform::keepLoaded(&module);  // Lua would unload it before the last objects that need its code are gone
    state.unwindsCallers = state.unwindsCallers && module.unwindsCallers;
    openLibrary(L);
    for (const ModulePart* part : module.parts) {
        for (const ClassInfo* info : part->classes) describeClass(state, L, *info);
    }
    refreshClasses(state, L);
    bool deeper = true;
    for (std::ptrdiff_t depth = 0; std::exchange(deeper, false); ++depth) {  // outer classes first
        for (const ModulePart* part : module.parts) {
            for (const ClassInfo* info : part->classes) deeper = placeClass(state, L, *info, depth) || deeper;
        }
    }
    for (const ModulePart* part : module.parts) {
        for (const TableInfo& table : part->tables) installTable(state, L, table);
    }
}

/// A hand-written function, with its signature behind it.
struct HandWritten {
    Binding binding;
    Overload overload;
    Wrapper body;
};

void pushHandWritten(State& state, lua_State* L, Class* owner, const char* name, Wrapper body, unsigned flags) {
    const std::size_t length = std::strlen(name);
    void* memory = lua_newuserdata(L, sizeof(HandWritten) + length + sizeof "()");
    char* signature = static_cast<char*>(memory) + sizeof(HandWritten);
    std::memcpy(std::copy_n(name, length, signature), "()", sizeof "()");
    const Wrapper run = [](Call& call) {
        return runHandWritten(call, reinterpret_cast<const HandWritten*>(call.binding)->body);
    };
    const auto allFlags = static_cast<std::uint16_t>(flags | kSelfEscapes | kArgumentsEscape | kHoldsObjects);
    auto* function = ::new (memory) HandWritten{
        {&state, nullptr, 0, {}, owner, owner != nullptr ? owner->name : ""}, {signature, run, 0, 255, allFlags}, body};
    function->binding.overloads.first = &function->overload;
    function->binding.overloads.count = 1;
    lua_pushcclosure(L, entryFor(function->binding), 1);
}

}  // namespace

void store(State& state, lua_State* L, int table) {
    Class* cls = classOfTable(state, L, table);
    cls != nullptr ? setMember(*cls, L) : lua_rawset(L, table);
}

GB_COLD void addFunction(lua_State* L, TypeKey key, const char* name, Wrapper body, unsigned flags) {
    guarded(L, [&](Call& call) {
        call.protect([&] {
            Class& cls = declareClass(*call.state, L, key);
            lua_pushstring(L, name);
            pushHandWritten(*call.state, L, &cls, name, body, flags);
            setMember(cls, L);
        });
    });
}

}  // namespace detail

GB_COLD int openModule(lua_State* L, const ModuleInfo& module) {
    detail::guarded(L, [&](Call& call) {
        call.protect([&] {
            lua_newtable(L);
            detail::install(*call.state, L, module);
        });
    });
    return 1;
}

GB_COLD void registerModule(lua_State* L, const ModuleInfo& module, const char* globalTable) {
    detail::guarded(L, [&](Call& call) {
        call.protect([&] {
            lua::pushGlobals(L);
            detail::descend(*call.state, L, globalTable);
            detail::install(*call.state, L, module);
            lua_pop(L, 1);
        });
    });
}

void pushFunction(lua_State* L, const char* name, Wrapper body) {
    detail::pushHandWritten(detail::stateOf(L), L, nullptr, name, body, 0);
}

}  // namespace genbindings
