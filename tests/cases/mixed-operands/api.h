// Values of one kind where another is expected: comparisons, enums, derived tables, ids and shared addresses.
#pragma once
#include <genbindings/annotate.h>
#include <string>
#include <variant>
namespace api {
struct Metres {
    float value = 2;
    bool operator<(float other) const { return value < other; }
    bool operator>(float other) const { return value > other; }
    bool operator<=(float other) const { return value <= other; }
    bool operator>=(float other) const { return value >= other; }
    operator std::string() const { return "m"; }
    explicit operator bool() const { return value != 0; }
};
enum class Layer { Ground = 1, Sky = 2 };
struct Layers { Layers(Layer layer) : bits(static_cast<int>(layer)) {} int bits; };
inline int mask(Layers layers) { return layers.bits; }
inline int which(const std::variant<int, std::string>& value) { return static_cast<int>(value.index()); }

struct GB_TABLE_CLASS Flat { float x = 0, y = 0; float sum() const { return x + y; } };
struct GB_TABLE_CLASS Deep : Flat { float z = 0; };
inline std::string kind(const Flat&) { return "flat"; }
inline std::string kind(const Deep&) { return "deep"; }
struct Spot {
    int at = 0;
    static int gap(const Spot& from) { return from.at; }
    static int gap(const Spot& from, const Spot& to) { return to.at - from.at; }
    static int depth() { return -1; }
    static int depth(const Spot& spot) { return spot.at; }
};

struct GB_HANDLE_CLASS Unit { int health() const { return 3; } };
struct GB_LIGHT_CLASS Inner { int value = 4; };
struct GB_LIGHT_CLASS Outer { Inner first; int other = 5; };
}  // namespace api
