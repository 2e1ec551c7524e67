// Two modules, `core` and `extra`, each bind a part of this.
#pragma once
#include <functional>
#include <memory>
#include <string>
#include <utility>

namespace core {
struct Named {
    virtual ~Named() = default;
    std::string name = "node";
};
struct Node {
    virtual ~Node() = default;
    int depth() const { return 1; }
    int secret() const { return 2; }
};
struct Point {
    int x = 1;
};
inline Node* same(Node* node) { return node; }
inline int limit = 3;
}  // namespace core

namespace extra {
struct Button : core::Named, core::Node {
    void onClick(std::function<void()> handler) { handler_ = std::move(handler); }

private:
    std::function<void()> handler_;
};
inline core::Point origin() { return {}; }
inline int xOf(const core::Point& point) { return point.x; }
inline void sink(std::unique_ptr<core::Point> /*point*/) {}
}  // namespace extra
