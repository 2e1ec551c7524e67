// The metamethods of objects. A script can call any of them by hand, so each checks what it is given.
#include "metatables.h"

#include "../core/classes.h"
#include "../core/errors.h"
#include "../core/handles.h"
#include "../lifetime/collector.h"
#include "../lifetime/objects.h"
#include "../lifetime/records.h"
#include "class_writes.h"
#include "closing.h"
#include "dispatch.h"
#include "entries.h"
#include "fields.h"
#include "inspection.h"
#include "members.h"
#include "printing.h"
#include "scope.h"

namespace genbindings::detail {
namespace {

/// Replaces an id or a light userdata at index 1 by its handle.
Handle* resolveObject(lua_State* L) {
    if (Handle* handle = toHandle(L, 1)) return handle;
    Handle* handle = nullptr;
    guarded(L, [&](Call& call) {
        handle = findHandle(call, 1);
        if (handle == nullptr) call.mismatch(1, "a live bound object");
        pushHandle(*call.state, L, call.state->record(handle->slot));
        lua_replace(L, 1);
    });
    return handle;
}

FieldBinding* findField(const Class& cls, lua_State* L) {
    if (lua_type(L, 2) != LUA_TSTRING) return nullptr;
    std::size_t length = 0;
    const char* name = lua_tolstring(L, 2, &length);
    return cls.field(name, length);
}

/// A script's own field would replace the method for all who have the object.
GB_COLD void refuseHiding(const Class& cls, lua_State* L) {
    if (pushDeclared(cls, L, 2) != nullptr && lua_isfunction(L, -1)) requireWritable(cls, L);
    lua_pop(L, 1);
}

Choice chooseOperator(Call& call, const Handle* handle, std::size_t which, bool mustMatch) {
    if (handle == nullptr || !handle->cls->hasOperator(which)) return {nullptr, nullptr, 0, kNoMatch};
    const Class& cls = *handle->cls;
    const std::size_t start = cls.operatorStart[which];
    return choose(call, cls.operators.data() + start, cls.operatorStart[which + 1] - start, mustMatch);
}

/// Runs the operator, or else `otherwise`. The left operand's class is asked first, and then the right one's.
template <class Otherwise>
GB_INLINE int tryOperator(lua_State* L, Handle& owner, std::size_t which, Otherwise otherwise) {
    Binding& first = *owner.cls->operators[owner.cls->operatorStart[which]];
    Call call;
    beginCall(call, L, first);
    useOverload(call, *first.overloads.first, 0, 0);
    return runCall(call, [&] {
        const bool binary = which < kFirstUnary;
        const Handle* right = binary ? toHandle(L, 2) : nullptr;
        const bool alone = right == nullptr || right->cls == owner.cls;
        Choice choice = chooseOperator(call, &owner, which, !alone || which == kEquals || which >= kGetElement);
        if (choice.overload == nullptr && !alone) choice = chooseOperator(call, right, which, true);
        return GB_LIKELY(choice.overload != nullptr) ? runChoice(call, choice) : otherwise(call);
    });
}

int operatorEntry(lua_State* L) {
    return runOperator(L, static_cast<std::size_t>(lua_tointeger(L, lua_upvalueindex(1))));
}

int refuseOperands(Call& call, const Class& cls, std::size_t which) {
    const std::size_t start = cls.operatorStart[which];
    refuseOverloads(call, cls.operators.data() + start, cls.operatorStart[which + 1] - start);
}

// Class tables. Their Class is the upvalue.

int indexClass(lua_State* L) {
    const auto& cls = upvalue<Class>(L);
    lua_settop(L, 2);
    FieldBinding* field = findField(cls, L);
    if (field != nullptr && (field->getter.flags & kMethod) == 0) return getField(L, *field, nullptr);
    if (field != nullptr && pushDeclared(cls, L, 2) != nullptr) return 1;  // the getter that a property is named after
    lua_settop(L, 2);
    lua::pushRef(L, cls.members);
    lua_insert(L, 2);
    lua_rawget(L, 2);
    return 1;
}

int assignClass(lua_State* L) {
    auto& cls = upvalue<Class>(L);
    lua_settop(L, 3);
    FieldBinding* field = findField(cls, L);
    if (field != nullptr && (field->getter.flags & kMethod) == 0) return setField(L, *field, nullptr);
    if (field != nullptr) raise(L, "'", field->key, "' is a field of the objects of ", cls.name);
    requireWritable(cls, L);
    assignMember(cls, L);
    return 0;
}

int refuseConstruction(lua_State* L) { raise(L, upvalue<Class>(L).name, " has no constructor that Lua can call"); }

/// Walks a copy that has the static variables too.
GB_COLD int classPairs(lua_State* L) {
    const auto& cls = upvalue<Class>(L);
    lua_settop(L, 0);
    lua::pushRef(L, cls.table);
    lua_newtable(L);
    lua::pushRef(L, cls.members);
    popEntriesInto(L, 2);
    for (std::size_t i = 0; i < cls.allFields.size(); ++i) {  // NOLINT(modernize-loop-convert): Lua code may run
        if ((cls.allFields[i]->getter.flags & kMethod) != 0) continue;
        const char* key = cls.allFields[i]->key;
        lua_getfield(L, 1, key);
        lua_setfield(L, 2, key);
    }
    lua_newtable(L);
    lua_pushvalue(L, 2);
    appendKeys(L);
    pushWalk(L);
    return 1;
}

/// Pushes a metamethod that all classes share.
void pushShared(State& state, lua_State* L, std::size_t which) {
    lua::pushRef(L, state.metamethods);
    if (lua::rawGetIndex(L, -1, static_cast<lua_Integer>(which + 1)) == LUA_TNIL) {
        lua_pop(L, 1);
        lua_pushinteger(L, static_cast<lua_Integer>(which));
        lua_pushcclosure(L, operatorEntry, 1);
        lua_pushvalue(L, -1);
        lua_rawseti(L, -3, static_cast<int>(which + 1));
    }
    lua_remove(L, -2);
}

GB_COLD void pushOperator(Class& cls, lua_State* L, std::size_t which) {
    const std::size_t start = cls.operatorStart[which];
    if (which >= kFirstArithmetic && which < kFirstUnary && cls.operatorStart[which + 1] == start + 1) {
        Binding* binding = cls.operators[start];
        const Overload& overload = *binding->overloads.first;
        const int operands = overload.maxArguments + ((overload.flags & kMethod) != 0 ? 1 : 0);
        if (binding->overloads.count == 1 && operands == 2 && (overload.flags & kAwait) == 0) {
            lua_pushlightuserdata(L, binding);
            lua_pushinteger(L, static_cast<lua_Integer>(which));
            return lua_pushcclosure(L, entryForSoleOperator(*binding), 2);
        }
    }
    pushShared(*cls.state, L, which);
}

GB_COLD void fillObjectMetatable(Class& cls, lua_State* L, int ref) {
    lua::pushRef(L, ref);
    pushIndexer(L, cls);
    lua_setfield(L, -2, "__index");
    pushAssigner(L, cls);
    lua_setfield(L, -2, "__newindex");
    if constexpr (LUA_VERSION_NUM >= 504) {
        lua_pushcfunction(L, closeObject);
        lua_setfield(L, -2, "__close");
    }
    lua_pushstring(L, cls.name);
    lua_setfield(L, -2, "__name");
    lua::pushRef(L, cls.table);
    lua_setfield(L, -2, "__metatable");  // a script that removed __gc would leave a record dangling
    for (std::size_t which = 0; which <= kPairs; ++which) {
        if (!cls.hasOperator(which) && which != kToString && which != kPairs) continue;
        pushOperator(cls, L, which);
        lua_setfield(L, -2, kOperatorNames[which]);
    }
    addScriptMetamethods(cls, L);
    lua_pop(L, 1);
}

/// Whether a property has taken the name of a method, which then only the class's table gives.
GB_COLD bool hidesGetter(const Class& cls, lua_State* L) {
    bool hides = false;
    for (std::size_t i = 0; i < cls.allFields.size() && !hides; ++i) {
        if ((cls.allFields[i]->getter.flags & kProperty) == 0) continue;
        lua_pushstring(L, cls.allFields[i]->key);
        hides = pushDeclared(cls, L, lua_gettop(L)) != nullptr;
        lua_pop(L, 2);
    }
    return hides;
}

GB_COLD void fillClassMetatable(Class& cls, lua_State* L) {
    lua::pushRef(L, cls.table);
    lua_createtable(L, 0, 4);
    (cls.flags & kHasStatics) != 0 || hidesGetter(cls, L) ? pushClosure(L, indexClass, &cls)
                                                          : lua::pushRef(L, cls.members);
    lua_setfield(L, -2, "__index");
    pushClosure(L, assignClass, &cls);
    lua_setfield(L, -2, "__newindex");
    pushClosure(L, classPairs, &cls);
    lua_setfield(L, -2, "__pairs");
    if (cls.constructors != nullptr) {
        pushClosure(L, entryForClassCall(*cls.constructors), cls.constructors);
    } else {
        pushClosure(L, refuseConstruction, &cls);
    }
    lua_setfield(L, -2, "__call");
    if (isFrozen(cls)) {
        lua_pushboolean(L, 0);
        lua_setfield(L, -2, "__metatable");
    }
    lua_setmetatable(L, -2);
    lua_pop(L, 1);
}

/// All light userdata share one metatable. If the host has set one, it stays.
GB_COLD void installLightMetatable(lua_State* L) {
    lua_pushlightuserdata(L, nullptr);
    if (lua_getmetatable(L, -1) != 0) return lua_pop(L, 2);
    lua_createtable(L, 0, 3);
    lua_pushboolean(L, 0);
    lua_setfield(L, -2, "__metatable");
    lua_pushcfunction(L, indexAnyObject);
    lua_setfield(L, -2, "__index");
    lua_pushcfunction(L, assignAnyObject);
    lua_setfield(L, -2, "__newindex");
    lua_setmetatable(L, -2);
    lua_pop(L, 1);
}

/// The first key of a table that never grows is found without a collision, so that is __index.
GB_COLD void pushObjectMetatable(lua_State* L) {
    lua_createtable(L, 0, 16);
    lua_pushboolean(L, 0);
    lua_setfield(L, -2, "__index");
}

}  // namespace

int indexAnyObject(lua_State* L) {
    lua_settop(L, 2);
    Handle* handle = resolveObject(L);
    const Class& cls = *handle->cls;
    if (FieldBinding* field = findField(cls, L)) return getField(L, *field, handle);
    if (pushPeerIfAny(L, *handle, 1)) {
        lua_pushvalue(L, 2);
        lua_gettable(L, -2);
        if (!lua_isnil(L, -1)) return 1;
    }
    lua::pushRef(L, cls.members);
    lua_pushvalue(L, 2);
    if (lua::rawGet(L, -2) != LUA_TNIL || !cls.hasOperator(kGetElement)) return 1;
    lua_settop(L, 2);
    return tryOperator(L, *handle, kGetElement, [&](Call& call) {
        if (!handle->alive()) refuseCall({"cannot index a ", describe(call, 1)});
        return 0;
    });
}

int assignAnyObject(lua_State* L) {
    lua_settop(L, 3);
    Handle* handle = resolveObject(L);
    const Class& cls = *handle->cls;
    if (FieldBinding* field = findField(cls, L)) return setField(L, *field, handle);
    const bool extensible = (cls.flags & kExtensible) != 0;
    if (cls.hasOperator(kSetElement) && !(extensible && lua_type(L, 2) == LUA_TSTRING)) {
        return tryOperator(L, *handle, kSetElement, [&](Call& call) { return refuseOperands(call, cls, kSetElement); });
    }
    if (!extensible)
        raise(L, cls.name, " has no field '", keyText(L, 2), "'; to add your own, list it under extensible_classes");
    if (!handle->alive()) raise(L, "cannot set '", keyText(L, 2), "' on a dead ", cls.name);
    if (GB_UNLIKELY(cls.frozen)) refuseHiding(cls, L);
    if (!pushPeerIfAny(L, *handle, 1)) guarded(L, [](Call& call) { pushPeer(call, 1); });
    lua_insert(L, 2);
    lua_settable(L, 2);
    return 0;
}

int runOperator(lua_State* L, std::size_t which) {
    if (which >= kFirstUnary && which != kCallOperator) lua_settop(L, 1);  // Lua repeats a lone operand
    Handle* owner = toHandle(L, 1);
    if (GB_UNLIKELY(owner == nullptr || !owner->cls->hasOperator(which))) {
        if (which == kToString && owner != nullptr) return printObject(L);
        if (which == kPairs && owner != nullptr) return pairsOfFields(L);
        owner = which < kFirstUnary ? toHandle(L, 2) : nullptr;
        if (owner == nullptr || !owner->cls->hasOperator(which)) raise(L, "no operand has ", kOperatorNames[which]);
    }
    if (which == kToString && !owner->alive()) return printObject(L);
    return tryOperator(L, *owner, which, [&](Call& call) {
        return which == kEquals ? call.push(false) : refuseOperands(call, *owner->cls, which);
    });
}

GB_COLD void createClassTables(Class& cls, lua_State* L) {
    cls.own = newTableRef(L);
    cls.members = newTableRef(L);
    cls.table = newTableRef(L);
    lua::pushRef(L, cls.table);
    cls.state->classByTable.insert(lua_topointer(L, -1), &cls);
    pushObjectMetatable(L);
    lua_pushcfunction(L, finalizerFor(*cls.state));
    lua_setfield(L, -2, "__gc");
    cls.metatable = luaL_ref(L, LUA_REGISTRYINDEX);
    lua_pop(L, 1);
    fillObjectMetatable(cls, L, cls.metatable);
    if (isFrozen(cls)) fillClassMetatable(cls, L);
}

GB_COLD void createValueMetatable(Class& cls, lua_State* L) {
    pushObjectMetatable(L);
    const int ref = luaL_ref(L, LUA_REGISTRYINDEX);
    fillObjectMetatable(cls, L, ref);
    cls.valueMetatable = ref;
}

GB_COLD void fillMetatables(Class& cls, lua_State* L) {
    fillObjectMetatable(cls, L, cls.metatable);
    if (cls.valueMetatable != LUA_NOREF) fillObjectMetatable(cls, L, cls.valueMetatable);
    fillClassMetatable(cls, L);
    if ((cls.flags & kLightForm) != 0) installLightMetatable(L);
}

}  // namespace genbindings::detail
