// Objects that change owner, and objects that a function destroys.
#pragma once

#include "../core/state.h"
#include "genbindings/boxes.h"

namespace genbindings::detail {

[[noreturn]] void refuseInline(Call& call, int index, const Handle& handle);
void refuseSecondMove(Call& call, int index, const Record& record);
/// Refuses an object of a derived class.
void requireExactClass(Call& call, int index, const Handle& handle, TypeKey key);
/// Whether the call comes from an override that C++ has asked to destroy that object.
bool destructionIsPermitted(const Call& call, const Record& record);
/// Whether the object is shared only so that shared_from_this() works, and Lua has the one share.
bool isSoleShare(const Record& record);
/// Null unless Lua holds the object through a smart pointer of the user's.
Box* boxOf(const Record& record);
/// Makes a Heap record a Shared one, whose share has taken charge of the object.
void holdShare(Record& record, std::unique_ptr<std::shared_ptr<void>> share, bool isBox);
void takeOwnership(State& state, Record& record, Ownership ownership, void* owned, void (*destroy)(void*));
/// Makes a Heap record or a sole share a borrow. Its anchor is the caller's to update.
void giveUp(Record& record);
/// The same for an object that has been moved, whose handle ends unless it is of a Lua subclass.
void handToCpp(State& state, Record& record);
/// Marks the running function as destroying the object.
void destroyAtEnd(Call& call, const Record& record);
/// Turns a Heap record into a Shared one.
void convertToShared(State& state, Record& record);
/// Kills what the running function was marked as destroying.
void settleDestroyed(Call& call) noexcept;

}  // namespace genbindings::detail
