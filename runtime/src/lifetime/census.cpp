#include "census.h"

#include <unordered_map>

#include "../core/errors.h"
#include "ledger.h"
#include "records.h"

namespace genbindings::detail {
namespace {

bool standsForStatics(const State& state, const Record& record) {
    return state.ledger != nullptr && state.find(state.ledger->stateKeeper) == &record;
}

/// An edge lies with the root of its keeper. The keeper itself is named if Lua has a handle to it.
GB_COLD RecordId keeperBehind(const State& state, Record& holder, const Edge& edge) {
    if (standsForStatics(state, holder)) return {0, 0};
    if (edge.name.keeper == holder.handle->object) return idOf(holder);
    const Record* part = state.identity.find<Record>(edge.name.keeper, [&](const Record& found) {
        return found.handle->alive() && placeIn(found) == nullptr && descendsFrom(&found, holder);
    });
    return idOf(part != nullptr ? *part : holder);
}

GB_COLD std::string originOf(const State& state, const Edge& edge) {
    const Binding* by = edge.by;
    if (by == nullptr || (by->owner != nullptr && by->owner == state.viewClass)) {
        return edge.name.place != nullptr && *edge.name.place != '\0' ? edge.name.place : "C++";
    }
    return join({by->scope, *by->scope == '\0' ? "" : ".", nameIn(by->overloads.first->signature)});
}

bool leadsTo(const State& state, const Edge& edge, const Record& record) {
    return edge.kind != EdgeKind::Free &&
           (descendsFrom(state.find(edge.owner), record) || descendsFrom(state.find(edge.part), record));
}

/// Scripts know nothing of bundles, so what keeps one of these counts as keeping the record.
GB_COLD std::unordered_set<const Record*> bundlesKeeping(State& state, const Record& record) {
    std::unordered_multimap<const Record*, const Record*> outer;
    std::vector<const Record*> waiting;
    forEachRecord(state, [&](const Record& bundle) {
        for (std::uint32_t at = 0; bundle.bundle && keepsAnything(bundle) && at < bundle.ties()->edges.end(); ++at) {
            const Edge& edge = bundle.ties()->edges[at];
            if (leadsTo(state, edge, record)) waiting.push_back(&bundle);
            if (edge.kind != EdgeKind::Free) outer.emplace(state.find(edge.owner), &bundle);
        }
    });
    std::unordered_set<const Record*> found;
    for (std::size_t i = 0; i < waiting.size(); ++i) {
        if (!found.insert(waiting[i]).second) continue;
        for (auto [entry, end] = outer.equal_range(waiting[i]); entry != end; ++entry) waiting.push_back(entry->second);
    }
    return found;
}

}  // namespace

GB_COLD std::vector<std::pair<const Class*, std::size_t>> countObjects(State& state) {
    std::vector<std::pair<const Class*, std::size_t>> counts;
    counts.reserve(state.classes.size());  // so that `countOf` can point into it
    PointerMap countOf;
    forEachRecord(state, [&](const Record& record) {
        if (!record.handle->alive() || placeIn(record) != nullptr || record.bundle) return;
        if (standsForStatics(state, record) || (!record.ownsOrAdopted() && isMember(record))) return;
        const Class* cls = record.handle->cls;
        if (countOf.find<std::size_t>(cls) == nullptr) countOf.insert(cls, &counts.emplace_back(cls, 0).second);
        ++*countOf.find<std::size_t>(cls);
    });
    return counts;
}

GB_COLD std::vector<Keeping> keepersOf(State& state, const Record& record) {
    std::vector<Keeping> keepers;
    const std::unordered_set<const Record*> bundles = bundlesKeeping(state, record);
    forEachRecord(state, [&](Record& holder) {
        if (!keepsAnything(holder) || holder.bundle || descendsFrom(&holder, record)) return;
        Edges& edges = holder.ties()->edges;
        for (std::uint32_t at = 0; at < edges.end(); ++at) {
            const Edge& edge = edges[at];
            if (!leadsTo(state, edge, record) &&
                (edge.kind == EdgeKind::Free || bundles.count(state.find(edge.owner)) == 0))
                continue;
            Keeping found{keeperBehind(state, holder, edge), originOf(state, edge)};
            const Keeping* last = keepers.empty() ? nullptr : &keepers.back();
            if (last == nullptr || last->keeper.slot != found.keeper.slot || last->by != found.by) {
                keepers.push_back(std::move(found));
            }
        }
    });
    return keepers;
}

GB_COLD std::string refusalAbout(const Record& record, const char* verb, const char* problem) {
    constexpr std::size_t kMostNamed = 3;
    const Class& cls = *record.handle->cls;
    std::string text = join({"cannot ", verb, " the ", cls.name, ": ", problem});
    if (std::string_view(problem) != kKeptProblem && std::string_view(problem) != kOwnedProblem) return text;
    const std::vector<Keeping> keepers = keepersOf(*cls.state, record);
    for (std::size_t i = 0; i < keepers.size() && i < kMostNamed; ++i) {
        const Record* keeper = cls.state->find(keepers[i].keeper);
        const char* name = keeper != nullptr ? keeper->handle->cls->name : "static storage";
        text += join({i == 0 ? " (" : "; ", name, ", through ", keepers[i].by});
    }
    if (keepers.size() > kMostNamed) text += "; genbindings.keepers lists the rest";
    return keepers.empty() ? text : text + ")";
}

}  // namespace genbindings::detail
