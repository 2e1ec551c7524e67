// The metamethods of objects. A script can call any of them by hand, so each checks what it is given.
#include "metatables.h"

#include "../core/classes.h"
#include "../core/errors.h"
#include "../core/handles.h"
#include "../lifetime/collector.h"
#include "../lifetime/objects.h"
#include "../lifetime/records.h"
#include "closing.h"
#include "dispatch.h"
#include "members.h"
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

/// `handle` need not have been checked for its tag.
GB_INLINE int accessField(lua_State* L, FieldBinding& field, const Overload& accessor, Handle* handle, int base,
                          int count) {
    if (GB_LIKELY(isUsualSelf(handle, field.binding, accessor.flags))) {
        return runChecked(L, field.binding, accessor, handle, base, count);
    }
    return runUnchecked(L, field.binding, accessor, handle, base, count);
}

/// For a class with fields and nothing else that is special. The upvalue is its Class::lookup.
int indexFields(lua_State* L) {
    if (GB_UNLIKELY(lua_gettop(L) != 2)) return indexAnyObject(L);
    if (lua::rawGet(L, lua_upvalueindex(1)) != LUA_TLIGHTUSERDATA) return 1;
    auto& field = *static_cast<FieldBinding*>(lua_touserdata(L, 2));
    Handle* handle = toPossibleHandle(L, 1);
    if (GB_UNLIKELY((field.getter.flags & kOnlyReads) == 0) || !isUsualSelf(handle, field.binding, 0)) {
        return runUnchecked(L, field.binding, field.getter, handle, 1, 0);
    }
    Call call;  // NOLINT(cppcoreguidelines-pro-type-member-init): the getter looks at nothing else
    call.L = L;
    bindUsualSelf(call, field.binding, handle);
    return field.getter.wrapper(call);
}

int assignFields(lua_State* L) {
    Handle* handle = toHandle(L, 1);
    if (GB_UNLIKELY(handle == nullptr)) return assignAnyObject(L);
    std::size_t length = 0;
    const char* name = lua_tolstring(L, 2, &length);
    FieldBinding* field = handle->cls->field(name, length);
    if (GB_UNLIKELY(field == nullptr) || GB_UNLIKELY(field->setter.wrapper == nullptr)) return assignAnyObject(L);
    return accessField(L, *field, field->setter, handle, 2, 1);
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

int describeObject(lua_State* L, const Handle& handle) {
    if (handle.alive()) {
        lua_pushfstring(L, "%s: %p", handle.cls->name, handle.object);
    } else {
        lua_pushfstring(L, "%s: dead", handle.cls->name);
    }
    return 1;
}

int operatorEntry(lua_State* L) {
    return runOperator(L, static_cast<std::size_t>(lua_tointeger(L, lua_upvalueindex(1))));
}

/// For a binary operator of which a class has one overload. Its upvalues are that binding and the operator.
int soleOperatorEntry(lua_State* L) {
    auto& binding = upvalue<Binding>(L);
    Handle* left = toPossibleHandle(L, 1);
    Handle* right = toHandle(L, 2);
    const Overload& overload = *binding.overloads.first;
    if (GB_UNLIKELY(left == nullptr) || GB_UNLIKELY(left->tag != kHandleTag) ||
        GB_UNLIKELY(left->cls != binding.owner) || GB_UNLIKELY(right != nullptr && right->cls != left->cls) ||
        GB_UNLIKELY(lua_gettop(L) != 2) || GB_UNLIKELY((overload.flags & kSelfEscapes) != 0 && left->slot == 0)) {
        return runOperator(L, static_cast<std::size_t>(lua_tointeger(L, lua_upvalueindex(2))));
    }
    const int base = (overload.flags & kMethod) != 0 ? 1 : 0;
    Call call;
    beginCall(call, L, binding);
    useOverload(call, overload, base, 2 - base);
    call.selfHandle = base != 0 ? left : nullptr;
    call.selfObject = left->object;
    call.checkedIndex = 2;
    call.checkedHandle = right;
    return runCall(call, [&] { return overload.wrapper(call); });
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
    setMember(cls, L);
    return 0;
}

int refuseConstruction(lua_State* L) { raise(L, upvalue<Class>(L).name, " has no constructor that Lua can call"); }

int nextEntry(lua_State* L) {
    lua_settop(L, 2);
    return lua_next(L, lua_upvalueindex(1)) != 0 ? 2 : 0;
}

/// Walks a copy that has the static variables too.
GB_COLD int classPairs(lua_State* L) {
    const auto& cls = upvalue<Class>(L);
    lua_settop(L, 0);
    lua::pushRef(L, cls.table);
    lua_newtable(L);
    lua::pushRef(L, cls.members);
    for (lua_pushnil(L); lua_next(L, 3) != 0; lua_rawset(L, 2)) {
        lua_pushvalue(L, -2);
        lua_insert(L, -2);
    }
    for (std::size_t i = 0; i < cls.allFields.size(); ++i) {  // NOLINT(modernize-loop-convert): Lua code may run
        if ((cls.allFields[i]->getter.flags & kMethod) != 0) continue;
        const char* key = cls.allFields[i]->key;
        lua_getfield(L, 1, key);
        lua_setfield(L, 2, key);
    }
    lua_settop(L, 2);
    lua_pushcclosure(L, nextEntry, 1);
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
            return lua_pushcclosure(L, soleOperatorEntry, 2);
        }
    }
    pushShared(*cls.state, L, which);
}

