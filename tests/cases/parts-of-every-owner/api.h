// A part's handle is still that part, or raises. Parts that were not touched keep working.
#pragma once
#include <algorithm>
#include <deque>
#include <functional>
#include <list>
#include <map>
#include <memory>
#include <optional>
#include <string>
#include <unordered_map>
#include <variant>
#include <vector>
namespace api {
struct Item {
    std::string name;
    int count = 0;
};
struct Spot {
    int x = 0;
};
// Each takes the address of the last one that was freed.
struct Entity {
    explicit Entity(int number = 0) : id(number) {}
    static void* operator new(std::size_t size) { return spare().empty() ? ::operator new(size) : take(); }
    static void operator delete(void* memory) { spare().push_back(memory); }

    int id;
    int hp = 10;
    Spot spot;
    Item& give(const std::string& name) { return items_.emplace_back(Item{name}); }
    void drop() { items_.clear(); }

private:
    static std::vector<void*>& spare() {
        static auto& blocks = *new std::vector<void*>();
        return blocks;
    }
    static void* take() {
        void* memory = spare().back();
        spare().pop_back();
        return memory;
    }
    std::vector<Item> items_;
};

class Crowd {
public:
    Entity* spawn(int id) { return all_.emplace_back(std::make_unique<Entity>(id)).get(); }
    void spawnQuietly(int id) { all_.push_back(std::make_unique<Entity>(id)); }
    Entity* find(int id) {
        for (auto& one : all_) {
            if (one->id == id) return one.get();
        }
        return nullptr;
    }
    void remove(int id) {
        all_.erase(std::find_if(all_.begin(), all_.end(), [&](auto& one) { return one->id == id; }));
    }
    void removeLast() { all_.pop_back(); }
    void reap() {
        all_.erase(std::remove_if(all_.begin(), all_.end(), [](auto& one) { return one->hp <= 0; }), all_.end());
    }
    void respawn(int id) {
        remove(id);
        spawnQuietly(-id);
    }
    void clear() { all_.clear(); }
    std::vector<Entity*> everyone() const {
        std::vector<Entity*> found;
        for (auto& one : all_) found.push_back(one.get());
        return found;
    }
    const std::vector<std::unique_ptr<Entity>>& all() const { return all_; }
    void reapWith(const std::function<void()>& after) {
        reap();
        after();
    }
    void each(const std::function<void(Entity*)>& visit) {
        for (auto& one : all_) visit(one.get());
    }
    Entity* enlist(std::unique_ptr<Entity> entity) {
        Entity* added = entity.get();
        all_.push_back(std::move(entity));
        return byId_[added->id] = added;
    }
    Entity* lookUp(int id) { return byId_.at(id); }
    void keepLiving() {
        std::vector<std::unique_ptr<Entity>> living;
        for (auto& one : all_) {
            if (one->hp > 0) living.push_back(std::move(one));
        }
        all_ = std::move(living);
    }

private:
    std::vector<std::unique_ptr<Entity>> all_;
    std::map<int, Entity*> byId_;
};
inline Entity* leaderOf(Crowd& crowd) { return crowd.find(1); }
inline void purge(Crowd& crowd) { crowd.reap(); }

class Registry {
public:
    Entity* spawn(int id) { return (byId_[id] = std::make_unique<Entity>(id)).get(); }
    void spawnQuietly(int id) { byId_.emplace(id, std::make_unique<Entity>(id)); }
    Entity* find(int id) { return byId_.at(id).get(); }
    void remove(int id) { byId_.erase(id); }
    void reap() {
        for (auto at = byId_.begin(); at != byId_.end();) at = at->second->hp <= 0 ? byId_.erase(at) : std::next(at);
    }
    void clear() { byId_.clear(); }

private:
    std::unordered_map<int, std::unique_ptr<Entity>> byId_;
};

class Queue {
public:
    Entity* spawn(int id) { return &all_.emplace_back(id); }
    void spawnQuietly(int id) { all_.emplace_back(id); }
    Entity* find(int id) {
        return &*std::find_if(all_.begin(), all_.end(), [&](auto& one) { return one.id == id; });
    }
    void remove(int id) {
        all_.remove_if([&](auto& one) { return one.id == id; });
    }
    void reap() {
        all_.remove_if([](auto& one) { return one.hp <= 0; });
    }
    void clear() { all_.clear(); }

private:
    std::list<Entity> all_;
};

class Pen {
public:
    Pen() = default;
    Pen(const Pen&) = delete;
    ~Pen() {
        for (Entity* one : all_) delete one;
    }
    Entity* spawn(int id) {
        all_.push_back(new Entity(id));
        return all_.back();
    }
    void spawnQuietly(int id) { spawn(id); }
    Entity* find(int id) {
        return *std::find_if(all_.begin(), all_.end(), [&](Entity* one) { return one->id == id; });
    }
    void remove(int id) {
        find(id)->hp = 0;
        reap();
    }
    void reap() {
        for (auto at = all_.begin(); at != all_.end();) {
            if ((*at)->hp > 0) {
                ++at;
                continue;
            }
            delete *at;
            at = all_.erase(at);
        }
    }
    void clear() {
        for (Entity* one : all_) delete one;
        all_.clear();
    }

private:
    std::vector<Entity*> all_;
};

class Line {
public:
    Item& join(const std::string& name) { return waiting_.emplace_back(Item{name}); }
    Item& jump(const std::string& name) { return waiting_.emplace_front(Item{name}); }
    void serve() { waiting_.pop_front(); }

private:
    std::deque<Item> waiting_;
};

class Board {
public:
    auto begin() { return rows_.begin(); }
    auto end() { return rows_.end(); }
    int corner() const { return rows_.back().back(); }
    void dropRow() { rows_.erase(rows_.begin()); }

private:
    std::vector<std::vector<int>> rows_{{1}, {2}};
};

class Cursor {
public:
    explicit Cursor(const Item* at) : at_(at) {}
    std::string name() const { return at_->name; }
    Cursor next() const { return Cursor(at_ + 1); }

private:
    const Item* at_;
};

class Bag {
public:
    Item& add(const std::string& name) { return items_.emplace_back(Item{name}); }
    void addFirst(const std::string& name) { items_.insert(items_.begin(), Item{name}); }
    void removeLast() { items_.pop_back(); }
    void sort() {
        std::sort(items_.begin(), items_.end(), [](auto& left, auto& right) { return left.name < right.name; });
    }
    Item& operator[](int index) { return items_[index]; }
    int size() const { return static_cast<int>(items_.size()); }
    Cursor cursor() const { return Cursor(items_.data()); }

private:
    std::vector<Item> items_;
};

class Hero {
public:
    Bag left, right;

