// Rules that say who owns, keeps and destroys an object.
#pragma once
#include <genbindings/annotate.h>

#include <algorithm>
#include <memory>
#include <string>
#include <vector>
namespace api {
struct Item {
    inline static int live = 0;
    Item() { ++live; }
    Item(const Item&) = delete;
    virtual ~Item() { --live; }
    std::string name = std::string(40, 'i');
};
GB_GIVES_OWNERSHIP inline Item* forge() { return new Item(); }
inline Item* loose() { return new Item(); }
inline void scrap(GB_DESTROYS Item* item) { delete item; }

class Bag {
    std::vector<std::unique_ptr<Item>> owned_;
    std::vector<Item*> seen_;
    const Item* slots_[2] = {};
    const Item* watched_ = nullptr;
public:
    void adopt(GB_TAKES_OWNERSHIP Item* item, int = 0) { owned_.emplace_back(item); }
    void adoptBoth(std::unique_ptr<Item> a, std::unique_ptr<Item> b) { adopt(a.release()); adopt(b.release()); }
    void add(Item* item) { seen_.push_back(item); }
    void addAll(const std::vector<Item*>& items) { for (Item* item : items) add(item); }
    void remove(GB_RELEASES Item* item) { seen_.erase(std::remove(seen_.begin(), seen_.end(), item), seen_.end()); }
    void clear() { seen_.clear(); }
    void inspect(Item*) {}
    void watch(GB_KEEP const Item& item) { watched_ = &item; }
    void setSlot(int slot, const Item* item) { slots_[slot] = item; }
};

struct Cursor { const std::string* text; int at; char get() const { return (*text)[static_cast<std::size_t>(at)]; } Cursor next() const { return {text, at + 1}; } };
struct Page { std::string text = std::string(40, 'p'); GB_VIEW Cursor start() const { return {&text, 0}; } };

class Counted {
    int count_ = 1;
protected:
    virtual ~Counted() { --live; }
public:
    inline static int live = 0;
    Counted() { ++live; }
    void grab() { ++count_; }
    void drop() { if (--count_ == 0) delete this; }
    int count() const { return count_; }
};
struct Mesh : Counted { int faces = 6; };
class Scene {
    Mesh* mesh_ = nullptr;
public:
    ~Scene() { show(nullptr); }
    void show(Mesh* mesh) { if (mesh) mesh->grab(); if (mesh_) mesh_->drop(); mesh_ = mesh; }
    Mesh* shown() { return mesh_; }
    static Mesh* load() { return new Mesh(); }
};

class Light {
    int count_ = 0;
public:
    inline static int live = 0;
    Light() { ++live; }
    ~Light() { --live; }
    GB_RETAIN void addRef() { ++count_; }
    GB_RELEASE void release() { if (--count_ == 0) delete this; }
};
}  // namespace api
