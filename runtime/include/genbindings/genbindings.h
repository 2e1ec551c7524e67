// The runtime's API for hosts and for hand-written bindings. See docs/runtime-api.md.
#pragma once
#include "genbindings/hide_macros.h"

#include <cstdlib>

#include "genbindings/buffers.h"
#include "genbindings/c_callback.h"
#include "genbindings/callback.h"
#include "genbindings/containers.h"
#include "genbindings/convert.h"
#include "genbindings/effects.h"
#include "genbindings/host.h"
#include "genbindings/listener.h"
#include "genbindings/ownership.h"

namespace genbindings {

/// Runs the callbacks that other threads have called, and returns how many. Call it once a frame.
std::size_t pump(lua_State* L);

/// Receives the errors of callbacks that have no script above them. The default prints to stderr.
void setErrorHandler(lua_State* L, std::function<void(const std::string& messageAndTraceback)> handler);

/// Pushes a Lua function that runs `body`. Its exceptions become Lua errors.
void pushFunction(lua_State* L, const char* name, Wrapper body);

struct FieldDescription {
    const char* name;
    const char* type;  // as the stubs write it
    bool writable;
};

/// The fields and properties of the object at a stack index.
std::vector<FieldDescription> fieldsOf(lua_State* L, int index);
/// Pushes the value of one of them. False: it pushed an error instead.
bool getField(lua_State* L, int index, const char* name);
/// Pops a value into one of them. False: it pushed an error.
bool setField(lua_State* L, int index, const char* name);

namespace detail {
void addFunction(lua_State* L, TypeKey key, const char* name, Wrapper body, unsigned flags);
void objectDestroyed(lua_State* L, void* object, TypeKey key);
/// Raises the body's exception as a Lua error, for a caller that may have no exceptions itself.
int runGuarded(lua_State* L, int (*body)(Call&, void*), void* context);
}  // namespace detail

/// Adds a method to a class, and so to its subclasses. `body` finds the object with `call.self<T>()`.
template <class T>
void addMethod(lua_State* L, const char* name, Wrapper body) {
    detail::addFunction(L, typeKey<std::remove_cv_t<T>>, name, body, kMethod | (std::is_const_v<T> ? kConst : 0));
}

/// Adds a function that scripts call on the class, with a dot or a colon.
template <class T>
void addStatic(lua_State* L, const char* name, Wrapper body) {
    detail::addFunction(L, typeKey<T>, name, body, kStatic);
}

/// Tells Lua that an object is gone, so that its handles raise. A base's destructor may call it with `this`.
template <class T>
void objectDestroyed(lua_State* L, const T* object) {
    detail::objectDestroyed(L, detail::erased(object), typeKey<T>);
}

/// For a plain lua_CFunction. Like luaL_checkinteger, it raises a Lua error, so hold no C++ object across it.
/// While no Lua function is running, it throws a ScriptError instead.
template <class T>
T check(lua_State* L, int index) {
    index = lua::absoluteIndex(L, index);
    {
        const int top = lua_gettop(L);
        detail::Scope scope(L);
        GB_TRY(detail::Plain<T>) {
            return detail::readAs<T>(scope, index);
        } GB_CATCH(...) {
            detail::throwIfUnprotected(scope, index, top);
            scope.pushCurrentError();
        }
    }
    lua_error(L);
    std::abort();
}

/// For a plain lua_CFunction or the host. Returns the number of values pushed. An lvalue object is borrowed.
template <class T>
int push(lua_State* L, T&& value) {
    const auto body = [](Call& call, void* erased) {
        return call.push(std::forward<T>(**static_cast<std::remove_reference_t<T>**>(erased)));
    };
    auto* address = GB_ADDRESS_OF(value);
    return detail::runGuarded(L, body, &address);
}

}  // namespace genbindings

#include "genbindings/restore_macros.h"
