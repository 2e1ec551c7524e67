// Stands in for the engine's header of this name, for hand-written bindings that are built without it.
// With axmol, include <genbindings/cocos/axmol.h> first.
#pragma once

#include <string>
#include <typeinfo>
#include <unordered_map>

#ifndef GENBINDINGS_COCOS_NS
#include "genbindings/cocos/cocos2d-x.h"
#endif
#include "genbindings/luaval.h"

#ifndef GENBINDINGS_COCOS_DEFINES_MAPS
inline genbindings::cocos::TypesByRtti g_luaType;
inline genbindings::cocos::TypesByName g_typeCast;
#endif

template <class T>
void object_to_luaval(lua_State* L, const char* type, T* object) {
    if (object == nullptr) return lua_pushnil(L);
    using Object = std::remove_cv_t<T>;
    auto* mutableObject = const_cast<Object*>(object);
    void* address = mutableObject;
    type = genbindings::compat::nearestTypeName(L, genbindings::typeKey<Object>, type);
#if GB_RTTI
    if constexpr (std::is_polymorphic_v<Object>) {
        if (const char* listed = genbindings::cocos::listedTypeName(typeid(*object))) {
            type = listed;
            address = dynamic_cast<void*>(mutableObject);
        }
    }
#endif
    if constexpr (genbindings::cocos::kHasScriptIds<Object>) {
        toluafix_pushusertype_ccobject(L, static_cast<int>(object->_ID), &mutableObject->_luaID, address, type);
    } else {
        tolua_pushusertype(L, address, type);
    }
}

GENBINDINGS_LUAVAL_READER(vec2)
GENBINDINGS_LUAVAL_READER(vec3)
GENBINDINGS_LUAVAL_READER(vec4)
GENBINDINGS_LUAVAL_READER(point)
GENBINDINGS_LUAVAL_READER(size)
GENBINDINGS_LUAVAL_READER(rect)
GENBINDINGS_LUAVAL_READER(color3b)
GENBINDINGS_LUAVAL_READER(color4b)
GENBINDINGS_LUAVAL_READER(color4f)
GENBINDINGS_LUAVAL_READER(mat4)
GENBINDINGS_LUAVAL_READER(quaternion)
GENBINDINGS_LUAVAL_READER(blendfunc)
GENBINDINGS_LUAVAL_READER(affinetransform)
GENBINDINGS_LUAVAL_READER(fontdefinition)
GENBINDINGS_LUAVAL_READER(ttfconfig)
GENBINDINGS_LUAVAL_READER(physics_material)
GENBINDINGS_LUAVAL_READER(ccvalue)
GENBINDINGS_LUAVAL_READER(ccvaluemap)
GENBINDINGS_LUAVAL_READER(ccvaluemapintkey)
GENBINDINGS_LUAVAL_READER(ccvaluevector)
GENBINDINGS_LUAVAL_READER(std_vector_vec3)
GENBINDINGS_LUAVAL_READER(std_vector_vec2)

GENBINDINGS_LUAVAL_WRITER(vec2)
GENBINDINGS_LUAVAL_WRITER(vec3)
GENBINDINGS_LUAVAL_WRITER(vec4)
GENBINDINGS_LUAVAL_WRITER(point)
GENBINDINGS_LUAVAL_WRITER(size)
GENBINDINGS_LUAVAL_WRITER(rect)
GENBINDINGS_LUAVAL_WRITER(color3b)
GENBINDINGS_LUAVAL_WRITER(color4b)
GENBINDINGS_LUAVAL_WRITER(color4f)
GENBINDINGS_LUAVAL_WRITER(mat4)
GENBINDINGS_LUAVAL_WRITER(quaternion)
GENBINDINGS_LUAVAL_WRITER(blendfunc)
GENBINDINGS_LUAVAL_WRITER(affinetransform)
GENBINDINGS_LUAVAL_WRITER(fontdefinition)
GENBINDINGS_LUAVAL_WRITER(ttfconfig)
GENBINDINGS_LUAVAL_WRITER(physics_material)
GENBINDINGS_LUAVAL_WRITER(ccvalue)
GENBINDINGS_LUAVAL_WRITER(ccvaluemap)
GENBINDINGS_LUAVAL_WRITER(ccvaluemapintkey)
GENBINDINGS_LUAVAL_WRITER(ccvaluevector)
GENBINDINGS_LUAVAL_WRITER(std_vector_vec3)
GENBINDINGS_LUAVAL_WRITER(ccvector_std_string)
GENBINDINGS_LUAVAL_WRITER(ccvector_int)
GENBINDINGS_LUAVAL_WRITER(ccvector_float)
GENBINDINGS_LUAVAL_WRITER(ccvector_ushort)

// These name no converter for the container itself, since each generated header may declare its own.

template <class T>
bool luaval_to_ccvector(lua_State* L, int index, genbindings::cocos::engine::Vector<T>* out,
                        const char* /*where*/ = "") {
    std::vector<T> items;
    if (!genbindings::compat::readValue(L, index, &items)) return false;
    for (T item : items) {
        if (item != nullptr) out->pushBack(item);
    }
    return true;
}

template <class T>
bool luaval_to_ccmap_string_key(lua_State* L, int index, genbindings::cocos::engine::Map<std::string, T>* out,
                                const char* /*where*/ = "") {
    std::unordered_map<std::string, T> entries;
    if (!genbindings::compat::readValue(L, index, &entries)) return false;
    for (const auto& [key, item] : entries) {
        if (item != nullptr) out->insert(key, item);
    }
    return true;
}

template <class T>
void ccvector_to_luaval(lua_State* L, const genbindings::cocos::engine::Vector<T>& items) {
    lua_newtable(L);
    int position = 0;
    for (T item : items) {
        genbindings::push(L, item);
        lua_rawseti(L, -2, ++position);
    }
}

template <class T>
void ccmap_string_key_to_luaval(lua_State* L, const genbindings::cocos::engine::Map<std::string, T>& entries) {
    lua_newtable(L);
    for (const auto& [key, item] : entries) {
        genbindings::push(L, item);
        lua_setfield(L, -2, key.c_str());
    }
}
