// Classes whose generated subclass needs care to compile, or cannot exist.
#pragma once
#include <genbindings/annotate.h>
namespace api {
struct Object { explicit Object(int n) : id(n) {} virtual ~Object() = default; int id; };
struct GB_SUBCLASSABLE Actor : virtual Object { Actor() : Object(1) {} virtual void tick() {} };
struct GB_SUBCLASSABLE Hero : Actor { Hero() : Object(2) {} };

struct One { virtual ~One() = default; virtual int id() { return 1; } virtual int own() { return 1; } };
struct Two { virtual ~Two() = default; virtual int id() noexcept { return 2; } };
struct Half { virtual ~Half() = default; virtual float id() { return 0.5f; } };
struct Sealed { virtual ~Sealed() = default; virtual int id() final { return 4; } };
struct Wanted { virtual ~Wanted() = default; virtual int id() = 0; };
struct Promised { virtual ~Promised() = default; virtual int id() noexcept = 0; };
struct Real { virtual ~Real() = default; virtual float id() = 0; };
struct GB_SUBCLASSABLE OneTwo : One, Two {};
struct GB_SUBCLASSABLE OneHalf : One, Half {};
struct GB_SUBCLASSABLE OneSealed : One, Sealed {};
struct GB_SUBCLASSABLE Both : Wanted, Promised {};
struct GB_SUBCLASSABLE Supplied : Promised, One {};
struct GB_SUBCLASSABLE Impossible : Wanted, Real {};
inline int idOfOne(One& one) { return one.id(); }
inline int ownOf(One& one) { return one.own(); }
inline int idOfTwo(Two& two) { return two.id(); }
inline int idOfWanted(Wanted& wanted) { return wanted.id(); }
inline int idOfPromised(Promised& promised) { return promised.id(); }

struct Left : virtual One { int id() override { return 5; } };
struct Right : virtual One {};
struct GB_SUBCLASSABLE Diamond : Right, Left {};

struct MakesOne { virtual ~MakesOne() = default; virtual One* make() = 0; };
struct MakesLeft { virtual ~MakesLeft() = default; virtual Left* make() = 0; };
struct GB_SUBCLASSABLE Maker : MakesOne, MakesLeft {};
inline int madeBy(MakesOne& maker) { return maker.make()->id(); }

struct GB_SUBCLASSABLE Port {
    virtual ~Port() = default;
    virtual int poll() volatile { return 1; }
    virtual int peek() const volatile { return 2; }
};
inline int pollOf(Port& port) { volatile Port& shaky = port; return shaky.poll() + shaky.peek(); }

struct GB_SUBCLASSABLE Vague {
    Vague(int) {}
    Vague(int a, int b = 0) : sum(a + b) {}
    virtual ~Vague() = default;
    int sum = 0;
};
}  // namespace api
