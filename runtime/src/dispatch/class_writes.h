// What a script writes to a class: members, which constants and frozen classes refuse, and metamethods.
#pragma once

#include "../core/classes.h"

namespace genbindings::detail {

inline constexpr const char* kIsConstant =
    "': it is a constant (for scripts that change those, set writable_constants)";

/// A class without a place in a module is open to whoever has one of its objects, so it is frozen with any module.
inline bool isFrozen(const Class& cls) {
    return cls.frozen || (cls.state->hasFrozen && (cls.info == nullptr || *cls.info->paths == '\0'));
}

// These need Lua errors to be allowed.

/// Pushes what the class, or else its nearest base, has under the key at an index, and returns that class or null.
const Class* pushDeclared(const Class& cls, lua_State* L, int key);
/// Raises unless a script may set the key at index 2.
void requireWritable(const Class& cls, lua_State* L);
/// Like setMember, and a metamethod takes effect.
void assignMember(Class& cls, lua_State* L);
/// Pushes the metamethod that a script has given to the class or to a base, unless a nearer C++ operator hides it.
bool pushScriptMetamethod(const Class& cls, lua_State* L, const char* name);
/// Puts all of those into the metatable on top of the stack.
void addScriptMetamethods(const Class& cls, lua_State* L);
/// Makes the metamethods take effect that scripts give to the Lua subclass on top of the stack.
void watchSubclass(Class& native, lua_State* L);

}  // namespace genbindings::detail
