// Lua subclasses. Each is a table whose metatable's __index is its parent, and whose instances are objects of a
// generated C++ subclass with a peer table that leads to it.
#include "subclass.h"

#include <algorithm>

#include "../core/classes.h"
#include "../core/errors.h"
#include "../core/protect.h"
#include "../dispatch/inspection.h"
#include "../dispatch/open_state.h"
#include "../dispatch/scope.h"
#include "../lifetime/objects.h"

namespace genbindings::detail {
namespace {

constexpr const char* kInstances = "instances";
constexpr const char* kFile = "file";
constexpr const char* kNamedSubclasses = "genbindings.subclasses";

/// Replaces the table on top of the stack by its parent, or by nil.
void stepToParent(lua_State* L) {
    if (luaL_getmetafield(L, -1, "__index") == 0) lua_pushnil(L);
    lua_remove(L, -2);
}

bool pushOwn(lua_State* L, int table, const char* name) {
    lua_pushstring(L, name);
    if (lua::rawGet(L, table) != LUA_TNIL) return true;
    lua_pop(L, 1);
    return false;
}

void pushCopies(lua_State* L, int first, int count) {
    luaL_checkstack(L, count + 8, nullptr);
    for (int i = 0; i < count; ++i) lua_pushvalue(L, first + i);
}

/// How many of the arguments on top of the stack, which a `ctor` takes too, go to the C++ constructor.
int shareOfConstructor(lua_State* L, const Class& native, int count) {
    if (native.subclass->constructors == nullptr) return count;
    int most = 0;
    for (const Overload& one : native.subclass->constructors->overloads) most = std::max<int>(most, one.maxArguments);
    if (most == 0) return 0;
    for (int surplus = 1; surplus <= count - most; ++surplus) {
        if (lua_isnil(L, -surplus)) continue;
        raise(L, "too many arguments for the constructor of ", native.name,
              "; give the subclass a function base_args that returns those for its parent");
    }
    return count;
}

/// The class of one level is at `level`, with its arguments above it. Leaves the object on top.
/// The class being instantiated is at index 1. `forCtor` says that the arguments are those of some level's `ctor`.
// NOLINTNEXTLINE(misc-no-recursion)
void build(State& state, lua_State* L, Class& native, int level, int depth, bool forCtor) {
    const int count = lua_gettop(L) - level;
    if (depth > kMaxSubclassLevels) raise(L, "the chain of Lua subclasses is too long");
    luaL_checkstack(L, 8, nullptr);
    if (extendedClass(state, L, level) == nullptr) {
        const int passed = forCtor ? shareOfConstructor(L, native, count) : count;
        lua::pushRef(L, native.subclass->table);
        pushCopies(L, level + 1, passed);
        lua_call(L, passed, 1);
        guarded(L, [&](Call& call) { pushPeer(call, lua_gettop(L)); });
        if (luaL_getmetafield(L, 1, kInstances) == 0 || !lua_istable(L, -1))
            raise(L, "the subclass lost its metatable");
        lua_setmetatable(L, -2);
        return lua_pop(L, 1);
    }
    const bool hasCtor = pushOwn(L, level, "ctor");
    lua_settop(L, level + count);
    lua_pushvalue(L, level);
    stepToParent(L);
    const int parent = lua_gettop(L);
    const bool mapped = pushOwn(L, level, "base_args");
    pushCopies(L, level + 1, count);
    if (mapped) lua_call(L, count, LUA_MULTRET);
    build(state, L, native, parent, depth + 1, !mapped && (forCtor || hasCtor));
    if (!pushOwn(L, level, "ctor")) return;
    lua_pushvalue(L, -2);
    pushCopies(L, level + 1, count);
    lua_call(L, count + 1, 0);
}

/// `Sub(...)`, `Sub.new(...)` and `Sub:new(...)`. The subclass is the upvalue.
int construct(lua_State* L) {
    if (lua_gettop(L) == 0 || lua_rawequal(L, 1, lua_upvalueindex(1)) == 0) {
        lua_pushvalue(L, lua_upvalueindex(1));
        lua_insert(L, 1);
    }
    State& state = stateOf(L);
    Class* native = extendedClass(state, L, 1);
    if (native == nullptr) raise(L, "the subclass was finalized");
    build(state, L, *native, 1, 0, false);
    return 1;
}

/// The file of the nearest Lua function, or "" if its code is not from a file.
const char* runningFile(lua_State* L) {
    lua_Debug frame;
    for (int level = 1; lua_getstack(L, level, &frame) != 0; ++level) {
        lua_getinfo(L, "Sl", &frame);
        if (frame.currentline > 0) return frame.source[0] == '@' ? frame.source + 1 : "";
    }
    return "";
}

/// A host may reload a file by a longer or shorter path than `require` found it by.
bool mayBeOneFile(std::string_view one, std::string_view other) {
    const auto takeLast = [](std::string_view& path) {
        const std::size_t slash = path.find_last_of("/\\");
        const std::string_view last = path.substr(slash + 1);
        path = path.substr(0, slash != std::string_view::npos ? slash : 0);
        return last == "." || last == ".." ? std::string_view() : last;
    };
    for (;;) {
        const std::string_view first = takeLast(one);
        const std::string_view second = takeLast(other);
        if (first.empty() || second.empty()) return true;
        if (first != second) return false;
    }
}

// The stack of extendClass.
constexpr int kParentIndex = 1;
constexpr int kNameIndex = 2;
constexpr int kNamedIndex = 3;
constexpr int kSubclassIndex = 4;
constexpr int kMetatableIndex = 5;

/// Pushes the subclass that has the name already, and its metatable, if it can be defined anew.
bool pushEarlier(State& state, lua_State* L, const Class& native) {
    lua_pushvalue(L, kNameIndex);
    if (lua::rawGet(L, kNamedIndex) == LUA_TTABLE && lua_getmetatable(L, kSubclassIndex) != 0) {
        const char* file = pushOwn(L, kMetatableIndex, kFile) ? keyText(L, -1) : "";
        if (!mayBeOneFile(file, runningFile(L)))
            raise(L, "extend: the name '", lua_tostring(L, kNameIndex), "' belongs to a subclass in ", file);
        lua_settop(L, kMetatableIndex);
        if (extendedClass(state, L, kSubclassIndex) == &native) return true;
    }
    lua_settop(L, kNamedIndex);
    return false;
}

void refuseCycle(State& state, lua_State* L) {
    lua_pushvalue(L, kParentIndex);
    for (int level = 0; level < kMaxSubclassLevels && extendedClass(state, L, -1) != nullptr; ++level) {
        if (lua_rawequal(L, -1, kSubclassIndex) != 0)
            raise(L, "extend: '", lua_tostring(L, kNameIndex), "' would extend itself");
        stepToParent(L);
    }
    lua_pop(L, 1);
}

/// Other values may be state that the script wants to carry over.
void removeFunctions(lua_State* L) {
    for (lua_pushnil(L); lua_next(L, kSubclassIndex) != 0; lua_pop(L, 1)) {
        if (!lua_isfunction(L, -1)) continue;
        lua_pushvalue(L, -2);
        lua::eraseKey(L, kSubclassIndex);
    }
}

/// Pushes a new subclass, and its metatable.
void pushSubclass(State& state, lua_State* L, Class& native) {
    lua_newtable(L);
    lua_createtable(L, 0, 5);
    lua_createtable(L, kSubclassKey, 2);
    lua_pushvalue(L, kSubclassIndex);
    lua_setfield(L, -2, "__index");
    lua_pushvalue(L, kSubclassIndex);
    lua_rawseti(L, -2, kSubclassKey);
    for (const int metatable : {kMetatableIndex, kMetatableIndex + 1}) {
        lua_pushvalue(L, kNameIndex);
        lua_setfield(L, metatable, "__name");
    }
    lua_setfield(L, kMetatableIndex, kInstances);
    lua_pushvalue(L, kMetatableIndex);
    lua_setmetatable(L, kSubclassIndex);
    lua::pushRef(L, state.subclasses);
    lua_pushvalue(L, kSubclassIndex);
    lua_pushlightuserdata(L, &native);
    lua_rawset(L, -3);
    lua_pop(L, 1);
}

void enterName(lua_State* L) {
    if (const char* file = runningFile(L); *file != '\0') {
        lua_pushstring(L, file);
        lua_setfield(L, kMetatableIndex, kFile);
    }
    lua_pushvalue(L, kNameIndex);
    lua_pushvalue(L, kSubclassIndex);
    lua_rawset(L, kNamedIndex);
}

}  // namespace

GB_COLD int extendClass(lua_State* L) {
    State& state = stateOf(L);
    lua_settop(L, kNameIndex);
    Class* native = classOfTable(state, L, kParentIndex);
    if (native == nullptr) native = extendedClass(state, L, kParentIndex);
    if (native == nullptr) raise(L, "extend: expected a class, got ", luaL_typename(L, kParentIndex));
    if (native->subclass == nullptr) {
        raise(L, "extend: ", native->name,
              " has no Lua subclasses: either classes_need_extend does not list it, or genbindings warned why not");
    }
    const bool isNamed = lua_type(L, kNameIndex) == LUA_TSTRING;
    if (!isNamed && !lua_isnil(L, kNameIndex)) raise(L, "extend: expected a name, got ", luaL_typename(L, kNameIndex));
    pushWeakRegister(L, kNamedSubclasses, "v");
    if (pushEarlier(state, L, *native)) {
        refuseCycle(state, L);
        removeFunctions(L);
    } else {
        pushSubclass(state, L, *native);
    }
    if (isNamed) enterName(L);
    lua_pushvalue(L, kParentIndex);
    lua_setfield(L, kMetatableIndex, "__index");
    lua_pushliteral(L, "new");
    lua_pushvalue(L, kSubclassIndex);
    lua_pushcclosure(L, construct, 1);
    lua_pushvalue(L, -1);
    lua_setfield(L, kMetatableIndex, "__call");
    lua_rawset(L, kSubclassIndex);
    lua_settop(L, kSubclassIndex);
    return 1;
}

bool isInstanceOfSubclass(lua_State* L, const Handle& handle) {
    if (!pushPeerIfAny(L, handle, 1)) return false;
    for (int level = 0; level <= kMaxSubclassLevels && lua_istable(L, -1) && lua_rawequal(L, -1, 2) == 0; ++level) {
        stepToParent(L);
    }
    const bool found = lua_rawequal(L, -1, 2) != 0;
    lua_pop(L, 1);
    return found;
}

}  // namespace genbindings::detail
