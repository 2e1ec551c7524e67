#include "keys.h"

#include <cmath>

namespace genbindings::detail {
namespace {

template <class T>
bool appendTagged(std::string& bytes, char tag, T value) {
    bytes += tag;
    bytes.append(reinterpret_cast<const char*>(&value), sizeof value);
    return true;
}

/// Equal bytes must mean the same element. The reverse need not hold, since that only keeps more.
bool appendValue(std::string& bytes, lua_State* L, int index) {
    std::int64_t integer = 0;
    switch (lua_type(L, index)) {
        case LUA_TNIL:
            return appendTagged(bytes, 'n', false);
        case LUA_TBOOLEAN:
            return appendTagged(bytes, 'b', lua_toboolean(L, index) != 0);
        case LUA_TNUMBER:
            if (lua::readWholeNumber(L, index, integer)) return appendTagged(bytes, 'i', integer);
            return !std::isnan(lua_tonumber(L, index)) && appendTagged(bytes, 'f', lua_tonumber(L, index));
        case LUA_TSTRING:
            appendTagged(bytes, 's', lua::rawLength(L, index));
            bytes.append(lua_tostring(L, index), lua::rawLength(L, index));
            return true;
        case LUA_TLIGHTUSERDATA:
            return appendTagged(bytes, 'p', reinterpret_cast<std::uintptr_t>(lua_touserdata(L, index)));
        default:
            const Handle* handle = toHandle(L, index);
            return handle != nullptr && handle->slot != 0 &&
                   appendTagged(bytes, 'p', reinterpret_cast<std::uintptr_t>(handle->object));
    }
}

}  // namespace

GB_DIRECT KeySpan appendKey(Call& call, const Effect::Keys& keys) {
    std::string& bytes = call.state->ledger->keys;
    const auto start = static_cast<std::uint32_t>(bytes.size());
    for (const int position : keys.positions) {
        if (position == 0) break;
        if (position > call.count) {
            appendTagged(bytes, 'n', false);
        } else if (!appendValue(bytes, call.L, call.stackIndex(position))) {
            return {start, 0};
        }
    }
    return {start, static_cast<std::uint32_t>(bytes.size()) - start};
}

}  // namespace genbindings::detail
