// Where one version of Lua raises, counts or collects in a way of its own.
#pragma once
#include <cstdint>
#include <functional>
#include <stdexcept>
#include <string>
#include <vector>
namespace api {
inline int run(const std::function<int()>& f) { return f(); }
// Returns the exception that it was handling all along.
inline std::string whileHandling(const std::function<void()>& f) {
    try {
        try { throw std::runtime_error("no file"); } catch (const std::exception&) { f(); throw; }
    } catch (const std::exception& error) { return error.what(); }
}
inline void* handle(int n) { return reinterpret_cast<void*>(static_cast<std::uintptr_t>(n * 0x9E3779B97F4A7C15ULL)); }

inline bool refuseGrowth = false, refuseText = false;
struct Guard { inline static int held = 0; Guard() { ++held; } ~Guard() { --held; refuseGrowth = false; } };
template <class T> using V = std::vector<T>;
inline void visit(const std::function<V<V<V<V<V<V<int>>>>>>()>& f) { Guard guard; refuseGrowth = true; f(); }
struct Large { char bytes[5000]; };

struct Lock {
    Lock() { ++held; }
    Lock(const Lock&) = delete;
    ~Lock() { --held; }
    static inline int held = 0;
};
inline Lock& sharedLock() { static Lock lock; return lock; }
struct Door { void use(Lock* lock) { lock_ = lock; } private: Lock* lock_ = nullptr; };
struct Point { int x = 0; };

struct Item {
    inline static int live = 0, peak = 0;
    std::string name;
    Item() { if (++live > peak) peak = live; }
    Item(const Item&) = delete;
    ~Item() { --live; }
};
}  // namespace api
