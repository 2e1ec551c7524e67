// The elements of a view are the elements themselves, also where their class is otherwise a plain table.
#pragma once
#include <functional>
#include <map>
#include <vector>

namespace api {

struct Point {
    int x = 0, y = 0;
    int sum() const { return x + y; }
    void flip() { x = -x; }
};
struct Box {
    Point corner;
    std::vector<int> tags;
};
struct Shape {
    std::vector<Point> points;
    std::map<int, Box> boxes;
    std::vector<Point> snapshot() const { return points; }
    Box box(int key) const { return boxes.at(key); }
    void clear() { points.clear(); }
};

inline int xOf(const Point& point) { return point.x; }
inline int edit(const std::function<void(std::vector<Point>&)>& body) {
    std::vector<Point> points(1);
    body(points);
    return points[0].x;
}
inline const Shape& constant() {
    static const Shape shape{{{1, 2}}, {}};
    return shape;
}

}  // namespace api
