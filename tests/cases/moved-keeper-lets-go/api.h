// What a moved object kept is freed once that object is gone. Its virtual destructor can report that.
#pragma once
#include <memory>
#include <vector>
namespace api {
inline int textures = 0;
struct Texture {
    Texture() { ++textures; }
    Texture(const Texture&) = delete;
    ~Texture() { --textures; }
};
struct Entity {
    virtual ~Entity() = default;
    void setTexture(Texture* value) { texture = value; }
    Texture* texture = nullptr;
};
inline int seenByDestructor = 0;
struct Sprite : Entity {
    explicit Sprite(int frame, int frames = 8) : frame(frame), frames(frames) {}
    ~Sprite() override { seenByDestructor = textures; }
    int frame, frames;
};
class World {
public:
    void adopt(std::unique_ptr<Entity> entity) { all_.push_back(std::move(entity)); }
    Entity* last() { return all_.back().get(); }
    std::unique_ptr<Entity> takeLast() {
        auto entity = std::move(all_.back());
        all_.pop_back();
        return entity;
    }
    void clear() { all_.clear(); }

private:
    std::vector<std::unique_ptr<Entity>> all_;
};
}  // namespace api
