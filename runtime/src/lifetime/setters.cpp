#include "setters.h"

#include "../core/protect.h"
#include "../core/slots.h"
#include "keep.h"
#include "removals.h"

namespace genbindings::detail {
namespace {

struct Replacement {
    RecordId holder;
    std::uint64_t serial;
    std::uint32_t stored;
    std::uint32_t replaced;  // the same edge if the value is repeated, and kNoEdge for the first value
    int index;               // of the value on the stack, while the holder's table lacks it
    bool adds;               // so it replaces nothing, and each occurrence counts
};

/// Whether takeFree and giveBack are all that it takes to change the holder's edges.
bool isSimple(const Ties& ties) { return ties.edges.areFew() && ties.bundling == nullptr; }

/// Enters the value that only the call's stack has held. If that has lost it, being kept makes its finalizer wait.
GB_NOINLINE void enterValue(State& state, Record& holder, std::uint32_t at) noexcept {
    const Edge& edge = holder.ties()->edges[at];
    const Record* kept = edge.kind != EdgeKind::Free ? state.find(edge.owner) : nullptr;
    if (kept != nullptr && pushTableOnSpare(state, holder) && pushHandle(state, state.spare, *kept)) {
        lua_rawseti(state.spare, -2, keyOfEdge(at));
    }
    lua_settop(state.spare, 0);
}

/// An edge that was made or stored again meanwhile has a later serial.
GB_NOINLINE void finishAnyReplacement(State& state, Record& holder, const Replacement& done, bool succeeded) {
    Edges& edges = holder.ties()->edges;
    if (done.index != 0) enterValue(state, holder, done.stored);
    if (Edge& stored = edges[done.stored]; GB_LIKELY(stored.kind != EdgeKind::Free && stored.storing != 0)) {
        --stored.storing;
        if (succeeded && !done.adds && stored.serial == done.serial && stored.storing == 0) stored.count = 1;
    }
    if (done.replaced == done.stored || done.replaced >= edges.end() || !succeeded) return;
    const Edge& replaced = edges[done.replaced];
    if (replaced.kind != EdgeKind::Latest || replaced.serial >= done.serial || replaced.storing != 0) return;
    releaseEdge(state, holder, done.replaced);
    if (!state.released.empty()) destroyReleased(state);
}

/// If nothing has come between, the new value moves into the old edge, which takes one write to the holder's table.
void finishReplacement(Call& call, void* note, bool succeeded) {
    const Replacement& done = *static_cast<Replacement*>(note);
    State& state = *call.state;
    Record* holder = state.find(done.holder);
    if (GB_UNLIKELY(holder == nullptr || done.stored >= holder->ties()->edges.end())) return;
    if (done.index == 0 || GB_UNLIKELY(!succeeded || state.ledger->serial != done.serial || state.callbackDepth != 0)) {
        return finishAnyReplacement(state, *holder, done, succeeded);
    }
    Ties& ties = *holder->ties();
    const Edge& stored = ties.edges[done.stored];
    Edge& edge = ties.edges[done.replaced];
    lua_State* L = call.L;
    const Record* kept = stored.kind == EdgeKind::Latest && stored.storing == 1 ? state.find(stored.owner) : nullptr;
    if (GB_UNLIKELY(kept == nullptr || !isSimple(ties) || edge.kind != EdgeKind::Latest || edge.storing != 0) ||
        GB_UNLIKELY(edge.part.slot != 0 || edge.name.keeper != stored.name.keeper || !hasStack(L, 2)) ||
        GB_UNLIKELY(possibleHandleAt(call, 1) != holder->handle ||
                    possibleHandleAt(call, done.index) != kept->handle)) {
        return finishAnyReplacement(state, *holder, done, succeeded);
    }
    lua::pushUserValue(L, 1);
    lua_pushvalue(L, done.index);
    lua_rawseti(L, -2, keyOfEdge(done.replaced));
    lua_pop(L, 1);
    const RecordId released = edge.owner;
    edge.name.kept = stored.name.kept;
    edge.owner = stored.owner;
    edge.serial = done.serial;
    edge.count = 1;
    edge.by = stored.by;
    ties.edges.giveBack(done.stored);
    dropKeeper(state, released);
    if (GB_UNLIKELY(!state.released.empty())) destroyReleased(state);
}

/// The record of a live object that is a root and whose end the runtime will see, or null.
GB_INLINE Record* ownRecord(const State& state, const Handle* handle) {
    Record* record = state.recordOf(handle);
    return record != nullptr && record->ownsOrAdopted() && handle->alive() ? record : nullptr;
}

/// The only edge of the place, or kNoEdge if it has none. False if there is more to it.
GB_INLINE bool findReplaced(Edges& edges, const EdgeName& name, std::uint32_t& replaced) {
    int found = 0;
    const auto take = [&](std::uint32_t at) {
        replaced = at;
        found += edges[at].kind == EdgeKind::Latest ? 1 : 2;
    };
    if (GB_UNLIKELY(!edges.areFew())) {
        edges.forEach(Group::Place, name, {}, take);
        return found == 0 || (found == 1 && edges.keyOf(replaced).empty());
    }
    for (std::uint32_t at = 0, end = edges.end(); at < end; ++at) {
        const Edge& edge = edges[at];
        if (edge.name.place == name.place && edge.name.keeper == name.keeper && edge.kind != EdgeKind::Free) take(at);
    }
    return found <= 1;
}

/// They are usually behind the ties, and need not wait until those have come from memory and say so.
GB_INLINE void prefetchEdges(const Ties& ties) {
    const auto first = reinterpret_cast<std::uintptr_t>(&ties + 1);
    for (std::size_t offset = 0; offset < Edges::kUsual * sizeof(Edge); offset += BlockPool::kAlignment) {
        GB_PREFETCH(reinterpret_cast<const void*>(first + offset));  // NOLINT(performance-no-int-to-ptr)
    }
}

GB_NOINLINE void storeValue(Call& call, const EdgeName& name, const Record& kept, Replacement& note) {
    const Kept value{name.kept, idOf(kept), {0, 0}, 0};
    const EdgeKind kind = note.adds ? EdgeKind::Added : EdgeKind::Latest;
    note.stored = storeEdge(call, {name.keeper, note.holder}, {name.place, {0, 0}}, value, kind);
    if (note.stored != kNoEdge) updateAnchor(*call.state, *call.state->find(note.holder));
}

bool storeAsUsual(Call& call, const Effect& effect, Record* holder, Record* kept, int index) {
    State& state = *call.state;
    Ledger& ledger = ledgerOf(state);
    Ties& ties = tiesOf(*holder, true);
    prefetchEdges(ties);
    Edges& edges = ties.edges;
    const EdgeName name{holder->handle->object, placeNamed(ledger, effect.text), kept->handle->object};
    std::uint32_t replaced = kNoEdge;
    const bool adds = effect.kind != Effect::Kind::Replace;
    if (!adds && !findReplaced(edges, name, replaced)) return false;

    Temporary& slot = beginTemporary(call, sizeof(Replacement), alignof(Replacement));
    slot.finish = finishReplacement;
    auto& note = *::new (slot.object) Replacement{idOf(*holder), ++ledger.serial, kNoEdge, replaced, 0, adds};
    if (replaced != kNoEdge && edges[replaced].name.kept == name.kept && state.find(edges[replaced].owner) == kept) {
        note.stored = replaced;
    } else if (GB_LIKELY(replaced != kNoEdge && edges.hasRoom() && edges.next() < ties.reservedEdges &&
                         isSimple(ties) && canBeKept(*kept))) {
        note.stored = edges.next();
        note.index = index;
        edges.takeFree() = Edge{name, idOf(*kept), {0, 0}, note.serial, 1, 1, EdgeKind::Latest, false, call.binding};
        ++kept->details->keepers;
        return true;
    } else {
        storeValue(call, name, *kept, note);
        if (GB_UNLIKELY(note.stored == kNoEdge)) return true;
    }
    Edge& edge = edges[note.stored];
    edge.count = edge.count != kAnyNumber && effect.kind != Effect::Kind::AddMany ? edge.count + 1 : kAnyNumber;
    edge.serial = std::max(edge.serial, note.serial);
    ++edge.storing;
    return true;
}

GB_NOINLINE bool removeAsUsual(Call& call, const Effect& effect, const Record& holder, const Record& kept) {
    if (!keepsAnything(holder) || holder.ties()->hasBundles) return false;
    Ledger& ledger = *call.state->ledger;
    const EdgeName name{holder.handle->object, placeNamed(ledger, effect.text), kept.handle->object};
    beginRemovals(call);
    ledger.pending.push_back({effect.kind, idOf(holder), name, {0, 0}, kNoEdge});
    return true;
}

}  // namespace

GB_DIRECT bool applyAsUsual(Call& call, const Effect& effect) {
    using Kind = Effect::Kind;
    const int index = call.stackIndex(effect.value);
    const bool isOperand = effect.value > 0 && index < Call::kMaxOperands && (call.operandMask >> index & 1U) != 0;
    if (!isOperand || effect.holder != kSelf || effect.keys.positions[0] != 0) return false;
    if ((call.flags & (kMethod | kIntoScratch | kInScratch | kInTable)) != kMethod) return false;
    Record* holder = ownRecord(*call.state, call.selfHandle);
    Record* kept = ownRecord(*call.state, call.operands[index]);
    if (holder == nullptr || kept == nullptr || holder == kept) return false;
    if (effect.kind == Kind::Replace || effect.kind == Kind::Add || effect.kind == Kind::AddMany) {
        return storeAsUsual(call, effect, holder, kept, index);
    }
    const bool removes =
        effect.kind == Kind::Remove || effect.kind == Kind::RemoveEvery || effect.kind == Kind::Release;
    return removes && removeAsUsual(call, effect, *holder, *kept);
}

}  // namespace genbindings::detail
