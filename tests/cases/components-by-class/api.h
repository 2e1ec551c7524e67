// Components are reached through templates, and their storage moves.
#pragma once
#include <algorithm>
#include <cassert>
#include <map>
#include <memory>
#include <string>
#include <tuple>
#include <utility>
#include <vector>

#include "genbindings/annotate.h"
namespace api {
struct Health {
    int points = 100;
};
struct Position {
    float x = 0, y = 0;
};
struct Secret {
    int code = 7;
};
class World {
public:
    int create() { return ++last_; }
    template <class C> C* find(int entity) {
        for (auto& [owner, component] : pool<C>())
            if (owner == entity) return &component;
        return nullptr;
    }
    template <class C> bool has(int entity) { return find<C>(entity) != nullptr; }
    template <class C> void add(int entity, const C& component) { pool<C>().emplace_back(entity, component); }
    template <class C> void remove(int entity) {
        auto& all = pool<C>();
        all.erase(std::remove_if(all.begin(), all.end(), [&](auto& row) { return row.first == entity; }), all.end());
    }
    int pointsOf(int entity) { return find<Health>(entity)->points; }

private:
    template <class C> using Pool = std::vector<std::pair<int, C>>;
    template <class C> Pool<C>& pool() { return std::get<Pool<C>>(pools_); }
    std::tuple<Pool<Health>, Pool<Position>> pools_;
    int last_ = 0;
};

struct Target {
    std::string name = "a name that is long enough to live on the heap";
};
struct GB_COMPONENT Aim {
    Position from;
    std::vector<int> shots;
    Target* target = nullptr;
};
enum class Entity : unsigned {};

// Its functions assert what they need, and its types depend on its argument.
template <class Id>
class BasicRegistry {
    struct Traits { using Type = Id; };
    using id_type = typename Traits::Type;
    template <class C> using Pool = std::vector<std::pair<Id, C>>;

public:
    Id create() { return static_cast<Id>(++count_); }
    bool valid(id_type id) const { return static_cast<unsigned>(id) <= count_; }
    template <class... Cs> bool all_of(id_type id) const { return ((indexOf<Cs>(id) < pool<Cs>().size()) && ...); }
    template <class C> C& get(id_type id) {
        assert(all_of<C>(id));
        return pool<C>()[indexOf<C>(id)].second;
    }
    template <class C, class... Args> decltype(auto) emplace(id_type id, Args&&... args) {
        assert(valid(id) && !all_of<C>(id));
        return (pool<C>().emplace_back(id, C{std::forward<Args>(args)...}).second);
    }
    template <class C> void erase(id_type id) {
        std::swap(pool<C>().at(indexOf<C>(id)), pool<C>().back());
        pool<C>().pop_back();
    }
    template <class C> static int sizeOf() { return sizeof(C); }

private:
    template <class C> Pool<C>& pool() const { return std::get<Pool<C>>(*pools_); }
    template <class C> std::size_t indexOf(Id id) const {
        auto& all = pool<C>();
        return std::find_if(all.begin(), all.end(), [&](auto& row) { return row.first == id; }) - all.begin();
    }
    std::shared_ptr<std::tuple<Pool<Health>, Pool<Aim>>> pools_ = std::make_shared<std::tuple<Pool<Health>, Pool<Aim>>>();
    unsigned count_ = 0;
};
using Registry = BasicRegistry<Entity>;

struct Table {
    std::map<std::string, Health> rows;
    void put(const std::string& name) { rows[name]; }
    void drop(const std::string& name) { rows.erase(name); }
};
template <class C> GB_COMPONENT_FUNCTION C* lookUp(Table& table, std::string name) {
    const auto row = table.rows.find(name);
    return row == table.rows.end() ? nullptr : &row->second;
}
}  // namespace api
