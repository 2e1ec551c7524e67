// The luaval_to_* and *_to_luaval functions for standard types. Each takes whatever type has a converter.
#pragma once
#include "genbindings/hide_macros.h"

#include <string>

#include "genbindings/compat.h"
#include "genbindings/genbindings.h"

namespace genbindings::compat {

/// Converts as a lenient binding does. A value that does not fit gives false, and leaves `*out` alone.
template <class T>
bool readValue(lua_State* L, int index, T* out) {
    if (L == nullptr || out == nullptr || lua_isnone(L, index)) return false;
    const int top = lua_gettop(L);
    detail::Scope scope(L);
    scope.flags |= kLenient;
    lua_pushvalue(L, index);  // coercion works in place
    bool converted = true;
    GB_TRY(T) {
        *out = Converter<T>::get(scope, top + 1);
    } GB_CATCH(...) {
        scope.pushCurrentError();
        converted = false;
    }
    lua_settop(L, top);
    return converted;
}

}  // namespace genbindings::compat

#define GENBINDINGS_LUAVAL_READER(name)                                                  \
    template <class T>                                                                   \
    bool luaval_to_##name(lua_State* L, int index, T* out, const char* /*where*/ = "") { \
        return ::genbindings::compat::readValue(L, index, out);                          \
    }

#define GENBINDINGS_LUAVAL_WRITER(name)                   \
    template <class T>                                    \
    void name##_to_luaval(lua_State* L, const T& value) { \
        ::genbindings::push(L, value);                    \
    }

GENBINDINGS_LUAVAL_READER(boolean)
GENBINDINGS_LUAVAL_READER(number)
GENBINDINGS_LUAVAL_READER(float)
GENBINDINGS_LUAVAL_READER(int32)
GENBINDINGS_LUAVAL_READER(uint32)
GENBINDINGS_LUAVAL_READER(uint16)
GENBINDINGS_LUAVAL_READER(ushort)
GENBINDINGS_LUAVAL_READER(long)
GENBINDINGS_LUAVAL_READER(ulong)
GENBINDINGS_LUAVAL_READER(long_long)
GENBINDINGS_LUAVAL_READER(ssize)
GENBINDINGS_LUAVAL_READER(std_string)
GENBINDINGS_LUAVAL_READER(std_vector_string)
GENBINDINGS_LUAVAL_READER(std_vector_int)
GENBINDINGS_LUAVAL_READER(std_vector_float)
GENBINDINGS_LUAVAL_READER(std_vector_ushort)
GENBINDINGS_LUAVAL_READER(std_map_string_string)
GENBINDINGS_LUAVAL_WRITER(std_map_string_string)

template <class T>
bool luaval_to_object(lua_State* L, int index, const char* type, T** out, const char* /*where*/ = "") {
    void* object = nullptr;
    type = genbindings::compat::nearestTypeName(L, genbindings::typeKey<std::remove_cv_t<T>>, type);
    if (!genbindings::compat::readObject(L, index, type, object)) return false;
    *out = static_cast<T*>(object);
    return true;
}

#include "genbindings/restore_macros.h"
