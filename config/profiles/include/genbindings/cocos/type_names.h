// Keeps the engine's g_luaType and g_typeCast. The including header says what they are, and whether it has seen
// the engine's folder of hand-written bindings, which defines them.
#pragma once

#include <cstdint>
#include <cstring>
#include <type_traits>
#include <typeinfo>

#include "genbindings/description.h"

#if defined(GB_WEAK)  // the linker tells best whether anything defines them
#define GENBINDINGS_COCOS_MAP extern GB_WEAK
#elif defined(GENBINDINGS_COCOS_HAS_MANUAL) && !defined(GENBINDINGS_COCOS_NO_MANUAL)
#define GENBINDINGS_COCOS_MAP extern
#else
#define GENBINDINGS_COCOS_MAP inline
#define GENBINDINGS_COCOS_DEFINES_MAPS
#endif

/// Type names ("cc.Node") by RTTI name.
GENBINDINGS_COCOS_MAP genbindings::cocos::TypesByRtti g_luaType;
/// Type names by the plain name of the class ("Node").
GENBINDINGS_COCOS_MAP genbindings::cocos::TypesByName g_typeCast;

namespace genbindings::cocos {

/// axmol's key is the address of the name.
template <class Key = TypesByRtti::key_type>
Key rttiKey(const std::type_info& type) {
    if constexpr (std::is_integral_v<Key>) {
        return reinterpret_cast<Key>(type.name());
    } else {
        return type.name();
    }
}

template <class Map, class Key>
void enter(Map* map, const Key& key, const char* type) {
    if (map != nullptr) (*map)[key] = type;
}

/// The type name that generated or hand-written code has given to exactly this class, or null.
inline const char* listedTypeName(const std::type_info& rtti, const TypesByRtti* types = &g_luaType) {
    if (types == nullptr) return nullptr;
    const auto found = types->find(rttiKey(rtti));
    return found != types->end() ? &found->second[0] : nullptr;
}

template <class T>
void listClass(lua_State* /*L*/, const char* type) {
#if GB_RTTI
    enter(&g_luaType, rttiKey(typeid(T)), type);
#endif
    const char* dot = std::strrchr(type, '.');
    enter(&g_typeCast, dot != nullptr ? dot + 1 : type, type);
}

}  // namespace genbindings::cocos
