#include "write_back.h"

#include "../core/errors.h"
#include "../core/protect.h"
#include "tables.h"

namespace genbindings::detail {
namespace {

struct LentTable {
    Class* cls;
    void* object;
    int given;  // references in the registry
    int original;
};

bool isEqualAt(lua_State* L, int first, int second, int depth);

/// Whether `other` has all that `table` has.
bool isSubsetAt(lua_State* L, int table, int other, int depth) {
    luaL_checkstack(L, 4, nullptr);
    const int top = lua_gettop(L);
    bool equal = true;
    for (lua_pushnil(L); equal && lua_next(L, table) != 0; lua_settop(L, top + 1)) {
        lua_pushvalue(L, top + 1);
        const bool present = lua::rawGet(L, other) != LUA_TNIL;
        equal = depth < 0 ? present : isEqualAt(L, top + 2, top + 3, depth);
    }
    lua_settop(L, top);
    return equal;
}

bool isEqualAt(lua_State* L, int first, int second, int depth) {
    if (!lua_istable(L, first) || !lua_istable(L, second)) return lua_rawequal(L, first, second) != 0;
    return depth < Nested::kMaxDepth && isSubsetAt(L, first, second, depth + 1) && isSubsetAt(L, second, first, -1);
}

/// Writing the others too would undo what C++ has done to them meanwhile.
void pushChangedFields(lua_State* L, const LentTable& lent) {
    lua_newtable(L);
    const int changed = lua_gettop(L);
    lua::pushRef(L, lent.given);
    lua::pushRef(L, lent.original);
    for (lua_pushnil(L); lua_next(L, changed + 1) != 0; lua_settop(L, changed + 3)) {
        lua_pushvalue(L, changed + 3);
        lua_rawget(L, changed + 2);
        if (isEqualAt(L, changed + 4, changed + 5, 0)) continue;
        lua_pushvalue(L, changed + 3);
        lua_pushvalue(L, changed + 4);
        lua_rawset(L, changed);
    }
    lua_settop(L, changed);
}

void finishLentTable(Call& call, void* note, bool /*succeeded*/) {
    const LentTable lent = *static_cast<LentTable*>(note);
    const int top = lua_gettop(call.L);
    try {
        if (lent.given == LUA_NOREF || lent.original == LUA_NOREF) throw std::bad_alloc();
        call.protect([&] { pushChangedFields(call.L, lent); });
        assignFromTable(call, *lent.cls, lent.object, top + 1);
    } catch (...) {
        reportError(*call.state, std::current_exception());
    }
    lua_settop(call.L, top);
    for (const int ref : {lent.given, lent.original}) {
        if (ref != LUA_NOREF) releaseRef(*call.state, ref);
    }
}

}  // namespace

void lendAsTable(Call& call, Class& cls, void* object) {
    pushAsTable(call, cls, object);
    pushAsTable(call, cls, object);
    LentTable& lent = atEndOfCall(call, LentTable{&cls, object, LUA_NOREF, LUA_NOREF}, finishLentTable);
    lent.original = tryAcquireRef(*call.state, call.L, -1);
    lua_pop(call.L, 1);
    lent.given = tryAcquireRef(*call.state, call.L, -1);
}

}  // namespace genbindings::detail
