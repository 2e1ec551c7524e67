// Light userdata, ids, tables and properties; completions that come twice, never, or into an error.
#pragma once
#include <genbindings/annotate.h>

#include <functional>
#include <string>
#include <vector>
namespace api {
struct GB_LIGHT_CLASS Spark { int heat = 3; int cool() { return --heat; } };
struct GB_HANDLE_CLASS Unit { int hp = 5; GB_COMMAND("Hurt") int hurt(int n) { return hp -= n; } };
struct Archer : Unit { GB_COMMAND("newArcher") Archer() = default; };
inline int hpOf(const Unit& u) { return u.hp; }
struct GB_TABLE_CLASS Vec { double x = 0, y = 0; double sum() const { return x + y; } void scale(double k) { x *= k; y *= k; } };
struct GB_TABLE_CLASS Box { Vec min, max; };
inline void grow(Box& b) { b.max.x += 1; }
struct Base { int getURLCount() const { return n; } void setURLCount(int v) { n = v; } int n = 1; };
struct GB_EXTENSIBLE Panel : Base { GB_PROPERTY bool isOpen() const { return true; } };
struct Window { Panel panel; };

struct Reply { std::string body; };
class Loader {
    std::vector<std::function<void(const Reply&)>> waiting_;
public:
    GB_AWAIT void load(int times, std::function<void(const Reply&)> done) {
        if (times < 0) { done({"now"}); done({"again"}); }
        for (int i = 0; i < times; ++i) waiting_.push_back(done);
    }
    void finish() { auto all = std::move(waiting_); waiting_.clear(); for (auto& done : all) done({"later"}); }
};
}  // namespace api
