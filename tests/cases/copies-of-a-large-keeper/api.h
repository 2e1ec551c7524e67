// Copies of an object that keeps many others share what they keep, and no script can tell.
#pragma once

#include <algorithm>
#include <map>
#include <memory>
#include <vector>

namespace api {

inline int alive = 0;

struct Item {
    explicit Item(int number) : value(number) { ++alive; }
    Item(const Item&) = delete;
    Item& operator=(const Item&) = delete;
    ~Item() { --alive; }
    int value;
};

class Bag {
public:
    Bag() = default;
    Bag(const Bag&) = default;
    Bag& operator=(const Bag&) = default;
    ~Bag() { sum(); }  // which needs the items

    void add(Item* item) { items_.push_back(item); }
    void drop(Item* item) { items_.erase(std::remove(items_.begin(), items_.end(), item), items_.end()); }
    void choose(Item* item) { chosen_ = item; }
    void label(const char* text) { labels_.push_back(text); }
    void link(Bag* bag) { links_.push_back(bag); }
    void take(const Bag& other) { *this = other; }
    int sum() const {
        int total = chosen_ != nullptr ? chosen_->value : 0;
        for (const Item* item : items_) total += item->value;
        for (const char* text : labels_) total += *text == 'x' ? 1 : 0;
        return total;
    }

private:
    std::vector<Item*> items_;
    std::vector<const char*> labels_;
    std::vector<Bag*> links_;
    Item* chosen_ = nullptr;
};

struct Shelf {
    Bag bag;
};

struct Drawer {
    int size = 0;
};

class Chest {
public:
    Drawer* renew(int key) { return (drawers_[key] = std::make_unique<Drawer>()).get(); }
    Drawer* at(int key) { return drawers_.at(key).get(); }

private:
    std::map<int, std::unique_ptr<Drawer>> drawers_;
};

}  // namespace api
