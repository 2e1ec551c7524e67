// The converters and the set-up that the axmol profile adds to a module. It needs none of the engine's headers.
#pragma once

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
