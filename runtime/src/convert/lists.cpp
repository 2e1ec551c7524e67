// Tells whether a table is the list or map that it is given as, and ranks it.
#include <algorithm>
#include <cstdio>

#include "../core/protect.h"
#include "genbindings/containers.h"

namespace genbindings::detail {
namespace {

constexpr const char* kBehindMetatable = "its elements are behind its metatable; copy them into a plain table";

/// Pushes a field of the metatable and is true, if there is one. Unlike luaL_getmetafield, it cannot allocate.
bool pushMetafield(lua_State* L, int index, std::string_view name) {
    if (lua_getmetatable(L, index) == 0) return false;
    for (lua_pushnil(L); lua_next(L, -2) != 0; lua_pop(L, 1)) {
        if (lua_type(L, -2) != LUA_TSTRING || name != lua_tostring(L, -2)) continue;
        lua_replace(L, -3);
        lua_pop(L, 1);
        return true;
    }
    lua_pop(L, 1);
    return false;
}

bool hasMetafield(lua_State* L, int index, std::string_view name) {
    const bool found = pushMetafield(L, index, name);
    if (found) lua_pop(L, 1);
    return found;
}

/// Whether `__index` leads to a table that `holdsMore`, or else to a function if `suspect`.
/// No metamethod is run, since a script could change what the call has already read.
template <class Test>
bool indexLeadsTo(lua_State* L, int index, bool suspect, Test holdsMore) {
    const int top = lua_gettop(L);
    bool found = false;
    lua_pushvalue(L, index);
    for (int depth = 0; !found && depth < Nested::kMaxDepth && pushMetafield(L, top + 1, "__index"); ++depth) {
        lua_replace(L, top + 1);
        if (lua_type(L, top + 1) != LUA_TTABLE) {
            found = suspect;
            break;
        }
        found = holdsMore(top + 1);
        lua_settop(L, top + 1);
    }
    lua_settop(L, top);
    return found;
}

bool hasMetatable(lua_State* L, int index) {
    const bool found = lua_getmetatable(L, index) != 0;
    if (found) lua_pop(L, 1);
    return found;
}

bool hidesElements(lua_State* L, int index, std::size_t length) {
    return indexLeadsTo(L, index, length == 0 || hasMetafield(L, index, "__len"), [&](int table) {
        return lua::rawGetIndex(L, table, static_cast<lua_Integer>(length) + 1) != LUA_TNIL;
    });
}

/// False for a class: a table of functions, or one that serves as a metatable too.
bool holdsData(lua_State* L, int table) {
    bool found = false;
    for (lua_pushnil(L); lua_next(L, table) != 0; lua_pop(L, 1)) {
        if (lua_type(L, -2) == LUA_TSTRING && std::strcmp(lua_tostring(L, -2), "__index") == 0) {
            lua_pop(L, 2);
            return false;
        }
        found = found || lua_type(L, -1) != LUA_TFUNCTION;
    }
    return found;
}

/// Whether Lua's traversal goes from element `first` (or its start, for 0) to element `last` in as many steps as
/// there are elements between them. Element `length + 1` stands for its end.
bool runsEvenly(lua_State* L, int index, std::size_t first, std::size_t last, std::size_t length) {
    if (first == 0) {
        lua_pushnil(L);
    } else {
        const bool present = lua::rawGetIndex(L, index, static_cast<lua_Integer>(first)) != LUA_TNIL;
        lua_pop(L, 1);
        if (!present) return false;
        lua::pushInteger(L, static_cast<std::int64_t>(first));
    }
    for (std::size_t position = first; position < last; ++position) {
        if (lua_next(L, index) == 0) return position == length;
        lua_pop(L, 1);
    }
    std::int64_t key = 0;
    const bool arrived = last <= length && lua::readInteger(L, -1, key) && key == static_cast<std::int64_t>(last);
    lua_pop(L, 1);
    return arrived;
}

/// Visiting every key of a long list would nearly double its cost. Lua visits its array part first
/// and in order, and ends that part at the last element or at a power of two, so other keys show around those places.
bool hasOnlyElements(lua_State* L, int index, std::size_t length) {
    constexpr std::size_t kShort = 32;
    constexpr std::size_t kWindow = 6;
    if (length <= kShort) return runsEvenly(L, index, 0, length + 1, length);
    std::size_t power = kShort;
    while (2 * power < length) power *= 2;
    return runsEvenly(L, index, 0, 1, length) &&
           runsEvenly(L, index, power, std::min(power + kWindow, length), length) &&
           runsEvenly(L, index, length - kWindow, length + 1, length);
}

GB_COLD const char* faultOfKeys(lua_State* L, int index, std::size_t length) {
    const char* fault = nullptr;
    for (lua_pushnil(L); lua_next(L, index) != 0; lua_pop(L, 1)) {
        std::int64_t key = -1;
        if (!lua::readInteger(L, -2, key)) key = -1;
        if (key == 0) {
            lua_pop(L, 2);
            return "expected a list that starts at 1, got an element 0";
        }
        if (length == 0) {
            fault = "expected a list, got a table without an element 1";
        } else if (key > static_cast<std::int64_t>(length)) {
            fault = "expected a list, got a table with holes; close them, or fill them with genbindings.null";
        }
    }
    return fault;
}

/// Why reading the first `length` elements would lose some, or null.
const char* faultOfList(Call& call, int index, std::size_t length) {
    call.reserveStack(4);
    if (hasMetatable(call.L, index) && hidesElements(call.L, index, length)) return kBehindMetatable;
    if ((call.flags & kLenient) != 0 || hasOnlyElements(call.L, index, length)) return nullptr;
    return faultOfKeys(call.L, index, length);
}

int matchElement(Call& call, int table, std::size_t position, Matcher matcher) {
    lua::rawGetIndex(call.L, table, static_cast<lua_Integer>(position));
    const int cost = matcher(call, lua_gettop(call.L));
    lua_pop(call.L, 1);
    return cost;
}

/// Pushes a table of its contents and is true, if the value is a live view.
bool pushViewContents(Call& call, int index) {
    const Handle* handle = toHandle(call.L, index);
    if (handle == nullptr || handle->cls != call.state->viewClass || !handle->alive()) return false;
    protectWith(call, index, [&] {
        lua_pushcfunction(call.L, call.state->viewAsArgument);
        lua_pushvalue(call.L, 1);
        lua_call(call.L, 1, 1);
    });
    return true;
}

template <class Match>
int matchView(Call& call, int index, Match match) {
    if (!pushViewContents(call, index)) return kNoMatch;
    const int cost = match(lua_gettop(call.L));
    lua_pop(call.L, 1);
    return cost;
}

}  // namespace

void requireView(Call& call, int index) {
    if (!pushViewContents(call, index)) call.mismatch(index, "table");
    if (const Record* view = call.state->recordOf(toHandle(call.L, index))) noteCopied(call, index, *view);
    lua_replace(call.L, index);
    if (call.checkedIndex == index) call.checkedIndex = 0;
}

void refuseProxy(Call& call, int index) {
    lua_State* L = call.L;
    if (!hasMetatable(L, index)) return;
    lua_pushnil(L);
    if (lua_next(L, index) != 0) return lua_pop(L, 2);
    if (hasMetafield(L, index, "__pairs") ||
        indexLeadsTo(L, index, true, [&](int table) { return holdsData(L, table); })) {
        call.refuse(index, kBehindMetatable);
    }
}

std::size_t listLength(Call& call, int index, std::ptrdiff_t required) {
    if (lua_type(call.L, index) != LUA_TTABLE) requireView(call, index);
    const std::size_t length = lua::rawLength(call.L, index);
    if (required >= 0 && length != static_cast<std::size_t>(required)) {
        char problem[80];
        std::snprintf(problem, sizeof problem, "expected %td elements, got %zu", required, length);
        call.refuse(index, problem);
    }
    if (const char* fault = faultOfList(call, index, length)) call.refuse(index, fault);
    return length;
}

int matchList(Call& call, int index, Matcher element, std::ptrdiff_t required) {
    if (lua_type(call.L, index) != LUA_TTABLE) {
        return matchView(call, index, [&](int copy) { return matchList(call, copy, element, required); });
    }
    const std::size_t length = lua::rawLength(call.L, index);
    if (required >= 0 && length != static_cast<std::size_t>(required)) return kNoMatch;
    if (faultOfList(call, index, length) != nullptr) return kNoMatch;
    const Nested nested(call, index);
    int worst = 0;
    for (std::size_t position = 1; position <= length && worst < kNoMatch; ++position) {
        worst = std::max(worst, matchElement(call, index, position, element));
    }
    return worst + (required < 0 ? 1 : 0);
}

int matchTuple(Call& call, int index, List<Matcher> elements) {
    if (lua_type(call.L, index) != LUA_TTABLE) {
        return matchView(call, index, [&](int copy) { return matchTuple(call, copy, elements); });
    }
    if (lua::rawLength(call.L, index) > elements.count) return kNoMatch;
    const Nested nested(call, index);
    int worst = 0;
    std::size_t position = 0;
    for (const Matcher element : elements) worst = std::max(worst, matchElement(call, index, ++position, element));
    return worst;
}

int matchMap(Call& call, int index, Matcher key, Matcher value) {
    if (lua_type(call.L, index) != LUA_TTABLE) {
        return matchView(call, index, [&](int copy) { return matchMap(call, copy, key, value); });
    }
    const Nested nested(call, index);
    const int top = lua_gettop(call.L);
    int worst = 0;
    for (lua_pushnil(call.L); worst < kNoMatch && lua_next(call.L, index) != 0; lua_pop(call.L, 1)) {
        worst = std::max({worst, key(call, top + 1), value(call, top + 2)});
    }
    lua_settop(call.L, top);
    return worst + 2;
}

}  // namespace genbindings::detail
