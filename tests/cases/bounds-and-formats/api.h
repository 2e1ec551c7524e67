// Indices, keys, lengths, formats and enums that C++ trusts. Functions without a body here are in api.cpp.
#pragma once
#include <genbindings/annotate.h>

#include <array>
#include <cstdio>
#include <cstring>
#include <map>
#include <string>
#include <unordered_map>
#include <vector>
namespace api {
struct Point {
    int x = 1;
};
enum Corner { Left, Right, Corners };
class Board {
public:
    int cell(int index) const { return cells_[index]; }
    int corner(Corner which) const { return corners_[which]; }
    void setRow(std::size_t index, int value) { rows_[index] = value; }
    int row(short index = 1) const { return rows_[index]; }
    void addRow() { rows_.push_back(9); }
    char letter(unsigned index) const { return name_[index]; }
    int tile(int x, int y) const { return tiles_[y][x]; }
    int score(int index) const { return state_.scores[index]; }
    int checked(int index) const { return index >= 0 && index < 3 ? cells_[index] : -1; }
    void grow(std::size_t index) {
        if (index >= rows_.size()) rows_.resize(index + 1);
        rows_[index] = 1;
    }

private:
    std::array<int, 3> cells_{1, 2, 3};
    int corners_[Corners] = {4, 5};
    std::vector<int> rows_{6, 7};
    std::string name_ = "ab";
    std::vector<std::vector<int>> tiles_{{1}, {2, 3}};
    struct State {
        std::vector<int> scores{8, 9};
    } state_;
};
struct Chess : Board {};
template <class T>
class Row {
public:
    T& operator[](int index) { return items_[index]; }

private:
    std::vector<T> items_{1, 2};
};
using Numbers = Row<int>;

class Prebuilt {
public:
    int GetCount() const;
    int& operator[](unsigned index);

private:
    int items_[2] = {1, 2};
};
struct Vector {
    static constexpr int length() { return 2; }
    float& operator[](int index) { return (&x)[index]; }
    float x = 1, y = 2;
};
class Sparse {
public:
    int size() const { return static_cast<int>(values_.size()); }
    int& operator[](int id) { return values_[id]; }

private:
    std::unordered_map<int, int> values_;
};
class Places {
public:
    Point& operator[](const std::string& name);
    bool contains(const std::string& name) const;
    int size() const;

private:
    std::map<std::string, Point> near_, far_;
};

inline std::string head(const char* text, int count) { return std::string(text, count); }
inline bool alike(const char* a, const char* b, std::size_t n) { return std::memcmp(a, b, n) == 0; }
inline int total(const Point* points, int n) {
    int sum = 0;
    for (int i = 0; i < n; ++i) sum += points[i].x;
    return sum;
}
inline int repeated(const char* text, int length) { return static_cast<int>(std::strlen(text)) * length; }
int parse(const char* xml, std::size_t nBytes = static_cast<std::size_t>(-1));
int send(const char* data, int size);
int outline(const Point* vertices, int count);
int loadFont(const char* path, int size);
int stock(const Point* point, int count);
int pad(const char* text, GB_UNBOUNDED int length);

inline std::string say(const char* message) {
    char line[64];
    std::snprintf(line, sizeof line, message, 0);
    return line;
}

enum class Step { Back = -1, Stay, Forth, Last = Forth };
enum class Gapped { One = 1, Four = 4 };
enum class GB_OPEN_ENUM Marked { A, B };
enum class Listed { A, B };
enum class Mask { None, First, Second };
Mask& operator|=(Mask& a, Mask b);
enum class Generic { None, First, Second };
template <class E, class = std::enable_if_t<std::is_same_v<E, Generic>>>
E operator|(E a, E b);
inline int numbers(Step, Gapped, Marked, Listed, Mask, Generic) { return 1; }
inline int steps(const std::vector<Step>& all) { return static_cast<int>(all.size()); }
inline int which(Step) { return 1; }
inline int which(double) { return 2; }
}  // namespace api