    Entity* pet() { return pet_.get(); }
    void newPet() {
        pet_.reset();
        pet_ = std::make_unique<Entity>(2);
    }
    Entity& mount() {
        if (!mount_) mount_ = std::make_unique<Entity>(3);
        return *mount_;
    }
    Item& badge(const std::string& name) { return badges_[name]; }
    void loseBadge(const std::string& name) { badges_.erase(name); }
    std::vector<int>& scores(int level) { return scores_[level]; }
    void forgetScores(int level) { scores_.erase(level); }
    Item& firstLeft() { return left[0]; }
    void sortLeft() { left.sort(); }
    Item& hidden(const std::string& name) { return impl_->secrets.emplace_back(Item{name}); }
    void forget() { impl_->secrets.clear(); }
    Entity& hire(int id) { return staff_.all.emplace_back(id); }
    void fireFirst() { staff_.all.pop_front(); }

private:
    struct Staff {
        std::list<Entity> all;
    } staff_;
    struct Impl {
        std::vector<Item> secrets;
    };
    std::unique_ptr<Entity> pet_ = std::make_unique<Entity>(1), mount_;
    std::map<std::string, Item> badges_;
    std::map<int, std::vector<int>> scores_;
    std::unique_ptr<Impl> impl_ = std::make_unique<Impl>();
};

inline std::map<int, std::unique_ptr<Entity>> wild;
inline Entity* release(int id) { return (wild[id] = std::make_unique<Entity>(id)).get(); }
inline void hunt(int id) { wild.erase(id); }

// Only member types say what these point into.
struct Shelf {
    std::vector<Item> items{{"book"}};
    Cursor start() const;
};
Item* topOf(Shelf& shelf);

/// Filling an empty pointer frees nothing.
class Atlas {
public:
    Item* load(const std::string& name) {
        Entry& entry = entries_[name];
        if (!entry.item) entry.item = std::make_unique<Item>();
        return entry.item.get();
    }
    void reload(const std::string& name) { entries_[name].item = std::make_unique<Item>(); }

private:
    struct Entry {
        std::unique_ptr<Item> item;
    };
    std::map<std::string, Entry> entries_;
};

/// A deleted pointer stays in its slot.
class Pile {
public:
    Pile() = default;
    Pile(const Pile&) = delete;
    ~Pile() {
        while (count_ > 0) pop();
    }
    void push(Item* item) { items_[count_++] = item; }
    void pop() { delete items_[--count_]; }
    void blank(int index) {
        delete items_[index];
        items_[index] = nullptr;
    }

private:
    Item* items_[8] = {};
    int count_ = 0;
};

class Dense {
public:
    Item& at(int index) { return items_[index]; }
    void remove(int index) {
        items_[index] = std::move(items_.back());
        items_.pop_back();
    }

private:
    std::vector<Item> items_{{"first"}, {"second"}, {"third"}};
};

class Hand {
public:
    Item& grab() { return held_.emplace<Item>(); }
    void drop() { held_ = 0; }

private:
    std::variant<int, Item> held_;
};

class Vault {
public:
    static Vault& only() {
        static Vault vault;
        return vault;
    }
    Item* put(int key) { return (stored_[key] = std::make_unique<Item>()).get(); }
    void remove(int key) { stored_.erase(key); }

private:
    std::map<int, std::unique_ptr<Item>> stored_;
};
inline Item* putInVault(int key) { return Vault::only().put(key); }
inline Vault* currentVault = nullptr;
inline void open(Vault* vault) { currentVault = vault; }
inline Item* putInCurrent(int key) { return currentVault->put(key); }
}  // namespace api
