// What the runtime keeps for each lua_State. Modules in separate shared objects share it, so a change to any
// layout here needs a new kHandleTag.
#pragma once

#include <array>
#include <atomic>
#include <functional>
#include <memory>
#include <string>
#include <vector>

#include "address_index.h"
#include "block_pool.h"
#include "genbindings/call.h"
#include "genbindings/platform.h"
#include "pointer_map.h"

namespace genbindings::detail {

struct Class;
struct Ledger;
struct Lending;
struct Link;
struct ProtectedJob;
struct Slot;

inline constexpr std::uint32_t kHandleTag = 0xB10D0400U;
inline constexpr std::uint32_t kConstHandle = 1U;
inline constexpr std::uint32_t kLentHandle = 2U;  // it may be a part that has moved; see confirm()
inline constexpr std::uint32_t kDeathMask = 0xF0U;

enum class Death : std::uint32_t { Finalized = 0x10, Moved = 0x20, Destroyed = 0x30, Expired = 0x40, Displaced = 0x80 };

/// The start of each of our userdata. An owned object usually follows it.
struct Handle {
    std::uint32_t tag;   // kHandleTag, with kConstHandle and a Death
    std::uint32_t slot;  // of its record; 0 for a small value whose address has not escaped
    Class* cls;
    void* object;

    bool alive() const { return (tag & kDeathMask) == 0; }
    bool isConst() const { return (tag & kConstHandle) != 0; }
    void kill(Death death) { tag = (tag & ~kDeathMask) | static_cast<std::uint32_t>(death); }
};
static_assert(sizeof(Handle) == kHandleSize, "every live object pays for this");

/// For the callbacks that hang from their holder; see listeners.h.
struct ListenerHooks {
    void (*push)(State&, lua_State*, const Slot&) noexcept;
    void (*copied)(State&, Slot&) noexcept;
    void (*alone)(State&, Slot&) noexcept;
    void (*dropped)(State&, Slot&) noexcept;  // from its holder, at least
};

struct State {
    Call* current = nullptr;  // the innermost call, in either direction
    Link* link = nullptr;
    unsigned slotAccess = 0;      // kReadsSlots, for the flags of its calls, if this Lua's layout is known
    int nextCacheKey = 1 << 30;   // for a FieldBinding
    ProtectedJob* job = nullptr;  // for the protector. As a light userdata, it could make LuaJIT raise
    lua_State* mainThread = nullptr;
    lua_State* spare = nullptr;  // never runs, so it always has stack to spare

    // References in the registry.
    int handles = LUA_NOREF;      // slot -> handle, weak
    int anchors = LUA_NOREF;      // slot -> handle, or false
    int names = LUA_NOREF;        // a type's mangled name -> Class
    int metamethods = LUA_NOREF;  // shared, because Lua 5.1 compares only operands that have the same one
    int subclasses = LUA_NOREF;   // weak keys: a Lua subclass -> its Class
    int strings = LUA_NOREF;      // a name -> itself
    int heldResults = LUA_NOREF;  // a callback's reference -> the last result that C++ points into
    int tracer = LUA_NOREF;
    int protector = LUA_NOREF;

    PointerMap classByKey;
    PointerMap classByTable;
    std::vector<Class*> classes;
    std::vector<Record*> chunks;
    AddressIndex identity{chunks};  // an object's address, and those of its bases -> Record
    Record* freeRecords = nullptr;
    std::array<BlockPool, 3> pools;  // see pools.cpp
    std::uint32_t slotCount = 1;
    std::vector<RecordId> released;  // finalized, and no longer kept
    std::vector<int> freeRefs;
    std::size_t refCount = 0;
    std::size_t callbacks = 0;  // the Lua functions that C++ holds
    std::shared_ptr<Link> sharedLink;
    std::shared_ptr<Ledger> ledger;
    const ListenerHooks* listenerHooks = nullptr;
    std::function<void(const std::string&)> errorHandler;
    void (*onTracked)(Call&, Record&) = nullptr;  // sees each new handle of a tracked class, on top of the stack
    // Any conversion may be the first to meet a class, whose metamethods lead back into dispatch/. Both may raise.
    void (*createClassTables)(Class&, lua_State*) = nullptr;
    void (*createValueMetatable)(Class&, lua_State*) = nullptr;
    bool (*confirm)(Handle&) = nullptr;  // for conversions; see loans.h
    const Class* viewClass = nullptr;    // null until there is a live view
    lua_CFunction viewAsArgument = nullptr;
    RecordId overwritten{};  // a view, and a reference to its old contents; see prepareAssignment
    int oldContents = LUA_NOREF;

