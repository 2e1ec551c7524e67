// An error inside a slot keeps the frames in which it was raised.
#pragma once
#include <functional>
namespace api {
inline void emit(const std::function<void()>& slot) { slot(); }
struct Brain {
    virtual ~Brain() = default;
    virtual void think() {}
};
inline void tick(Brain& brain) { brain.think(); }
}  // namespace api
