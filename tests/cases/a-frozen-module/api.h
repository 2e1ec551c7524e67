// A mod that is given one object must not be able to change the API for every other script.
#pragma once
#include <vector>
namespace other {
struct Base {
    int id() const { return 7; }
};
}  // namespace other
namespace api {
struct Opaque;
struct World : other::Base {
    virtual ~World() = default;
    int step() { return ++frame; }
    int frame = 0;
    std::vector<int> scores{1};
    static inline int limit = 3;
    struct Cell {
        int kind() const { return 2; }
    };
};
struct Secret {
    int code() const { return 5; }
};
struct Spark {
    int heat() const { return 9; }
};
inline Secret secret() { return {}; }
inline Opaque* opaque() {
    static long anything;
    return reinterpret_cast<Opaque*>(&anything);
}
inline int version() { return 1; }
inline int volume = 1;
struct Source {};
namespace audio::mixer {
struct Voice : Source {};
inline int channels() { return 8; }
}  // namespace audio::mixer
}  // namespace api
