#include "removals.h"

#include <algorithm>

#include "../core/protect.h"
#include "adoption.h"
#include "records.h"

namespace genbindings::detail {
namespace {

using RemovalKind = Effect::Kind;

bool isAffected(const Edge& edge, const Pending& removal) {
    if (edge.kind == EdgeKind::Listener) return false;
    if (removal.kind == RemovalKind::Clear) return true;
    if (removal.kind == RemovalKind::ReleaseAll) {
        return edge.kind == EdgeKind::Added && edge.name.keeper == removal.name.keeper;
    }
    if (removal.kind == RemovalKind::Release) return edge.kind == EdgeKind::Added;  // a setter may still have it
    return edge.kind != EdgeKind::Owning && edge.name.place == removal.name.place;
}

Group groupOf(const Pending& removal) {
    if (removal.kind == RemovalKind::Clear) return removal.key.size != 0 ? Group::Key : Group::Place;
    return removal.kind == RemovalKind::ReleaseAll ? Group::Region : Group::Kept;
}

/// Calls `visit` with each edge that loses occurrences, and the number that it is left with.
template <class Visit>
void forEachLoss(State& state, const Pending& removal, std::uint64_t serial, Visit visit) {
    Record* holder = state.find(removal.holder);
    if (holder == nullptr || !keepsAnything(*holder)) return;
    Edges& edges = holder->ties()->edges;
    const auto forEachAffected = [&](auto take) {
        edges.forEach(groupOf(removal), removal.name, state.ledger->key(removal.key), [&](std::uint32_t at) {
            if (isAffected(edges[at], removal)) take(at, edges[at]);
        });
    };
    if (removal.kind != RemovalKind::Remove) {
        return forEachAffected([&](std::uint32_t at, const Edge& edge) {
            if (edge.serial <= serial && (edge.storing == 0 || edge.count != kAnyNumber))
                visit(*holder, at, edge.storing);
        });
    }
    // Under several keys, there is no telling which occurrence went. An edge whose object is gone has none.
    std::uint32_t only = kNoEdge;
    int found = 0;
    forEachAffected([&](std::uint32_t at, const Edge& edge) {
        if (state.find(edge.owner) == nullptr) return;
        only = at;
        ++found;
    });
    if (found != 1) return;
    const Edge& edge = edges[only];
    if (edge.serial <= serial && edge.count != kAnyNumber && edge.count > edge.storing) {
        visit(*holder, only, edge.count - 1);
    }
}

/// The object that the removal takes from its adopter, or null.
Record* disownedBy(State& state, const Pending& removal, std::uint64_t serial) {
    Record* holder = removal.kind == RemovalKind::Disown ? state.find(removal.holder) : nullptr;
    if (holder == nullptr || !keepsAnything(*holder)) return nullptr;
    Edges& edges = holder->ties()->edges;
    Record* found = nullptr;
    edges.forEach(Group::Kept, removal.name, {}, [&](std::uint32_t at) {
        const Edge& edge = edges[at];
        if (edge.kind == EdgeKind::Owning && edge.name.place == removal.name.place && edge.serial < serial &&
            edge.storing == 0) {
            found = state.find(edge.owner);
        }
    });
    return found != nullptr && found->adopted ? found : nullptr;
}

void takeOut(State& state, const Mark& mark) noexcept {
    const std::vector<Pending>& pending = state.ledger->pending;
    for (std::size_t i = mark.pending; i < pending.size(); ++i) {  // before a clearing takes it for deleted
        if (Record* record = disownedBy(state, pending[i], mark.serial)) regainRecord(state, *record);
    }
    for (std::size_t i = mark.pending; i < pending.size(); ++i) {
        if (pending[i].kind == RemovalKind::Add) continue;
        forEachLoss(state, pending[i], mark.serial, [&](Record& holder, std::uint32_t at, std::uint32_t left) {
            if (left == 0) return releaseEdge(state, holder, at);
            holder.ties()->edges[at].count = left;
        });
    }
}

void endStoring(Call& call, Record& holder, const Pending& stored) noexcept {
    Edges& edges = holder.ties()->edges;
    if (stored.edge >= edges.end()) return;
    Edge& edge = edges[stored.edge];
    if (edge.kind == EdgeKind::Free || edge.name.kept != stored.name.kept || edge.storing == 0) return;
    --edge.storing;
    if (edge.kind == EdgeKind::Owning) watchAdoptee(call, edge.owner, edge.name.place);
}

void finishRemovals(Call& call, void* note, bool succeeded) {
    const Mark& mark = *static_cast<Mark*>(note);
    State& state = *call.state;
    Ledger& ledger = *state.ledger;
    if (succeeded) takeOut(state, mark);
    ledger.keys.resize(mark.keys);
    while (ledger.pending.size() > mark.pending) {
        const Pending last = ledger.pending.back();
        ledger.pending.pop_back();
        Record* holder = state.find(last.holder);
        if (holder != nullptr)
            last.kind == RemovalKind::Add ? endStoring(call, *holder, last) : settleHolder(state, *holder);
    }
    if (!state.released.empty()) destroyReleased(state);
}

}  // namespace

GB_DIRECT const Mark& beginRemovals(Call& call) {
    Ledger& ledger = *call.state->ledger;
    return atEndOfCall(call, Mark{ledger.pending.size(), ledger.keys.size(), ++ledger.serial}, finishRemovals);
}

std::uint32_t edgesLeaving(State& state, const Mark& mark, const Record& record) {
    std::vector<const Edge*> leaving;
    const std::vector<Pending>& pending = state.ledger->pending;
    for (std::size_t i = mark.pending; i < pending.size(); ++i) {
        if (record.adopted && pending[i].holder.slot == record.ties()->adopter.slot) continue;
        forEachLoss(state, pending[i], mark.serial, [&](Record& holder, std::uint32_t at, std::uint32_t left) {
            const Edge& edge = holder.ties()->edges[at];
            const bool leadsToIt = state.find(edge.owner) == &record || state.find(edge.part) == &record;
            if (left == 0 && leadsToIt && std::find(leaving.begin(), leaving.end(), &edge) == leaving.end()) {
                leaving.push_back(&edge);
            }
        });
    }
    return static_cast<std::uint32_t>(leaving.size());
}

bool isBeingDisowned(State& state, const Mark& mark, const Record& record) {
    const std::vector<Pending>& pending = state.ledger->pending;
    return std::any_of(pending.begin() + static_cast<std::ptrdiff_t>(mark.pending), pending.end(),
                       [&](const Pending& removal) { return disownedBy(state, removal, mark.serial) == &record; });
}

}  // namespace genbindings::detail
