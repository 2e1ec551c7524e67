// Valid C++ whose names or corners could stop the run or break the build.
#pragma once
#include <memory>
#include <string>
#include <utility>
#include <vector>

// One namespace is enough for a clash: its names land beside the global ones.
struct Clock { int hour = 1; };
namespace net {
struct Clock { int skew = 2; };
}  // namespace net

// Dropping the outermost namespace must not make valid C++ clash.
namespace audio {
struct Device {
    int rate = 48000;
};
inline int latency() { return 5; }
}  // namespace audio
namespace video {
struct Device {
    int width = 640;
};
}  // namespace video

// An inherited constructor keeps the access that it has in the base.
namespace api {
class Shape {
protected:
    Shape() {}

public:
    explicit Shape(int corners) : corners(corners) {}
    int corners = 0;
};
struct Polygon : Shape {
    using Shape::Shape;
    Polygon(int convex, int concave) : Shape(convex + concave) {}
};
}  // namespace api

// A field or variable of type T&& reads like one of type T&.
namespace api {
struct Parcel { std::string label = "a label long enough to live on the heap"; };
inline Parcel stored;
inline Parcel&& outgoing = std::move(stored);
struct Courier { Parcel&& load = std::move(stored); };
}  // namespace api

// Identifiers outside ASCII give code that compiles and stubs that parse.
namespace api {
struct 玩家 {
    int hp = 3;
};
enum class Farbe { Grün, Rot };
}  // namespace api

// The error for this clash offers `skip`, so skipping the enumerator must end it.
struct Layer { int depth = 1; };
namespace api {
enum Target { Screen, Layer };
}  // namespace api

// C lets a tag and a variable have one name, as in `struct timezone` and `timezone`.
namespace api {
struct settings { virtual ~settings() = default; int volume = 3; };
inline struct settings settings;
inline int version() { return 1; }
}  // namespace api


// The qualified name of this list holds the letters "set", but it is no set.
namespace assets {
template <class T>
struct List {
    auto begin() { return items.begin(); }
    auto end() { return items.end(); }
    auto begin() const { return items.begin(); }
    auto end() const { return items.end(); }
    void push_back(T item) { items.push_back(std::move(item)); }
    std::vector<T> items;
};
}  // namespace assets

namespace api {
struct Item {
    int weight = 3;
};
inline assets::List<std::unique_ptr<Item>> load() {
    assets::List<std::unique_ptr<Item>> list;
    list.push_back(std::make_unique<Item>());
    return list;
}
}  // namespace api

namespace left {
template <class T> struct Box { T value{}; };
using Crate = Box<int>;
enum Side { Near, Port };
struct Gear { struct Tooth { int size = 1; }; };
inline int speed() { return 1; }
template <class T> T pick(T value) { return value; }
}  // namespace left
namespace right {
using Crate = left::Box<bool>;
enum Bank { Far, Port };
struct Gear { struct Tooth { int size = 2; }; };
inline int speed = 2;
inline int pick() { return 7; }
struct Engine { struct part { int count = 8; } part; };
struct Maß { int größe(int mal) const { return 2 * mal; } };
inline int zählen() { return 3; }
}  // namespace right

// The store can be instantiated only on the way to its owner.
namespace nest {
template <class Owner> struct Store { typename Owner::Id last{}; };
template <class T> struct Vault {
    using Id = T;
    Store<Vault> store;
};
using IntVault = Vault<int>;
}  // namespace nest
