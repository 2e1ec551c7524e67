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
struct Link {
    Node* node = nullptr;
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
struct Route {
    explicit Route(const core::Link& first) : link(first) {}
    int depth() const { return link.node->depth(); }
    core::Link link;
};
inline core::Point origin() { return {}; }
inline int xOf(const core::Point& point) { return point.x; }
inline void sink(std::unique_ptr<core::Point> /*point*/) {}
}  // namespace extra
