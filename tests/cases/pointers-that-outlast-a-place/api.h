#pragma once
#include <algorithm>
#include <functional>
#include <map>
#include <optional>
#include <vector>

namespace api {

struct Item {
    explicit Item(int value) : value(value) {}
    ~Item() { value = -1; }
    int value;
};

class Bag {
public:
    void add(Item* item) { items_.push_back(item); }
    void clear() { items_.clear(); }
    int sum() const {
        int total = 0;
        for (const Item* item : items_) total += item->value;
        return total;
    }

private:
    std::vector<Item*> items_;
};

struct Pack {
    void addRight(Item* item) { right.add(item); }
    const Bag& rightBag() const { return right; }
    Bag left, right;
    Item* badge = nullptr;
};

class Shelf {
public:
    void setSpares(const std::vector<Bag>& bags) { spares_ = bags; }
    const Bag& spare() const { return spares_.front(); }
    std::vector<Pack> packs;
    std::map<int, Bag> numbered;
    std::optional<Bag> loose;

private:
    std::vector<Bag> spares_;
};

struct Segment {
    Item from{1}, to{2};
};

class Ends {
public:
    void add(Segment* segment) {
        ends_.push_back(&segment->from);
        ends_.push_back(&segment->to);
    }
    void remove(Item* end) { ends_.erase(std::remove(ends_.begin(), ends_.end(), end), ends_.end()); }
    void removeByIndex(Item* end) {
        for (std::size_t i = ends_.size(); i-- > 0;) {
            if (ends_[i] == end) ends_.erase(ends_.begin() + static_cast<std::ptrdiff_t>(i));
        }
    }
    int last() const { return ends_.back()->value; }

private:
    std::vector<Item*> ends_;
};

class Queue {
public:
    void addSoon(Item* item) {
        jobs_.push_back([this, item] { live_.push_back(item); });
    }
    void addNow(Item* item) { live_.push_back(item); }
    void clear() { live_.clear(); }
    void run() {
        for (auto& job : jobs_) job();
        jobs_.clear();
    }
    int last() const { return live_.back()->value; }

private:
    std::vector<std::function<void()>> jobs_;
    std::vector<Item*> live_;
};

}  // namespace api
