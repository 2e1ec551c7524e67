// A raw pointer to an enable_shared_from_this object can be followed safely.
#pragma once
#include <functional>
#include <memory>
#include <string>
namespace api {
struct Node : std::enable_shared_from_this<Node> {
    void spawn() { child = std::make_shared<Node>(); }
    Node* find() { return child.get(); }
    void clear() { child.reset(); }
    int hp = 7;

private:
    std::shared_ptr<Node> child;
};
struct Shape : std::enable_shared_from_this<Shape> {
    virtual ~Shape() = default;
    virtual int sides() const = 0;
};
class Drawing {
public:
    void draw() { shape_ = std::make_shared<Square>(); }
    const Shape& shape() const { return *shape_; }
    void visit(const std::function<void(Shape*)>& visitor) { visitor(shape_.get()); }
    Node unshared;

private:
    struct Square : Shape {
        int sides() const override { return 4; }
    };
    std::shared_ptr<Shape> shape_;
};
}  // namespace api
