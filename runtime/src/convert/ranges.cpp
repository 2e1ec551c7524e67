#include "genbindings/ranges.h"

#include "../core/protect.h"

namespace genbindings::detail {
namespace {

/// Upvalues: the snapshot, its number of entries, and how many have been visited.
int nextInSnapshot(lua_State* L) {
    const lua_Integer entry = lua_tointeger(L, lua_upvalueindex(3)) + 1;
    if (entry > lua_tointeger(L, lua_upvalueindex(2))) return 0;
    lua_pushinteger(L, entry);
    lua_replace(L, lua_upvalueindex(3));
    lua::rawGetIndex(L, lua_upvalueindex(1), 2 * entry - 1);
    lua::rawGetIndex(L, lua_upvalueindex(1), 2 * entry);
    return 2;
}

void pushSnapshotTable(Call& call, lua_Integer entries) {
    constexpr lua_Integer kMostEntries = 1 << 24;
    if (entries > kMostEntries) call.fail("the range is too long to walk");
    lua_createtable(call.L, static_cast<int>(2 * entries), 0);
}

}  // namespace

DeferDestruction::DeferDestruction(Call& call) : state_(*call.state) { ++state_.deferring; }
DeferDestruction::~DeferDestruction() { --state_.deferring; }

int newSnapshot(Call& call, lua_Integer entries) {
    call.protect([&] { pushSnapshotTable(call, entries); });
    return lua_gettop(call.L);
}

void growSnapshot(Call& call, lua_Integer entries) {
    protectWith(call, -1, [&] {
        pushSnapshotTable(call, entries);
        for (lua_Integer i = 1; i <= entries; ++i) {  // the old one had half the room, at two slots an entry
            lua::rawGetIndex(call.L, 1, i);
            lua::rawSetIndex(call.L, 2, i);
        }
    });
    lua_replace(call.L, -2);
}

int finishSnapshot(Call& call, lua_Integer entries) {
    protectWith(call, -1, [&] {
        lua_pushvalue(call.L, 1);
        lua_pushinteger(call.L, entries);
        lua_pushinteger(call.L, 0);
        lua_pushcclosure(call.L, nextInSnapshot, 3);
    });
    return 1;
}

}  // namespace genbindings::detail
