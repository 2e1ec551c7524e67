#include "tracing.h"

#include "../core/passage.h"
#include "../dispatch/open_state.h"

namespace genbindings::detail {
namespace {

/// Whether only a person will read the error, so that no script can compare it.
bool goesToHandler(const State& state) {
    const Call* call = state.current;
    while (call != nullptr && (call->flags & kInvocation) == 0) call = call->outer;
    return call != nullptr && static_cast<const Invocation*>(call)->reportsErrors();
}

}  // namespace

GB_COLD int traceError(lua_State* L) {
    lua_settop(L, 1);
    const bool isReported = goesToHandler(stateOf(L));
    if (lua_type(L, 1) != LUA_TSTRING) {
        if (!isReported) return 1;
        if (lua_isstring(L, 1) == 0 && (luaL_callmeta(L, 1, "__tostring") == 0 || lua_isstring(L, -1) == 0))
            lua_pushfstring(L, "error with a %s", luaL_typename(L, 1));
    }
    std::size_t size = 0;
    const char* text = lua_tolstring(L, -1, &size);
    const std::string_view message(text, size);
    // The innermost callback has added the frames of all that are around it.
    if (message.find(kTracebackHeading) != std::string_view::npos) return 1;
    if (!isReported && positionLength(message) == 0) return 1;
    lua::pushTraceback(L, "");
    lua_concat(L, 2);
    return 1;
}

}  // namespace genbindings::detail
