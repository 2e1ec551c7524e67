#include "handles.h"

namespace genbindings::detail {

GB_DIRECT RecordId idAt(lua_State* L, int index) {
    std::int64_t id = 0;
    if (!lua::readWholeNumber(L, index, id) || id <= 0 || id >> 53U != 0) return {0, 0};
    const auto bits = static_cast<std::uint64_t>(id);
    return {static_cast<std::uint32_t>(bits & ((1U << kIdSlotBits) - 1)),
            static_cast<std::uint32_t>(bits >> kIdSlotBits)};
}

GB_DIRECT Handle* findHandle(Call& call, int index) {
    const int type = lua_type(call.L, index);
    if (type == LUA_TUSERDATA) return toHandle(call.L, index);
    const Record* record = nullptr;
    if (type == LUA_TLIGHTUSERDATA) {
        record = findLight(*call.state, lua_touserdata(call.L, index));
    } else if (type == LUA_TNUMBER) {
        record = call.state->find(idAt(call.L, index));
        if (record != nullptr && (!record->exposed || (record->handle->cls->flags & kIdForm) == 0)) record = nullptr;
    }
    return record != nullptr ? record->handle : nullptr;
}

}  // namespace genbindings::detail
