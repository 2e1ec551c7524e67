// Raw ownership that is inferred from C++: objects that a function deletes, and those that a holder will delete.
//
// An adopted object is borrowed from its adopter, whose owning edge holds it. It stays a root, so that it keeps what
// it kept. It and its adopter keep each other, and so a sweep ends them: the adopter first.
#pragma once

#include "keep.h"

namespace genbindings::detail {

// These refuse the value at a stack index. `leaving` counts the edges to it that the call itself takes away.

void checkAdoption(Call& call, int index, Record& record, const Effect& effect, bool disowned);
void checkNoCircle(Call& call, int index, Record& record, Record& adopter);
void checkDeletion(Call& call, int index, Record& record, const Effect& effect, std::uint32_t leaving);
void checkNotOwned(Call& call, int index, const Record& record, const char* remedy);

/// The plain name of the member that is known to own the object, or "".
std::string_view owningMember(const Record& record);
/// Whether that member lies in the holder, rather than in an object that the holder owns.
bool isHeldDirectly(const Record& record, const Record& holder);
/// Whether the holder has lent the object out of that place, where it has been seen, and has not adopted it.
bool isLentFrom(const Record& part, const Record& holder, const char* place);
/// Returns the owning edge, in the adopter's root. Without an adopter, the object is simply C++'s.
std::uint32_t adoptRecord(Call& call, Record* adopter, const Spot& spot, Record& record);
/// The number of edges to the object and to what it has adopted, without those among them and from its adopter.
std::uint32_t outsideKeepers(const State& state, const Record& record);

// These never raise.

/// Takes the object from its adopter, if it has one.
void leaveAdopter(State& state, Record& record) noexcept;
/// Gives an adopted object to Lua.
void regainRecord(State& state, Record& record) noexcept;
/// For an object whose owning edge is gone, and which has so been deleted. destroyReleased must follow.
void endAdoptee(State& state, Record& record) noexcept;
/// At the end of the call that adopted it: makes it a part that ends when its place may have freed it.
void watchAdoptee(Call& call, RecordId id, const char* place) noexcept;
/// Lets the adopter hold the new handle on top of the stack. May raise.
void holdNewHandle(State& state, lua_State* L, Record& record);

}  // namespace genbindings::detail
