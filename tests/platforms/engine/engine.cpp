#include "engine.h"

#include <new>

#if defined(__cpp_exceptions) && !defined(__EMSCRIPTEN__)
#error "the engine's own files must keep their flags"
#endif

namespace api {
namespace {
int held = 0;
struct Guard { Guard() { ++held; } ~Guard() { --held; } };
template <class T> T* the() { static T object; return &object; }
}  // namespace
struct Opaque {};

Object* actor() { return the<Actor>(); }
Object* pawn() { return the<Pawn>(); }
Object* untagged() { return the<Untagged>(); }
Shape* remake(int kind) {
    alignas(Box) static char place[sizeof(Box)];
    return kind == Circle::kKind ? static_cast<Shape*>(new (place) Circle) : new (place) Box;
}
Plain* fancyAsPlain() { return the<Fancy>(); }
Fancy* fancy() { return the<Fancy>(); }
Opaque* opaque() { return the<Opaque>(); }
int guards() { return held; }
int guarded(const std::function<int()>& f) { Guard guard; return f(); }
int ask(Brain& brain) { Guard guard; return brain.think(); }
int healthOf(const std::function<Actor&()>& choose) { Guard guard; return choose().health; }
}  // namespace api
