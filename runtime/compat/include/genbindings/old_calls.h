// What generated code uses for the keys `old_arguments` and `external_names`.
#pragma once
#include "genbindings/hide_macros.h"

#include "genbindings/convert.h"

namespace genbindings::compat {

/// Makes costs equal where the old generator saw no difference, so that the first overload wins.
int costInOrder(lua_State* L, int index, int cost);

template <class Parameter>
int matchInOrder(Call& call, int index) {
    return costInOrder(call.L, index, detail::matchParameter<Parameter>(call, index));
}

template <class... Parameters>
inline constexpr Matcher matchersInOrder[] = {matchInOrder<Parameters>...};

/// Holds the object that is being made, since old hosts empty the stack after each handler that its making runs.
class ObjectInTheMaking {
public:
    explicit ObjectInTheMaking(Call& call);
    /// Puts it on top of the stack again.
    void restore() const;

private:
    lua_State* L_;
    int ref_ = LUA_NOREF;
};

/// Calls what the module binds as `name` ("game.Node:move"), whatever has replaced it in its class.
/// Like a lua_CFunction, it takes the whole stack, pushes its results, and returns their number.
int callGenerated(lua_State* L, const ModuleInfo& module, const char* name);
/// Opens a module, and puts its class of that name into the table on top of the stack.
int registerClass(lua_State* L, lua_CFunction openModule, const char* name);

}  // namespace genbindings::compat

#include "genbindings/restore_macros.h"
