// Objects that are reached indirectly: through a repeated base, a reference, a smart pointer or a copy.
#pragma once
#include <functional>
#include <memory>
#include <optional>
#include <set>
#include <string>
#include <vector>
namespace api {
struct Part { virtual ~Part() = default; int id = 0; };
struct Left : Part { Left() { id = 1; } };
struct Right : Part { Right() { id = 2; } };
struct Both : Left, Right {};
inline Part* leftOf(Both& both) { return static_cast<Left*>(&both); }
inline Part* rightOf(Both& both) { return static_cast<Right*>(&both); }
inline Part* ofUnbound(bool left) {
    static struct : Left, Right {} both;
    return left ? static_cast<Part*>(static_cast<Left*>(&both)) : static_cast<Right*>(&both);
}

struct Leaf { int n = 1; std::string text = std::string(40, 'x'); };
inline int peek(const std::unique_ptr<Leaf>& leaf) { return leaf ? leaf->n : -1; }
struct Alias { explicit Alias(Leaf& leaf) : n(leaf.n), leaf(leaf) {} int& n; Leaf& leaf; };
struct Shelf {
    std::optional<std::reference_wrapper<Leaf>> own() { return leaf; }
    void add(std::vector<std::reference_wrapper<Leaf>> more) { others = more; }
    int first() const { return others[0].get().n; }
private:
    Leaf leaf;
    std::vector<std::reference_wrapper<Leaf>> others;
};
inline const Leaf& orElse(const Leaf& fallback = Leaf()) { return fallback; }
struct Order { std::unique_ptr<Leaf> leaf; int count = 0; };
inline int place(Order order) { return order.count + peek(order.leaf); }
struct Ranking { explicit Ranking(bool) {} bool operator()(int a, int b) const { return a < b; } };
inline void rank(const std::set<int, Ranking>&) {}
inline void rankBy(const std::set<int, bool (*)(int, int)>&) {}

struct Keeper {
    void setLeaf(Leaf* given = nullptr) { leaf = given; }
    Keeper clone() const { return *this; }
    int read() const { return leaf->n; }
private:
    Leaf* leaf = nullptr;
};

struct Knows : std::enable_shared_from_this<Knows> { long shares() { return weak_from_this().use_count(); } };
struct Home { std::shared_ptr<Knows> shared; };
inline long moveThenShare(std::unique_ptr<Knows> knows) { return std::shared_ptr<Knows>(std::move(knows))->shares(); }
}  // namespace api