GB_COLD void fillObjectMetatable(Class& cls, lua_State* L, int ref) {
    lua::pushRef(L, ref);
    const bool special = (cls.flags & kExtensible) != 0 || cls.hasOperator(kGetElement);
    if (!special && cls.allFields.empty()) {
        lua::pushRef(L, cls.members);
    } else if (special || cls.lookup == LUA_NOREF) {
        lua_pushcfunction(L, indexAnyObject);
    } else {
        lua::pushRef(L, cls.lookup);
        lua_pushcclosure(L, indexFields, 1);
    }
    lua_setfield(L, -2, "__index");
    lua_pushcfunction(L, special ? assignAnyObject : assignFields);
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
        if (!cls.hasOperator(which) && which != kToString) continue;
        pushOperator(cls, L, which);
        lua_setfield(L, -2, kOperatorNames[which]);
    }
    lua_pop(L, 1);
}

GB_COLD void fillClassMetatable(Class& cls, lua_State* L) {
    lua::pushRef(L, cls.table);
    lua_createtable(L, 0, 4);
    (cls.flags & kHasStatics) != 0 ? pushClosure(L, indexClass, &cls) : lua::pushRef(L, cls.members);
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
    lua_setmetatable(L, -2);
    lua_pop(L, 1);
}

/// All light userdata share one metatable. If the host has set one, it stays.
GB_COLD void installLightMetatable(lua_State* L) {
    lua_pushlightuserdata(L, nullptr);
    if (lua_getmetatable(L, -1) != 0) return lua_pop(L, 2);
    lua_createtable(L, 0, 2);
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

int getField(lua_State* L, FieldBinding& field, Handle* handle) {
    return runUnchecked(L, field.binding, field.getter, handle, lua_gettop(L), 0);
}

int setField(lua_State* L, FieldBinding& field, Handle* handle) {
    if (field.setter.wrapper == nullptr) raise(L, field.binding.scope, ".", field.key, " is read-only");
    return runUnchecked(L, field.binding, field.setter, handle, lua_gettop(L) - 1, 1);
}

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
    if (!pushPeerIfAny(L, *handle, 1)) guarded(L, [](Call& call) { pushPeer(call, 1); });
    lua_insert(L, 2);
    lua_settable(L, 2);
    return 0;
}

int runOperator(lua_State* L, std::size_t which) {
    if (which >= kFirstUnary && which != kCallOperator) lua_settop(L, 1);  // Lua repeats a lone operand
    Handle* owner = toHandle(L, 1);
    if (GB_UNLIKELY(owner == nullptr || !owner->cls->hasOperator(which))) {
        if (which == kToString && owner != nullptr) return describeObject(L, *owner);
        owner = which < kFirstUnary ? toHandle(L, 2) : nullptr;
        if (owner == nullptr || !owner->cls->hasOperator(which)) raise(L, "no operand has ", kOperatorNames[which]);
    }
    if (which == kToString && !owner->alive()) return describeObject(L, *owner);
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
    lua_pushcfunction(L, finalizeHandle);
    lua_setfield(L, -2, "__gc");
    cls.metatable = luaL_ref(L, LUA_REGISTRYINDEX);
    lua_pop(L, 1);
    fillObjectMetatable(cls, L, cls.metatable);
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
