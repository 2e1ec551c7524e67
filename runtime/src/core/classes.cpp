#include "classes.h"

#include <cstring>

#include "system.h"

namespace genbindings::detail {
namespace {

Ancestor notAnAncestor{};

/// "ns::Backend", from "TypeTag<ns::Backend>" or from a signature that ends in "[with T = ns::Backend]".
GB_COLD const char* opaqueName(State& state, lua_State* L, TypeKey key) {
    char text[256];
    platform::demangle(key->name(), text, sizeof text);
    char* argument = std::strstr(text, "T = ");
    char* start = argument != nullptr ? argument + std::strlen("T =") : std::strchr(text, '<');
    if (start == nullptr) return intern(state, L, key->name());
    if (char* end = std::strrchr(start, argument != nullptr ? ']' : '>')) *(end[-1] == ' ' ? end - 1 : end) = '\0';
    if (std::strstr(start, "genbindings::detail::Held<") == start + 1) return "std::function";
    return intern(state, L, start + 1);
}

}  // namespace

GB_COLD const Ancestor* Class::searchAncestors(TypeKey wanted) {
    // Each shared object has its own key for a type, so the names decide.
    Ancestor* found = std::strcmp(wanted->name(), key->name()) == 0 ? &self : &notAnAncestor;
    for (Ancestor& ancestor : ancestors) {
        if (std::strcmp(wanted->name(), ancestor.cls->key->name()) == 0) found = &ancestor;
    }
    if (!state->closed) casts.insert(wanted, found);
    return found->cls != nullptr ? found : nullptr;
}

FieldBinding* Class::searchFields(std::string_view longName) const {
    for (FieldBinding* candidate : allFields) {
        if (longName == candidate->key) return candidate;
    }
    return nullptr;
}

void Class::forgetDescents() {
    while (descents != nullptr) delete std::exchange(descents, descents->next);
}

GB_COLD void Class::clear() {
    casts.clear();
    recentCasts = {};
    fields.clear();
    counted = nullptr;
    operatorStart.fill(0);
    forgetDescents();
    discard(ancestors);
    discard(descendants);
    discard(ownFields);
    discard(allFields);
    discard(ownOperators);
    discard(operators);
}

GB_COLD Class& declareClass(State& state, lua_State* L, TypeKey key) {
    if (auto* known = state.classByKey.find<Class>(key)) return *known;
    if (state.closed) luaL_error(L, "the Lua state is closing");
    luaL_checkstack(L, 12, nullptr);
    lua::pushRef(L, state.names);
    lua_getfield(L, -1, key->name());
    auto* cls = static_cast<Class*>(lua_touserdata(L, -1));
    lua_pop(L, 1);
    if (cls == nullptr) {
        cls = ::new (permanentMemory(L, sizeof(Class))) Class();
        cls->state = &state;
        cls->key = key;
        cls->self = {cls, 0, nullptr, 0, false};
        cls->name = opaqueName(state, L, key);
        state.classes.push_back(cls);
        state.createClassTables(*cls, L);
        lua_pushlightuserdata(L, cls);
        lua_setfield(L, -2, key->name());
    }
    lua_pop(L, 1);
    state.classByKey.insert(key, cls);
    return *cls;
}

GB_COLD Class& declareClassProtected(Call& call, TypeKey key) {
    Class* cls = nullptr;
    call.protect([&] { cls = &declareClass(*call.state, call.L, key); });
    return *cls;
}

const char* intern(State& state, lua_State* L, const char* text) {
    lua::pushRef(L, state.strings);
    lua_pushstring(L, text);
    const char* interned = lua_tostring(L, -1);
    lua_pushvalue(L, -1);
    if (lua::rawGet(L, -3) == LUA_TSTRING) {
        interned = lua_tostring(L, -1);
        lua_pop(L, 3);
        return interned;
    }
    lua_pop(L, 1);
    lua_pushvalue(L, -1);
    lua_rawset(L, -3);
    lua_pop(L, 1);
    return interned;
}

Class* extendedClass(State& state, lua_State* L, int index) {
    if (lua_type(L, index) != LUA_TTABLE) return nullptr;
    lua_pushvalue(L, index);
    lua::pushRef(L, state.subclasses);
    lua_insert(L, -2);
    lua_rawget(L, -2);
    auto* cls = static_cast<Class*>(lua_touserdata(L, -1));
    lua_pop(L, 2);
    return cls;
}

}  // namespace genbindings::detail
