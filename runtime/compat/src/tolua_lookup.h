// What scripts find in objects, classes and modules, by the rules of tolua++.
#pragma once

#include "../../src/core/classes.h"

namespace genbindings::compat {

/// Gives the class and its objects the metamethods that see raw writes, variables, `.call` and the operators.
void installLookup(lua_State* L, detail::Class& cls);
/// Lets the plain table on top of the stack have variables.
void serveVariables(lua_State* L);

/// Whether the object has ended, and the runtime is done with its handle.
inline bool isGone(const detail::Handle& handle) { return !handle.alive() && handle.slot == 0; }
/// Pushes the table of fields of the handle at a positive index, if it has one.
bool pushPeerOf(lua_State* L, const detail::Handle& handle, int index);
/// An object's fields end with it, but its handle takes new ones. Both indices are positive.
void setLatePeer(lua_State* L, int index, int peer);

}  // namespace genbindings::compat
