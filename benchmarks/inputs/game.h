// A scene as games write it, bound with no rule.
#pragma once

#include <functional>
#include <unordered_map>
#include <unordered_set>
#include <vector>

namespace game {

inline int alive = 0;

struct Texture {
    Texture() : pixels(256) { ++alive; }
    Texture(const Texture&) = delete;
    Texture& operator=(const Texture&) = delete;
    ~Texture() { --alive; }

    std::vector<int> pixels;
};

class Sprite {
public:
    Sprite() { ++alive; }
    Sprite(const Sprite&) = delete;
    Sprite& operator=(const Sprite&) = delete;
    virtual ~Sprite() { --alive; }

    void setTexture(Texture* texture) { texture_ = texture; }
    void attach(Sprite* child) {
        children_.insert(child);
        child->parent_ = this;
    }
    void detach(Sprite* child) {
        children_.erase(child);
        child->parent_ = nullptr;
    }
    void onTouch(std::function<void()> listener) { listener_ = std::move(listener); }
    void touch() const { listener_(); }

    int touches = 0;

private:
    Texture* texture_ = nullptr;
    Sprite* parent_ = nullptr;
    std::unordered_set<Sprite*> children_;
    std::function<void()> listener_;
};

/// It deletes its sprites. Like Sprite's, each of its methods takes constant time.
class World {
public:
    World() = default;
    World(const World&) = delete;
    World& operator=(const World&) = delete;
    ~World() {
        for (Sprite* sprite : sprites_) delete sprite;
    }

    void adopt(Sprite* sprite) { sprites_.insert(sprite); }
    void destroy(Sprite* sprite) {
        sprites_.erase(sprite);
        delete sprite;
    }
    void setTile(int cell, Texture* texture) { tiles_[cell] = texture; }

private:
    std::unordered_set<Sprite*> sprites_;
    std::unordered_map<int, Texture*> tiles_;
};

/// Copying one costs C++ next to nothing.
class Atlas {
public:
    Atlas() = default;
    Atlas(const Atlas&) = default;

    void add(Texture* texture) { textures_.push_back(texture); }

private:
    std::vector<Texture*> textures_;
};

}  // namespace game
