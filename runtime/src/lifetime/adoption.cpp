#include "adoption.h"

#include <cstring>

#include "../core/errors.h"
#include "bundles.h"
#include "census.h"
#include "disturbances.h"
#include "objects.h"
#include "ownership.h"
#include "places.h"
#include "records.h"

namespace genbindings::detail {
namespace {

[[noreturn]] GB_COLD void refuseTo(Call& call, int index, const char* verb, const Record& record, const char* why) {
    call.refuse(index, refusalAbout(record, verb, why));
}

/// The last member in a place's name.
const char* memberIn(const char* place) { return place + (std::string_view(place).find_last_of(":.") + 1); }

/// What holds for all that C++ is going to delete.
void checkDeletable(Call& call, int index, Record& record, const Effect& effect, const char* verb) {
    if (record.ownership == Ownership::Inline) refuseInline(call, index, *record.handle);
    if (record.ownership >= Ownership::Shared && !isSoleShare(record)) {
        refuseTo(call, index, verb, record, "its ownership is shared");
    }
    if (!record.ownsOrAdopted() && (isMember(record) || mayShift(record)))
        refuseTo(call, index, verb, record, "it is a part of another object");
    if (record.scoped) refuseTo(call, index, verb, record, "it is only lent to a callback");
    if (effect.exactType != nullptr) requireExactClass(call, index, *record.handle, effect.exactType);
    refuseSecondMove(call, index, record);
}

/// Visits the edges that the adopter, in its root, has to the object.
template <class Visit>
void forEachEdgeOfAdopter(const State& state, Record& root, const Record& record, Visit visit) {
    Edges& edges = root.ties()->edges;
    const EdgeName name = edges[record.ties()->adoptingEdge].name;
    edges.forEach(Group::Kept, name, {}, [&](std::uint32_t at) {
        if (state.find(edges[at].owner) == &record) visit(at);
    });
}

/// Whether the call is in a position to take the object from its adopter.
bool reachesAdopter(Call& call, const Record& record) {
    const bool isStatic = record.adopted ? record.ties()->adopter.slot == call.state->ledger->stateKeeper.slot
                                         : record.parent() == nullptr;
    if (record.handle == call.selfHandle || isStatic) {
        return true;
    }
    return anyOperand(call, [&](const Handle* handle) {
        const Record* operand = call.state->recordOf(handle);
        return operand != nullptr && descendsFrom(record.parent(), *operand);
    });
}

}  // namespace

void checkAdoption(Call& call, int index, Record& record, const Effect& effect, bool disowned) {
    if ((record.adopted || loanOf(record) != nullptr) && !disowned)
        refuseTo(call, index, "give away", record, kOwnedProblem);
    checkDeletable(call, index, record, effect, "give away");
}

void checkNoCircle(Call& call, int index, Record& record, Record& adopter) {
    const Record* owner = &adopter;
    while (owner != &record && owner->parent() != nullptr && (owner->adopted || isMember(*owner)))
        owner = owner->parent();
    if (owner == &record) refuseTo(call, index, "give away", record, "it would own itself");
}

void checkDeletion(Call& call, int index, Record& record, const Effect& effect, std::uint32_t leaving) {
    checkDeletable(call, index, record, effect, "delete");
    if ((record.adopted || loanOf(record) != nullptr) && !reachesAdopter(call, record))
        refuseTo(call, index, "delete", record, kOwnedProblem);
    if (destructionIsPermitted(call, record)) return;
    if (outsideKeepers(*call.state, record) > leaving) refuseTo(call, index, "delete", record, kKeptProblem);
    if (record.watched || inUse(*call.state, record, &call)) refuseTo(call, index, "delete", record, kInUseProblem);
}

void checkNotOwned(Call& call, int index, const Record& record, const char* remedy) {
    if (!record.owns() || record.ownership == Ownership::Counted) return;
    refuseTo(call, index, "pass", record, join({"Lua owns it, and C++ may delete it; ", remedy}).c_str());
}

std::string_view owningMember(const Record& record) {
    if (const Loan* loan = loanOf(record)) {
        if (loan->place != nullptr) return loan->place->name != nullptr ? memberIn(loan->place->name) : "";
        if (!loan->watched.empty()) return loan->watched.back().name;
    }
    Record* adopter = record.adopted ? record.handle->cls->state->find(record.ties()->adopter) : nullptr;
    return adopter != nullptr ? memberIn(adopter->ties()->edges[record.ties()->adoptingEdge].name.place) : "";
}

bool isHeldDirectly(const Record& record, const Record& holder) {
    const Record* owner = record.parent();
    while (owner != nullptr && owner != &holder && (placeIn(*owner) != nullptr || isMember(*owner)))
        owner = owner->parent();
    return owner == &holder;
}

bool isLentFrom(const Record& part, const Record& holder, const char* place) {
    const Loan* loan = part.ownsOrAdopted() ? nullptr : loanOf(part);
    if (loan == nullptr || loan->place == nullptr || !loan->found || part.parent()->parent() != &holder) return false;
    return (loan->place->shape->flags & kByPointer) != 0 && loan->place->name != nullptr &&
           std::strcmp(loan->place->name, place) == 0;
}

std::uint32_t adoptRecord(Call& call, Record* adopter, const Spot& spot, Record& record) {
    State& state = *call.state;
    if (adopter == nullptr) {
        giveUp(record);
        updateAnchor(state, record);
        return kNoEdge;
    }
    for (Record* link = adopter; link != nullptr; link = link->parent()) {
        // That the adopter was borrowed from it was a guess, which this call proves wrong.
        if (link != &record && !link->adopted && !isMember(*link) && descendsFrom(link->parent(), record)) {
            detachFromParent(state, *link);
        }
    }
    Ties& ties = tiesOf(record);
    takeOverEdges(call, idOf(rootOf(record)), record);
    const Keeper keeper = keeperOf(*adopter);
    for (const RecordId id : {keeper.holder, idOf(record)}) unbundle(call, id);
    const std::uint32_t edge =
        storeEdge(call, keeper, spot, {record.handle->object, idOf(record), {0, 0}, 0}, EdgeKind::Owning);
    if (edge == kNoEdge) call.fail("the new owner has been finalized");
    state.find(keeper.holder)->ties()->edges[edge].count = 1;
    leaveAdopter(state, record);
    endLoan(record);
    detachFromParent(state, record);
    call.protect([&] {
        if (pushHandle(state, call.L, record)) setParent(state, call.L, record, *adopter);
        lua_settop(call.L, 0);
    });
    const Ownership was = record.ownership;
    if (was == Ownership::Heap) ties.laterDestroy = record.destroy();
    giveUp(record);
    if (const ClassInfo* info = record.handle->cls->info;
        ties.laterDestroy == nullptr && info != nullptr && info->heap != nullptr) {
        ties.laterDestroy = info->heap->destroy;
        record.details->owned = record.handle->object;
        record.inferred = was == Ownership::Borrowed;
    }
    record.adopted = true;
    ties.wasLuas = was == Ownership::Heap;
    ties.wanders = false;
    ties.adopter = keeper.holder;
    ties.adoptingEdge = edge;
    updateAnchor(state, record);
    return edge;
}

std::uint32_t outsideKeepers(const State& state, const Record& record) {
    std::uint32_t keepers = record.keepers();
    if (Record* adopter = record.adopted ? state.find(record.ties()->adopter) : nullptr) {
        forEachEdgeOfAdopter(state, *adopter, record, [&](std::uint32_t) { --keepers; });  // it has to see to those
    }
    if (record.ties() == nullptr || record.ties()->adoptees == 0) return keepers;
    std::vector<const Record*> family{&record};
    std::unordered_set<const Record*> members{&record};
    const auto forEachEdge = [&](std::size_t member, auto visit) {
        Edges& edges = family[member]->ties()->edges;
        for (std::uint32_t at = 0; at < edges.end(); ++at) {
            const Record* kept = edges[at].kind != EdgeKind::Free ? state.find(edges[at].owner) : nullptr;
            if (kept != nullptr) visit(*kept, edges[at].kind);
        }
    };
    for (std::size_t member = 0; member < family.size(); ++member) {
        forEachEdge(member, [&](const Record& kept, EdgeKind kind) {
            if (kind != EdgeKind::Owning || !kept.adopted || !members.insert(&kept).second) return;
            family.push_back(&kept);
            keepers += kept.keepers();
        });
    }
    for (std::size_t member = 0; member < family.size(); ++member) {
        forEachEdge(member, [&](const Record& kept, EdgeKind) { keepers -= members.count(&kept); });
    }
    return keepers;
}

void leaveAdopter(State& state, Record& record) noexcept {
    if (!record.adopted) return;
    record.adopted = false;
    Record* adopter = state.find(record.ties()->adopter);
    if (adopter == nullptr) return;
    if (!record.handle->alive() && !record.orphan) {  // it is gone, and the adopter's other edges to it with it
        forEachEdgeOfAdopter(state, *adopter, record, [&](std::uint32_t at) { eraseEdge(state, *adopter, at); });
    } else {
        eraseEdge(state, *adopter, record.ties()->adoptingEdge);
    }
    if (!adopter->owns() && !adopter->orphan) updateAnchor(state, *adopter);
}

void regainRecord(State& state, Record& record) noexcept {
    if (record.orphan || record.ties()->laterDestroy == nullptr) {
        leaveAdopter(state, record);
        return updateAnchor(state, record);
    }
    const bool inferred = record.inferred;
    takeOwnership(state, record, Ownership::Heap, record.details->owned,
                  std::exchange(record.ties()->laterDestroy, nullptr));
    record.inferred = inferred;
}

void endAdoptee(State& state, Record& record) noexcept {
    record.adopted = false;
    if (record.subclassed || (record.orphan && record.ties()->wanders)) {  // the first reports its own end
        detachFromParent(state, record);
        return updateAnchor(state, record);
    }
    record.orphan = false;
    record.handle->kill(Death::Destroyed);
    queueReleased(state, record);
}

void watchAdoptee(Call& call, RecordId id, const char* place) noexcept {
    settleDisturbed(call);  // what this call has freed is another object
    Record* record = call.state->find(id);
    if (record == nullptr || !record->adopted || record->orphan || *place == '\0') return;
    try {
        if (!record->subclassed && !record->reports && loanOf(*record) == nullptr)
            watchName(*record, {memberIn(place), false, false}, call.state->clock);
    } catch (const std::bad_alloc&) {
        abandonRecord(*call.state, *record, Death::Moved);
    }
}

void holdNewHandle(State& state, lua_State* L, Record& record) {
    Record* adopter = state.find(record.ties()->adopter);
    if (adopter == nullptr) return;
    if (record.parent() == nullptr && !adopter->orphan) setParent(state, L, record, *adopter);
    if (pushHandle(state, L, *adopter)) {
        lua::pushUserValue(L, -1);
        lua_pushvalue(L, -3);
        lua_rawseti(L, -2, keyOfEdge(record.ties()->adoptingEdge));
        lua_pop(L, 1);
    }
    lua_pop(L, 1);
}

}  // namespace genbindings::detail
