// Objects by type name: reading, pushing, ownership, and deaths that are reported by id.
#include <cstdlib>

#include "../../src/core/classes.h"
#include "../../src/core/errors.h"
#include "../../src/core/protect.h"
#include "../../src/dispatch/open_state.h"
#include "../../src/dispatch/scope.h"
#include "../../src/lifetime/records.h"
#include "genbindings/ownership.h"
#include "tolua_classes.h"

namespace genbindings::compat {
namespace {

using detail::Class;
using detail::Handle;
using detail::Record;
using detail::State;

// Keys in the registry.
constexpr const char* kObjectsById = "genbindings.compat.objects";
constexpr const char* kRoots = "genbindings.compat.roots";
constexpr const char* kTrackedBase = "genbindings.compat.tracked base";

/// Null until a profile has described the tracked base class.
const TrackedBase* trackedBase(lua_State* L) {
    lua_getfield(L, LUA_REGISTRYINDEX, kTrackedBase);
    const auto* base = static_cast<const TrackedBase*>(lua_touserdata(L, -1));
    lua_pop(L, 1);
    return base;
}

/// Keeps the handle on top of the stack until its id is removed.
void holdById(lua_State* L, int id) {
    pushSubtable(L, LUA_REGISTRYINDEX, kObjectsById);
    lua_pushvalue(L, -2);
    lua_rawseti(L, -2, id);
    lua_pop(L, 1);
}

void announce(Call& call, Record& record) {
    if (record.owns() || record.scoped) return;
    Handle& handle = *record.handle;
    handle.tag &= ~detail::kConstHandle;  // tolua++ had no const objects
    Class* listed = nullptr;
    detail::protectWith(call, lua_gettop(call.L), [&, L = call.L] {
        const TrackedBase& base = *trackedBase(L);
        const detail::Ancestor* part = handle.cls->ancestor(base.key);
        if (part == nullptr) return;
        void* object = part->locate(handle.object);
        listed = classNamed(L, base.typeName(object));
        holdById(L, base.identify(object));
    });
    // No RTTI leads to a hand-written class. Pushing the object as that class changes the handle in place.
    const detail::Ancestor* link = listed != nullptr && handle.alive() ? listed->ancestor(handle.cls->key) : nullptr;
    if (link == nullptr || listed == handle.cls || link->isVirtual) return;
    call.pushObject(static_cast<char*>(handle.object) - link->offset, listed->key,
                    detail::kMutable | detail::kUnrooted);
    lua_pop(call.L, 1);
}

/// Old code names an object's dynamic type, but passes its address as a base. The place of its id tells which base.
void* startOfObject(lua_State* L, void* object, Class& cls, const int* knownAs) {
    const TrackedBase* base = (cls.flags & detail::kHasAliases) != 0 ? trackedBase(L) : nullptr;
    const detail::Ancestor* tracked = base != nullptr ? cls.ancestor(base->key) : nullptr;
    if (tracked == nullptr || tracked->isVirtual || tracked->offset == 0) return object;
    for (const detail::Ancestor& ancestor : cls.ancestors) {
        char* start = static_cast<char*>(object) - ancestor.offset;
        if (!ancestor.isVirtual && base->placeOfId(start + tracked->offset) == knownAs) return start;
    }
    return object;
}

/// Whether the running function takes the value at an index as its `self`, as far as can be told.
bool isSelf(lua_State* L, int index) {
    lua_Debug frame;
    if (lua::absoluteIndex(L, index) != 1 || lua_getstack(L, 0, &frame) == 0) return false;
    pushSubtable(L, LUA_REGISTRYINDEX, kFreeFunctions);
    lua_getinfo(L, "f", &frame);
    const bool isFree = lua::rawGet(L, -2) != LUA_TNIL;
    lua_pop(L, 2);
    return !isFree;
}

/// Null if the class has none. A base's collector serves its subclasses.
lua_CFunction collectorOf(lua_State* L, const Class& cls) {
    lua::pushRef(L, cls.table);
    lua_getfield(L, -1, kCollector);
    const lua_CFunction collector = lua_tocfunction(L, -1);
    lua_pop(L, 2);
    return collector;
}

/// The handle is dead by now, so the collector gets the address, which tolua_tousertype also takes.
void runCollector(State& state, lua_CFunction collector, void* object) {
    lua_State* L = state.mainThread;
    detail::tryLua(state, L, detail::kPassNothing, [&] {
        lua_pushlightuserdata(L, object);
        collector(L);
        lua_settop(L, 0);
    });
}

void freeWithoutDestructor(void* object) { ::operator delete(object); }

}  // namespace

void identifyTracked(lua_State* L, const TrackedBase& base) {
    ::new (lua_newuserdata(L, sizeof base)) TrackedBase(base);
    lua_setfield(L, LUA_REGISTRYINDEX, kTrackedBase);
    detail::stateOf(L).onTracked = announce;
}

bool readObject(lua_State* L, int index, const char* type, void*& object) {
    object = nullptr;
    Handle* handle = detail::toHandle(L, index);
    if (handle == nullptr) return lua_isnil(L, index);
    const Class* wanted = classNamed(L, type);
    const detail::Ancestor* part = wanted != nullptr ? handle->cls->ancestor(wanted->key) : nullptr;
    if (part == nullptr) return false;
    if (!detail::confirm(*handle)) return (handle->cls->flags & kTracked) != 0 && !isSelf(L, index);
    object = part->locate(handle->object);
    return true;
}

const char* nearestTypeName(lua_State* L, TypeKey key, const char* type) {
    auto* typed = detail::stateOf(L).classByKey.find<Class>(key);
    if (typed == nullptr || typed != classNamed(L, typed->name)) return type;
    const Class* named = classNamed(L, type);
    return named == nullptr || typed->ancestor(named->key) != nullptr ? typed->name : type;
}

}  // namespace genbindings::compat

