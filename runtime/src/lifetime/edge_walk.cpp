#include "edge_walk.h"

#include <algorithm>

namespace genbindings::detail {
namespace {

bool endsFirst(const Record& record) {
    const bool adopts = record.ties() != nullptr && record.ties()->adoptees != 0;
    return adopts || hasListeners(record) || (record.handle->cls->flags & kEndsFirst) != 0;
}

}  // namespace

GB_COLD EdgeWalk::EdgeWalk(State& state, std::vector<RecordId>* finished)
    : state_(state), finished_(finished), numbers_(finished != nullptr ? state.slotCount : 0) {}

GB_COLD bool EdgeWalk::from(Record& start) {
    bool early = false;
    for (enter(start); !path_.empty();) {
        Step& step = path_.back();
        Ties* ties = step.record->ties();
        if (ties == nullptr || step.nextEdge == 2 * ties->edges.end()) {
            early = early || hasListeners(*step.record);
            leave();
            continue;
        }
        const Edge& edge = ties->edges[step.nextEdge / 2];
        const RecordId id = step.nextEdge++ % 2 == 0 ? edge.owner : edge.part;
        Record* kept = edge.kind != EdgeKind::Free ? state_.find(id) : nullptr;
        if (kept == nullptr || !kept->ownsOrAdopted()) continue;
        early = early || kept->early;
        if (finished_ != nullptr && numbers_[kept->slot] != 0)
            step.earliest = std::min(step.earliest, numbers_[kept->slot]);
        enter(*kept);
    }
    return early;
}

/// What is adopted is reached through its adopter, which so comes before all that it keeps.
GB_COLD void EdgeWalk::enter(Record& kept) {
    if (kept.marked) return;
    Record* record = &kept;
    while (record->adopted) {
        Record* adopter = state_.find(record->ties()->adopter);
        if (adopter == nullptr || adopter->marked) break;
        record = adopter;
    }
    record->marked = true;
    path_.push_back({record, 0, ++entered_, waiting_.size()});
    if (finished_ != nullptr) numbers_[record->slot] = entered_;
}

GB_COLD void EdgeWalk::leave() {
    const Step step = path_.back();
    path_.pop_back();
    if (finished_ == nullptr) return;
    waiting_.push_back(step.record);
    if (step.earliest < numbers_[step.record->slot]) {
        path_.back().earliest = std::min(path_.back().earliest, step.earliest);
        return;
    }
    for (const bool first : {false, true}) {
        for (std::size_t i = step.waiting; i < waiting_.size(); ++i) {
            numbers_[waiting_[i]->slot] = 0;
            if (endsFirst(*waiting_[i]) == first) finished_->push_back(idOf(*waiting_[i]));
        }
    }
    waiting_.resize(step.waiting);
}

}  // namespace genbindings::detail
