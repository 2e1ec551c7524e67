#pragma once

#include <string>

namespace api {

struct Shape {
    virtual ~Shape() = default;
    int sides = 0;
    std::string label = std::string(1000, 'x');
};
struct Square : Shape {};
struct Color {
    int red = 0;
};

struct Canvas {
    std::string draw(Shape&) { return "shape"; }
    std::string draw(const Shape&) { return "const shape"; }
    std::string draw(Square*) { return "square"; }
    std::string draw(const Color&) { return "color"; }
    std::string draw(const Color&, int) { return "color twice"; }
    const Shape& frozen() const { return frozen_; }

private:
    Shape frozen_;
};

struct Token {
    ~Token() {}
};

}  // namespace api
