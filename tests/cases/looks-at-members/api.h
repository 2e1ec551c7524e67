// What generated code learns from a look at a member: whether an index is valid, and whether an element has left.
#pragma once
#include <algorithm>
#include <functional>
#include <list>
#include <set>
#include <vector>

namespace api {

class Grid {
public:
    Grid(int width, int height) : width_(width), cells_(static_cast<std::size_t>(width * height)) {}
    int& operator[](int fromOne) { return cells_[fromOne - 1]; }
    int size() const { return static_cast<int>(cells_.size()); }
    int at(int x, int y) const { return cells_[y * width_ + x]; }
    int fromEnd(std::size_t back) const { return cells_[cells_.size() - 1 - back]; }

private:
    int width_;
    std::vector<int> cells_;
};

class Node {
public:
    static inline int alive = 0;
    Node() { ++alive; }
    Node(const Node&) = delete;
    ~Node() { --alive; }

    void add(Node* child) {
        children_.push_back(child);
        child->parent_ = this;
    }
    void remove(Node* child) {
        const int index = indexOf(child);
        if (index < 0 || child->pinned) return;
        children_.erase(children_.begin() + index);
        child->parent_ = nullptr;
    }
    void removeFromParent() {
        if (parent_ != nullptr) parent_->remove(this);
    }
    void watch(Node* other) {
        watchers_.insert(other);
        other->watched_ = this;
    }
    void stopWatching() {
        if (watched_ != nullptr) watched_->watchers_.erase(this);
    }
    int visit(const std::function<void(Node*)>& visitor) {
        int sum = 0;
        for (Node* child : std::vector<Node*>(children_)) {
            visitor(child);
            sum += child->weight;
        }
        return sum;
    }
    int weigh() const {
        int sum = parent_ != nullptr ? parent_->weight : 0;
        for (const Node* child : children_) sum += child->weight;
        return sum;
    }

    bool pinned = false;
    int weight = 1;

private:
    int indexOf(const Node* child) const {
        for (std::size_t i = 0; i < children_.size(); ++i) {
            if (children_[i] == child) return static_cast<int>(i);
        }
        return -1;
    }

    Node* parent_ = nullptr;
    Node* watched_ = nullptr;
    std::vector<Node*> children_;
    std::set<Node*> watchers_;
};

struct Unit {
    int id = 0;
};
struct Army {
    std::list<Unit> units;
    void replace(int position);  // in a source that the generator does not read
};

inline Node& stage() {
    static Node node;
    return node;
}

}  // namespace api
