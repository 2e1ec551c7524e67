// The converters and the set-up that the cocos2d-x profile adds to a module. It needs none of the engine's headers.
#pragma once

#if __has_include("base/ccConfig.h")
#include "base/ccConfig.h"  // for the conditions of `macro_judgement`
#endif
#include "tolua++.h"

// The engine's own files are C++11, and only want the entry points.
#if __cplusplus >= 201703L || (defined(_MSVC_LANG) && _MSVC_LANG >= 201703L)

#include <string>
#include <unordered_map>

namespace genbindings::cocos {
using TypesByRtti = std::unordered_map<std::string, std::string>;
using TypesByName = TypesByRtti;
}  // namespace genbindings::cocos

#if __has_include("scripting/lua-bindings/manual/LuaBasicConversions.h")
#define GENBINDINGS_COCOS_HAS_MANUAL
#endif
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

#endif
