// What callbacks and overrides hand back, and how long it lasts.
#pragma once
#include <functional>
#include <memory>
#include <string>
#include <tuple>
#include <vector>
namespace api {
struct Leaf { int n = 1; std::string text = std::string(40, 'x'); };
inline int sum(const std::function<std::tuple<int, int>(int&)>& f) {
    int extra = 0;
    const auto [a, b] = f(extra);
    return a + b + extra;
}
inline void lend(const std::function<void(const std::vector<std::unique_ptr<Leaf>>&)>& f) {
    std::vector<std::unique_ptr<Leaf>> leaves;
    leaves.push_back(std::make_unique<Leaf>());
    f(leaves);
}
inline std::function<Leaf*()> source() { return [leaf = std::make_shared<Leaf>()] { return leaf.get(); }; }

struct Named {
    virtual ~Named() = default;
    virtual const std::string& name() const = 0;
    virtual const char* tag() const = 0;
};
inline std::string join(const Named& a, const Named& b, const std::function<void()>& between) {
    const std::string& first = a.name();
    const char* tag = a.tag();
    const std::string second = b.name() + b.tag();
    between();
    return first + tag + second;
}
}  // namespace api
