#include "keep.h"

#include <algorithm>

#include "../core/protect.h"
#include "adoption.h"
#include "listeners.h"
#include "records.h"

namespace genbindings::detail {
namespace {

int keyOfPart(std::uint32_t edge) { return -keyOfEdge(edge); }

bool isSame(RecordId one, RecordId other) { return one.slot == other.slot && one.generation == other.generation; }

std::uint32_t findEdge(Edges& edges, const EdgeName& name, std::string_view key, const Kept& kept, EdgeKind kind) {
    std::uint32_t found = kNoEdge;
    if (kind >= EdgeKind::Owning) return found;
    edges.forEach(Group::Exact, name, key, [&](std::uint32_t at) {
        const Edge& edge = edges[at];
        if (edge.kind < EdgeKind::Owning && (isSame(edge.owner, kept.owner) || isSame(edge.part, kept.owner))) {
            found = at;
        }
    });
    return found;
}

/// Of the edges that have lost their keeper, one for each object will do.
bool hasUnsettledTwin(Edges& edges, std::uint32_t at) {
    bool found = false;
    edges.forEach(Group::Kept, {nullptr, nullptr, edges[at].name.kept}, {}, [&](std::uint32_t other) {
        found = found || (edges[other].kind < EdgeKind::Owning && isSame(edges[other].owner, edges[at].owner));
    });
    return found && edges[at].kind < EdgeKind::Owning;
}

bool hasEntry(lua_State* L, int table, int key) {
    const bool found = lua::rawGetIndex(L, table, key) != LUA_TNIL;
    lua_pop(L, 1);
    return found;
}

/// Whether the holder's next edge can be stored without a Lua allocation.
bool hasRoom(State& state, Record& holder, const Kept& kept) {
    const std::uint32_t next = holder.ties()->edges.next();
    if (next >= holder.ties()->reservedEdges) return false;
    for (const RecordId id : {kept.owner, kept.part}) {
        Record* record = state.find(id);
        if (record == nullptr) continue;
        detailsOf(*record);
        if (!canBeKept(*record)) return false;
    }
    if (kept.part.slot == 0) return true;
    lua_State* spare = state.spare;
    bool room = true;
    if (pushTableOnSpare(state, holder)) {
        room = hasEntry(spare, -1, keyOfPart(next));
    }
    lua_settop(spare, 0);
    return room;
}

/// A script's finalizer may run in here, and change the holder's edges. False if the holder is out of reach.
GB_NOINLINE bool makeRoom(Call& call, RecordId holderId, const Kept& kept) {
    State& state = *call.state;
    bool reached = false;
    call.protect([&, L = call.L] {
        Record* holder = state.find(holderId);
        if (holder != nullptr && pushHandle(state, L, *holder)) pushTableOf(state, L, *holder, 1, Edges::kUsual);
        holder = state.find(holderId);
        reached = holder != nullptr && lua_gettop(L) == 2;
        const auto reserve = [L](int key) {
            lua_pushboolean(L, 0);
            lua_rawseti(L, 2, key);
        };
        if (reached) {
            Ties& ties = *holder->ties();
            const std::uint32_t next = ties.edges.next();
            while (ties.reservedEdges < std::max(next + 1 + next / 2, Edges::kUsual)) {
                reserve(keyOfEdge(ties.reservedEdges));
                ++ties.reservedEdges;
            }
            if (kept.part.slot != 0) reserve(keyOfPart(next));
            for (const RecordId id : {kept.owner, kept.part}) {
                if (Record* record = state.find(id)) reserveAnchor(state, L, *record);
            }
        }
        lua_settop(L, 0);
    });
    return reached && state.find(holderId) != nullptr;
}

/// Counts one more keeper of the record, and puts its handle into the table on top of the spare stack.
RecordId holdRecord(State& state, Record& holder, RecordId id, int key) {
    Record* record = state.find(id);
    if (record == nullptr) return {0, 0};
    ++record->details->keepers;
    if (GB_UNLIKELY(holder.bundle)) record->details->bundled = 1;
    if (GB_UNLIKELY(record->bundle)) holder.ties()->hasBundles = true;
    pushHandle(state, state.spare, *record) ? lua_rawseti(state.spare, -2, key) : lua_pop(state.spare, 1);
    return id;
}

/// Goes before an edge is inserted. Once the list outgrows the edges, starting afresh is no more work.
void noteLoose(Ties& ties) {
    if (ties.bundling->loose.size() <= ties.edges.end()) return ties.bundling->loose.push_back(ties.edges.next());
    ties.bundling = nullptr;
}

std::uint32_t addEdge(Call& call, Record& holder, const EdgeName& name, KeySpan key, const Kept& kept, EdgeKind kind) {
    State& state = *call.state;
    lua_State* spare = state.spare;
    Ties& ties = *holder.ties();
    if (GB_UNLIKELY(ties.bundling != nullptr)) noteLoose(ties);
    const std::uint32_t at =
        ties.edges.insert(Edge{name, {0, 0}, {0, 0}, 0, 0, 0, kind, false, call.binding}, state.ledger->key(key));
    if (pushTableOnSpare(state, holder)) {
        ties.edges[at].owner = holdRecord(state, holder, kept.owner, keyOfEdge(at));
        ties.edges[at].part = holdRecord(state, holder, kept.part, keyOfPart(at));
        if (kept.index != 0) {
            lua_pushvalue(call.L, kept.index);
            lua_xmove(call.L, spare, 1);
            lua_rawseti(spare, -2, keyOfEdge(at));
        }
    }
    lua_settop(spare, 0);
    ties.adoptees += kind == EdgeKind::Owning ? 1 : 0;
    ties.listeners += kind == EdgeKind::Listener ? 1 : 0;
    return at;
}

void endLingering(Call& call, void* /*note*/, bool /*succeeded*/) {
    State& state = *call.state;
    std::vector<Lingerer>& lingerers = state.ledger->lingerers;
    while (!lingerers.empty()) {
        const auto [id, at] = lingerers.back();
        lingerers.pop_back();
        Record* record = state.find(id);
        if (record == nullptr) continue;
        if (at == kNoEdge) {
            record->lingering = record->watched = false;
            if (record->finalized || record->bundle) queueReleased(state, *record);
            updateAnchor(state, *record);
        } else if (Edges& edges = record->ties()->edges; at < edges.end() && edges[at].kind != EdgeKind::Free) {
            if (edges[at].count == 0) eraseEdge(state, *record, at);
            settleHolder(state, *record);
        }
    }
    destroyReleased(state);
}

void lingerUntilOutermostEnds(State& state, const Lingerer& lingerer) {
    Call* outermost = state.current;
    while (outermost->outer != nullptr) outermost = outermost->outer;
    if (!hasLatestNote(*outermost, NoteKind::Lingering)) atEndOfCall(*outermost, 0, endLingering, NoteKind::Lingering);
    state.ledger->lingerers.push_back(lingerer);
}

}  // namespace

GB_DIRECT const char* placeNamed(Ledger& ledger, const char* literal) {
    if (const char* known = ledger.placeByLiteral.find<char>(literal)) return known;
    const char* place = ledger.places.emplace(literal).first->data();
    ledger.placeByLiteral.insert(literal, const_cast<char*>(place));
    return place;
}

GB_DIRECT Keeper keeperOf(Record& record) { return {record.handle->object, idOf(rootOf(record))}; }

GB_DIRECT Kept keptOf(Record& record) {
    const Record& root = rootOf(record);
    if (!root.ownsOrAdopted()) return {};
    return {record.handle->object, idOf(root), &root != &record ? idOf(record) : RecordId{0, 0}, 0};
}

GB_DIRECT std::uint32_t storeEdge(Call& call, const Keeper& keeper, const Spot& spot, const Kept& kept, EdgeKind kind) {
    State& state = *call.state;
    Record* holder = state.find(keeper.holder);
    if (kept.address == nullptr || holder == nullptr || isSame(kept.owner, keeper.holder)) return kNoEdge;
    const EdgeName name{keeper.object, spot.place, kept.address};
    for (Edges& edges = tiesOf(*holder, true).edges;;) {
        if (const std::uint32_t at = findEdge(edges, name, state.ledger->key(spot.key), kept, kind); at != kNoEdge) {
            if (kind == EdgeKind::Latest) edges[at].kind = kind;
            return at;
        }
        if (hasRoom(state, *holder, kept)) return addEdge(call, *holder, name, spot.key, kept, kind);
        if (!makeRoom(call, keeper.holder, kept)) return kNoEdge;
    }
}

std::uint32_t copyEdge(Call& call, RecordId source, std::uint32_t edge, const Keeper& keeper, const Spot& spot,
                       EdgeKind kind) {
    Record* holder = call.state->find(source);
    if (holder == nullptr || edge >= holder->ties()->edges.end()) return kNoEdge;
    const Edge original = holder->ties()->edges[edge];
    if (original.kind == EdgeKind::Free) return kNoEdge;
    Kept kept{original.name.kept, original.owner, original.part, 0};
    if (original.owner.slot != 0) return storeEdge(call, keeper, spot, kept, kind);
    call.reserveStack(3);
    if (pushKept(*call.state, call.L, *holder, edge)) kept.index = lua_gettop(call.L);
    const std::uint32_t at = kept.index != 0 ? storeEdge(call, keeper, spot, kept, kind) : kNoEdge;
    lua_pop(call.L, 1);
    return at;
}

std::vector<std::uint32_t> edgesInside(Record& holder, const Handle& object) {
    std::vector<std::uint32_t> inside;
    if (!keepsAnything(holder)) return inside;
    Edges& edges = holder.ties()->edges;
    edges.forEachWithin(object.object, std::max<std::size_t>(object.cls->size, 1), [&](std::uint32_t at) {
        if (edges[at].kind != EdgeKind::Listener) inside.push_back(at);
    });
    return inside;
}

void takeOverEdges(Call& call, RecordId oldRoot, Record& record) {
    State& state = *call.state;
    Record* source = state.find(oldRoot);
    if (source == nullptr || source == &record || !isReachable(state, *source)) return;
    const RecordId id = idOf(record);
    for (const std::uint32_t from : edgesInside(*source, *record.handle)) {
        if (state.find(oldRoot) == nullptr || from >= source->ties()->edges.end()) break;
        const Edge edge = source->ties()->edges[from];
        std::string& keys = state.ledger->keys;
        const auto start = static_cast<std::uint32_t>(keys.size());
        keys += source->ties()->edges.keyOf(from);
        const Spot spot{edge.name.place, {start, static_cast<std::uint32_t>(keys.size()) - start}};
        const std::uint32_t to = copyEdge(call, oldRoot, from, {edge.name.keeper, id}, spot, edge.kind);
        keys.resize(start);
        if (to == kNoEdge || state.find(oldRoot) == nullptr) continue;
        record.ties()->edges[to].count = std::max(edge.count, 1U);
        record.ties()->edges[to].by = edge.by;
        if (Record* adoptee = edge.kind == EdgeKind::Owning ? state.find(edge.owner) : nullptr) {
            adoptee->ties()->adopter = id;
            adoptee->ties()->adoptingEdge = to;
        }
        eraseEdge(state, *source, from);
    }
}

GB_DIRECT bool pushKept(State& state, lua_State* L, const Record& holder, std::uint32_t edge) {
    if (GB_UNLIKELY(!pushHandleOverTable(state, L, holder))) {
        lua_replace(L, -2);
        return false;
    }
    lua::pushUserValue(L, -1);
    lua_rawgeti(L, -1, keyOfEdge(edge));
    lua::copy(L, -1, -4);
    lua_pop(L, 3);
    return true;
}

GB_DIRECT void eraseEdge(State& state, Record& holder, std::uint32_t edge) noexcept {
    Ties& ties = *holder.ties();
    const Edge erased = ties.edges[edge];
    if (erased.kind == EdgeKind::Listener) {
        --ties.listeners;
        detachListener(state, holder, *static_cast<Slot*>(const_cast<void*>(erased.name.kept)));
    }
    lua_State* spare = state.spare;
    if (pushTableOnSpare(state, holder)) {
        lua_pushboolean(spare, 0);  // rather than nil, so that the entry can be used again without allocating
        lua_rawseti(spare, -2, keyOfEdge(edge));
        if (erased.part.slot != 0) {
            lua_pushboolean(spare, 0);
            lua_rawseti(spare, -2, keyOfPart(edge));
        }
    }
    lua_settop(spare, 0);
    if (GB_UNLIKELY(erased.bundled)) ties.bundling = nullptr;
    ties.edges.erase(edge);
    dropKeeper(state, erased.owner);
    dropKeeper(state, erased.part);
    if (erased.kind != EdgeKind::Owning) return;
    --ties.adoptees;
    Record* adoptee = state.find(erased.owner);
    if (adoptee != nullptr && adoptee->adopted && adoptee->ties()->adopter.slot == holder.slot &&
        adoptee->ties()->adoptingEdge == edge) {
        endAdoptee(state, *adoptee);
    }
}

GB_DIRECT void releaseEdge(State& state, Record& holder, std::uint32_t edge) noexcept {
    Edge& released = holder.ties()->edges[edge];
    if (GB_LIKELY(state.callbackDepth == 0) || released.kind == EdgeKind::Owning) return eraseEdge(state, holder, edge);
    Record* kept = state.find(released.owner);
    try {
        if (released.owner.slot == 0) {
            if (released.count != 0) lingerUntilOutermostEnds(state, {idOf(holder), edge});
            released.count = 0;
            return;
        }
        if (kept != nullptr && !kept->lingering) lingerUntilOutermostEnds(state, {released.owner, kNoEdge});
    } catch (const std::bad_alloc&) {
        return;  // so it stays kept
    }
    if (kept != nullptr) {
        kept->lingering = true;
        kept->watched =
            kept->watched || holder.slot == state.ledger->stateKeeper.slot || inUse(state, holder, state.current);
        if (!kept->anchored) setAnchor(state, *kept, true);
    }
    eraseEdge(state, holder, edge);
}

GB_DIRECT void settleHolder(State& state, Record& holder) noexcept {
    if (holder.handle == nullptr) return;  // its destructor is running
    if (holder.orphan && !holder.adopted && !keepsAnything(holder)) return destroyRecord(state, holder, Death::Moved);
    updateAnchor(state, holder);
}

void releaseKeptBy(State& state, Record& holder, const void* start, std::size_t size) noexcept {
    if (!keepsAnything(holder)) return;
    holder.ties()->edges.forEachWithin(start, size, [&](std::uint32_t at) { eraseEdge(state, holder, at); });
    settleHolder(state, holder);
    destroyReleased(state);
}

void moveKeepers(Record& holder, const void* start, std::size_t size, const void* to) noexcept {
    if (!keepsAnything(holder)) return;
    Edges& edges = holder.ties()->edges;
    edges.forEachWithin(start, size, [&](std::uint32_t at) {
        holder.ties()->bundling = nullptr;
        if (to == nullptr && hasUnsettledTwin(edges, at)) return eraseEdge(*holder.handle->cls->state, holder, at);
        const std::uintptr_t offset = numberOf(edges[at].name.keeper) - numberOf(start);
        edges.setKeeper(at, to != nullptr ? static_cast<const char*>(to) + offset : nullptr);
        holder.ties()->unsettled = holder.ties()->unsettled || to == nullptr;
    });
}

}  // namespace genbindings::detail
