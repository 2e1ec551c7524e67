// What generated code uses for the keys `old_arguments` and `external_names`.
#pragma once
#include "genbindings/hide_macros.h"

#include "genbindings/convert.h"

namespace genbindings::compat {

/// Whether any argument of the call is nil, a destroyed object or a numeric string.
bool hasLooseArgument(lua_State* L);

/// With such an argument every overload that fits is perfect, so the first one wins.
template <class Parameter>
int matchInOrder(Call& call, int index) {
    const int cost = detail::matchParameter<Parameter>(call, index);
    return cost != 0 && cost < kNoMatch && hasLooseArgument(call.L) ? 0 : cost;
}

template <class... Parameters>
inline constexpr Matcher matchersInOrder[] = {matchInOrder<Parameters>...};

/// Calls what the module binds as `name` ("game.Node:move"), whatever has replaced it in its class.
/// Like a lua_CFunction, it takes the whole stack, pushes its results, and returns their number.
int callGenerated(lua_State* L, const ModuleInfo& module, const char* name);
/// Opens a module, and puts its class of that name into the table on top of the stack.
int registerClass(lua_State* L, lua_CFunction openModule, const char* name);

}  // namespace genbindings::compat

#include "genbindings/restore_macros.h"
