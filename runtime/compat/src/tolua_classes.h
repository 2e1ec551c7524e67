// Classes as tolua++ code expects them: found by type name, with tables that take raw writes.
#pragma once

#include "../../src/core/classes.h"
#include "genbindings/compat.h"

namespace genbindings::compat {

/// In the registry: the set of hand-written functions that belong to no class, and so have no `self`.
inline constexpr const char* kFreeFunctions = "genbindings.compat.free functions";

// Keys in a class's or a module's table.
inline constexpr const char* kGetters = ".get";
inline constexpr const char* kSetters = ".set";
inline constexpr const char* kCollector = ".collector";

/// Null if no module and no hand-written code has declared that type name.
detail::Class* classNamed(lua_State* L, const char* type);
/// Declares the class, without bases or members, if it is unknown.
detail::Class& requireClass(lua_State* L, const char* type);
/// Does for one class what compat::open does for all.
void publishClass(lua_State* L, detail::Class& cls);

/// Pushes the table under a key of the table at an index, making it if need be. No metamethod runs.
void pushSubtable(lua_State* L, int table, const char* key);
/// Makes the global table `tolua`.
void openScriptLibrary(lua_State* L);

}  // namespace genbindings::compat
