#include "class_writes.h"

#include <algorithm>

#include "../core/errors.h"
#include "../lifetime/objects.h"
#include "closing.h"
#include "members.h"
#include "metatables.h"

namespace genbindings::detail {
namespace {

constexpr std::array<const char*, 4> kScriptOnlyMetamethods = {"__concat", "__pow", "__idiv", "__close"};

std::size_t operatorNamed(std::string_view name) {
    return static_cast<std::size_t>(std::find(kOperatorNames.begin(), kOperatorNames.end(), name) -
                                    kOperatorNames.begin());
}

/// The key at an index, if it is the name of a metamethod that objects can have.
const char* metamethodAt(lua_State* L, int index) {
    if (lua_type(L, index) != LUA_TSTRING) return nullptr;
    const std::string_view key(lua_tostring(L, index), lua::rawLength(L, index));
    if (const std::size_t which = operatorNamed(key); which < kOperatorNames.size()) return kOperatorNames[which];
    const auto* found = std::find(kScriptOnlyMetamethods.begin(), kScriptOnlyMetamethods.end(), key);
    return found != kScriptOnlyMetamethods.end() ? *found : nullptr;
}

const Class& inLineage(const Class& cls, std::size_t step) {
    return *(step == 0 ? cls.self : cls.ancestors[step - 1]).cls;
}

void refuseFinalizer(lua_State* L) {
    if (lua_type(L, 2) == LUA_TSTRING && std::string_view(lua_tostring(L, 2)) == "__gc" && !lua_isnil(L, 3)) {
        raise(L, "cannot set '__gc': a bound object has its C++ destructor; keep a table with a __gc in a field of it");
    }
}

/// Whether the key at index 2 names a field of the object at index 1: one of C++, or one that a script has set.
bool hasFieldAlready(lua_State* L) {
    const Handle* handle = toHandle(L, 1);
    if (handle == nullptr) return true;  // which the usual access refuses
    if (lua_type(L, 2) == LUA_TSTRING && handle->cls->field(lua_tostring(L, 2), lua::rawLength(L, 2)) != nullptr) {
        return true;
    }
    if (!pushPeerIfAny(L, *handle, 1)) return false;
    lua_pushvalue(L, 2);
    const bool found = lua::rawGet(L, -2) != LUA_TNIL;
    lua_pop(L, 2);
    return found;
}

/// Calls the value on top of the stack with all that is below it.
int callWithStack(lua_State* L) {
    lua_insert(L, 1);
    lua_call(L, lua_gettop(L) - 1, LUA_MULTRET);
    return lua_gettop(L);
}

// As for a table, a script's __index and __newindex serve the keys that the object lacks. Each is the upvalue.

int indexThenScript(lua_State* L) {
    lua_settop(L, 2);
    lua_pushcfunction(L, indexAnyObject);
    lua_pushvalue(L, 1);
    lua_pushvalue(L, 2);
    lua_call(L, 2, 1);
    if (!lua_isnil(L, 3) || hasFieldAlready(L)) return 1;
    lua_settop(L, 2);
    if (lua_isfunction(L, lua_upvalueindex(1))) {
        lua_pushvalue(L, lua_upvalueindex(1));
        return callWithStack(L);
    }
    lua_gettable(L, lua_upvalueindex(1));
    return 1;
}

int assignOrScript(lua_State* L) {
    lua_settop(L, 3);
    if (hasFieldAlready(L)) return assignAnyObject(L);
    if (lua_isfunction(L, lua_upvalueindex(1))) {
        lua_pushvalue(L, lua_upvalueindex(1));
        return callWithStack(L);
    }
    lua_settable(L, lua_upvalueindex(1));
    return 0;
}

/// The instances of all Lua subclasses of a class share a metatable, so this finds the metamethod of the one at hand.
/// Its name is the upvalue.
int subclassMetamethod(lua_State* L) {
    const char* name = lua_tostring(L, lua_upvalueindex(1));
    const std::size_t which = operatorNamed(name);
    const bool closes = std::string_view(name) == "__close";
    const bool isBinary = which < kFirstUnary || (which == kOperatorNames.size() && !closes);
    const int count = lua_gettop(L);
    for (int operand = 1; operand <= (isBinary ? 2 : 1); ++operand) {
        const Handle* handle = toHandle(L, operand);
        if (handle == nullptr || !pushPeerIfAny(L, *handle, operand)) continue;
        lua_getfield(L, -1, name);
        lua_remove(L, -2);
        if (lua_isfunction(L, -1)) return callWithStack(L);
        lua_settop(L, count);
    }
    if (closes) return closeObject(L);
    if (which == kGetElement) return 0;
    if (which == kSetElement) return assignAnyObject(L);
    if (which == kOperatorNames.size()) raise(L, "no operand has ", name);
    const auto compares = [&](const Handle* handle) { return handle != nullptr && handle->cls->hasOperator(kEquals); };
    return which != kEquals || compares(toHandle(L, 1)) || compares(toHandle(L, 2)) ? runOperator(L, which) : 0;
}

/// The __newindex of a Lua subclass. The upvalue is the class of its instances.
GB_COLD int assignToSubclass(lua_State* L) {
    luaL_checktype(L, 1, LUA_TTABLE);
    lua_settop(L, 3);
    refuseFinalizer(L);
    if (metamethodAt(L, 2) != nullptr && lua_isfunction(L, 3)) {
        lua_pushvalue(L, 2);
        lua_pushvalue(L, 2);
        lua_pushcclosure(L, subclassMetamethod, 1);
        assignMember(upvalue<Class>(L), L);
    }
    lua_rawset(L, 1);
    return 0;
}

GB_COLD void replaceMetamethod(Class& cls, lua_State* L, const char* name) {
    for (const int ref : {cls.metatable, cls.valueMetatable}) {
        if (ref == LUA_NOREF) continue;
        lua::pushRef(L, ref);
        lua_pushstring(L, name);
        lua::eraseKey(L, -2);
        lua_pop(L, 1);
    }
    fillMetatables(cls, L);
}

}  // namespace

const Class* pushDeclared(const Class& cls, lua_State* L, int key) {
    for (std::size_t step = 0; step <= ((cls.flags & kNoParents) != 0 ? 0 : cls.ancestors.size()); ++step) {
        lua::pushRef(L, inLineage(cls, step).own);
        lua_pushvalue(L, key);
        const int type = lua::rawGet(L, -2);
        lua_remove(L, -2);
        const bool isHidden = type == LUA_TLIGHTUSERDATA && lua_touserdata(L, -1) == nullptr;
        if (type != LUA_TNIL && !isHidden) return &inLineage(cls, step);
        lua_pop(L, 1);
        if (isHidden) break;
    }
    lua_pushnil(L);
    return nullptr;
}

GB_COLD void requireWritable(const Class& cls, lua_State* L) {
    if (isFrozen(cls)) raise(L, "cannot set '", keyText(L, 2), "': the class is frozen");
    refuseFinalizer(L);
    const int top = lua_gettop(L);
    if (const Class* owner = pushDeclared(cls, L, 2); owner != nullptr && owner->constants != LUA_NOREF) {
        lua::pushRef(L, owner->constants);
        lua_pushvalue(L, 2);
        if (lua::rawGet(L, -2) != LUA_TNIL) raise(L, "cannot set '", keyText(L, 2), kIsConstant);
    }
    lua_settop(L, top);
}

GB_COLD void assignMember(Class& cls, lua_State* L) {
    const char* name = metamethodAt(L, -2);
    setMember(cls, L);
    if (name == nullptr) return;
    cls.hasScriptMetamethods = true;
    replaceMetamethod(cls, L, name);
    // NOLINTNEXTLINE(modernize-loop-convert): Lua code may run
    for (std::size_t i = 0; i < cls.descendants.size(); ++i) replaceMetamethod(*cls.descendants[i], L, name);
}

GB_COLD bool pushScriptMetamethod(const Class& cls, lua_State* L, const char* name) {
    const std::size_t which = operatorNamed(name);
    for (std::size_t step = 0; step <= ((cls.flags & kNoParents) != 0 ? 0 : cls.ancestors.size()); ++step) {
        const Class& source = inLineage(cls, step);
        if (source.hasScriptMetamethods) {
            lua::pushRef(L, source.own);
            lua_getfield(L, -1, name);
            lua_remove(L, -2);
            // `Class.__index = Class` is for tables that have the class as their metatable.
            if (!lua_isnil(L, -1) && classOfTable(*cls.state, L, -1) == nullptr) return true;
            lua_pop(L, 1);
        }
        const auto isIt = [&](const OwnOperator& own) { return own.which == which && which < kGetElement; };
        if (std::any_of(source.ownOperators.begin(), source.ownOperators.end(), isIt)) break;
    }
    return false;
}

GB_COLD void addScriptMetamethods(const Class& cls, lua_State* L) {
    const auto hasAny = [](const Ancestor& ancestor) { return ancestor.cls->hasScriptMetamethods; };
    if (!cls.hasScriptMetamethods && std::none_of(cls.ancestors.begin(), cls.ancestors.end(), hasAny)) return;
    const auto add = [&](const char* name) {
        if (!pushScriptMetamethod(cls, L, name)) return;
        const std::size_t which = operatorNamed(name);
        if (which == kGetElement) lua_pushcclosure(L, indexThenScript, 1);
        if (which == kSetElement) lua_pushcclosure(L, assignOrScript, 1);
        lua_setfield(L, -2, name);
    };
    for (const char* name : kOperatorNames) add(name);
    for (const char* name : kScriptOnlyMetamethods) add(name);
}

GB_COLD void watchSubclass(Class& native, lua_State* L) {
    if (lua_getmetatable(L, -1) == 0) return;
    pushClosure(L, assignToSubclass, native.subclass);
    lua_setfield(L, -2, "__newindex");
    lua_pop(L, 1);
}

}  // namespace genbindings::detail
