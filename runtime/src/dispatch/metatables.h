// The metatables of objects and classes, and the operators behind them.
#pragma once

#include "../core/classes.h"
#include "fields.h"

namespace genbindings::detail {

/// `object[key]` and `object[key] = value` for any form of object.
int indexAnyObject(lua_State* L);
int assignAnyObject(lua_State* L);
/// Runs a class's operator on the whole stack.
int runOperator(lua_State* L, std::size_t which);

// These need Lua errors to be allowed.

void createClassTables(Class& cls, lua_State* L);
void fillMetatables(Class& cls, lua_State* L);
void createValueMetatable(Class& cls, lua_State* L);

}  // namespace genbindings::detail