    std::shared_ptr<Lending> anyHolder;    // what has happened to parts whose holder a call could not name
    std::uint64_t clock = 0;               // counts disturbances
    std::shared_ptr<Lending> everyHolder;  // the same for all holders, once a part is lent from one that has no name
    std::size_t watchers = 0;              // loans that cannot look into their place
    std::size_t uncharged = 0;             // bytes; see pacing.h
    std::size_t unchargedWeight = 0;       // what objects hold of those
    std::int64_t charged = 0;              // kilobytes, in this cycle
    int credit = 0;                        // kilobytes that it may yet be spared
    std::uint32_t tablesToCharge = 0;
    unsigned invocations = 0;
    int callbackDepth = 0;
    int deferring = 0;  // while positive, the collector destroys nothing
    bool draining = false;
    bool sweepArmed = false;
    bool sweepDue = false;       // it came while the collector was deferring
    bool listening = false;      // finalizers must look out for listeners
    bool sparesAll = false;      // until the next cycle
    bool unwindsCallers = true;  // false once a module says that its engine has no exceptions
    bool hasFrozen = false;      // a module is frozen, and with it the classes that belong to none
    bool closing = false;
    bool closed = false;

    Record& record(std::uint32_t slot) const { return chunks[slot / Record::kPerChunk][slot % Record::kPerChunk]; }
    Record* recordOf(const Handle* handle) const {
        return handle != nullptr && handle->slot != 0 ? &record(handle->slot) : nullptr;
    }
    Record* find(RecordId id) const {
        if (id.slot == 0 || id.slot >= slotCount) return nullptr;
        Record& found = record(id.slot);
        return found.handle != nullptr && found.generation == id.generation ? &found : nullptr;
    }
};

/// Any userdata that is large enough to be a handle. Its tag is yet to be checked.
inline Handle* toPossibleHandle(lua_State* L, int index) {
    auto* handle = static_cast<Handle*>(lua_touserdata(L, index));
    return GB_LIKELY(handle != nullptr) && GB_LIKELY(lua::rawLength(L, index) >= sizeof(Handle)) ? handle : nullptr;
}

inline Handle* ifTagged(Handle* handle) {
    return GB_LIKELY(handle != nullptr) && GB_LIKELY((handle->tag & ~0xFFU) == kHandleTag) ? handle : nullptr;
}

inline Handle* toHandle(lua_State* L, int index) { return ifTagged(toPossibleHandle(L, index)); }

/// Pushes a C function with one light userdata as its upvalue.
inline void pushClosure(lua_State* L, lua_CFunction function, void* upvalue) {
    lua_pushlightuserdata(L, upvalue);
    lua_pushcclosure(L, function, 1);
}

template <class T>
T& upvalue(lua_State* L) {
    return *static_cast<T*>(lua_touserdata(L, lua_upvalueindex(1)));
}

/// Empties a member and frees its memory, for a struct whose destructor never runs.
template <class T>
void discard(T& value) {
    T().swap(value);
}

/// lua_checkstack for Lua 5.1 and LuaJIT, whose own may raise.
bool growStack(lua_State* L, int slots) noexcept;

/// Makes room on the stack, and says whether that was possible. Never raises.
inline bool hasStack(lua_State* L, int slots) noexcept {
    if constexpr (lua::kIs51) return lua_gettop(L) + slots <= LUA_MINSTACK || growStack(L, slots);
    return lua_checkstack(L, slots) != 0;
}

/// A registry reference to a new table. May raise.
int newTableRef(lua_State* L, const char* weakMode = nullptr);

/// Memory that lasts until Lua frees the state, which is after the last finalizer. May raise.
void* permanentMemory(lua_State* L, std::size_t size);

/// A registry reference to the value at an index, or LUA_NOREF for lack of memory. Never raises.
int tryAcquireRef(State& state, lua_State* L, int index) noexcept;
void releaseRef(State& state, int ref) noexcept;

}  // namespace genbindings::detail
