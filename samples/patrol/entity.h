// What a script moves about. Each kind of entity is a Lua subclass with a method `update(dt)`.
#pragma once

#include <string>

namespace patrol {

struct Vec2 {
    double x = 0;
    double y = 0;
};

struct Entity {
    virtual ~Entity() = default;
    virtual std::string status() const { return "stands"; }

    std::string name;
    Vec2 position;
};

}  // namespace patrol
