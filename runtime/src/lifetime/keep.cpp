#include "keep.h"

#include "../core/handles.h"
#include "../core/protect.h"
#include "genbindings/lasting.h"
#include "objects.h"
#include "records.h"

namespace genbindings {
namespace detail {
namespace {

/// Who keeps: the object itself, and the record that stands in for it if it is borrowed.
struct Keeper {
    const void* object;
    Record* holder;
};

/// What a finished call has to let go of.
struct Release {
    RecordId holder;
    const void* keeper;
    const void* kept;  // null for all
    std::uint64_t serial;
    std::string* slot;
};

struct WholeState {};

/// Functions without an object keep through this one, which lasts until the state closes.
Record& stateKeeper(Call& call) {
    static WholeState marker;
    Record* record = call.pushObject(&marker, typeKey<WholeState>, kUnrooted);
    return *record;
}

/// Leaves the keeper's handle pushed, or some other value if the call's object is only a temporary.
Keeper pushKeeper(Call& call) {
    Handle* handle = call.selfHandle;
    int index = 1;
    if ((call.flags & (kIntoScratch | kInScratch | kInTable)) != 0) {
        handle = nullptr;
    } else if ((call.flags & kConstructor) != 0) {
        index = lua_gettop(call.L);
        handle = toHandle(call.L, index);
    } else if ((call.flags & kMethod) == 0) {
        return {call.binding->owner, &stateKeeper(call)};
    }
    Record* holder = handle != nullptr ? &rootOf(recordAt(call, *handle, index)) : nullptr;
    lua_pushnil(call.L);
    return {handle != nullptr ? handle->object : nullptr, holder};
}

/// It has no holder unless the value is an object that Lua owns.
Keeper ownedKeeperAt(Call& call, int index) {
    Handle* handle = findHandle(call, index);
    Record* record = handle != nullptr && handle->alive() ? &recordAt(call, *handle, index) : nullptr;
    return record != nullptr && record->owns() ? Keeper{handle->object, record} : Keeper{nullptr, nullptr};
}

/// The copy of a small view is a view into the same owner. Any other class may have copied what it points to.
void inheritView(Call& call, const Record& view) {
    if ((call.flags & (kConstructor | kIntoScratch | kInScratch | kInTable)) != kConstructor) return;
    const int index = lua_gettop(call.L);
    if (!view.small || toHandle(call.L, index)->cls != view.handle->cls) return;
    const RecordId owner = idOf(*view.parent);
    Record& made = recordAt(call, *toHandle(call.L, index), index);
    protectWith(call, index, [&] {
        if (Record* parent = call.state->find(owner)) setParent(*call.state, call.L, made, *parent);
    });
}

/// Keeps the value at an index: a string, or the Lua-owned object at the root of a handle.
void addEdge(Call& call, const Keeper& keeper, const std::string& slot, int index, std::uint64_t serial) {
    State& state = *call.state;
    Record& holder = *keeper.holder;
    const void* address = lua_type(call.L, index) == LUA_TSTRING ? lua_tostring(call.L, index) : nullptr;
    Record* owner = nullptr;
    if (Handle* handle = findHandle(call, index); handle != nullptr && handle->alive()) {
        owner = &rootOf(recordAt(call, *handle, index));
        if (!owner->owns() || owner == &holder) return;
        address = handle->object;
    }
    if (address == nullptr) return;
    Edges& edges = tiesOf(holder).edges;
    const auto [edge, isNew] = edges.try_emplace({keeper.object, slot, address}, Edge{{0, 0}, serial, false});
    edge->second.serial = serial;
    edge->second.storing = !slot.empty();
    if (!isNew) return;
    try {
        protectWith(call, index, [&, L = call.L, key = &edge->second] {
            if (owner != nullptr) reserveAnchor(state, L, *owner);
            if (pushHandle(state, L, holder)) {
                pushTableOf(state, L, holder, -1);
                lua_pushlightuserdata(L, key);
                owner != nullptr ? static_cast<void>(pushHandle(state, L, *owner)) : lua_pushvalue(L, 1);
                lua_rawset(L, -3);
            }
            lua_settop(L, 1);
        });
    } catch (...) {
        edges.erase(edge);
        throw;
    }
    if (owner != nullptr) {
        edge->second.owner = idOf(*owner);
        ++owner->keepers;
    }
    updateAnchor(state, holder);
}

/// Also keeps the pointers that were read from a table, and the lasting copies that were made of the argument.
void keepArgument(Call& call, const Keeper& keeper, const std::string& slot, int position, std::uint64_t serial) {
    const int index = call.stackIndex(position);
    if (position <= call.count) addEdge(call, keeper, slot, index, serial);
    anyPin(call, [&](const Pin& held) {
        if (held.argumentIndex != index) return false;
        lua::pushRef(call.L, held.ref);
        addEdge(call, keeper, slot, lua_gettop(call.L), serial);
        lua_pop(call.L, 1);
        return false;
    });
}

void finishRelease(Call& call, void* note, bool succeeded) {
    const Release& release = *static_cast<Release*>(note);
    State& state = *call.state;
    Record* holder = state.find(release.holder);
    if (holder == nullptr || holder->ties == nullptr) return;
    Edges& edges = holder->ties->edges;
    // The text is moved rather than copied, since nothing may fail here.
    EdgeKey first{release.keeper, std::move(*release.slot), release.kept};
    for (auto edge = edges.lower_bound(first); edge != edges.end();) {
        const EdgeKey& key = edge->first;
        if (key.keeper != first.keeper || key.slot != first.slot) break;
        if (release.kept != nullptr && key.kept != release.kept) break;
        const bool older = edge->second.serial < release.serial && !edge->second.storing;
        if (edge->second.serial == release.serial) edge->second.storing = false;
        const auto current = edge++;
        if (succeeded && older) eraseEdge(state, *holder, current);
    }
    updateAnchor(state, *holder);
    destroyReleased(state);
}

/// Returns the serial that marks what this call stores.
std::uint64_t releaseAtEnd(Call& call, const Keeper& keeper, const std::string& slot, const void* kept) {
    auto& lasting = call.temporary<std::string>([&] { return slot; });
    const std::uint64_t serial = ++call.state->keepSerial;
    atEndOfCall(call, Release{idOf(*keeper.holder), keeper.object, kept, serial, &lasting}, finishRelease);
    return serial;
}

/// `setChild(2, x)` and `setChild(3, y)` fill two slots.
std::string slotName(Call& call, const char* name, std::initializer_list<int> keys) {
    std::string slot = name;
    const auto append = [&slot](const auto& value) {
        slot.append(reinterpret_cast<const char*>(&value), sizeof value);
    };
    for (const int position : keys) {
        const int index = call.stackIndex(position);
        const int type = position <= call.count ? lua_type(call.L, index) : LUA_TNIL;
        slot += {'\0', static_cast<char>(type)};
        if (type == LUA_TSTRING) {
            slot.append(lua_tostring(call.L, index), lua::rawLength(call.L, index));
        } else if (type == LUA_TNUMBER) {
            std::int64_t integer = 0;
            append(lua::readWholeNumber(call.L, index, integer) ? integer : 0);
        } else if (type == LUA_TBOOLEAN) {
            append(lua_toboolean(call.L, index));
        } else if (const Handle* handle = type != LUA_TNIL ? findHandle(call, index) : nullptr) {
            append(reinterpret_cast<std::uintptr_t>(handle->object));
        }
    }
    return slot;
}

/// The copy of an object points to whatever the original points to.
void keepWhatIsKept(Call& call, const Keeper& keeper, const std::string& slot, Handle& original, std::uint64_t serial) {
    State& state = *call.state;
    Record& source = rootOf(state.record(original.slot));
    if (!keepsAnything(source) || !source.hasTable) return;
    std::vector<Edge*> inside;
    const auto start = reinterpret_cast<std::uintptr_t>(original.object);
    Edges& edges = source.ties->edges;
    for (auto edge = edges.lower_bound({original.object, {}, nullptr}); edge != edges.end(); ++edge) {
        if (reinterpret_cast<std::uintptr_t>(edge->first.keeper) - start >= original.cls->size) break;
        inside.push_back(&edge->second);
    }
    const int top = lua_gettop(call.L);
    for (Edge* edge : inside) {
        if (pushHandle(state, call.L, source)) {
            lua::pushUserValue(call.L, -1);
            lua_pushlightuserdata(call.L, edge);
            lua_rawget(call.L, -2);
            addEdge(call, keeper, slot, lua_gettop(call.L), serial);
        }
        lua_settop(call.L, top);
    }
}

}  // namespace

void addToArgument(Call& call, int position) {
    const int top = lua_gettop(call.L);
    pin(call, top, toHandle(call.L, top), call.stackIndex(position));
    lua_pop(call.L, 1);
}

void releaseKeptBy(State& state, Record& holder, const void* keeper) noexcept {
    while (holder.ties != nullptr) {
        const auto edge = holder.ties->edges.lower_bound({keeper, {}, nullptr});
        if (edge == holder.ties->edges.end() || edge->first.keeper != keeper) break;
        eraseEdge(state, holder, edge);
    }
    updateAnchor(state, holder);
    destroyReleased(state);
}

}  // namespace detail

void Call::keep(int position) {
    const detail::Keeper keeper = detail::pushKeeper(*this);
    if (keeper.holder != nullptr) detail::keepArgument(*this, keeper, {}, position, ++state->keepSerial);
    lua_pop(L, 1);
}

void Call::keepLatest(int position, const char* slot, std::initializer_list<int> keys) {
    const detail::Keeper keeper = detail::pushKeeper(*this);
    if (keeper.holder != nullptr) {
        const std::string name = detail::slotName(*this, slot, keys);
        const std::uint64_t serial = detail::releaseAtEnd(*this, keeper, name, nullptr);
        detail::keepArgument(*this, keeper, name, position, serial);
    }
    lua_pop(L, 1);
}

void Call::keepContents(int position, const char* slot, std::initializer_list<int> keys) {
    if (position > count) return;
    detail::Handle* original = detail::findHandle(*this, stackIndex(position));
    if (original == nullptr) return slot != nullptr ? keepLatest(position, slot, keys) : keep(position);
    detail::Record* source = state->recordOf(original);
    if (source != nullptr && source->owns() && source->parent != nullptr) detail::inheritView(*this, *source);
    const bool keeps = source != nullptr && detail::keepsAnything(detail::rootOf(*source));
    if (!keeps && (slot == nullptr || selfHandle == nullptr || selfHandle->slot == 0)) return;
    const detail::Keeper keeper = detail::pushKeeper(*this);
    if (keeper.holder != nullptr) {
        const std::string name = slot != nullptr ? detail::slotName(*this, slot, keys) : "";
        const std::uint64_t serial =
            slot != nullptr ? detail::releaseAtEnd(*this, keeper, name, nullptr) : ++state->keepSerial;
        if (keeps) detail::keepWhatIsKept(*this, keeper, name, *original, serial);
    }
    lua_pop(L, 1);
}

int Call::keepLikeSelf(int results) {
    detail::Record* source = state->recordOf(selfHandle);
    if (source == nullptr || !selfHandle->alive() || !detail::keepsAnything(detail::rootOf(*source))) return results;
    const detail::Keeper copy = detail::ownedKeeperAt(*this, lua_gettop(L));
    if (copy.holder != nullptr) detail::keepWhatIsKept(*this, copy, {}, *selfHandle, ++state->keepSerial);
    return results;
}

int Call::resultKeeps(int position, int results) {
    const detail::Keeper result = detail::ownedKeeperAt(*this, lua_gettop(L));
    if (result.holder != nullptr) detail::keepArgument(*this, result, {}, position, ++state->keepSerial);
    return results;
}

void Call::release(int position) {
    const detail::Handle* kept = position != 0 ? detail::findHandle(*this, stackIndex(position)) : nullptr;
    if (position != 0 && (kept == nullptr || position > count)) return;
    const detail::Keeper keeper = detail::pushKeeper(*this);
    if (keeper.holder != nullptr) detail::releaseAtEnd(*this, keeper, {}, kept != nullptr ? kept->object : nullptr);
    lua_pop(L, 1);
}

}  // namespace genbindings
