// The converters and the set-up that the axmol profile adds to a module. It needs none of the engine's headers.
#pragma once

#define GENBINDINGS_COCOS_NS ax
#include "genbindings/cocos/family.h"

namespace ax {
class Object;
class Ref;  // its name in earlier releases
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

template <class Base = ax::Object, class FormerBase = ax::Ref>
void open(lua_State* L) {
    openFor<Base, FormerBase>(L);
}

}  // namespace cocos

template <>
struct Converter<ax::Vec2> : cocos::TableConverter<ax::Vec2, cocos::PointOrExtent> {};

}  // namespace genbindings
