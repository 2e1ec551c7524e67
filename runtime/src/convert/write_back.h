// Objects of table classes that a callback gets by mutable reference or pointer.
#pragma once

#include "../core/classes.h"

namespace genbindings::detail {

/// Pushes the object as a table. When the callback ends, the fields that it has changed go back into the object.
void lendAsTable(Call& call, Class& cls, void* object);

}  // namespace genbindings::detail
