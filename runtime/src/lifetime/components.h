// Handles that follow a component. They are known by their holder and key, since an address soon means another one.
#pragma once

#include <map>
#include <memory>
#include <string>

#include "../core/state.h"
#include "genbindings/components.h"

namespace genbindings::detail {

using Followers = std::map<std::pair<const Class*, std::string>, RecordId>;

/// What the handle of a component has in place of a lender.
struct Follower {
    Follower() = default;
    Follower(const Follower&) = delete;
    Follower& operator=(const Follower&) = delete;
    ~Follower() {
        if (listedIn != nullptr) listedIn->erase(entry);
    }

    std::unique_ptr<Finder> finder;
    std::shared_ptr<Followers> listedIn;  // its holder's, which may go first
    Followers::iterator entry;
};

/// Moves the handle to where its component is. False if that is gone. It may run destructors, and so end any record.
bool catchUp(State& state, Record& record);

}  // namespace genbindings::detail
