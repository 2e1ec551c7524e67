#include "table_functions.h"

#include <climits>

#include "../core/errors.h"
#include "../dispatch/inspection.h"
#include "../dispatch/views.h"

namespace genbindings::detail {
namespace {

/// The length of the table or object at an index.
lua_Integer lengthAt(lua_State* L, int index) {
    if (luaL_callmeta(L, index, "__len") == 0) {
        luaL_checktype(L, index, LUA_TTABLE);
        return static_cast<lua_Integer>(lua::rawLength(L, index));
    }
    const lua_Integer length = lua_tointeger(L, -1);
    lua_pop(L, 1);
    return length;
}

void pushAt(lua_State* L, lua_Integer position, int list = 1) {
    lua_pushinteger(L, position);
    lua_gettable(L, list);
}

void popTo(lua_State* L, lua_Integer position, int list = 1) {
    lua_pushinteger(L, position);
    lua_insert(L, -2);
    lua_settable(L, list);
}

/// Leaves room to count one step further.
lua_Integer positionArgument(lua_State* L, int argument) {
    const lua_Integer position = luaL_checkinteger(L, argument);
    luaL_argcheck(L, position > INT_MIN / 2 && position < INT_MAX / 2, argument, "position out of bounds");
    return position;
}

lua_Integer positionOr(lua_State* L, int argument, lua_Integer fallback) {
    return lua_isnoneornil(L, argument) ? fallback : positionArgument(L, argument);
}

bool isSetAt(lua_State* L, int index) { return viewAt(L, index) != nullptr && viewAt(L, index)->kind == ViewKind::Set; }

void swapAt(lua_State* L, lua_Integer first, lua_Integer second) {
    pushAt(L, first);
    pushAt(L, second);
    popTo(L, first);
    popTo(L, second);
}

/// Appends first, so that a refused value changes nothing.
int insertElement(lua_State* L) {
    const lua_Integer end = lengthAt(L, 1) + 1;
    if (lua_gettop(L) != 2 && lua_gettop(L) != 3) raise(L, "wrong number of arguments to 'insert'");
    const lua_Integer position = lua_gettop(L) == 3 ? positionArgument(L, 2) : end;
    luaL_argcheck(L, position >= 1 && position <= end, 2, "position out of bounds");
    popTo(L, end);
    for (lua_Integer at = end; at > position && !isSetAt(L, 1); --at) swapAt(L, at - 1, at);
    return 0;
}

int removeElement(lua_State* L) {
    const lua_Integer size = lengthAt(L, 1);
    lua_Integer position = positionOr(L, 2, size);
    luaL_argcheck(L, position == size || (position >= 1 && position <= size + 1), 2, "position out of bounds");
    const ViewOps* view = viewAt(L, 1);
    luaL_argcheck(L, view == nullptr || view->erase != nullptr, 1, "its elements cannot be removed");
    pushAt(L, position);
    for (; position < size && !isSetAt(L, 1); ++position) {
        pushAt(L, position + 1);
        popTo(L, position);
    }
    lua_pushnil(L);
    popTo(L, position);
    return 1;
}

bool sortsBefore(lua_State* L, lua_Integer first, lua_Integer second) {
    const int top = lua_gettop(L);
    lua_pushvalue(L, 2);
    pushAt(L, first);
    pushAt(L, second);
    if (!lua_isnil(L, 2)) lua_call(L, 2, 1);
    const bool before = lua_isnil(L, 2) ? lua::lessThan(L, -2, -1) : lua_toboolean(L, -1) != 0;
    lua_settop(L, top);
    return before;
}

void siftDown(lua_State* L, lua_Integer root, lua_Integer size) {
    for (lua_Integer child = 2 * root; child <= size; root = child, child *= 2) {
        if (child < size && sortsBefore(L, child, child + 1)) ++child;
        if (!sortsBefore(L, root, child)) return;
        swapAt(L, root, child);
    }
}

/// A heap sort, which no inconsistent comparison can lead astray.
int sortElements(lua_State* L) {
    const lua_Integer size = lengthAt(L, 1);
    if (!lua_isnoneornil(L, 2)) luaL_checktype(L, 2, LUA_TFUNCTION);
    lua_settop(L, 2);
    for (lua_Integer root = size / 2; root >= 1; --root) siftDown(L, root, size);
    for (lua_Integer last = size; last > 1; --last) {
        swapAt(L, 1, last);
        siftDown(L, 1, last - 1);
    }
    return 0;
}

int concatElements(lua_State* L) {
    std::size_t size = 0;
    const lua_Integer last = positionOr(L, 4, lengthAt(L, 1));
    const char* separator = luaL_optlstring(L, 2, "", &size);
    lua_Integer position = positionOr(L, 3, 1);
    luaL_Buffer buffer;
    luaL_buffinit(L, &buffer);
    for (; position <= last; ++position) {
        pushAt(L, position);
        if (lua_isstring(L, -1) == 0)
            luaL_error(L, "invalid value (at index %d) for 'concat'", static_cast<int>(position));
        luaL_addvalue(&buffer);
        if (position < last) luaL_addlstring(&buffer, separator, size);
    }
    luaL_pushresult(&buffer);
    return 1;
}

int unpackElements(lua_State* L) {
    const lua_Integer last = positionOr(L, 3, lengthAt(L, 1));
    const lua_Integer first = positionOr(L, 2, 1);
    if (first > last) return 0;
    luaL_checkstack(L, static_cast<int>(last - first + 2), "too many results to unpack");
    for (lua_Integer position = first; position <= last; ++position) pushAt(L, position);
    return static_cast<int>(last - first + 1);
}

int moveElements(lua_State* L) {
    const lua_Integer first = positionArgument(L, 2);
    const lua_Integer count = positionArgument(L, 3) - first + 1;
    const lua_Integer to = positionArgument(L, 4);
    const int target = lua_isnoneornil(L, 5) ? 1 : 5;
    const bool backwards = lua_rawequal(L, 1, target) != 0 && to > first && to - first < count;
    for (lua_Integer step = 0; step < count; ++step) {
        const lua_Integer offset = backwards ? count - 1 - step : step;
        pushAt(L, first + offset);
        popTo(L, to + offset, target);
    }
    lua_pushvalue(L, target);
    return 1;
}

int nextElement(lua_State* L) {
    const lua_Integer position = positionArgument(L, 2) + 1;
    lua_pushinteger(L, position);
    pushAt(L, position);
    return lua_isnil(L, -1) ? 0 : 2;
}

int elementsOf(lua_State* L) {
    luaL_checkany(L, 1);
    lua_pushcfunction(L, nextElement);
    lua_pushvalue(L, 1);
    lua_pushinteger(L, 0);
    return 3;
}

/// A table is copied too, so that a script works with `copied_containers` and without.
int copyContents(lua_State* L) {
    lua_settop(L, 1);
    lua_pushvalue(L, 1);
    if (popEnum(L) == nullptr && !lua_istable(L, 1)) return copyView(L);
    lua_newtable(L);
    forEachPair(L, 1, [L] {
        lua_rawset(L, 2);
        return true;
    });
    return 1;
}

}  // namespace

GB_COLD void addTableFunctions(lua_State* L) {
    const luaL_Reg functions[] = {{"insert", insertElement},  {"remove", removeElement},  {"sort", sortElements},
                                  {"concat", concatElements}, {"unpack", unpackElements}, {"move", moveElements},
                                  {"ipairs", elementsOf},     {"copy", copyContents}};
    for (const luaL_Reg& function : functions) {
        lua_pushcfunction(L, function.func);
        lua_setfield(L, -2, function.name);
    }
}

}  // namespace genbindings::detail
