// A copy points to what its original points to, and a view stays a view inside a table.
#pragma once
#include <genbindings/annotate.h>
#include <functional>
#include <map>
#include <memory>
#include <string>
#include <vector>
namespace api {
struct Texture {
    inline static int live = 0;
    Texture() { ++live; }
    Texture(const Texture&) = delete;
    ~Texture() { --live; }
    void use(const std::function<void()>& f) { f(); name += "!"; }
    std::string name = std::string(40, 't');
};
struct Layer { Texture* texture = nullptr; int size() const { return static_cast<int>(texture->name.size()); } };
struct Sprite {
    Layer base;
    std::vector<Layer> layers;
    std::unique_ptr<Texture> own = std::make_unique<Texture>();
    void add(const Layer& layer) { layers.push_back(layer); }
    void setLayer(int i, const Layer& layer) { layers.at(i) = layer; }
};
struct Atlas {
    Layer pages[2];
    void setPage(int i, const Layer& page) { pages[i] = page; }
};

class World;
struct Entity { const World* world; int health() const; };
class World {
public:
    std::vector<int> healths{5};
    GB_VIEW Entity first() const { return {this}; }
    GB_VIEW std::vector<Entity> all() const { return {{this}, {this}}; }
    GB_VIEW std::map<std::string, std::vector<Entity>> teams() const { return {{"red", all()}}; }
    GB_VIEW std::pair<int, Entity> best() const { return {1, {this}}; }
};
class Snapshot { std::vector<int> healths_; const int* first_; public: explicit Snapshot(const Entity& entity) : healths_(entity.world->healths), first_(healths_.data()) {} int first() const { return *first_; } };
struct Label { const char* text = ""; Texture* texture = nullptr; };
inline std::string ask(const std::function<Label()>& make, const std::function<void()>& then) { const Label label = make(); then(); return label.text + label.texture->name; }
inline int Entity::health() const { return world->healths[0]; }
}  // namespace api
