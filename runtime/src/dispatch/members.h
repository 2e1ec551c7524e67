// Fills classes from what modules say about them. Inherited members are flattened, so depth costs nothing.
#pragma once

#include "../core/classes.h"

namespace genbindings::detail {

// These need Lua errors to be allowed.

/// Adds what a module says about a class. Call refreshClasses afterwards.
Class& describeClass(State& state, lua_State* L, const ClassInfo& info);
void refreshClasses(State& state, lua_State* L);
/// Sets a member of a class and of its subclasses, from the key and the value at the top of the stack.
void setMember(Class& cls, lua_State* L);
FieldBinding* bindFields(State& state, lua_State* L, List<Field> fields, Class* owner, const char* scope);
/// Calls `add` with each name's binding, while its name and its function (or the mark that hides it) are pushed.
void bindFunctions(State& state, lua_State* L, List<Overload> overloads, Class* owner, const char* scope,
                   void (*add)(lua_State*, Binding&, void*), void* context);

}  // namespace genbindings::detail
