// C++ calls a script, which calls C++, which throws: the outer C++ wants its own exception back.
#pragma once
#include <functional>
#include <stdexcept>
namespace api {
struct DiskFull : std::runtime_error {
    explicit DiskFull(int missing) : std::runtime_error("disk full"), missing(missing) {}
    int missing;
};
inline void save() { throw DiskFull(40); }
inline int attempt(const std::function<void()>& job) {
    try { job(); } catch (const DiskFull& full) { return full.missing; }
    return 0;
}
inline void emit(const std::function<void()>& slot) { slot(); }
inline void throwNumber() { throw 7; }
inline int catchNumber(const std::function<void()>& job) {
    try { job(); } catch (int number) { return number; }
    return 0;
}
// Its destructor expects a Lua error, and any other type would end the process.
inline bool guarded(const std::function<void()>& job) {
    struct Guard {
        const std::function<void()>& job;
        bool& caught;
        ~Guard() { try { job(); } catch (const std::runtime_error&) { caught = true; } }
    };
    bool caught = false;
    { Guard guard{job, caught}; }
    return caught;
}
}  // namespace api
