#include "objects.h"

#include "../convert/tables.h"
#include "../core/classes.h"
#include "../core/errors.h"
#include "../core/handles.h"
#include "../core/protect.h"
#include "../core/slots.h"
#include "creation.h"
#include "genbindings/nulls.h"
#include "records.h"

namespace genbindings {
namespace detail {
namespace {

constexpr int kCostPerBase = 2;
constexpr unsigned kAnyNull = kNullable | kTakesNull | kNeverNull;

inline void holdOperand(Call& call, int index, Handle* handle) {
    call.operands[index] = handle;
    call.operandMask |= 1U << static_cast<unsigned>(index);
}

void hold(Call& call, int index, Handle* handle) {
    if (call.path == nullptr && index < CallData::kMaxOperands) return holdOperand(call, index, handle);
    pin(call, index, handle, index);
}

void noteIfKeeper(Call& call, int index, const Handle& handle, unsigned how) {
    if ((how & (kConvertible | kMutable)) != kConvertible) return;  // it is being moved
    const Record* original = call.state->recordOf(&handle);
    const Record* keeper = original;
    while (keeper != nullptr && !keepsAnything(*keeper)) keeper = keeper->parent();
    if (keeper != nullptr) noteCopied(call, index, *original);
}

bool escapes(const Call& call, unsigned how) {
    return (how & kAddressEscapes) != 0 || (call.flags & kArgumentsEscape) != 0;
}

/// A count may go up during the call, after which the collector must leave the object's Lua half alone.
void expectRetain(Call& call, const Handle& handle) {
    const Record& record = call.state->record(handle.slot);
    if (!record.hasPeer && !keepsAnything(record)) return;
    atEndOfCall(call, idOf(record), [](Call& ended, void* id, bool) {
        if (Record* found = ended.state->find(*static_cast<RecordId*>(id))) updateAnchor(*ended.state, *found);
    });
}

struct ImplicitChoice {
    const Overload* overload;  // null for none
    int cost;
};

/// The best constructor that C++ would apply to the value implicitly.
ImplicitChoice implicitConstructor(Call& call, const Class& cls, int index) {
    ImplicitChoice best{nullptr, kNoMatch};
    const int type = lua_type(call.L, index);
    if (cls.constructors == nullptr || (call.flags & kConverting) != 0) return best;
    if (type != LUA_TSTRING && type != LUA_TNUMBER && type != LUA_TBOOLEAN) return best;
    const unsigned flags = call.flags;
    call.flags = (flags | kConverting) & ~kLenient;
    for (const Overload& overload : cls.constructors->overloads) {
        const int cost = (overload.flags & kImplicit) != 0 ? overload.matchers[0](call, index) : kNoMatch;
        if (cost < best.cost) best = {&overload, cost};
    }
    call.flags = (call.flags & ~kConverting) | (flags & kLenient);
    return best;
}

bool acceptsConversion(const Class& cls, unsigned how) {
    return (how & kConvertible) != 0 || ((cls.flags & kTableForm) != 0 && (how & kMutable) == 0);
}

[[noreturn]] GB_COLD void refuseObject(Call& call, int index, const Class& cls, const Handle* handle, unsigned how) {
    if (handle != nullptr && handle->alive() && handle->isConst() && handle->cls->ancestor(cls.key) != nullptr) {
        call.mismatch(index, join({"a mutable ", cls.name}).c_str());
    }
    const bool byId = (cls.flags & kIdForm) != 0;
    const bool byTable = acceptsConversion(cls, how) && readsFromTable(cls);
    call.mismatch(
        index, join({byId ? "the id of a live " : "", cls.name, byTable ? " or a table of its fields" : ""}).c_str());
}

/// Old scripts pass objects whose death the host has reported, and those count as nil.
bool countsAsNull(const Call& call, Handle& handle, TypeKey key, unsigned how) {
    return (call.flags & kLenient) != 0 && !handle.alive() && (handle.cls->flags & kTracked) != 0 &&
           (how & (kNullable | kTakesNull)) != 0 && handle.cls->ancestor(key) != nullptr;
}

GB_NOINLINE void* readObjectSlowly(Call& call, int index, TypeKey key, unsigned how) {
    if ((how & kAnyNull) != 0 && call.isNull(index)) {
        if ((how & kNullable) == 0) call.passesNull(index, how, classFor(call, key).name);
        return nullptr;
    }
    Handle* handle = findHandle(call, index);
    const Ancestor* ancestor = handle != nullptr ? handle->cls->ancestor(key) : nullptr;
    if (ancestor != nullptr && confirm(*handle) && !(handle->isConst() && (how & kMutable) != 0)) {
        if ((how & kCopied) == 0) {
            hold(call, index, handle);
            if (handle->slot == 0 && escapes(call, how)) registerValue(call, index);
            if (handle->cls->counted != nullptr && handle->slot != 0) expectRetain(call, *handle);
        } else {
            noteIfKeeper(call, index, *handle, how);
        }
        return ancestor->locate(handle->object);
    }
    if (handle != nullptr && countsAsNull(call, *handle, key, how)) return nullptr;
    Class& cls = classFor(call, key);
    if (acceptsConversion(cls, how)) {
        if (lua_type(call.L, index) == LUA_TTABLE && readsFromTable(cls)) return objectFromTable(call, cls, index);
        const ImplicitChoice conversion = implicitConstructor(call, cls, index);
        if (conversion.overload != nullptr) return constructTemporary(call, *conversion.overload, index);
    }
    refuseObject(call, index, cls, handle, how);
}

/// Whether a handle is live and mutable, and needs neither a record nor counting to be passed.
inline bool isPlain(const Call& call, const Handle* handle, unsigned how) {
    return GB_LIKELY(handle != nullptr) && GB_LIKELY(handle->tag == kHandleTag) &&
           GB_LIKELY(handle->cls->counted == nullptr) && (handle->slot != 0 || GB_LIKELY(!escapes(call, how)));
}

GB_NOINLINE void* readPlainObject(Call& call, int index, TypeKey key, unsigned how, Handle& handle) {
    const Ancestor* ancestor = handle.cls->ancestor(key);
    if (ancestor == nullptr) return readObjectSlowly(call, index, key, how);
    handle.cls->rememberCast(key, *ancestor);
    (how & kCopied) == 0 ? hold(call, index, &handle) : noteIfKeeper(call, index, handle, how);
    return ancestor->locate(handle.object);
}

/// `handle` need not have been checked for its tag.
GB_INLINE void* readHandle(Call& call, int index, TypeKey key, unsigned how, Handle* handle) {
    if (GB_UNLIKELY(!isPlain(call, handle, how))) return readObjectSlowly(call, index, key, how);
    const Cast& cast = handle->cls->recentCast(key);
    if (GB_UNLIKELY(cast.key != key || call.path != nullptr || index >= CallData::kMaxOperands)) {
        return readPlainObject(call, index, key, how, *handle);
    }
    if ((how & kCopied) == 0) {
        holdOperand(call, index, handle);
    } else if (handle->slot != 0) {
        return readPlainObject(call, index, key, how, *handle);
    }
    return cast.apply(handle->object);
}

/// Out of line, so that an argument that is known already saves no registers.
GB_NOINLINE void* readFromStack(Call& call, int index, TypeKey key, unsigned how) {
    return readHandle(call, index, key, how, toPossibleHandle(call.L, index));
}

inline int costOf(Handle& handle, TypeKey key, unsigned how) {
    const Ancestor* ancestor = handle.cls->ancestor(key);
    if (ancestor == nullptr || !handle.alive() || (handle.isConst() && (how & kMutable) != 0)) return kNoMatch;
    return kCostPerBase * ancestor->distance + (!handle.isConst() && (how & kMutable) == 0 ? 1 : 0);
}

/// For anything but a full userdata of ours.
GB_NOINLINE int matchOtherValue(Call& call, int index, TypeKey key, unsigned how) {
    if (call.isNull(index)) return matchNull(call, index, how, 1);
    if (Handle* handle = findHandle(call, index)) return costOf(*handle, key, how);
    const Class& cls = classFor(call, key);
    if (!acceptsConversion(cls, how) && (cls.flags & kTableForm) == 0) return kNoMatch;
    if (lua_type(call.L, index) == LUA_TTABLE) return matchTable(call, cls, index);
    return kCostOfImplicit + implicitConstructor(call, cls, index).cost;
}

}  // namespace

GB_DIRECT int matchByClass(Call& call, int index, TypeKey key, unsigned how) {
    if ((call.flags & kRanking) != 0 && call.path == nullptr) ++call.rankedByClass;
    return call.matchObject(index, key, how);
}

Record& registerValue(Call& call, int index) {
    Handle& handle = *toHandle(call.L, index);
    State& state = *call.state;
    protectWith(call, index, [&] {
        if (handle.slot != 0) return;  // a finalizer did it
        Record& record = attachInlineRecord(state, call.L, handle);
        record.small = true;
        indexOwned(state, record);
        if ((handle.cls->flags & kHasAliases) != 0) indexAliases(state, record);
    });
    return state.record(handle.slot);
}

Record& recordAt(Call& call, Handle& handle, int index) {
    return handle.slot != 0 ? call.state->record(handle.slot) : registerValue(call, index);
}

int pin(Call& call, int index, Handle* handle, int within) {
    const auto unpin = [](Call& ended, void* held, bool) { releaseRef(*ended.state, static_cast<Pin*>(held)->ref); };
    Pin& held = atEndOfCall(call, Pin{LUA_NOREF, argumentAround(call, within), nullptr}, unpin, NoteKind::Pin);
    held.ref = tryAcquireRef(*call.state, call.L, index);
    if (held.ref == LUA_NOREF) throw std::bad_alloc();
    held.handle = handle;
    return held.ref;
}

bool pushPeerIfAny(lua_State* L, const Handle& handle, int index) {
    const Record* record = handle.cls->state->recordOf(&handle);
    if (record == nullptr || !record->hasPeer || !handle.alive()) return false;
    lua::pushUserValue(L, index);
    lua_rawgeti(L, -1, kPeerKey);
    lua_replace(L, -2);
    return true;
}

void pushPeer(Call& call, int index) {
    Handle& handle = *toHandle(call.L, index);
    if (pushPeerIfAny(call.L, handle, index)) return;
    State& state = *call.state;
    const RecordId id = idOf(recordAt(call, handle, index));
    protectWith(call, index, [&, L = call.L] {
        lua_newtable(L);
        Record* record = state.find(id);
        if (record == nullptr) return;
        pushTableOf(state, L, *record, 1);
        lua_pushvalue(L, 2);
        lua_rawseti(L, -2, kPeerKey);
        record->hasPeer = true;
        Record& root = rootOf(*record);
        if (&root != record && root.ownsOrAdopted()) holdByOwner(state, L, *record);
        updateAnchor(state, *record);
        lua_settop(L, 2);
    });
}

}  // namespace detail

GB_DIRECT void* Call::object(int index, TypeKey key, unsigned how) {
    if (index == checkedIndex) return detail::readHandle(*this, index, key, how, checkedHandle);
    if (!detail::readsSlots(*this)) return detail::readFromStack(*this, index, key, how);
    return detail::readHandle(*this, index, key, how, detail::cellAt(*this, index).possibleHandle());
}

GB_DIRECT int Call::matchObject(int index, TypeKey key, unsigned how) {
    detail::Handle* handle =
        index == checkedIndex ? checkedHandle : detail::ifTagged(detail::possibleHandleAt(*this, index));
    if (GB_UNLIKELY(handle == nullptr)) return detail::matchOtherValue(*this, index, key, how);
    if ((flags & detail::kRanking) != 0 && index <= base + count) {
        checkedIndex = index;
        checkedHandle = handle;
    }
    const int cost = detail::costOf(*handle, key, how);
    return GB_UNLIKELY(cost == kNoMatch) && detail::countsAsNull(*this, *handle, key, how) ? detail::kCostOfCoercion
                                                                                           : cost;
}

GB_DIRECT const char* Call::pinnedString(int index, std::size_t& size) {
    const char* data = string(index, size);
    if (GB_UNLIKELY(path != nullptr)) detail::pin(*this, index, nullptr, index);
    return data;
}

GB_DIRECT const char* Call::cString(int index, unsigned how) {
    std::size_t size = 0;
    const char* data = detail::cellAt(*this, index).shortText(size);
    if (data == nullptr || GB_UNLIKELY(path != nullptr)) {
        const bool isString = lua_type(L, index) == LUA_TSTRING;
        if (GB_UNLIKELY(!isString) && passesNull(index, how | detail::kText, "string")) return nullptr;
        data = GB_LIKELY(isString && path == nullptr) ? lua_tolstring(L, index, &size) : pinnedString(index, size);
    }
    if ((how & detail::kSized) == 0 && GB_UNLIKELY(std::strlen(data) != size)) detail::refuseNul(*this, index);
    return data;
}

void Call::takeSelf(TypeKey key, unsigned how) {
    const bool escapes = (flags & kSelfEscapes) != 0;
    selfObject = object(1, key, how | (escapes ? detail::kAddressEscapes : 0));
    selfHandle = detail::findHandle(*this, 1);
    flags |= kMethod;
    ++base;
    --count;
}

bool Call::selfIsConst() const { return selfHandle != nullptr && selfHandle->isConst(); }

int Call::pushSelf() {
    if (base == 0) return 0;  // a static function that was called with a dot
    lua_pushvalue(L, 1);
    return 1;
}

}  // namespace genbindings
