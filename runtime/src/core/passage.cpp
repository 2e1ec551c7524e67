#include "passage.h"

#include <algorithm>

#include "protect.h"

namespace genbindings::detail {
namespace {

struct Thrown {
    std::exception_ptr exception;
    std::string message;
};

using ThrownList = std::vector<Thrown>;  // the latest first

// A script may catch one exception, and fail a few more calls as it cleans up, before it raises the first again.
constexpr std::size_t kThrownRemembered = 8;

ThrownList* thrownIn(const Call& call) {
    const ThrownList* found = nullptr;
    anyNote<ThrownList>(call, NoteKind::Thrown, [&](const ThrownList& list) {
        found = &list;
        return true;
    });
    return const_cast<ThrownList*>(found);
}

std::string_view withoutFrames(std::string_view message) { return message.substr(0, message.find(kTracebackHeading)); }

bool standsFor(std::string_view message, std::string_view original) {
    message = withoutFrames(message);
    while (message != withoutFrames(original)) {
        const std::size_t position = positionLength(message);
        if (position == 0) return false;
        message.remove_prefix(position);
    }
    return true;
}

}  // namespace

GB_COLD std::size_t positionLength(std::string_view message) {
    const std::string_view start = message.substr(0, std::min<std::size_t>(message.find('\n'), LUA_IDSIZE + 16));
    // The name of a chunk is its own text, which may hold anything. That of a file holds no ": ".
    const bool isChunk = start.substr(0, 9) == "[string \"";
    const std::size_t end = start.find(": ", isChunk ? start.find("\"]:") : 0);
    if (end == std::string_view::npos || end == 0) return 0;
    const std::size_t colon = start.find_last_not_of("0123456789", end - 1);
    return colon != std::string_view::npos && colon != 0 && colon != end - 1 && start[colon] == ':' ? end + 2 : 0;
}

GB_COLD void rememberThrown(Call* call, const std::exception_ptr& exception, std::string_view message) noexcept {
    if (call == nullptr || !exception) return;
    try {
        ThrownList* list = thrownIn(*call);
        if (list == nullptr) {
            Temporary& note = call->addTemporary(sizeof(ThrownList), alignof(ThrownList));
            list = ::new (note.object) ThrownList();
            note.destruct = destruct<ThrownList>;
            note.kind = NoteKind::Thrown;
        }
        if (list->size() == kThrownRemembered) list->pop_back();
        list->insert(list->begin(), {exception, std::string(message)});
    } catch (const std::bad_alloc&) {
        return;
    }
}

GB_COLD std::exception_ptr thrownAs(const Call& call, std::string_view message) {
    if (const ThrownList* list = thrownIn(call)) {
        for (const Thrown& thrown : *list) {
            if (standsFor(message, thrown.message)) return thrown.exception;
        }
    }
    return nullptr;
}

GB_COLD const std::string* messageOf(const Call& call, const std::exception_ptr& exception) {
    if (const ThrownList* list = thrownIn(call)) {
        for (const Thrown& thrown : *list) {
            if (thrown.exception == exception) return &thrown.message;
        }
    }
    return nullptr;
}

}  // namespace genbindings::detail
