// The metamethods of live views.
#pragma once

#include "../lifetime/loans.h"

namespace genbindings::detail {

/// The functions of the view at an index, or null for any other value.
const ViewOps* viewAt(lua_State* L, int index);
/// Returns a plain table with the contents of the view that is its argument.
int copyView(lua_State* L);

}  // namespace genbindings::detail
