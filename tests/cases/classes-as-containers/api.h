// `for`, `#` and indexing; implicit conversions; templates, and a user's own containers.
#pragma once
#include <genbindings/annotate.h>

#include <map>
#include <ostream>
#include <string>
#include <vector>
namespace api {
struct Cell { int n = 0; };
template <class T> class Stack {
    std::vector<T> items_;
public:
    void push(const T& item) { items_.push_back(item); }
    void clear() { items_ = {}; items_.shrink_to_fit(); }
    int size() const { return static_cast<int>(items_.size()); }
    T& operator[](int i) { return items_[static_cast<std::size_t>(i)]; }
    const T& operator[](int i) const { return items_[static_cast<std::size_t>(i)]; }
    T sum() const { T all{}; for (const T& item : items_) all = all + item; return all; }
};
using Numbers = Stack<int>;
inline Stack<Cell> cells() { Stack<Cell> s; s.push({1}); return s; }

class Scores {
    std::map<std::string, int> all_{{"a", 1}};
public:
    auto begin() const { return all_.begin(); }
    auto end() const { return all_.end(); }
    std::size_t size() const { return all_.size(); }
    int& operator[](const std::string& name) { return all_[name]; }
    int operator[](const std::string& name) const { auto found = all_.find(name); return found == end() ? -1 : found->second; }
};
struct Row { std::vector<double> v{1.5, 2.5}; std::vector<double>::iterator begin() { return v.begin(); } std::vector<double>::iterator end() { return v.end(); } };

class Text {
public:
    Text(const char* s) : value(s) {}
    Text(int n) : value("#" + std::to_string(n)) {}
    explicit Text(bool) {}
    std::string value;
};
inline std::string show(const Text& t) { return t.value; }
inline std::string pick(const Text&) { return "Text"; }
inline std::string pick(double) { return "double"; }

template <class T> struct GB_SEQUENCE List { std::vector<T> v; void pushBack(T t) { v.push_back(t); } auto begin() const { return v.begin(); } auto end() const { return v.end(); } };
template <class K, class V> struct Dict : std::map<K, V> {};
inline Dict<int, List<int>> keep(const Dict<int, List<int>>& d) { return d; }
template <class T> struct GB_INSTANCE("Box", float) Box { T value = T(2); };
template <class T> GB_INSTANCE("larger", int) T max(T a, T b) { return a < b ? b : a; }
struct Ordered { int n; Ordered(int v) : n(v) {} bool operator>(const Ordered& o) const { return n > o.n; } Ordered& operator+=(int k) { n += k; return *this; } };
template <class T> struct Pair { T a, b; };
template <class T> Pair<T> operator+(const Pair<T>& l, const Pair<T>& r) { return {l.a + r.a, l.b + r.b}; }
template <class T> Pair<T> operator*(T k, const Pair<T>& p) { return {k * p.a, k * p.b}; }
template <class T> bool operator==(const Pair<T>& l, const Pair<T>& r) { return l.a == r.a && l.b == r.b; }
template <class T> std::ostream& operator<<(std::ostream& out, const Pair<T>& p) { return out << p.a << "," << p.b; }
using Ints = Pair<int>;
struct Tag { int id = 4; };
template <class Stream> Stream& operator<<(Stream& out, const Tag& tag) { out << "#" << tag.id; return out; }
struct Truthy { operator bool() const { return true; } };
}  // namespace api
