// Tables that see what scripts write: those with variables or constants, enums, and frozen ones.
//
// Lua notices a write only under a key that the table lacks, so what must not change lies behind its __index.
#pragma once

#include "../core/classes.h"

namespace genbindings::detail {

// These are about the table at an absolute index, and need Lua errors to be allowed.

void addVariable(lua_State* L, int table, FieldBinding& variable);
/// Pops a key and a value, which scripts cannot change. The table may be a class's.
void storeConstant(State& state, lua_State* L, int table);
/// Pops a key and a value into a class's table, or into any other, even if that is closed.
void store(State& state, lua_State* L, int table);
/// Replaces the key on top of the stack by what `store` has put there: nothing inherited, nor a strict global's error.
void fetch(State& state, lua_State* L, int table);
/// Lets scripts write only its variables. `reason` ends the error, after the key.
void closeTable(lua_State* L, int table, const char* reason);

}  // namespace genbindings::detail
