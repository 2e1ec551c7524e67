// Subclasses with constructors, protected methods and further subclasses, however C++ holds them.
#pragma once
#include <genbindings/annotate.h>

#include <memory>
#include <string>
namespace api {
struct Named { virtual ~Named() = default; virtual std::string name() const { return "unit"; } };
class GB_SUBCLASSABLE Unit : public Named {
public:
    inline static int live = 0;
    ~Unit() override { --live; }
    int turn() { int moves = 1; plan(moves); return think(moves) + secret(); }
    virtual int quiet() noexcept { return 1; }
    virtual void raw(void*) {}
    int rank;
protected:
    explicit Unit(int r = 0) : rank(r) { ++live; }
    virtual int think(int moves) { return moves + rank; }
    virtual void plan(int&) {}
private:
    virtual int secret() = 0;
};
struct Army { std::shared_ptr<Unit> shared; std::unique_ptr<Unit> unique; };
inline std::string nameOf(const Named& n) { return n.name(); }
inline int quietOf(Unit& u) { return u.quiet(); }
struct Plain {};
}  // namespace api
