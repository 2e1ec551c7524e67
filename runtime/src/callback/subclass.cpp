// Lua subclasses. Each is a table whose metatable's __index is its parent, and whose instances are objects of a
// generated C++ subclass with a peer table that leads to it.
#include "subclass.h"

#include "../core/classes.h"
#include "../core/errors.h"
#include "../core/link.h"
#include "../core/protect.h"
#include "../dispatch/open_state.h"
#include "../dispatch/scope.h"
#include "../lifetime/objects.h"
#include "../lifetime/records.h"
#include "../lifetime/reports.h"
#include "genbindings/ownership.h"
#include "genbindings/subclass.h"

namespace genbindings {
namespace detail {
namespace {

constexpr const char* kInstances = "instances";
constexpr int kMaxLevels = 100;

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

/// The class of one level is at `level`, with its arguments above it. Leaves the object on top.
/// The class being instantiated is at index 1.
void build(State& state, lua_State* L, Class& native, int level, int depth) {  // NOLINT(misc-no-recursion)
    const int count = lua_gettop(L) - level;
    if (depth > kMaxLevels) raise(L, "the chain of Lua subclasses is too long");
    luaL_checkstack(L, 8, nullptr);
    if (extendedClass(state, L, level) == nullptr) {
        lua::pushRef(L, native.subclass->table);
        pushCopies(L, level + 1, count);
        lua_call(L, count, 1);
        guarded(L, [&](Call& call) { pushPeer(call, lua_gettop(L)); });
        if (luaL_getmetafield(L, 1, kInstances) == 0 || !lua_istable(L, -1))
            raise(L, "the subclass lost its metatable");
        lua_setmetatable(L, -2);
        return lua_pop(L, 1);
    }
    lua_pushvalue(L, level);
    stepToParent(L);
    const int parent = lua_gettop(L);
    const bool mapped = pushOwn(L, level, "base_args");
    pushCopies(L, level + 1, count);
    if (mapped) lua_call(L, count, LUA_MULTRET);
    build(state, L, native, parent, depth + 1);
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
    build(state, L, *native, 1, 0);
    return 1;
}

/// Whether the script has itself called the C++ method of that name on the object. It counts once.
bool takeDirectCall(State& state, std::uint32_t slot, const char* name, const Call* except) {
    Call* call = state.current == except ? except->outer : state.current;
    if (call == nullptr || (call->flags & kVirtual) == 0 || call->selfHandle == nullptr) return false;
    if (call->selfHandle->slot != slot || nameIn(call->overload->signature) != name) return false;
    call->flags &= ~kVirtual;
    return true;
}

/// Pushes the Lua function that overrides a method, and the object. False if there is none.
bool pushOverride(Call& call, RecordId id, const char* name) {
    const Record* record = call.state->find(id);
    if (record == nullptr || !record->hasPeer) return false;
    bool found = false;
    call.protect([&, L = call.L] {
        if (pushHandle(*call.state, L, *record) && pushPeerIfAny(L, *record->handle, 1)) {
            lua_getfield(L, 2, name);
            lua_replace(L, 2);
            // What Lua inherits from C++ is a C function.
            found = !lua_isnil(L, 2) && lua_iscfunction(L, 2) == 0;
            lua_insert(L, 1);
        }
        if (!found) lua_settop(L, 0);
    });
    return found;
}

bool isCallable(Call& call, int index) {
    if (lua_type(call.L, index) == LUA_TFUNCTION) return true;
    bool found = false;
    protectWith(call, index, [&] {
        found = luaL_getmetafield(call.L, 1, "__call") != 0;
        lua_settop(call.L, 1);
    });
    return found;
}

/// C++ takes the object for gone, so the collector is the only one left to delete it.
void leaveToLua(Call& call, void* id, bool /*succeeded*/) {
    Record* record = call.state->find(*static_cast<RecordId*>(id));
    if (record == nullptr) return;
    const Class& cls = *record->handle->cls;
    if (cls.counted == nullptr && cls.info->heap != nullptr) {
        giveObject(call, *record, record->handle->object, cls.info->heap->destroy);
    }
}

}  // namespace

void retainForCaller(Call& call, void* object, TypeKey key) {
    const Class& cls = classFor(call, key);
    const auto retain = object != nullptr && cls.counted != nullptr ? countingOf(cls).retain : nullptr;
    if (retain != nullptr) retain(cls.counted->locate(object));
}

GB_COLD int extendClass(lua_State* L) {
    State& state = stateOf(L);
    lua_settop(L, 1);
    Class* native = classOfTable(state, L, 1);
    if (native == nullptr) native = extendedClass(state, L, 1);
    if (native == nullptr) raise(L, "extend: expected a class, got ", luaL_typename(L, 1));
    if (native->subclass == nullptr) {
        raise(L, "extend: ", native->name,
              " has no Lua subclasses: either classes_need_extend does not list it, or genbindings warned why not");
    }
    lua_newtable(L);
    lua_createtable(L, 0, 3);
    lua_pushvalue(L, 1);
    lua_setfield(L, 3, "__index");
    lua_pushvalue(L, 2);
    lua_pushcclosure(L, construct, 1);
    lua_pushvalue(L, -1);
    lua_setfield(L, 2, "new");
    lua_setfield(L, 3, "__call");
    lua_createtable(L, 0, 1);
    lua_pushvalue(L, 2);
    lua_setfield(L, -2, "__index");
    lua_setfield(L, 3, kInstances);
    lua_setmetatable(L, 2);
    lua::pushRef(L, state.subclasses);
    lua_pushvalue(L, 2);
    lua_pushlightuserdata(L, native);
    lua_rawset(L, -3);
    lua_pop(L, 1);
    return 1;
}

bool isInstanceOfSubclass(lua_State* L, const Handle& handle) {
    if (!pushPeerIfAny(L, handle, 1)) return false;
    for (int level = 0; level <= kMaxLevels && lua_istable(L, -1) && lua_rawequal(L, -1, 2) == 0; ++level) {
        stepToParent(L);
    }
    const bool found = lua_rawequal(L, -1, 2) != 0;
    lua_pop(L, 1);
    return found;
}

}  // namespace detail

Overrider::~Overrider() {
    if (link_ != nullptr) detail::reportEnd(*link_, {slot_, generation_});
}

int Overrider::adopt(Call& call) {
    if (detail::Record* record = call.created; record != nullptr && record->handle != nullptr) {
        record->subclassed = true;
        link_ = call.state->sharedLink;
        link_->hasCallbacks = true;
        slot_ = record->slot;
        generation_ = record->generation;
    }
    return call.adopt();
}

bool Overrider::overrides(const char* name) const {
    if (link_ == nullptr) return false;
    if (detail::onStateThread(*link_)) return findOverride(name);
    return detail::waitForPump<bool>(*link_, [&] { return findOverride(name); });
}

bool Overrider::findOverride(const char* name) const {
    detail::Invocation call(*link_, true);
    if (call.state == nullptr || detail::takeDirectCall(*call.state, slot_, name, &call)) return false;
    try {
        return detail::pushOverride(call, {slot_, generation_}, name);
    } catch (...) {
        call.recover();
    }
    return false;
}

void Overrider::pushMethod(detail::Invocation& call, const VirtualMethod& method) const {
    call.holdIn(slot_, generation_, method.title);
    call.copiesContainers = (method.flags & kGetsCopies) != 0;
    if (detail::takeDirectCall(*call.state, slot_, method.name, &call) ||
        !detail::pushOverride(call, {slot_, generation_}, method.name)) {
        detail::refuseCall(
            {"'", method.name, "' is pure virtual: the Lua subclass must define it, and cannot call the base's"});
    }
    const int function = lua_gettop(call.L) - 1;
    if (!detail::isCallable(call, function)) {
        detail::refuseCall(
            {"bad override of ", method.title, ": expected function, got ", detail::describe(call, function)});
    }
    if ((method.flags & kDestroysSelf) == 0) {
        call.selfHandle = detail::toHandle(call.L, -1);
        return;
    }
    detail::permitDestruction(call);
    if ((method.flags & kLeavesSelfToLua) != 0) {
        detail::atEndOfCall(call, detail::RecordId{slot_, generation_}, detail::leaveToLua);
    }
}

}  // namespace genbindings
