// Declares the types that both engines have. The including header sets GENBINDINGS_COCOS_NS to their namespace.
#pragma once

#include <unordered_map>
#include <vector>

#include "genbindings/cocos/tables.h"
#include "genbindings/cocos/type_names.h"
#include "genbindings/compat.h"
#include "genbindings/containers.h"

namespace GENBINDINGS_COCOS_NS {
class Vec2;
class Vec3;
class Vec4;
class Quaternion;
class Rect;
class Mat4;
class Value;
struct Color3B;
struct Color4B;
struct Color4F;
struct BlendFunc;
struct AffineTransform;
struct FontDefinition;
struct PhysicsContactData;
template <class T>
class Vector;
template <class K, class V>
class Map;
}  // namespace GENBINDINGS_COCOS_NS

namespace genbindings {
namespace cocos {

namespace engine = ::GENBINDINGS_COCOS_NS;

/// Whether the base class has the ids of script support. Without them, the host must call objectDestroyed.
template <class T, class = void>
inline constexpr bool kHasScriptIds = false;
template <class T>
inline constexpr bool
    kHasScriptIds<T, std::void_t<decltype(std::declval<T&>()._luaID), decltype(std::declval<T&>()._ID)>> = true;

/// The engine's destructor reports only an object whose `_luaID` is set.
template <class Base>
int markAsScripted(void* object) {
    Base& base = *static_cast<Base*>(object);
    if (base._luaID == 0) base._luaID = static_cast<int>(base._ID);
    return base._luaID;
}

template <class Base>
const int* placeOfId(void* object) {
    return &static_cast<Base*>(object)->_luaID;
}

template <class Base>
const char* typeNameOf([[maybe_unused]] void* object) {
#if GB_RTTI
    Base& base = *static_cast<Base*>(object);
    return listedTypeName(typeid(base));
#else
    return nullptr;
#endif
}

/// The module's headers need not define `Base`.
template <class Base>
void openFor(lua_State* L) {
    compat::open(L);
    compat::reportErrorsTo(L, "__G__TRACKBACK__");
    if constexpr (kHasScriptIds<Base>) {
        compat::identifyTracked(L, {typeKey<Base>, markAsScripted<Base>, placeOfId<Base>, typeNameOf<Base>});
    }
}

}  // namespace cocos

// The engine's containers cannot hold null, so nil and destroyed objects are left out.

template <class T>
struct SequenceConverter<cocos::engine::Vector<T*>, T*> : SequenceConverter<std::vector<T*>, T*> {
    static cocos::engine::Vector<T*> get(Call& call, int index) {
        cocos::engine::Vector<T*> items;
        for (T* item : SequenceConverter<std::vector<T*>, T*>::get(call, index)) {
            if (item != nullptr) items.pushBack(item);
        }
        return items;
    }
};

template <class K, class V>
struct MapConverter<cocos::engine::Map<K, V*>, K, V*> : MapConverter<std::unordered_map<K, V*>, K, V*> {
    static cocos::engine::Map<K, V*> get(Call& call, int index) {
        cocos::engine::Map<K, V*> entries;
        for (const auto& [key, item] : MapConverter<std::unordered_map<K, V*>, K, V*>::get(call, index)) {
            if (item != nullptr) entries.insert(key, item);
        }
        return entries;
    }
};

template <>
struct Converter<cocos::engine::Vec3> : cocos::TableConverter<cocos::engine::Vec3, cocos::Point3> {};
template <>
struct Converter<cocos::engine::Vec4> : cocos::TableConverter<cocos::engine::Vec4, cocos::Point4> {};
template <>
struct Converter<cocos::engine::Quaternion> : cocos::TableConverter<cocos::engine::Quaternion, cocos::Point4> {};
template <>
struct Converter<cocos::engine::Rect> : cocos::TableConverter<cocos::engine::Rect, cocos::Area> {};
template <>
struct Converter<cocos::engine::Color3B> : cocos::TableConverter<cocos::engine::Color3B, cocos::Rgb> {};
template <>
struct Converter<cocos::engine::Color4B> : cocos::TableConverter<cocos::engine::Color4B, cocos::Rgba<255>> {};
template <>
struct Converter<cocos::engine::Color4F> : cocos::TableConverter<cocos::engine::Color4F, cocos::Rgba<0>> {};
template <>
struct Converter<cocos::engine::BlendFunc> : cocos::TableConverter<cocos::engine::BlendFunc, cocos::Blending> {};
template <>
struct Converter<cocos::engine::AffineTransform>
    : cocos::TableConverter<cocos::engine::AffineTransform, cocos::Affine> {};
template <>
struct Converter<cocos::engine::FontDefinition> : cocos::TableConverter<cocos::engine::FontDefinition, cocos::Font> {};
template <>
struct Converter<cocos::engine::PhysicsContactData> : cocos::ContactConverter<cocos::engine::PhysicsContactData> {};
template <>
struct Converter<cocos::engine::Mat4> : cocos::MatrixConverter<cocos::engine::Mat4> {};
template <>
struct Converter<cocos::engine::Value> : cocos::ValueConverter<cocos::engine::Value> {};

}  // namespace genbindings
