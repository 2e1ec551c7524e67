// Atomics, durations, bits, results, packed arrays, and classes that derive from standard ones.
#pragma once
#include <atomic>
#include <bitset>
#include <chrono>
#include <cstdint>
#include <functional>
#include <map>
#include <memory>
#include <optional>
#include <string>
#include <system_error>
#include <variant>
#include <vector>
namespace api {
struct Item {
    int id = 1;
};

inline std::atomic<bool> ready{false};
struct Download {
    std::atomic<int> percent{30};
    std::atomic<Item*> item{nullptr};
    std::atomic<unsigned> counters[2] = {};
    volatile int status = 2;
    const std::atomic<int>& progress() const { return percent; }
};
inline int load(const std::atomic<int>& value) { return value; }
inline void bump(std::atomic<int>& value) { ++value; }

inline long long millisecondsIn(std::chrono::milliseconds time) { return time.count(); }
inline std::chrono::microseconds frameTime() { return std::chrono::microseconds(12500); }
inline const char* unitOf(std::chrono::seconds) { return "seconds"; }
inline const char* unitOf(std::chrono::nanoseconds) { return "nanoseconds"; }
struct Timer {
    std::chrono::duration<float> left{0.5F};
    std::vector<std::chrono::minutes> laps;
    std::optional<std::chrono::hours> limit;
};

inline std::variant<std::monostate, int, std::string> setting(int which) {
    if (which == 1) return 5;
    return std::monostate{};
}
inline bool isUnset(const std::variant<std::monostate, int>& value) { return value.index() == 0; }

struct Flags {
    std::bitset<8> low{5};
    std::bitset<64> full;
    std::bitset<70> wide;
    std::bitset<8>::reference bit(int index) { return low[index & 7]; }
};
struct Mask {
    std::vector<bool>::reference operator[](int index) { return bits_[index]; }
    int size() const { return 3; }

private:
    std::vector<bool> bits_{false, true, false};
};

template <class T, class E>
class Result {
public:
    Result(T value) : state_(std::in_place_index<0>, std::move(value)) {}
    Result(int, E error) : state_(std::in_place_index<1>, std::move(error)) {}
    bool has_value() const { return state_.index() == 0; }
    const T& value() const { return std::get<0>(state_); }
    const E& error() const { return std::get<1>(state_); }

private:
    std::variant<T, E> state_;
};
template <class E>
class Result<void, E> {
public:
    E problem{};
    explicit operator bool() const { return !problem; }
    E error() const { return problem; }
};
inline Result<int, std::string> half(int value) {
    if (value % 2) return {0, "odd"};
    return value / 2;
}
inline Result<std::unique_ptr<Item>, Item> forge(bool works, int& tries) {
    ++tries;
    if (works) return std::make_unique<Item>();
    return {0, Item{7}};
}
inline Result<void, std::error_code> save(bool works) {
    return {works ? std::error_code() : std::make_error_code(std::errc::invalid_argument)};
}

#pragma pack(push, 1)
struct Stamp {
    uint64_t ticks = 5;
};
struct Packet {
    char kind = 1;
    Stamp stamp;
    uint32_t length = 7;
    uint16_t ports[2] = {1, 2};
    float grid[2][2] = {};
    Item items[2];
};
#pragma pack(pop)
struct __attribute__((packed)) Record {
    char tag = 1;
    double weight = 1.5;
    int32_t marks[2] = {3, 4};
};
inline double weigh(Record record) { return record.weight + record.marks[0]; }

class Text : public std::string {
public:
    using std::string::string;
    Text(const std::string& other) : std::string(other) {}
    bool blank() const { return empty(); }
};
struct Name : std::string {
    using std::string::string;
};
struct Lines : std::vector<Text> {};
struct Bag : std::vector<Item> {
    void grow() { resize(size() + 100); }
};
struct Scores : std::map<std::string, int> {
    int best = 9;
};
inline int width(const Text& text) { return int(text.size()); }
inline int nameWidth(const Name& name) { return int(name.size()); }
inline int plainWidth(const std::string& text) { return int(text.size()); }
inline int countItems(const std::vector<Item>& items) { return int(items.size()); }
inline int countLines(const Lines& lines) { return int(lines.size()); }
inline Text title() { return "menu"; }
inline Lines credits() {
    Lines lines;
    lines.push_back("x");
    return lines;
}
}  // namespace api
