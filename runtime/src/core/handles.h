// Finds the handle behind a Lua value, in any of its forms.
#pragma once

#include "classes.h"

namespace genbindings::detail {

/// An id is a record's generation above its slot.
inline constexpr unsigned kIdSlotBits = 28;

inline void pushId(lua_State* L, const Record& record) {
    lua::pushInteger(L, static_cast<std::int64_t>(std::uint64_t{record.generation} << kIdSlotBits | record.slot));
}
/// The record that an id names. Its generation may be over.
RecordId idAt(lua_State* L, int index);
/// The record that scripts know by this light userdata.
inline Record* findLight(const State& state, const void* address) {
    return state.identity.find<Record>(address, [&](const Record& found) {
        return found.exposed && found.handle->object == address && (found.handle->cls->flags & kLightForm) != 0;
    });
}
/// The handle behind a full userdata, an id or a light userdata. Null for anything else.
Handle* findHandle(Call& call, int index);

}  // namespace genbindings::detail
