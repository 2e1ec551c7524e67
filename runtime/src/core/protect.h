// Keeps Lua's errors away from C++ frames, and C++ exceptions away from Lua's.
#pragma once

#include <exception>

#include "catching.h"
#include "genbindings/callback.h"
#include "state.h"

namespace genbindings::detail {

inline constexpr int kPassNothing = 0;

struct ProtectedJob {
    void (*body)(void*);
    void* context;
    std::exception_ptr exception;
};

int runProtectedJob(lua_State* L);

/// Runs a job whose stack starts with `passed` values from index `first` on. What it pushes above them stays.
/// False: a Lua error, whose value is pushed.
bool runJob(State& state, lua_State* L, ProtectedJob& job, int first, int passed) noexcept;
bool tryJob(State& state, lua_State* L, int passedIndex, void (*body)(void*), void* context) noexcept;

/// Runs `body` with a copy of the value at `passedIndex` as its index 1, and says whether all went well.
template <class Body>
bool tryLua(State& state, lua_State* L, int passedIndex, Body body) noexcept {
    return tryJob(state, L, passedIndex, [](void* context) { (*static_cast<Body*>(context))(); }, &body);
}

/// Like Call::protect, with a copy of the value at `passedIndex` as the body's index 1.
template <class Body>
void protectWith(Call& call, int passedIndex, Body body) {
    call.protect([](Call&, void* context) { (*static_cast<Body*>(context))(); }, &body, passedIndex);
}

/// Destroys a call's temporaries, and does what it had left to do.
void finishTemporaries(Call& call, bool succeeded) noexcept;

/// finishTemporaries, for the hot paths.
GB_INLINE void endTemporaries(Call& call, bool succeeded) noexcept {
    if ((call.flags & kNeedsFinish) == 0) return;
    call.flags &= ~kCatches;
    while (Temporary* temporary = call.temporaries) {
        call.temporaries = temporary->next;
        if (temporary->destruct != nullptr) temporary->destruct(temporary->object);
        if (temporary->finish != nullptr) temporary->finish(call, temporary->object, succeeded);
        if (temporary->onHeap) ::operator delete(temporary);
    }
}

/// Makes the call end in finishCall.
inline void requireFinish(Call& call) {
    if ((call.flags & kNeedsFinish) != 0) return;
    call.flags |= kNeedsFinish;
    call.temporaries = nullptr;
    call.scratchUsed = 0;
}

/// Call::addTemporary, for the hot paths.
GB_INLINE Temporary& beginTemporary(Call& call, std::size_t size, std::size_t alignment) {
    requireFinish(call);
    constexpr std::size_t kGrain = alignof(Temporary);
    const std::size_t total = (sizeof(Temporary) + (alignment > kGrain ? alignment : 0) + size + kGrain - 1) & -kGrain;
    const bool onHeap = call.scratchUsed + total > Call::kScratchSize;
    void* memory = GB_UNLIKELY(onHeap) ? ::operator new(total) : call.scratch + call.scratchUsed;
    if (!onHeap) call.scratchUsed += total;
    char* object = static_cast<char*>(memory) + sizeof(Temporary);
    if (alignment > kGrain) object += -reinterpret_cast<std::uintptr_t>(object) & (alignment - 1);
    call.temporaries =
        ::new (memory) Temporary{call.temporaries, object, size, nullptr, nullptr, onHeap, NoteKind::Other};
    return *call.temporaries;
}

/// A script's finalizer ran while the call was off the books, and may have destroyed what the call is using.
GB_INLINE void recheckOperands(Call& call) {
    std::uint32_t tags = call.selfHandle != nullptr ? call.selfHandle->tag : 0;
    for (unsigned mask = call.operandMask; mask != 0; mask &= mask - 1)
        tags |= call.operands[platform::lowestBit(mask)]->tag;
    if (GB_UNLIKELY(tags & kDeathMask)) call.fail("a finalizer destroyed an object that the call was using");
}

inline constexpr unsigned kAllocatesWithCare = kProtected | kNeedsFinish | kHoldsObjects;

/// Runs Lua operations that allocate, by the cheapest means that lets no Lua error jump over a C++ object.
template <class Body>
GB_INLINE void allocating(Call& call, Body body) {
    if (GB_UNLIKELY(call.flags & kAllocatesWithCare)) {
        if ((call.flags & kProtected) != 0) return body();
        return call.protect(body);
    }
    call.state->current = call.outer;  // an error here leaves for good, without passing the dispatcher
    body();
    call.state->current = &call;
    recheckOperands(call);
}

/// Leaves `finish` to run when the call ends. The note is plain data.
template <class Note>
Note& atEndOfCall(Call& call, const Note& note, void (*finish)(Call&, void*, bool), NoteKind kind = NoteKind::Other) {
    Temporary& slot = call.addTemporary(sizeof(Note), alignof(Note));
    slot.finish = finish;
    slot.kind = kind;
    return *::new (slot.object) Note(note);
}

/// The argument that the value at an index belongs to.
inline int argumentAround(const Call& call, int index) {
    for (const Nested* nested = call.path; nested != nullptr; nested = nested->outer) index = nested->table;
    return index;
}

/// An object or a live view that was copied into an argument. Whoever stores that has to keep what it keeps.
struct Copied {
    RecordId original;
    int argumentIndex;
};

inline void noteCopied(Call& call, int index, const Record& original) {
    atEndOfCall(call, Copied{idOf(original), argumentAround(call, index)}, nullptr, NoteKind::Copied);
}

/// Whether `test` is true for any of the call's notes of that kind.
template <class Note, class Test>
bool anyNote(const Call& call, NoteKind kind, Test test) {
    if ((call.flags & kNeedsFinish) == 0) return false;
    for (const Temporary* temporary = call.temporaries; temporary != nullptr; temporary = temporary->next) {
        if (temporary->kind == kind && test(*static_cast<const Note*>(temporary->object))) return true;
    }
    return false;
}

inline bool hasLatestNote(const Call& call, NoteKind kind) {
    return (call.flags & kNeedsFinish) != 0 && call.temporaries != nullptr && call.temporaries->kind == kind;
}

/// While one exists, a callback's error goes to the error handler: the C++ above cannot be unwound.
class UnwindBarrier {
public:
    explicit UnwindBarrier(State& state)
        : call_(state.current != nullptr && (state.current->flags & kCatches) != 0 ? state.current : nullptr) {
        if (call_ != nullptr) call_->flags &= ~kCatches;
    }
    UnwindBarrier(const UnwindBarrier&) = delete;
    UnwindBarrier& operator=(const UnwindBarrier&) = delete;
    ~UnwindBarrier() {
        if (call_ != nullptr) call_->flags |= kCatches;
    }

private:
    Call* call_;
};

}  // namespace genbindings::detail
