// Shared, unique and intrusive pointers of an engine's own, deleters, and results that a function frees.
#pragma once
#include <cstdlib>
#include <cstring>
#include <functional>
#include <map>
#include <memory>
#include <string>
#include <utility>
#include <vector>
namespace api {
inline int alive = 0;
struct Shape {
    Shape() { ++alive; }
    Shape(const Shape&) = delete;
    virtual ~Shape() { --alive; }
    virtual int sides() const { return 0; }
};
struct Square : Shape {
    int sides() const override { return 4; }
    int size = 2;
};

template <class T>
class Shared {
public:
    Shared() = default;
    explicit Shared(T* object) : held_(object) {}
    template <class U, class = std::enable_if_t<std::is_convertible_v<U*, T*>>>
    Shared(const Shared<U>& other) : held_(other.held_) {}
    T* operator->() const { return held_.get(); }
    explicit operator bool() const { return held_ != nullptr; }
    long use_count() const { return held_.use_count(); }

private:
    template <class>
    friend class Shared;
    std::shared_ptr<T> held_;
};
template <class T>
class Own {
public:
    Own() = default;
    explicit Own(T* object) : object_(object) {}
    Own(Own&& other) noexcept : object_(other.Detach()) {}
    template <class U, class = std::enable_if_t<std::is_convertible_v<U*, T*>>>
    Own(Own<U>&& other) : object_(other.Detach()) {}
    Own& operator=(Own&& other) noexcept {
        std::swap(object_, other.object_);
        return *this;
    }
    ~Own() { delete object_; }
    T* Ptr() const { return object_; }
    T* operator->() const { return object_; }
    T* Detach() { return std::exchange(object_, nullptr); }

private:
    T* object_ = nullptr;
};
inline Shared<Square> sharedSquare() { return Shared<Square>(new Square); }
inline Own<Square> ownSquare() { return Own<Square>(new Square); }
inline int sizeOf(Shared<Square> square) { return square ? square->size : -1; }
inline int peek(const Own<Shape>& shape) { return shape->sides(); }
inline int eat(Own<Shape> shape, int) { return shape->sides(); }
inline int eatTwo(Own<Shape>, Own<Shape>) { return 2; }
inline int eatStandard(std::unique_ptr<Shape> shape) { return shape->sides(); }
inline int through(const std::function<Shared<Shape>(Shared<Square>)>& visit) { return visit(sharedSquare())->sides(); }
struct Scene {
    void add(Shared<Shape> shape) { shapes.push_back(std::move(shape)); }
    void take(Own<Shape> shape) { owned.push_back(std::move(shape)); }
    void dropOwned() { owned.clear(); }
    int sides() const { return shapes.at(0)->sides(); }
    std::vector<Shared<Shape>> shapes;
    std::map<std::string, Shared<Shape>> named;
    std::vector<Own<Shape>> owned;
    Own<Shape> best;
};

struct Counted {
    Counted() { ++alive; }
    Counted(const Counted&) = delete;
    virtual ~Counted() { --alive; }
    void grab() { ++count_; }
    void drop() {
        if (--count_ == 0) delete this;
    }
    int references() const { return count_; }

private:
    int count_ = 0;
};
// Its constructor takes over a reference.
template <class T>
class Adopting {
public:
    Adopting() = default;
    explicit Adopting(T* object) : object_(object) {}
    Adopting(const Adopting& other) : object_(other.object_) {
        if (object_) object_->grab();
    }
    Adopting& operator=(const Adopting&) = delete;
    ~Adopting() {
        if (object_) object_->drop();
    }
    T* get() const { return object_; }

private:
    T* object_ = nullptr;
};
inline int referencesIn(const Adopting<Counted>& counted) { return counted.get()->references(); }

// No rule says that this one counts.
struct Mesh {
    Mesh() { ++alive; }
    Mesh(const Mesh&) = delete;
    ~Mesh() { --alive; }
    int uses = 0;
};
class MeshPtr {
public:
    MeshPtr(Mesh* mesh = nullptr) : mesh_(mesh) {
        if (mesh_) ++mesh_->uses;
    }
    MeshPtr(const MeshPtr& other) : MeshPtr(other.mesh_) {}
    MeshPtr& operator=(MeshPtr other) {
        std::swap(mesh_, other.mesh_);
        return *this;
    }
    ~MeshPtr() {
        if (mesh_ && --mesh_->uses == 0) delete mesh_;
    }
    Mesh* operator->() const { return mesh_; }

private:
    Mesh* mesh_;
};
struct Model {
    MeshPtr mesh;
    Mesh inner;
};

struct Pool {
    int* returned = nullptr;
    void operator()(Shape* shape) const {
        ++*returned;
        delete shape;
    }
};
inline int returned = 0;
inline std::unique_ptr<Square, Pool> pooled() { return {new Square, Pool{&returned}}; }
inline void giveBack(std::unique_ptr<Shape, Pool>) {}
using Closing = std::unique_ptr<Shape, void (*)(Shape*)>;
inline Closing closing() { return {new Square, [](Shape* shape) { ++returned, delete shape; }}; }
inline int lookAt(const Closing& shape) { return shape->sides(); }
inline void close(Closing) {}

inline std::shared_ptr<int> sharedNumber(bool any) { return any ? std::make_shared<int>(7) : nullptr; }
inline std::string joined(std::unique_ptr<std::string> text, Own<int> number) {
    return *text + std::to_string(*number.Ptr());
}
struct Settings {
    std::unique_ptr<double> scale;
    std::vector<std::unique_ptr<int>> levels;
};

class Font {
public:
    static Font* load() { return new Font; }
    static void unload(Font* font) { font->destroy(); }
    void destroy() { delete this; }
    int size = 12;

private:
    Font() { ++alive; }
    ~Font() { --alive; }
};
inline Font* makeFont() { return Font::load(); }
struct Block {
    int bytes;
};
inline Block* makeBlock() { return static_cast<Block*>(std::calloc(1, sizeof(Block))); }
inline void keepBlock(std::unique_ptr<Block>) {}
inline const char* copyText(const char* text) { return text ? strdup(text) : nullptr; }
inline int* makeNumbers() { return static_cast<int*>(std::calloc(3, sizeof(int))); }
}  // namespace api
