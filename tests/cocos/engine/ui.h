// A second module, whose base classes another module binds.
#pragma once

#include "scene.h"

namespace cocos2d {

/// Shares a name with the widget, but is outside the module's cpp_namespace.
class Button {};

namespace ui {

class Button : public Node {
public:
    static Button* create() { return autoreleased(new Button()); }
    void addClickEventListener(const std::function<void(Ref*)>& listener) { listener_ = listener; }
    void click() { listener_(this); }

private:
    std::function<void(Ref*)> listener_;
};

}  // namespace ui
}  // namespace cocos2d

/// A game's own class, outside every namespace.
class Hero : public cocos2d::Sprite {
public:
    static Hero* create() { return cocos2d::autoreleased(new Hero()); }
};
