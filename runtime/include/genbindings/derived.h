// A class that derives from a standard container is read and written through a live view of that base.
#pragma once
#include "genbindings/hide_macros.h"

#include "genbindings/calling_state.h"
#include "genbindings/views.h"

namespace genbindings {

/// Ranks any value. The view checks it.
struct AnyValue {};
template <>
struct Converter<AnyValue> {
    static int match(Call& /*call*/, int /*index*/) { return 0; }
};

/// Calls the view's metamethod with the call's own arguments. It is for the body of lendState.
template <bool Readable, class Base>
int throughBase(Call& call, Base& base, const char* metamethod) {
    lua_State* L = call.L;
    live<Readable>(call, base, nullptr, kOfSelf);
    if (luaL_getmetafield(L, -1, metamethod) == 0) call.fail("the object is a temporary copy");
    lua_insert(L, -2);
    for (int position = 1; position <= call.count; ++position) lua_pushvalue(L, call.stackIndex(position));
    lua_call(L, call.count + 1, 1);
    return 1;
}

}  // namespace genbindings

#include "genbindings/restore_macros.h"
