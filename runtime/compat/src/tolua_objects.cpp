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
constexpr const char* kIdentifier = "genbindings.compat.identifier";

struct Identifier {
    TypeKey key;
    int (*idOf)(void*);
};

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
    detail::protectWith(call, lua_gettop(call.L), [&, L = call.L] {
        lua_getfield(L, LUA_REGISTRYINDEX, kIdentifier);
        const auto& identifier = *static_cast<const Identifier*>(lua_touserdata(L, -1));
        lua_pop(L, 1);
        const detail::Ancestor* part = handle.cls->ancestor(identifier.key);
        if (part != nullptr) holdById(L, identifier.idOf(part->locate(handle.object)));
    });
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

void identifyTracked(lua_State* L, TypeKey key, int (*idOf)(void*)) {
    ::new (lua_newuserdata(L, sizeof(Identifier))) Identifier{key, idOf};
    lua_setfield(L, LUA_REGISTRYINDEX, kIdentifier);
    detail::stateOf(L).onTracked = announce;
}

bool readObject(lua_State* L, int index, const char* type, void*& object) {
    object = nullptr;
    Handle* handle = detail::toHandle(L, index);
    if (handle == nullptr) return lua_isnil(L, index);
    const Class* wanted = classNamed(L, type);
    const detail::Ancestor* part =
        wanted != nullptr && detail::confirm(*handle) ? handle->cls->ancestor(wanted->key) : nullptr;
    if (part != nullptr) object = part->locate(handle->object);
    return part != nullptr;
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
    lua_Debug frame;
    // Release builds of old bindings do not check for null. Outside any function, nothing could catch the error.
    if (lua_getstack(L, 0, &frame) != 0) detail::raise(L, "the ", handle->cls->name, " has been destroyed");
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
