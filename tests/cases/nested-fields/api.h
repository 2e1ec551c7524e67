#pragma once
#include <vector>

namespace api {

struct Vec2 {
    double x = 0;
    double y = 0;
};

struct Transform {
    Vec2 position;
    Vec2 scale;
    bool visible = true;
};

struct Tagged {
    virtual ~Tagged() = default;
    int tag = 7;
    Vec2 label;
};

struct Entity {
    static inline int alive = 0;
    Entity() { ++alive; }
    Entity(const Entity& other) : transform(other.transform) { ++alive; }
    virtual ~Entity() { --alive; }
    virtual int armor() const { return 0; }
    const Entity& asConst() const { return *this; }

    Transform transform;
    int aNameThatIsLongerThanTheFortyBytesWhichLuaInterns = 1;
};

struct Orc : Entity {
    int armor() const override { return 2; }
};

struct Bat : Tagged, Entity {
    int armor() const override { return 1; }
};

struct Path {
    std::vector<Transform> steps = std::vector<Transform>(1);
    void grow() { steps.reserve(1000); }
    void clear() { steps.clear(); }
    double firstX() const { return steps.at(0).position.x; }
};

inline int armorOf(const Entity& entity) { return entity.armor(); }
inline int tagOf(const Tagged& tagged) { return tagged.tag; }
inline std::vector<int> integers(const std::vector<int>& values) { return values; }
inline std::vector<float> floats(const std::vector<float>& values) { return values; }

}  // namespace api
