// A subscript is checked for the calls that get there, also where the body tests its index on one side.
#pragma once
#include <array>
#include <set>
#include <vector>
namespace api {
enum class Layer { Ground, Sky };

class Squares {
public:
    int at(int index) const { return cached_ ? cache_[index] : index * index; }
    int unlessEmpty(int index) const {
        if (cache_.empty()) return -1;
        return cache_[index];
    }
    int byGetter(int index) const {
        if (!isCached()) return -1;
        return lookUp(index);
    }
    bool isSet(int index) const { return cached_ && cache_[index] != 0; }
    int onceCached(int index) {
        turnOn();
        return cached_ ? pair_[index] : 0;
    }
    int afterTurningOn(int index, Squares& other) {
        other.cached_ = true;
        return cached_ ? pair_[index] : 0;
    }
    void fill() {
        cache_ = {0, 1, 4};
        turnOn();
    }
    bool isCached() const { return cached_; }

private:
    void turnOn() { cached_ = true; }
    int lookUp(int index) const { return cache_[index]; }
    bool cached_ = false;
    std::vector<int> cache_;
    std::array<int, 2> pair_{5, 6};
};

class Tiles {
public:
    int pick(int index, bool high = true) const { return high ? sky_[index] : ground_[index]; }
    int in(int index, Layer layer = Layer::Ground) const { return layer == Layer::Sky ? sky_[index] : ground_[index]; }
    int shown(int index) const { return layer_ == Layer::Sky ? sky_[index] : ground_[index]; }
    int chosen(int index, int kind) const {
        switch (kind) {
            case 0: return ground_[index];
            case 1: return sky_[index];
            default: return index;
        }
    }
    int cyclic(int step) const { return none_.empty() ? -1 : none_[step % none_.size()]; }
    void show(Layer layer) { layer_ = layer; }
    void paint(int x, int y) {
        show(Layer::Sky);
        sky_[y * width_ + x] = 0;
    }

    int belowCount(int index) const { return index >= count_ ? -1 : ground_[index]; }
    int notNegative(int index) const {
        if (index < 0) return -1;
        return ground_[index];
    }
    int inside(int x, int y) const { return x >= width_ || y >= 2 ? -1 : sky_[y * width_ + x]; }
    int ifThere(int index) const { return has(index) ? ground_[index] : -1; }
    int ifOpen(int index) const { return isOpen(index) ? ground_[index] : -1; }
    int ofLayer(Layer layer) const { return none_[toIndex(layer)]; }
    int notNone(int index) const { return index == -1 ? 0 : ground_[index]; }
    int next(int index) const { return notNegative(index + 1); }
    int tested(int index) const { return index < 0 || !has(index) ? -1 : ground_[index]; }
    int listed(int index) const { return index < 0 || open_.count(index) == 0 ? -1 : ground_[index]; }
    int grown(int index) {
        if (index < 0) return -1;
        while (static_cast<int>(sky_.size()) <= index) sky_.push_back(0);
        return sky_[index];
    }

private:
    static std::size_t toIndex(Layer layer) { return static_cast<std::size_t>(layer); }
    bool isOpen(int index) const { return index < count_ && open_.count(index) != 0; }
    bool has(int index) const { return index < count_; }
    std::vector<int> ground_{1, 2};
    std::vector<int> sky_{7, 8, 9, 10};
    std::vector<int> none_;
    std::set<int> open_{1};
    Layer layer_ = Layer::Ground;
    int count_ = 2;
    int width_ = 2;
};
}  // namespace api
