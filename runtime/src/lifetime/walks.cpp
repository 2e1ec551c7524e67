#include "genbindings/walks.h"

#include "../core/errors.h"
#include "../core/protect.h"

namespace genbindings::detail {

void noteWalk(Call& call, const void* container) {
    if (container != nullptr) atEndOfCall(call, container, nullptr, NoteKind::Walked);
}

bool isWalked(const Call& call, const void* container) {
    const auto isIt = [&](const void* walked) { return walked == container; };
    for (const Call* outer = call.outer; outer != nullptr; outer = outer->outer) {
        if (anyNote<const void*>(*outer, NoteKind::Walked, isIt)) return true;
    }
    return false;
}

void requireUnwalked(const Call& call, const void* container, const char* name) {
    if (!isWalked(call, container)) return;
    refuseCall({"cannot change ", name != nullptr && *name != '\0' ? name : "the container",
                ": a running call is walking it; do it after that call has returned"});
}

}  // namespace genbindings::detail
