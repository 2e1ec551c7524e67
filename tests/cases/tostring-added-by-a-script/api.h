#pragma once
namespace api {
struct Vec2 {
    float x = 1, y = 2;
};
struct Money {
    virtual ~Money() = default;
    int operator+(int more) const { return cents + more; }
    int cents = 5;
};
struct Coin : Money {};
struct Note : Money {
    int operator-(int) const { return -1; }
};
struct Purse {
    Vec2 place;
};
}  // namespace api
