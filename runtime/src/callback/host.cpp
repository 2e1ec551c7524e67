// The host's first values, and what it can ask of a value without naming a C++ type.
#include "genbindings/host.h"

#include "../core/errors.h"
#include "../core/link.h"
#include "../core/protect.h"
#include "../dispatch/inspection.h"
#include "../dispatch/open_state.h"
#include "genbindings/calling_state.h"
#include "value_names.h"

namespace genbindings {
namespace detail {
namespace {

template <class Read>
void inspect(const Route& route, bool mayBeNil, const Read& read) {
    if (const Failure failure = readAt(route, mayBeNil, Task<Call&, int>(&read))) throwFailure(*failure);
}

void requireCollection(Call& call, int index) {
    if (!lua_istable(call.L, index) && lua_type(call.L, index) != LUA_TUSERDATA) call.mismatch(index, "table");
}

std::size_t lengthOf(Call& call, int index) {
    bool hasMetamethod = false;
    protectWith(call, index, [&] { hasMetamethod = luaL_callmeta(call.L, 1, "__len") != 0; });
    if (hasMetamethod) return static_cast<std::size_t>(call.integer(lua_gettop(call.L), 0, PTRDIFF_MAX));
    if (!lua_istable(call.L, index) && lua_type(call.L, index) != LUA_TSTRING) call.mismatch(index, "table");
    return lua::rawLength(call.L, index);
}

/// Pushes a list of the keys and values of what is at index 1, alternating. May raise.
lua_Integer listPairs(lua_State* L) {
    lua_newtable(L);
    lua_Integer count = 0;
    forEachPair(L, 1, [&] {
        count += 2;
        lua::rawSetIndex(L, 2, count);
        lua::rawSetIndex(L, 2, count - 1);
        return true;
    });
    return count;
}

bool isIdle(lua_State* L) {
    lua_Debug frame;
    return lua_status(L) != 0 || lua_getstack(L, 0, &frame) == 0;
}

/// Before any module has been opened, finding the state makes it, which may raise.
void openSafely(lua_State* L) {
    const auto open = [](lua_State* thread) {
        stateOf(thread);
        return 0;
    };
    if (!hasStack(L, Invocation::kSpareSlots) || !lua::succeeds(L, open)) throw std::bad_alloc();
}

template <class Load>
Reference compile(lua_State* L, Load load) {
    const auto push = [&](Call& call) {
        if (load(call.L) != 0) lua_error(call.L);
    };
    return makeValue(L, Task<Call&>(&push));
}

}  // namespace

Reference referenceAt(const Route& route) {
    if (route.last == nullptr) return route.root;
    const std::string name = nameOf(route.root, route.last.get());
    Reference value;
    inspect(route, true, [&](Call& call, int index) { value = namedReference(call, index, name); });
    return value;
}

int typeAt(const Route& route) {
    int type = LUA_TNIL;
    inspect(route, true, [&](Call& call, int index) { type = lua_type(call.L, index); });
    return type;
}

std::size_t sizeAt(const Route& route) {
    std::size_t size = 0;
    inspect(route, false, [&](Call& call, int index) { size = lengthOf(call, index); });
    return size;
}

std::vector<Reference> elementsAt(const Route& route) {
    const std::string name = nameOf(route.root, route.last.get());
    std::vector<Reference> elements;
    inspect(route, false, [&](Call& call, int index) {
        requireCollection(call, index);
        for (const std::size_t size = lengthOf(call, index); elements.size() < size; lua_settop(call.L, index)) {
            protectWith(call, index, [&] {
                lua::pushInteger(call.L, static_cast<std::int64_t>(elements.size() + 1));
                lua_pushvalue(call.L, 2);
                lua_gettable(call.L, 1);
            });
            if (call.isNil(-1)) break;
            elements.push_back(namedReference(call, -1, followedBy(name, keySuffix(call, -2))));
        }
    });
    return elements;
}

std::vector<std::pair<Reference, Reference>> pairsAt(const Route& route) {
    const std::string name = nameOf(route.root, route.last.get());
    std::vector<std::pair<Reference, Reference>> pairs;
    inspect(route, false, [&](Call& call, int index) {
        requireCollection(call, index);
        lua_Integer count = 0;
        protectWith(call, index, [&] { count = listPairs(call.L); });
        for (lua_Integer at = 1; at < count; at += 2, lua_pop(call.L, 2)) {
            lua::rawGetIndex(call.L, index + 1, at);
            lua::rawGetIndex(call.L, index + 1, at + 1);
            const std::string place = followedBy(name, keySuffix(call, -2));
            pairs.emplace_back(namedReference(call, -2, place + " (the key)"), namedReference(call, -1, place));
        }
    });
    return pairs;
}

Reference makeValue(lua_State* L, Task<Call&> push) {
    openSafely(L);
    Scope scope(L);
    const LentStack stack(scope);
    try {
        scope.protect([&] { push(scope); });
    } catch (const Refusal& refusal) {
        throw ScriptError(refusal.what());
    }
    return Converter<Reference>::get(scope, -1);
}

GB_COLD void throwIfUnprotected(const Call& call, int index, int top) {
    if (!isIdle(call.L) || !isIdle(call.state->mainThread) || caughtForeignError()) return;
    lua_settop(call.L, top);
    try {
        throw;
    } catch (const Refusal& refusal) {
        const std::string_view problem = refusal.what();
        throw ScriptError(join(
            {"stack[", std::to_string(index), "]", refusal.subject == 0 ? ": " : "", problem.substr(refusal.subject)}));
    }
}

}  // namespace detail

// NOLINTNEXTLINE(bugprone-unhandled-self-assignment): it stores the value again, as Lua would
Entry& Entry::operator=(const Entry& other) {
    *this = other.as<Reference>();
    return *this;
}

Reference globals(lua_State* L) {
    const auto push = [](Call& call) { lua::pushGlobals(call.L); };
    return detail::makeValue(L, detail::Task<Call&>(&push));
}

Reference newTable(lua_State* L) {
    const auto push = [](Call& call) { lua_newtable(call.L); };
    return detail::makeValue(L, detail::Task<Call&>(&push));
}

Reference loadFile(lua_State* L, const std::string& path) {
    return detail::compile(L, [&](lua_State* thread) { return luaL_loadfile(thread, path.c_str()); });
}

Reference loadString(lua_State* L, std::string_view code, const std::string& name) {
    const std::string chunk = "=" + name;
    return detail::compile(
        L, [&](lua_State* thread) { return luaL_loadbuffer(thread, code.data(), code.size(), chunk.c_str()); });
}

}  // namespace genbindings
