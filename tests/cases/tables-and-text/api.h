// A table or string that C++ would see only a part of is refused, and no large argument is built on the C stack.
#pragma once
#include <array>
#include <map>
#include <memory>
#include <optional>
#include <string>
#include <variant>
#include <vector>
namespace api {
struct Node {
    int x = 0;
};
inline int count(const std::vector<int>& values) { return static_cast<int>(values.size()); }
inline int either(const std::vector<int>&) { return 1; }
inline int either(const std::map<int, int>&) { return 2; }
inline int entries(const std::map<std::string, int>& values) { return static_cast<int>(values.size()); }
inline int xOf(Node node) { return node.x; }
inline int nulls(const std::vector<Node*>& nodes, const std::vector<std::shared_ptr<Node>>& shares,
                 const std::vector<const char*>& texts, const std::vector<std::optional<int>>& numbers) {
    return !nodes[1] + !shares[0] + !texts[1] + !numbers[1];
}
inline bool firstIsNull(std::pair<Node*, int> pair) { return pair.first == nullptr; }
inline int which(std::variant<int, Node*> value) { return static_cast<int>(value.index()); }
inline int length(const char* text) { return static_cast<int>(std::string(text).size()); }
inline int wideLength(const wchar_t* text) { return static_cast<int>(std::wstring(text).size()); }

constexpr int kLarge = 2200000;  // of int, which is more than a stack holds
struct Sheet {
    int cells[kLarge] = {};
};
struct Map {
    int rows[1][kLarge] = {};
    std::optional<std::array<int, kLarge>> spare;
    int last() const { return rows[0][kLarge - 1] + spare->back(); }
};
inline int sheets(const std::vector<Sheet>& all) { return static_cast<int>(all.size()); }
}  // namespace api
