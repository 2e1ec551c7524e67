#include "genbindings/rechecks.h"

#include <algorithm>

#include "../core/protect.h"
#include "keep.h"
#include "ownership.h"
#include "places.h"
#include "records.h"

namespace genbindings::detail {
namespace {

// A look at all of a large container is paid off by later calls, which then do without one.
constexpr std::size_t kFreeSteps = 256;
constexpr std::size_t kStepsPerCall = 8;

struct DueLook {
    Look look;
    RecordId holder;
    RecordId value;  // slot 0 for any
    const char* place;
    unsigned how;
};

/// The object that an edge stands for, or null if that cannot be told.
const Record* keptBy(const State& state, const Edge& edge) {
    const Record* kept = state.find(edge.part.slot != 0 ? edge.part : edge.owner);
    return kept != nullptr && kept->handle->alive() && kept->handle->object == edge.name.kept && !kept->bundle
               ? kept
               : nullptr;
}

/// Otherwise it may be of a derived class, into whose other bases a cast pointer leads.
bool isKnownWhole(const Record& record) {
    return record.ownership == Ownership::Inline || (record.ownership == Ownership::Heap && !record.dynamicType());
}

/// Those of the edges that no pointer needs.
std::vector<std::uint32_t> unneeded(const State& state, Edges& edges, const std::vector<std::uint32_t>& candidates,
                                    std::vector<const void*>& pointers) {
    std::sort(pointers.begin(), pointers.end(), std::less<>());
    std::vector<bool> explained(pointers.size());
    const auto explain = [&](const void* start, std::size_t size) {
        const auto first = std::lower_bound(pointers.begin(), pointers.end(), start, std::less<>());
        auto at = first;
        for (; at != pointers.end() && numberOf(*at) - numberOf(start) < std::max<std::size_t>(size, 1); ++at)
            explained[static_cast<std::size_t>(at - pointers.begin())] = true;
        return at != first;
    };
    std::vector<std::uint32_t> found;
    for (const std::uint32_t at : candidates) {
        const Record* kept = keptBy(state, edges[at]);
        if (kept == nullptr) continue;
        const Handle& handle = *kept->handle;
        bool isNeeded = explain(handle.object, handle.cls->size);
        for (const Ancestor& base : handle.cls->ancestors)
            isNeeded = (base.isVirtual && explain(base.locate(handle.object), 1)) || isNeeded;
        if (!isNeeded) found.push_back(at);
    }
    if (std::find(explained.begin(), explained.end(), false) != explained.end()) {
        const auto mayBeMeant = [&](std::uint32_t at) { return !isKnownWhole(*keptBy(state, edges[at])); };
        found.erase(std::remove_if(found.begin(), found.end(), mayBeMeant), found.end());
    }
    return found;
}

/// How far the look may go. A sought value has cost C++ a search too.
std::size_t stepsAllowed(Ledger& ledger, const DueLook& due, const Edges& edges) {
    if (due.value.slot != 0 || due.look.isSmall) return SIZE_MAX;
    ledger.stepsOwed -= std::min(ledger.stepsOwed, kStepsPerCall);
    if (ledger.stepsOwed == 0) return SIZE_MAX;
    return edges.end() <= kFreeSteps ? kFreeSteps : 0;
}

void look(State& state, const DueLook& due, Record& holder) {
    Ledger& ledger = *state.ledger;
    const void* object = partOfType(*holder.handle, due.look.ownerType);
    Record& root = rootOf(holder);
    const Record* value = state.find(due.value);
    const bool isValueGone = due.value.slot != 0 && (value == nullptr || !value->handle->alive());
    if (object == nullptr || !keepsAnything(root) || isValueGone) return;
    Edges& edges = root.ties()->edges;
    const std::size_t allowed = stepsAllowed(ledger, due, edges);
    if (allowed == 0) return;
    Findings findings{value != nullptr ? value->handle : nullptr, allowed, {}};
    due.look.search(object, due.look.members, findings);
    if (!findings.isWhole) return;
    std::vector<std::uint32_t> leaving;
    const EdgeName name{holder.handle->object, due.place, value != nullptr ? value->handle->object : nullptr};
    edges.forEach(value != nullptr ? Group::Kept : Group::Place, name, {}, [&](std::uint32_t at) {
        const Edge& edge = edges[at];
        if (edge.kind < EdgeKind::Owning && edge.name.place == due.place && edge.storing == 0) leaving.push_back(at);
    });
    // The odd share keeps two containers that take turns from always leaving out the same one.
    if (const std::size_t steps = std::max(allowed - findings.stepsLeft, leaving.size()); steps > kFreeSteps)
        ledger.stepsOwed += steps + ++ledger.serial % 7 * kStepsPerCall;
    if (!findings.pointers.empty()) {
        if ((due.how & kExact) == 0) return;
        leaving = unneeded(state, edges, leaving, findings.pointers);
    }
    for (const std::uint32_t at : leaving) {
        if (at < edges.end()) releaseEdge(state, root, at);
    }
    settleHolder(state, root);
    destroyReleased(state);
}

void finishLook(Call& call, void* note, bool succeeded) {
    const DueLook& due = *static_cast<DueLook*>(note);
    State& state = *call.state;
    if ((call.flags & kDestroying) != 0) settleDestroyed(call);  // the holder may be gone
    Record* holder = succeeded ? state.find(due.holder) : nullptr;
    try {
        if (holder != nullptr && ((due.how & kCalm) != 0 || holder->owns()) && confirm(*holder->handle))
            look(state, due, *holder);
    } catch (const std::bad_alloc&) {  // NOLINT(bugprone-empty-catch): so it stays kept
    }
}

}  // namespace

void* partOfType(const Handle& handle, TypeKey type) {
    const Ancestor* part = handle.alive() ? handle.cls->ancestor(type) : nullptr;
    return part != nullptr ? part->locate(handle.object) : nullptr;
}

void recheck(Call& call, const Recheck& what, const Look& look) {
    State& state = *call.state;
    if ((what.how & kSteady) == 0 && (state.callbackDepth != 0 || call.outer != nullptr)) return;
    const auto isIt = [&](const Record& found) { return partOfType(*found.handle, look.objectType) == look.object; };
    Record* holder = look.object != nullptr ? state.identity.find<Record>(look.object, isIt) : nullptr;
    if (holder == nullptr || !keepsAnything(rootOf(*holder))) return;
    const Record* value = (what.how & kForValue) != 0 ? state.recordOf(holderAt(call, what.value)) : nullptr;
    if (value == nullptr && (what.how & kForValue) != 0) return;
    const RecordId sought = value != nullptr ? idOf(*value) : RecordId{0, 0};
    atEndOfCall(call, DueLook{look, idOf(*holder), sought, placeNamed(*state.ledger, what.place), what.how},
                finishLook);
}

}  // namespace genbindings::detail
