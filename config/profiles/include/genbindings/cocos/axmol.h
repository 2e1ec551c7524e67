// The converters and the set-up that the axmol profile adds to a module. It needs none of the engine's headers.
#pragma once

#include <cstdint>
#include <string_view>
#include <unordered_map>

// For the conditions of `macro_judgement`.
#if __has_include("base/Config.h")
#include "base/Config.h"
#elif __has_include("base/ccConfig.h")
#include "base/ccConfig.h"
#endif

namespace genbindings::cocos {
using TypesByRtti = std::unordered_map<std::uintptr_t, const char*>;
using TypesByName = std::unordered_map<std::string_view, const char*>;
}  // namespace genbindings::cocos

#if __has_include("lua-bindings/manual/LuaBasicConversions.h")
#define GENBINDINGS_COCOS_HAS_MANUAL
#endif
#define GENBINDINGS_COCOS_NS ax
#include "genbindings/cocos/family.h"

// Earlier releases call the base class Ref. Later ones make that an alias, which may not be declared as a class.
#if __has_include("base/Ref.h") && !__has_include("base/Object.h")
#define GENBINDINGS_AXMOL_BASE Ref
#else
#define GENBINDINGS_AXMOL_BASE Object
#endif

namespace ax {
class GENBINDINGS_AXMOL_BASE;
}  // namespace ax

namespace genbindings {
namespace cocos {

/// One type is both a point and a size, and its table has both pairs of keys.
struct PointOrExtent {
    template <class T, class Field>
    static void visit(T& pair, Field field) {
        Point2::visit(pair, field);
        field("width", pair.x);
        field("height", pair.y);
    }
};

template <class Base = ax::GENBINDINGS_AXMOL_BASE>
void open(lua_State* L) {
    openFor<Base>(L);
}

}  // namespace cocos

template <>
struct Converter<ax::Vec2> : cocos::TableConverter<ax::Vec2, cocos::PointOrExtent> {};

}  // namespace genbindings
