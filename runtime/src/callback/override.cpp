// Finds the Lua function that overrides a virtual method.
#include "../core/classes.h"
#include "../core/errors.h"
#include "../core/link.h"
#include "../core/protect.h"
#include "../dispatch/printing.h"
#include "../lifetime/objects.h"
#include "../lifetime/records.h"
#include "../lifetime/reports.h"
#include "genbindings/ownership.h"
#include "genbindings/subclass.h"
#include "subclass.h"

namespace genbindings {
namespace detail {
namespace {

/// "the Lua subclass Orc", as far as it has a name.
GB_COLD std::string subclassOf(Call& call, RecordId id) {
    std::string text = "the Lua subclass";
    call.protect([&] {
        const Record* record = call.state->find(id);
        if (record == nullptr || !record->handle->alive()) return;
        const Handle& handle = *record->handle;
        pushHandle(*call.state, call.L, *record);
        if (lua_isnil(call.L, 1)) return lua_settop(call.L, 0);
        if (const std::string_view title = pushTitle(call.L, handle, 1); title != handle.cls->name)
            text += join({" ", title});
        lua_settop(call.L, 0);
    });
    return text;
}

/// Whether the script has itself called the C++ method of that name on the object. It counts once.
bool takeDirectCall(Call* call, std::uint32_t slot, const char* name) {
    if (call == nullptr || (call->flags & kVirtual) == 0 || call->selfHandle == nullptr) return false;
    if (call->selfHandle->slot != slot || nameIn(call->overload->signature) != name) return false;
    call->flags &= ~kVirtual;
    return true;
}

GB_COLD int anchorName(Call& call, const char* name) {
    int ref = LUA_NOREF;
    call.protect([&] {
        lua_pushstring(call.L, name);
        ref = luaL_ref(call.L, LUA_REGISTRYINDEX);
    });
    // NOLINTNEXTLINE(performance-no-int-to-ptr): the map's values are pointers
    call.state->link->literals.insert(name, reinterpret_cast<void*>(static_cast<std::intptr_t>(ref)));
    return ref;
}

/// Pushes a string literal. Only the first time allocates.
GB_INLINE void pushName(Call& call, const char* name) {
    const auto ref = static_cast<int>(reinterpret_cast<std::intptr_t>(call.state->link->literals.find<char>(name)));
    lua::pushRef(call.L, GB_LIKELY(ref != 0) ? ref : anchorName(call, name));
}

/// Pushes what the table on top of the stack, at `table`, inherits. While `__index` leads from table to table, nothing
/// can raise, so only a function there needs a protected call.
GB_NOINLINE int pushInherited(Call& call, int table, int key, const char* name) {
    lua_State* L = call.L;
    for (int level = 0; level < kMaxSubclassLevels; ++level) {
        if (const Class* cls = call.state->classByTable.find<Class>(lua_topointer(L, table))) {
            lua::pushRef(L, cls->members);
            lua_pushvalue(L, key);
            return lua::rawGet(L, -2);
        }
        if (lua_getmetatable(L, table) == 0) return LUA_TNIL;
        pushName(call, "__index");
        if (lua::rawGet(L, -2) != LUA_TTABLE) break;
        lua_pushvalue(L, key);
        if (const int type = lua::rawGet(L, -2); type != LUA_TNIL) return type;
        lua::copy(L, -2, table);
        lua_settop(L, table);
    }
    protectWith(call, table, [&] { lua_getfield(L, 1, name); });
    return lua_type(L, -1);
}

/// Indexes an instance's peer table, which is below the key on top of the stack. Its metatable has the subclass at
/// hand, where the method usually is.
GB_INLINE int pushMember(Call& call, int key, const char* name) {
    lua_State* L = call.L;
    lua_pushvalue(L, key);
    int type = lua::rawGet(L, key - 1);
    if (type != LUA_TNIL || lua_getmetatable(L, key - 1) == 0) return type;
    if (GB_UNLIKELY(lua::rawGetIndex(L, -1, kSubclassKey) != LUA_TTABLE)) return LUA_TNIL;
    lua_pushvalue(L, key);
    type = lua::rawGet(L, -2);
    if (GB_LIKELY(type != LUA_TNIL)) return type;
    lua::copy(L, -2, key + 1);
    lua_settop(L, key + 1);
    return pushInherited(call, key + 1, key, name);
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

GB_INLINE bool OverrideCall::startHere() {
    detail::Link* link = owner_.link_.get();
    if (link == nullptr) return true;
    if (!detail::onStateThread(*link)) return false;
    call_.start(*link, (method_.flags & kCannotUnwind) == 0 ? detail::OnError::Unwind : detail::OnError::Report);
    return true;
}

bool OverrideCall::start() { return startHere(); }

GB_INLINE bool OverrideCall::find() {
    const detail::RecordId id{owner_.slot_, owner_.generation_};
    if (detail::takeDirectCall(call_.outer, id.slot, method_.name)) return false;
    lua_State* L = call_.L;
    call_.open();
    const int function = call_.base + 1;
    const detail::Record* record = call_.state->find(id);
    if (record == nullptr || !record->hasPeer || !record->handle->alive()) return false;
    if (!detail::pushHandleOverTable(*call_.state, L, *record)) return false;
    detail::Handle* self = record->handle;
    lua::pushUserValue(L, -1);
    lua_rawgeti(L, -1, detail::kPeerKey);
    detail::pushName(call_, method_.name);
    const int type = detail::pushMember(call_, function + 4, method_.name);
    if (type == LUA_TNIL || lua_iscfunction(L, -1) != 0) return false;  // what Lua inherits from C++ is a C function
    lua::copy(L, -1, function);
    lua_settop(L, function + 1);
    call_.holdIn(id.slot, id.generation, method_.title);
    call_.copiesContainers = (method_.flags & kGetsCopies) != 0;
    call_.resultFate = method_.flags & (kResultIsStored | kResultIsOwned);
    if ((method_.flags & kDestroysSelf) == 0) call_.selfHandle = self;
    progress_ = type == LUA_TFUNCTION && (method_.flags & kDestroysSelf) == 0 ? Progress::Ready : Progress::Found;
    return true;
}

GB_COLD bool OverrideCall::existsFromAfar() const {
    return detail::waitForPump<bool>(*owner_.link_, [&] { return OverrideCall(owner_, method_).exists(); });
}

GB_FLATTEN GB_DIRECT bool OverrideCall::exists() {
    if (GB_UNLIKELY(!startHere())) return existsFromAfar();
    if (call_.state == nullptr) return false;
    try {
        return find();
    } catch (...) {
        call_.recover();
    }
    return false;
}

void OverrideCall::getReady() {
    if (progress_ == Progress::None && !find()) {
        const std::string subclass = detail::subclassOf(call_, {owner_.slot_, owner_.generation_});
        detail::refuseCall(
            {method_.title, " is pure virtual: ", subclass, " must define it, and cannot call the base's"});
    }
    if (progress_ == Progress::Ready) return;
    const int function = call_.base + 1;
    if (!detail::isCallable(call_, function)) {
        detail::refuseCall(
            {"bad override of ", method_.title, ": expected function, got ", detail::describe(call_, function)});
    }
    if ((method_.flags & kDestroysSelf) == 0) return;
    detail::permitDestruction(call_);
    if ((method_.flags & kLeavesSelfToLua) != 0) {
        detail::atEndOfCall(call_, detail::RecordId{owner_.slot_, owner_.generation_}, detail::leaveToLua);
    }
}

}  // namespace genbindings
