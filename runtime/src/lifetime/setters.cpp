#include "setters.h"

#include "../core/protect.h"
#include "keep.h"
#include "records.h"

namespace genbindings::detail {
namespace {

struct Replacement {
    RecordId holder;
    std::uint64_t serial;
    std::uint32_t stored;
    std::uint32_t replaced;  // the same edge, if the value is repeated
};

/// An edge that was made or stored again meanwhile has a later serial.
void finishReplacement(Call& call, void* note, bool succeeded) {
    const Replacement& done = *static_cast<Replacement*>(note);
    State& state = *call.state;
    Record* holder = state.find(done.holder);
    if (GB_UNLIKELY(holder == nullptr || done.stored >= holder->ties->edges.end())) return;
    Edges& edges = holder->ties->edges;
    if (Edge& stored = edges[done.stored]; GB_LIKELY(stored.kind != EdgeKind::Free && stored.storing != 0)) {
        --stored.storing;
        if (succeeded && stored.serial == done.serial && stored.storing == 0) stored.count = 1;
    }
    if (done.replaced == done.stored || done.replaced >= edges.end() || !succeeded) return;
    const Edge& replaced = edges[done.replaced];
    if (replaced.kind != EdgeKind::Latest || replaced.serial >= done.serial || replaced.storing != 0) return;
    releaseEdge(state, *holder, done.replaced);
    if (!state.released.empty()) destroyReleased(state);
}

/// The record of a live object that is a root and whose end the runtime will see, or null.
Record* ownRecord(const State& state, const Handle* handle) {
    Record* record = state.recordOf(handle);
    return record != nullptr && record->ownsOrAdopted() && handle->alive() ? record : nullptr;
}

}  // namespace

GB_DIRECT bool replaceAsUsual(Call& call, const Effect& effect) {
    State& state = *call.state;
    const auto index = static_cast<unsigned>(call.stackIndex(effect.value));
    const bool isOperand = effect.value > 0 && index < Call::kMaxOperands && (call.operandMask >> index & 1U) != 0;
    if (!isOperand || (call.flags & (kMethod | kIntoScratch | kInScratch | kInTable)) != kMethod) return false;
    Record* holder = ownRecord(state, call.selfHandle);
    const Record* kept = ownRecord(state, call.operands[index]);
    if (holder == nullptr || kept == nullptr || holder == kept || !keepsAnything(*holder)) return false;

    Edges& edges = holder->ties->edges;
    const EdgeName name{holder->handle->object, placeNamed(*state.ledger, effect.text), kept->handle->object};
    std::uint32_t replaced = kNoEdge;
    int found = 0;
    edges.forEach(Group::Place, name, {}, [&](std::uint32_t at) {
        replaced = at;
        ++found;
    });
    if (found != 1 || edges[replaced].kind != EdgeKind::Latest || !edges.keyOf(replaced).empty()) return false;

    const Replacement start{idOf(*holder), ++state.ledger->serial, kNoEdge, replaced};
    Replacement& note = atEndOfCall(call, start, finishReplacement);
    const Kept value{name.kept, idOf(*kept), {0, 0}, 0};
    const bool repeats = edges[replaced].name.kept == name.kept && state.find(edges[replaced].owner) == kept;
    note.stored =
        repeats ? replaced : storeEdge(call, {name.keeper, note.holder}, {name.place, {0, 0}}, value, EdgeKind::Latest);
    if (GB_UNLIKELY(note.stored == kNoEdge)) return true;
    Edge& edge = edges[note.stored];
    edge.count += edge.count != kAnyNumber ? 1 : 0;
    edge.serial = std::max(edge.serial, note.serial);
    ++edge.storing;
    return true;
}

}  // namespace genbindings::detail
