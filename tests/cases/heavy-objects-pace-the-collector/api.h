// Lua sees 100 bytes of each Image, and so is in no hurry to free them.
#pragma once
#include <genbindings/annotate.h>

#include <array>
#include <deque>
#include <map>
#include <memory>
#include <optional>
#include <string>
#include <vector>
namespace api {
inline int alive = 0;
class Image {
public:
    Image(int width, int height) : pixels_(width * height) { ++alive; }
    Image(const Image&) = delete;
    ~Image() { --alive; }

private:
    std::vector<int> pixels_;
};

// Each of these holds about 1 MB too.
struct Counted {
    Counted() { ++alive; }
    Counted(const Counted&) { ++alive; }
    ~Counted() { --alive; }
};
class Grid : Counted {
    std::vector<std::vector<char>> rows_{1024, std::vector<char>(1024)};
};
class Layered : Counted {
    struct Layer {
        Layer() : bytes(1 << 19, 'x') {}
        std::string bytes;
    };
    std::optional<Layer> top_{std::in_place};
    std::map<int, std::unique_ptr<Layer>> below_;

public:
    Layered() { below_[0] = std::make_unique<Layer>(); }
};
struct Thumbnail : Image {
    Thumbnail() : Image(512, 512) {}
};
struct Channels : Counted {
    std::array<std::deque<int>, 2> sides{std::deque<int>(1 << 17), std::deque<int>(1 << 17)};
};
struct Samples : Counted, std::vector<float> {
    Samples() : vector(1 << 18) {}
};
class Canvas : Counted {
public:
    void setSide(int side) { pixels_.resize(side * side); }

private:
    std::vector<int> pixels_;
};
class Blob : Counted {
public:
    std::size_t byteSize() const { return 1 << 20; }
    std::size_t byteSize(int count) const { return count * byteSize(); }
};
class Sound : Counted {
public:
    GB_OBJECT_SIZE int bytes() { return loaded_ << 20; }
    void load() { loaded_ = 1; }

private:
    int loaded_ = 0;
};
struct Album {
    Blob cover;
};
/// It lies on the heap, since C++ can take it over.
class Chunk : Counted {
public:
    char first() const { return blocks_[0]; }

private:
    std::array<char, 1 << 20> blocks_{};
};
inline void unload(std::unique_ptr<Chunk>) {}
inline Grid gridByValue() { return {}; }
inline std::unique_ptr<Layered> uniqueLayers() { return std::make_unique<Layered>(); }
inline std::shared_ptr<Thumbnail> sharedThumbnail() { return std::make_shared<Thumbnail>(); }

// Weighing these must compile, and end.
class Tree {
public:
    Tree() = default;
    explicit Tree(int depth) {
        for (int i = 0; depth > 0 && i < 2; ++i) branches_.push_back(std::make_unique<Tree>(depth - 1));
    }

private:
    std::vector<std::unique_ptr<Tree>> branches_;
    std::vector<bool> flags_;
};
struct Secret;
class Hidden {
    Hidden();
    ~Hidden();
    std::vector<Secret> secrets_;
    std::unique_ptr<Secret> secret_;
};
}  // namespace api
