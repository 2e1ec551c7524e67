// Callbacks that change the container which their caller is walking.
#pragma once
#include <algorithm>
#include <functional>
#include <list>
#include <map>
#include <memory>
#include <string>
#include <vector>
namespace api {
class World;
struct Entity {
    virtual ~Entity() = default;
    virtual void think() {}
    void leave();

private:
    friend class World;
    World* world_ = nullptr;
};
using Visit = std::function<void(Entity*)>;

class World {
public:
    void add(Entity* entity) { entity->world_ = this; all_.push_back(entity); }
    void remove(Entity* entity) { all_.erase(std::remove(all_.begin(), all_.end(), entity), all_.end()); }
    int count() const { return static_cast<int>(all_.size()); }
    void update() { for (Entity* entity : all_) entity->think(); }
    void forEach(Visit visit) const { std::for_each(all_.begin(), all_.end(), visit); }
    void byIndex(Visit visit) { for (std::size_t i = 0; i < all_.size(); ++i) visit(all_[i]); }
    void thenCall(Visit visit, std::function<void()> last) { forEach(visit); last(); }

private:
    std::vector<Entity*> all_;
};
inline void Entity::leave() { if (world_) world_->remove(this); }

class Game {
public:
    World& world() { return *world_; }
    void tick(Visit visit) { world_->forEach(visit); }

private:
    std::unique_ptr<World> world_ = std::make_unique<World>();
};

struct Item {
    void use(std::function<void()> during) { during(); ++uses; }
    int uses = 0;
};
class Bag {
public:
    Item* put(std::unique_ptr<Item> item) { return items_.emplace_back(std::move(item)).get(); }
    void refill(std::unique_ptr<Item> item) { items_.clear(); items_.push_back(std::move(item)); }
    void each(std::function<void()> visit) { for (auto& item : items_) item->use(visit); }

private:
    std::vector<std::unique_ptr<Item>> items_;
};

class Guarded {
public:
    void add(int value) { if (busy_) pending_.push_back(value); else all_.push_back(value); }
    int each(std::function<void(int)> visit) {
        busy_ = true;
        for (int value : all_) visit(value);
        busy_ = false;
        all_.insert(all_.end(), pending_.begin(), pending_.end());
        pending_.clear();
        return static_cast<int>(all_.size());
    }

private:
    std::vector<int> all_, pending_;
    bool busy_ = false;
};

struct Open {
    void eachNumber(std::function<void(int)> visit) { for (int one : numbers) visit(one); }
    void eachLink(std::function<void(int)> visit) { for (int one : links) visit(one); }
    void eachName(std::function<void(std::string)> visit) { for (auto& one : names) visit(one.first); }
    void link(int value) { links.push_back(value); }
    void unlink(int value) { links.remove(value); }
    std::vector<int> numbers{1, 2, 3};
    std::list<int> links{1};
    std::map<std::string, int> names{{"a", 1}};
};

inline std::vector<std::function<void()>> listeners;
inline void listen(std::function<void()> listener) { listeners.push_back(std::move(listener)); }
inline void fire() { for (auto& listener : listeners) listener(); }
inline void forget() { listeners.clear(); }
}  // namespace api
