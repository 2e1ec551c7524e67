// Builds a module's tables from its description, and lets hand-written functions join them.
#include <cstring>

#include "../core/classes.h"
#include "../core/system.h"
#include "../dispatch/class_writes.h"
#include "../dispatch/dispatch.h"
#include "../dispatch/entries.h"
#include "../dispatch/inspection.h"
#include "../dispatch/members.h"
#include "../dispatch/open_state.h"
#include "../dispatch/scope.h"
#include "freezing.h"
#include "genbindings/genbindings.h"
#include "guards.h"
#include "library.h"

namespace genbindings {
namespace detail {
namespace {

/// Lua 5.1 would find nothing to walk in a table that refuses writes. For a userdata, its `pairs` raises instead.
GB_COLD void pushNewEnum(lua_State* L) {
    lua::kIs51 ? static_cast<void>(lua_newuserdata(L, 0)) : lua_newtable(L);
    closeTable(L, lua_gettop(L), "': an enum is constant (for scripts that change one, set writable_constants)");
}

GB_COLD bool isTableOrEnum(lua_State* L, int index) {
    lua_pushvalue(L, index);
    const bool isEnum = popEnum(L) != nullptr;
    return lua_istable(L, index) || (isEnum && lua_type(L, index) == LUA_TUSERDATA);
}

/// Replaces the table on top of the stack by the one at a dotted path in it, which is made if need be.
GB_COLD void descend(State& state, lua_State* L, std::string_view path, bool toConstantEnum = false) {
    const int table = lua_gettop(L);
    while (!path.empty()) {
        const std::string_view name = path.substr(0, path.find('.'));
        path.remove_prefix(std::min(path.size(), name.size() + 1));
        lua_pushlstring(L, name.data(), name.size());
        fetch(state, L, table);
        if (!isTableOrEnum(L, table + 1)) {
            lua_pop(L, 1);
            toConstantEnum&& path.empty() ? pushNewEnum(L) : lua_newtable(L);
            lua_pushlstring(L, name.data(), name.size());
            lua_pushvalue(L, -2);
            store(state, L, table);
        }
        addPart(L, table);
        lua_replace(L, table);
    }
}

/// One that a double cannot hold becomes a variable that raises when it is read.
GB_COLD void installConstant(State& state, lua_State* L, const Constant& constant, bool isWritable) {
    const int table = lua_gettop(L);
    const bool wrapped = constant.isLarge && !lua::kHasIntegers;
    const auto large = static_cast<lua_Number>(static_cast<std::uint64_t>(constant.value));
    const bool exact =
        wrapped ? large < 0x1p64 && static_cast<std::int64_t>(static_cast<std::uint64_t>(large)) == constant.value
                : lua::holdsExactly(constant.value);
    if (exact) {
        lua_pushstring(L, constant.name);
        wrapped ? lua_pushnumber(L, large) : lua::pushInteger(L, constant.value);
        return isWritable ? store(state, L, table) : storeConstant(state, L, table);
    }
    if (classOfTable(state, L, table) != nullptr) return;  // it is still in its enum's own table
    auto& fields = *static_cast<Field(*)[1]>(permanentMemory(L, sizeof(Field)));
    fields[0] = {constant.name, "integer", [](Call& call) { return call.push(INT64_MAX); }, nullptr, 0, 0};
    addVariable(L, table, *bindFields(state, L, fields, nullptr, ""));
}

GB_COLD void installTable(State& state, lua_State* L, const TableInfo& info, bool writableConstants) {
    lua_pushvalue(L, -1);
    descend(state, L, info.path, info.enumType != nullptr && !writableConstants);
    int table = lua_gettop(L);
    if (info.enumType != nullptr) registerEnum(L, info);
    const auto add = [](lua_State* thread, Binding& binding, void* target) {
        lua_pushvalue(thread, -2);
        lua_pushvalue(thread, -2);
        store(*binding.state, thread, *static_cast<int*>(target));
    };
    bindFunctions(state, L, info.functions, nullptr, info.name, add, &table);
    lua::pushGlobals(L);
    const bool areGlobals = lua_rawequal(L, table, -1) != 0;  // whose metatable is the scripts' to set
    lua_pop(L, 1);
    for (const Constant& constant : info.constants) {
        if (constant.name != nullptr) installConstant(state, L, constant, writableConstants || areGlobals);
    }
    FieldBinding* variables = bindFields(state, L, info.variables, nullptr, info.name);
    for (std::size_t i = 0; i < info.variables.count; ++i) addVariable(L, table, variables[i]);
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
        const int table = lua_gettop(L) - 2;
        addPart(L, table);
        store(state, L, table);
        lua_pop(L, 1);
    }
    return deeper;
}

/// Fills the table on top of the stack.
GB_COLD void install(State& state, lua_State* L, const ModuleInfo& module) {
    platform::keepLoaded(&module);  // Lua would unload it before the last objects that need its code are gone
    state.unwindsCallers = state.unwindsCallers && module.unwindsCallers;
    openLibrary(L);
    addPart(L, lua_gettop(L));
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
        for (const TableInfo& table : part->tables) installTable(state, L, table, module.writableConstants);
    }
}

/// A hand-written function, with its signature behind it.
struct HandWritten {
    Binding binding;
    Overload overload;
    Wrapper body;
};

HandWritten* makeHandWritten(State& state, lua_State* L, Class* owner, const char* name, Wrapper body, unsigned flags) {
    const std::size_t length = std::strlen(name);
    void* memory = permanentMemory(L, sizeof(HandWritten) + length + sizeof "()");
    char* signature = static_cast<char*>(memory) + sizeof(HandWritten);
    std::memcpy(std::copy_n(name, length, signature), "()", sizeof "()");
    const Wrapper run = [](Call& call) {
        return runHandWritten(call, reinterpret_cast<const HandWritten*>(call.binding)->body);
    };
    const auto allFlags = static_cast<std::uint16_t>(flags | kSelfEscapes | kArgumentsEscape | kHoldsObjects);
    auto* function = ::new (memory)
        HandWritten{{&state, {}, owner, owner != nullptr ? owner->name : ""}, {signature, run, 0, 255, allFlags}, body};
    function->binding.overloads.first = &function->overload;
    function->binding.overloads.count = 1;
    return function;
}

/// Its binding lasts like any other, so a function that is pushed again shares the first one's.
void pushHandWritten(State& state, lua_State* L, Class* owner, const char* name, Wrapper body, unsigned flags) {
    luaL_checkstack(L, 5, nullptr);
    pushWeakRegister(L, "genbindings hand-written");
    lua_pushfstring(L, "%s %p %p %d", name, reinterpret_cast<void*>(body), owner, static_cast<int>(flags));
    lua_pushvalue(L, -1);
    lua_rawget(L, -3);
    auto* function = static_cast<HandWritten*>(lua_touserdata(L, -1));
    lua_pop(L, 1);
    if (function == nullptr) function = makeHandWritten(state, L, owner, name, body, flags);
    lua_pushlightuserdata(L, function);
    lua_rawset(L, -3);
    lua_pop(L, 1);
    pushClosure(L, entryFor(function->binding), &function->binding);
}

}  // namespace

GB_COLD void addFunction(lua_State* L, TypeKey key, const char* name, Wrapper body, unsigned flags) {
    guarded(L, [&](Call& call) {
        call.protect([&] {
            Class& cls = declareClass(*call.state, L, key);
            lua_pushstring(L, name);
            pushHandWritten(*call.state, L, &cls, name, body, flags);
            assignMember(cls, L);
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
