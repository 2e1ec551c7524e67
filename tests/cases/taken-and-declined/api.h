// Owners of raw pointers that hand an object out again, or do not take it.
#pragma once
#include <algorithm>
#include <functional>
#include <map>
#include <stdexcept>
#include <string>
#include <vector>
namespace api {
struct Gear {
    Gear() { ++live; }
    Gear(const Gear&) = delete;
    ~Gear() { --live; }
    static inline int live = 0;
    int level = 1;
};
inline int liveGear() { return Gear::live; }

class Bag {
public:
    Bag() = default;
    Bag(const Bag&) = delete;
    ~Bag() {
        for (Gear* gear : all_) delete gear;
    }
    bool add(Gear* gear) {
        if (all_.size() >= 3) return false;
        all_.push_back(gear);
        return true;
    }
    void insist(Gear* gear) {
        if (all_.size() >= 3) throw std::length_error("the bag is full");
        all_.push_back(gear);
    }
    void addAndTell(Gear* gear, const std::function<void()>& listener) {
        all_.push_back(gear);
        listener();
    }
    void clear() {
        for (Gear* gear : all_) delete gear;
        all_.clear();
    }
    Gear* take(int index) {
        Gear* gear = all_[index];
        all_.erase(all_.begin() + index);
        return gear;
    }
    Gear* acquire() {
        if (all_.empty()) return new Gear();
        Gear* gear = all_.back();
        all_.pop_back();
        return gear;
    }
    Gear* takeUnlessLast(int index) {
        Gear* gear = all_[index];
        if (all_.size() > 1) all_.erase(all_.begin() + index);
        return gear;
    }

private:
    std::vector<Gear*> all_;
};

class Rack {
public:
    Rack() = default;
    Rack(const Rack&) = delete;
    ~Rack() {
        for (Gear* gear : slots_) delete gear;
        for (const auto& entry : named_) delete entry.second;
    }
    Gear* swap(int slot, Gear* gear) {
        Gear* old = slots_[slot];
        slots_[slot] = gear;
        return old;
    }
    void make(const std::string& name) { named_.emplace(name, new Gear()); }
    Gear* find(const std::string& name) const { return named_.at(name); }
    Gear* extract(const std::string& name) {
        const auto found = named_.find(name);
        if (found == named_.end()) return nullptr;
        Gear* gear = found->second;
        named_.erase(found);
        return gear;
    }

private:
    Gear* slots_[2] = {};
    std::map<std::string, Gear*> named_;
};

class Node {
public:
    Node() = default;
    Node(const Node&) = delete;
    ~Node() {
        for (Node* child : children_) delete child;
    }
    void addChild(Node* child) {
        child->parent_ = this;
        children_.push_back(child);
    }
    void addHidden(Node* child) { children_.push_back(child); }
    void removeChild(Node* child) {
        children_.erase(std::remove(children_.begin(), children_.end(), child), children_.end());
        child->parent_ = nullptr;
    }
    void removeFromParent() {
        if (parent_ != nullptr) parent_->removeChild(this);
    }
    Gear gear;

private:
    std::vector<Node*> children_;
    Node* parent_ = nullptr;
};

/// What it is given or makes lies two levels deep.
class Shelves {
public:
    Shelves() = default;
    Shelves(const Shelves&) = delete;
    ~Shelves() {
        for (const auto& row : rows_) {
            for (Gear* gear : row) delete gear;
        }
    }
    void put(int row, Gear* gear) { rows_[row].push_back(gear); }
    Gear* first(int row) {
        if (rows_[row].empty()) rows_[row].push_back(new Gear());
        return rows_[row][0];
    }

private:
    std::vector<std::vector<Gear*>> rows_{2};
};

/// What it hands out is still known by its number.
class Depot {
public:
    Depot() = default;
    Depot(const Depot&) = delete;
    ~Depot() {
        for (Gear* gear : spare_) delete gear;
    }
    void stock(int number) {
        Gear* gear = new Gear();
        spare_.push_back(gear);
        byNumber_[number] = gear;
    }
    Gear* lend() {
        Gear* gear = spare_.back();
        spare_.pop_back();
        return gear;
    }
    int levelOf(int number) const { return byNumber_.at(number)->level; }
    void scrap(int number) { delete byNumber_.at(number); }

private:
    std::vector<Gear*> spare_;
    std::map<int, Gear*> byNumber_;
};
}  // namespace api
