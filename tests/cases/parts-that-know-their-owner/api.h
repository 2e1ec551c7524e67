// A part's pointer to its owner keeps nothing, unless the part can leave and still have that pointer.
#pragma once
#include <algorithm>
#include <memory>
#include <vector>
namespace api {
class Widget {
public:
    Widget() { ++live; }
    Widget(const Widget&) = delete;
    ~Widget() { --live; }
    static int count() { return live; }

    Widget* add() { return attach(std::make_unique<Widget>()); }
    Widget* attach(std::unique_ptr<Widget> child) {
        child->parent_ = this;
        children_.push_back(std::move(child));
        return children_.back().get();
    }
    std::unique_ptr<Widget> detach(Widget* child) {
        const auto found = std::find_if(children_.begin(), children_.end(), [&](auto& one) { return one.get() == child; });
        if (found == children_.end()) return nullptr;
        std::unique_ptr<Widget> taken = std::move(*found);
        children_.erase(found);
        taken->parent_ = nullptr;
        return taken;
    }
    int depth() const { return parent_ != nullptr ? parent_->depth() + 1 : 0; }

private:
    static inline int live = 0;
    std::vector<std::unique_ptr<Widget>> children_;
    Widget* parent_ = nullptr;
};

class Ship;
class Pod {
public:
    int shipsFuel() const;

private:
    friend Ship;
    const Ship* ship_ = nullptr;
};
class Ship {
public:
    void dock(std::unique_ptr<Pod> pod) {
        pod->ship_ = this;
        pod_ = std::move(pod);
    }
    std::unique_ptr<Pod> launch(bool unties) {
        if (unties) pod_->ship_ = nullptr;
        return std::move(pod_);
    }
    std::vector<int> fuel{7};

private:
    std::unique_ptr<Pod> pod_;
};
inline int Pod::shipsFuel() const { return ship_->fuel[0]; }
}  // namespace api
