// What a script may ask about lifetimes: which objects live, and who keeps them. Each answer visits every record.
#pragma once

#include "../core/classes.h"

namespace genbindings::detail {

/// How many live objects of each class Lua knows. Members of other objects are left out, and so are small
/// values that have no record.
std::vector<std::pair<const Class*, std::size_t>> countObjects(State& state);

struct Keeping {
    RecordId keeper;  // slot 0 for static storage
    std::string by;   // the function or field that stored the pointer: "game.Node.attach"
};

/// Those outside the object that keep it, or a part of it.
std::vector<Keeping> keepersOf(State& state, const Record& record);

/// "cannot VERB the CLASS: PROBLEM", with the object's keepers if they are the problem.
std::string refusalAbout(const Record& record, const char* verb, const char* problem);

}  // namespace genbindings::detail
