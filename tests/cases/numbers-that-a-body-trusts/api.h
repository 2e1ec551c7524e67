// Subscripts, iterators, keys and divisors that the bodies do not test, or only assert.
#pragma once
#include <cassert>
#include <cstdint>
#include <iterator>
#include <list>
#include <map>
#include <stack>
#include <string>
#include <vector>
namespace api {
class Flags {
public:
    void set(int bit) { words_[bit / 32] |= 1U << (bit & 31); }
    bool has(unsigned bit) const { return (words_[bit >> 5] >> (bit % 32) & 1U) != 0; }
    std::uint32_t word(int index) const { return words_[index % 2]; }

private:
    std::uint32_t words_[2] = {};
};

class Canvas {
public:
    void fill(int left, int top, int width, int height) {
        for (int y = top; y < top + height; ++y) {
            for (int x = left; x < left + width; ++x) plot(x, y);
        }
    }
    int sum(std::size_t count) const {
        int total = 0;
        for (std::size_t i = 0; i < count; ++i) total += pixels_[i % pixels_.size()];
        return total;
    }
    int sumOfFirst(int count) const {
        int total = 0;
        for (int i = count - 1; i >= 0; --i) total += pixels_[i];
        return total;
    }

private:
    void plot(int x, int y) { pixels_[y * width_ + x] = 1; }
    int width_ = 4;
    std::vector<int> pixels_ = std::vector<int>(12);
};

class Deck {
public:
    void insert(int index, int card) { cards_.insert(cards_.begin() + index, card); }
    void remove(int index) { cards_.erase(cards_.begin() + index); }
    int cyclic(int index) const { return cards_[index % cards_.size()]; }
    int draw() {
        const int card = cards_.back();
        cards_.pop_back();
        return card;
    }
    int drawOrNone() { return cards_.empty() ? -1 : draw(); }
    void select(int index) { selected_ = index; }
    int selected() const { return cards_[selected_]; }
    int played(int index) const { return *std::next(played_.begin(), index); }
    void undo() { history_.pop(); }
    int perPlayer(int players) const { return static_cast<int>(cards_.size()) / players; }

private:
    std::vector<int> cards_;
    std::list<int> played_{7, 8};
    std::stack<int> history_;
    int selected_ = 0;
};

struct Cell {
    int x = 0, y = 0;
    int& operator[](int axis) { return (&x)[axis]; }
};
class Chart {
public:
    int at(const Cell& cell) const { return heights_[cell.y * 2 + cell.x]; }
    int raw(unsigned index) const {
        assert(index < count_ && "in range");
        return data_[index];
    }
    int depth(const std::string& name) const { return depths_.find(name)->second; }

private:
    int heights_[4] = {1, 2, 3, 4};
    const int* data_ = heights_;
    unsigned count_ = 3;
    std::map<std::string, int> depths_{{"bay", 9}};
};
inline int wrap(int value, int period) { return value % period; }
}  // namespace api
