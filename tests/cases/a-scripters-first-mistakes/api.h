// What a new scripter gets wrong: each mistake works, or raises an error that says what to do.
#pragma once
#include <genbindings/annotate.h>

#include <algorithm>
#include <functional>
#include <map>
#include <memory>
#include <string>
#include <vector>
namespace api {
enum class Team { Player, Monster };
enum Flags { Solid = 1, Flying = 2 };
struct Vec {
    float x = 0, y = 0;
    Vec operator*(float by) const { return {x * by, y * by}; }
};
struct GB_SUBCLASSABLE Brain {
    virtual ~Brain() = default;
    virtual void think() = 0;
};
struct GB_SUBCLASSABLE Ranked {
    explicit Ranked(int first) : rank(first) {}
    virtual ~Ranked() = default;
    int rank;
};
inline void think(Brain& brain) { brain.think(); }
inline std::function<int()> counter() { return [n = 0]() mutable { return ++n; }; }

struct Weapon {
    void fire(const std::function<void()>& listener) { listener(); ++shots; }
    int shots = 0;
};
struct Entity {
    void hit(const std::function<void()>& listener) { listener(); --hp; }
    void join(int, Team side, Flags = Solid) { team = side; }
    int hp = 10;
    Team team = Team::Player;
    Vec position;
    Weapon weapon;
    std::vector<int> loot;
};
class World {
public:
    Entity* spawn() { return all_.emplace_back(std::make_unique<Entity>()).get(); }
    void remove(Entity* entity) {
        const auto isIt = [&](auto& one) { return one.get() == entity && one->hp < 100; };  // so no sure deletion
        all_.erase(std::remove_if(all_.begin(), all_.end(), isIt), all_.end());
    }
    void clear() { all_.clear(); }
    void withFirst(const std::function<void(Entity*)>& visit) { visit(all_.front().get()); }
    Entity& named(const std::string& name) { return named_[name]; }
    void forget(const std::string& name) { named_.erase(name); }
    Entity& enlist() { return row_.emplace_back(); }

private:
    std::vector<std::unique_ptr<Entity>> all_;
    std::map<std::string, Entity> named_;
    std::vector<Entity> row_;
};
}  // namespace api
