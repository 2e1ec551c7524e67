// What a scripter needs at a breakpoint, or in a console.
#pragma once
#include <functional>
#include <map>
#include <memory>
#include <stdexcept>
#include <string>
#include <vector>
namespace api {
enum class State { Idle, Walk, Dead, Gone = Dead };
struct Vec2 {
    float x = 1.5f, y = 2;
};
struct Node {
    virtual ~Node() = default;
    void attach(Node* child) { children_.push_back(child); }
    void onTick(std::function<void()> listener) { listener_ = std::move(listener); }
    std::string name = "root";
    State state = State::Walk;
    Vec2 position;

private:
    std::vector<Node*> children_;
    std::function<void()> listener_;
};

struct Sprite {
    Vec2 size;
    float alpha = 0.1f;
    State state = State::Idle;
    int frames[2] = {3, 4};
    const char* label = reinterpret_cast<const char*>(8);
    Node* owners[1] = {reinterpret_cast<Node*>(8)};
};
struct Direction {
    float x = 2;
    Direction getHalf() const { return {x / 2}; }
};
struct Link {
    virtual ~Link() = default;
    int getBroken() const { throw std::runtime_error("no luck"); }
    Link* next = nullptr;
    std::map<State, std::vector<State>> moves{{State::Walk, {State::Idle, State::Dead}}};
};
struct Ticket {
    int seat = 7;
    Node* holder = nullptr;
};
struct Scene {
    Node root;
};
inline Node* focused = nullptr;
inline void focus(Node* node) { focused = node; }
inline void consume(std::unique_ptr<Node>) {}

struct Shape {
    virtual ~Shape() = default;
    virtual int width() const { return width_; }
    void setWidth(int width) { width_ = width; }
    int depth() const { return 9; }
    void setDepth(int) {}
    int getSides() const { return 4; }

private:
    int width_ = 1;
};
struct Wide : Shape {
    int width() const override { return 2 * Shape::width(); }
};
}  // namespace api
