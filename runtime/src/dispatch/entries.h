// The C functions that Lua calls. Each handles the usual call of its kind of binding, and hands any other on.
#pragma once

#include "../core/classes.h"

namespace genbindings::detail {

/// The C function for a binding, which must be its first upvalue.
lua_CFunction entryFor(const Binding& binding);
/// Likewise for the constructors as a class's __call, which Lua gives the class first.
lua_CFunction entryForClassCall(const Binding& binding);
/// Likewise for a binary operator of which a class has one overload. The second upvalue says which operator.
lua_CFunction entryForSoleOperator(const Binding& binding);

}  // namespace genbindings::detail