using namespace genbindings;

void* tolua_tousertype(lua_State* L, int index, void* fallback) {
    if (lua_gettop(L) < std::abs(index)) return fallback;
    detail::Handle* handle = detail::toHandle(L, index);
    if (handle == nullptr) return lua_islightuserdata(L, index) ? lua_touserdata(L, index) : nullptr;
    if (detail::confirm(*handle)) return handle->object;
    // Old bindings expect null for an argument, which may be nil, but their release builds do not check `self`.
    lua_Debug frame;
    const bool countsAsNil = (handle->cls->flags & kTracked) != 0 && !compat::isSelf(L, index);
    const bool canRaise = lua_getstack(L, 0, &frame) != 0;  // outside any function, nothing could catch the error
    if (canRaise && !countsAsNil) detail::raise(L, "the ", handle->cls->name, " has been destroyed");
    return nullptr;
}

void tolua_pushusertype(lua_State* L, void* object, const char* type) {
    if (object == nullptr) return lua_pushnil(L);
    const TypeKey key = compat::requireClass(L, type).key;
    detail::guarded(L, [&](Call& call) { call.pushObject(object, key, detail::kMutable | detail::kUnrooted); });
}

void tolua_pushusertype_and_takeownership(lua_State* L, void* object, const char* type) {
    tolua_pushusertype(L, object, type);
    tolua_register_gc(L, -1);
}

void tolua_pushusertype_and_addtoroot(lua_State* L, void* object, const char* type) {
    tolua_pushusertype(L, object, type);
    compat::pushSubtable(L, LUA_REGISTRYINDEX, compat::kRoots);
    lua_pushlightuserdata(L, object);
    lua_pushvalue(L, -3);
    lua_rawset(L, -3);
    lua_pop(L, 1);
}

void tolua_remove_value_from_root(lua_State* L, void* object) {
    compat::pushSubtable(L, LUA_REGISTRYINDEX, compat::kRoots);
    lua_pushlightuserdata(L, object);
    lua::eraseKey(L, -2);
    lua_pop(L, 1);
}

int tolua_register_gc(lua_State* L, int index) {
    const detail::Handle* handle = detail::toHandle(L, index);
    detail::State& state = detail::stateOf(L);
    detail::Record* record = handle != nullptr && handle->alive() ? state.recordOf(handle) : nullptr;
    if (record == nullptr || record->owns() || (handle->cls->flags & kTracked) != 0) return 0;
    const lua_CFunction collector = compat::collectorOf(L, *handle->cls);
    const HeapInfo* heap = handle->cls->info != nullptr ? handle->cls->info->heap : nullptr;
    const auto destroy = heap != nullptr && heap->destroy != nullptr ? heap->destroy : compat::freeWithoutDestructor;
    const auto deleter = [&state, collector, destroy](void* object) {
        collector != nullptr ? compat::runCollector(state, collector, object) : destroy(object);
    };
    detail::guarded(L, [&](Call& call) { detail::giveShare(call, *record, {handle->object, deleter}); });
    return 1;
}

int toluafix_pushusertype_ccobject(lua_State* L, int id, int* knownAs, void* object, const char* type) {
    if (object != nullptr) object = compat::startOfObject(L, object, compat::requireClass(L, type), knownAs);
    tolua_pushusertype(L, object, type);
    if (object == nullptr || knownAs == nullptr) return -1;
    if (*knownAs == 0) *knownAs = id;
    compat::holdById(L, *knownAs);
    return 0;
}

int toluafix_remove_ccobject_by_refid(lua_State* L, int id) {
    detail::State& state = detail::stateOf(L);
    if (state.closed || !detail::hasStack(L, 4)) return -1;
    compat::pushSubtable(L, LUA_REGISTRYINDEX, compat::kObjectsById);
    lua_rawgeti(L, -1, id);
    const detail::Handle* handle = detail::toHandle(L, -1);
    lua_pushinteger(L, id);
    lua::eraseKey(L, -3);
    detail::Record* record = handle != nullptr ? state.recordOf(handle) : nullptr;
    if (record != nullptr) {
        void* address = handle->object;
        // Hand-written code may have pushed the object again as an unrelated class.
        const auto isBorrowed = [](const detail::Record& other) { return !other.owns(); };
        for (; record != nullptr; record = state.identity.find<detail::Record>(address, isBorrowed)) {
            detail::forgetRecord(state, *record);
        }
    }
    lua_pop(L, 2);
    return handle != nullptr ? 0 : -1;
}
