// An engine without RTTI or exceptions, which has its own ways to tell an object's class.
#pragma once
#include <functional>
#include <memory>
namespace api {
struct Type {};
#define DECLARE_TYPE \
    static const Type* staticType() { static const Type type; return &type; } \
    const Type* type() const override { return staticType(); }
struct Object { virtual ~Object() = default; virtual const Type* type() const = 0; };
struct Named { virtual ~Named() = default; int name = 5; };
struct Actor : Object { DECLARE_TYPE int health = 9; };
struct Pawn : Named, Actor { DECLARE_TYPE int speed = 3; };
struct Untagged : Actor { int extra = 1; };
Object* actor();
Object* pawn();
Object* untagged();

// Not even polymorphic.
struct Shape { const int kind; };
struct Circle : Shape { static constexpr int kKind = 1; Circle() : Shape{kKind} {} int radius = 2; };
struct Box : Shape { static constexpr int kKind = 2; Box() : Shape{kKind} {} int side = 4; };
template <class T> T* as(Shape* shape) { return shape->kind == T::kKind ? static_cast<T*>(shape) : nullptr; }
Shape* remake(int kind);  // always at the same address

struct Plain { virtual ~Plain() = default; };
struct Fancy : Plain { int gloss = 6; };
Plain* fancyAsPlain();
Fancy* fancy();

struct Opaque;
Opaque* opaque();

int guards();
int guarded(const std::function<int()>& f);
struct Brain { virtual ~Brain() = default; virtual int think() { return 1; } };
int ask(Brain& brain);
int healthOf(const std::function<Actor&()>& choose);
}  // namespace api
