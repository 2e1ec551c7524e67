// Checks, reads and pushes plain values, and words the error for a check that failed.
#include <cstdio>
#include <cstdlib>

#include "../../src/core/classes.h"
#include "../../src/dispatch/open_state.h"
#include "tolua_classes.h"

using namespace genbindings;

namespace {

bool absent(lua_State* L, int index) { return lua_gettop(L) < std::abs(index); }

int verdict(bool passed, int index, const char* expected, tolua_Error* error) {
    if (!passed && error != nullptr) *error = {index, 0, expected};
    return passed ? 1 : 0;
}

int check(lua_State* L, int index, int optional, bool fits, const char* expected, tolua_Error* error) {
    return verdict(fits || (optional != 0 && absent(L, index)), index, expected, error);
}

bool isKindOf(lua_State* L, detail::Class* cls, const char* type) {
    const detail::Class* wanted = cls != nullptr ? compat::classNamed(L, type) : nullptr;
    return wanted != nullptr && cls->ancestor(wanted->key) != nullptr;
}

/// Reads an element of a list with `read`.
template <class T>
T readElement(lua_State* L, int table, int position, T fallback, T (*read)(lua_State*, int, T)) {
    table = lua::absoluteIndex(L, table);
    lua_pushinteger(L, position);
    lua_gettable(L, table);
    const T value = lua_isnil(L, -1) ? fallback : read(L, -1, fallback);
    lua_pop(L, 1);
    return value;
}

}  // namespace

int tolua_isnoobj(lua_State* L, int index, tolua_Error* error) {
    return verdict(absent(L, index), index, "no value", error);
}

int tolua_isvalue(lua_State* L, int index, int optional, tolua_Error* error) {
    return check(L, index, optional, !absent(L, index), "value", error);
}

int tolua_isvaluenil(lua_State* L, int index, tolua_Error* error) {
    return 1 - verdict(!lua_isnil(L, index), index, "value", error);
}

int tolua_isboolean(lua_State* L, int index, int optional, tolua_Error* error) {
    return check(L, index, optional, lua_isnil(L, index) || lua_isboolean(L, index), "boolean", error);
}

int tolua_isnumber(lua_State* L, int index, int optional, tolua_Error* error) {
    return check(L, index, optional, lua_isnumber(L, index) != 0, "number", error);
}

int tolua_isstring(lua_State* L, int index, int optional, tolua_Error* error) {
    return check(L, index, optional, lua_isnil(L, index) || lua_isstring(L, index) != 0, "string", error);
}

int tolua_istable(lua_State* L, int index, int optional, tolua_Error* error) {
    return check(L, index, optional, lua_istable(L, index), "table", error);
}

int tolua_isuserdata(lua_State* L, int index, int optional, tolua_Error* error) {
    return check(L, index, optional, lua_isnil(L, index) || lua_isuserdata(L, index) != 0, "userdata", error);
}

int tolua_isusertable(lua_State* L, int index, const char* type, int optional, tolua_Error* error) {
    const bool fits = isKindOf(L, detail::classOfTable(detail::stateOf(L), L, index), type);
    return check(L, index, optional, fits, type, error);
}

int tolua_isusertype(lua_State* L, int index, const char* type, int optional, tolua_Error* error) {
    const detail::Handle* handle = detail::toHandle(L, index);
    const bool fits = handle != nullptr ? isKindOf(L, handle->cls, type) : lua_isnil(L, index);
    return check(L, index, optional, fits, type, error);
}

/// No header declares it, because old code declares it for itself.
extern "C" int lua_isusertype(lua_State* L, int index, const char* type) {
    return static_cast<int>(!lua_isnil(L, index) && tolua_isusertype(L, index, type, 0, nullptr) != 0);
}

int toluafix_isfunction(lua_State* L, int index, const char* /*type*/, int optional, tolua_Error* error) {
    return check(L, index, optional, lua_isfunction(L, index), "function", error);
}

int toluafix_istable(lua_State* L, int index, const char* /*type*/, int optional, tolua_Error* error) {
    return tolua_istable(L, index, optional, error);
}

const char* tolua_typename(lua_State* L, int index) {
    if (const detail::Handle* handle = detail::toHandle(L, index)) return lua_pushfstring(L, "%s", handle->cls->name);
    const detail::Class* cls = detail::classOfTable(detail::stateOf(L), L, index);
    if (cls != nullptr) return lua_pushfstring(L, "class %s", cls->name);
    return lua_pushfstring(L, "%s", luaL_typename(L, index));
}

void toluafix_stack_dump(lua_State* L, const char* label) {
    std::fprintf(stderr, "%s:", label != nullptr ? label : "stack");
    for (int index = 1; index <= lua_gettop(L); ++index) {
        std::fprintf(stderr, " [%d] %s", index, tolua_typename(L, index));
        lua_pop(L, 1);
    }
    std::fputc('\n', stderr);
}

void tolua_error(lua_State* L, const char* message, tolua_Error* error) {
    const bool explains = message[0] == '#' && message[1] != '\0';
    const char* text = explains ? message + 2 : message;
    if (!explains || error == nullptr) luaL_error(L, "%s", text);
    const char* found = tolua_typename(L, error->index);
    if (message[1] == 'f')
        luaL_error(L, "%s (argument %d: expected %s, got %s)", text, error->index, error->type, found);
    luaL_error(L, "%s (expected %s, got %s)", text, error->type, found);
}

lua_Number tolua_tonumber(lua_State* L, int index, lua_Number fallback) {
    return absent(L, index) ? fallback : lua_tonumber(L, index);
}

const char* tolua_tostring(lua_State* L, int index, const char* fallback) {
    return absent(L, index) ? fallback : lua_tostring(L, index);
}

int tolua_toboolean(lua_State* L, int index, int fallback) {
    return absent(L, index) ? fallback : lua_toboolean(L, index);
}

int tolua_tovalue(lua_State* L, int index, int fallback) { return absent(L, index) ? fallback : index; }

int toluafix_totable(lua_State* L, int index, int fallback) { return tolua_tovalue(L, index, fallback); }

void* tolua_touserdata(lua_State* L, int index, void* fallback) { return tolua_tousertype(L, index, fallback); }

lua_Number tolua_tofieldnumber(lua_State* L, int table, int position, lua_Number fallback) {
    return readElement(L, table, position, fallback, tolua_tonumber);
}

const char* tolua_tofieldstring(lua_State* L, int table, int position, const char* fallback) {
    return readElement(L, table, position, fallback, tolua_tostring);
}

void* tolua_tofieldusertype(lua_State* L, int table, int position, void* fallback) {
    return readElement(L, table, position, fallback, tolua_tousertype);
}

void tolua_pushvalue(lua_State* L, int index) { lua_pushvalue(L, index); }

void tolua_pushboolean(lua_State* L, int value) { lua_pushboolean(L, value); }

void tolua_pushnumber(lua_State* L, lua_Number value) {
    const bool whole =
        value > -0x1p53 && value < 0x1p53 && value == static_cast<lua_Number>(static_cast<std::int64_t>(value));
    whole ? lua::pushInteger(L, static_cast<std::int64_t>(value)) : lua_pushnumber(L, value);
}

void tolua_pushstring(lua_State* L, const char* value) { lua_pushstring(L, value); }

void tolua_pushuserdata(lua_State* L, void* value) {
    value != nullptr ? lua_pushlightuserdata(L, value) : lua_pushnil(L);
}
