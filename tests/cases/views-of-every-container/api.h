// Every kind of container is a live view, and its elements stay right whatever happens to it.
#pragma once
#include <genbindings/annotate.h>

#include <algorithm>
#include <array>
#include <deque>
#include <forward_list>
#include <functional>
#include <list>
#include <map>
#include <memory>
#include <optional>
#include <set>
#include <string>
#include <unordered_map>
#include <variant>
#include <vector>
namespace api {
template <class T>
class Stack {
public:
    auto begin() { return items_.begin(); }
    auto end() { return items_.end(); }
    auto begin() const { return items_.begin(); }
    auto end() const { return items_.end(); }
    void pushBack(T item) { items_.push_back(item); }
    void popBack() { items_.pop_back(); }

private:
    std::vector<T> items_;
};
template <class K, class V>
class Dictionary {
public:
    auto begin() { return entries_.begin(); }
    auto end() { return entries_.end(); }
    auto begin() const { return entries_.begin(); }
    auto end() const { return entries_.end(); }
    int size() const { return static_cast<int>(entries_.size()); }
    void insert(K key, V value) { entries_[key] = value; }
    void erase(const K& key) { entries_.erase(key); }

private:
    std::map<K, V> entries_;
};

struct Point {
    int x = 0, y = 0;
};
struct Tag {
    static inline int alive = 0;
    explicit Tag(int number = 0) : id(number) { ++alive; }
    Tag(const Tag&) = delete;
    ~Tag() { --alive; }
    int id;
};
struct Cell {
    int value = 0;
};
struct Item {
    std::string name;
    Cell cell;
    std::vector<int> marks;
    Tag* tag = nullptr;
    void during(const std::function<void()>& body) { body(), name += "!"; }
};
struct Unique {
    explicit Unique(int number) : id(number) {}
    int id;

private:
    std::unique_ptr<Cell> cell_ = std::make_unique<Cell>();
};
struct Store {
    std::vector<Item> items;
    std::deque<Item> queue;
    std::list<Item> chain;
    std::forward_list<int> trail;
    std::array<Item, 3> slots;
    Cell cells[2];
    std::vector<bool> flags{true, false};
    std::vector<std::string> words;
    std::vector<std::vector<int>> grid{{1, 2}, {3}};
    int matrix[2][2] = {{1, 2}, {3, 4}};
    std::set<int> ids{5, 1, 3};
    std::map<std::string, Item> named;
    std::unordered_map<int, std::vector<int>> groups;
    std::multimap<int, int> edges{{1, 2}, {1, 3}};
    std::vector<Tag*> tags;
    std::vector<std::unique_ptr<Tag>> owned;
    std::vector<Unique> movable;
    std::list<std::unique_ptr<Tag>> linked;
    std::pair<int, std::vector<int>> both{1, {2}};
    std::optional<std::vector<int>> maybe;
    std::optional<Item> spare;
    std::variant<int, std::vector<int>, Item> either;
    std::vector<std::optional<int>> gaps{1, std::nullopt};
    const std::vector<int> fixed{7};
    std::vector<int> copied{1};
    GB_COPIED std::vector<int> marked;
    Stack<int> stack;
    Dictionary<std::string, Cell> dictionary;

    std::string names() const {
        std::string text;
        for (const Item& item : items) text += item.name;
        return text;
    }
    int tagSum() const {
        int sum = 0;
        for (const Tag* tag : tags) sum += tag != nullptr ? tag->id : 0;
        for (const Item& item : items) sum += item.tag != nullptr ? item.tag->id : 0;
        return sum;
    }
    // No body shows what this does.
    void secretly(int what);
};
inline void (*secrets[])(Store&) = {
    [](Store& store) { store.items.resize(500); },
    [](Store& store) { store.items.erase(store.items.begin()); },
    [](Store& store) { store.chain.pop_front(), store.chain.emplace_front(); },
    [](Store& store) { store.named.erase("a"); },
    [](Store& store) { store.owned.erase(store.owned.begin()); },
    [](Store& store) { store.either = 1, store.spare.reset(), store.grid.clear(); },
};
inline void Store::secretly(int what) { secrets[what](*this); }
inline std::vector<int> scores{1};
inline const Store& sealed() {
    static const Store store;
    return store;
}

inline std::string kind(const std::vector<int>&) { return "integers"; }
inline std::string kind(const std::vector<std::string>&) { return "strings"; }
inline std::string kind(const std::map<std::string, Item>&) { return "map"; }
inline int count(const std::vector<std::optional<int>>& values) { return static_cast<int>(values.size()); }
inline int cells(const std::vector<std::list<int>>& rows) { return static_cast<int>(rows.at(0).size() + rows.at(1).size()); }
inline void twice(std::vector<int>& values) {
    for (int& value : values) value *= 2;
}
struct Label {
    std::string name;
};
inline std::string edit(const std::function<void(std::vector<Label>&, Point&)>& body) {
    std::vector<Label> items(1);
    Point point{1, 2};
    body(items, point);
    return items.at(0).name + std::to_string(point.x) + std::to_string(point.y);
}
struct Snapshot {
    std::vector<int> values{1};
    std::vector<int>& get() { return values; }
};
inline int editCopy(const std::function<void(std::vector<int>&)>& body) {
    std::vector<int> values{1};
    body(values);
    return values.at(0);
}
inline int gather(const std::function<void(std::vector<Tag*>&)>& body, const std::function<void()>& after) {
    std::vector<Tag*> tags;
    body(tags);
    after();
    return tags.at(0)->id;
}
struct Filter {
    virtual ~Filter() = default;
    virtual void apply(std::map<std::string, int>&) {}
    int run() {
        std::map<std::string, int> values{{"a", 1}};
        apply(values);
        return values["a"];
    }
};
}  // namespace api
