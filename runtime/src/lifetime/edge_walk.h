// The order in which objects that keep each other are destroyed.
#pragma once

#include "records.h"

namespace genbindings::detail {

/// A depth-first walk along edges, which marks what it reaches. It finds the cycles by Tarjan's method.
class EdgeWalk {
public:
    /// `finished` may be null. It gets each record after all that it keeps, and within a cycle those last whose
    /// destructors may use the others.
    EdgeWalk(State& state, std::vector<RecordId>* finished);

    /// True if one has a listener, or keeps one that is `early`.
    bool from(Record& start);

private:
    struct Step {
        Record* record;
        std::uint32_t nextEdge;
        std::uint32_t earliest;  // the lowest number that it leads back to
        std::size_t waiting;     // how many were, when it was entered
    };

    void enter(Record& kept);
    void leave();

    State& state_;
    std::vector<RecordId>* finished_;
    std::vector<Step> path_;
    std::vector<Record*> waiting_;        // for the first of their cycle to be left
    std::vector<std::uint32_t> numbers_;  // by slot, in the order of entering; 0 once it is finished
    std::uint32_t entered_ = 0;
};

}  // namespace genbindings::detail
