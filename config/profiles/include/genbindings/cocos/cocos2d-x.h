// The converters and the set-up that the cocos2d-x profile adds to a module. It needs none of the engine's headers.
#pragma once

#define GENBINDINGS_COCOS_NS cocos2d
#include "genbindings/cocos/family.h"

namespace cocos2d {
class Ref;
class Size;
}  // namespace cocos2d

namespace genbindings {

template <>
struct Converter<cocos2d::Vec2> : cocos::TableConverter<cocos2d::Vec2, cocos::Point2> {};
template <>
struct Converter<cocos2d::Size> : cocos::TableConverter<cocos2d::Size, cocos::Extent> {};

namespace cocos {

template <class Base = cocos2d::Ref>
void open(lua_State* L) {
    openFor<Base>(L);
}

}  // namespace cocos
}  // namespace genbindings
