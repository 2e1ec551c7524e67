// A subclass with a name is defined anew when its script runs again, and C++ always calls what a script would.
#pragma once
namespace api {
struct Brain {
    virtual ~Brain() = default;
    virtual int damage() { return 1; }
    virtual int speed() { return 2; }
};
struct Door {
    virtual ~Door() = default;
    virtual void open() {}
};
inline int damageOf(Brain& brain) { return brain.damage(); }
inline int speedOf(Brain& brain) { return brain.speed(); }
}  // namespace api
