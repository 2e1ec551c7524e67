// Standard types that are copied, nested and chosen among.
#pragma once
#include <array>
#include <deque>
#include <filesystem>
#include <functional>
#include <list>
#include <map>
#include <memory>
#include <optional>
#include <set>
#include <string>
#include <string_view>
#include <tuple>
#include <unordered_map>
#include <variant>
#include <vector>
namespace api {
enum Flag { A = 1, B = 2 };
struct Tree { int value = 0; std::vector<Tree> children; };
struct Part { int size = 1; };
struct Grid { int cells[2][2] = {{1, 2}, {3, 4}}; char name[4] = {'a', 'b', 'c', 'd'}; std::pair<int, bool> mark{1, true}; const int fixed = 3; };
template <class T> T pass(T value) { return value; }
inline int total(const Tree& t) { int n = t.value; for (const Tree& c : t.children) n += total(c); return n; }
inline auto nested(std::map<std::string, std::vector<std::set<int>>> v) { return v; }
inline auto lists(std::list<std::deque<bool>> v, std::vector<bool> b) { return std::make_tuple(v, b, std::string("s")); }
inline std::array<float, 2> swapped(const std::array<float, 2>& v) { return {v[1], v[0]}; }
inline int first(const int (&v)[2]) { return v[0]; }
inline std::optional<int> half(int n, std::optional<int> by) { return n % by.value_or(2) ? std::nullopt : std::optional<int>(n / by.value_or(2)); }
using Any = std::variant<std::monostate, double, int, std::string, Part>;
inline int which(const Any& v) { return static_cast<int>(v.index()); }
inline Any make(int i) { return i ? Any("text") : Any(); }
inline std::vector<std::pair<int, std::string>> pairs(std::vector<std::pair<int, std::string>> v) { return v; }
inline std::string_view tail(std::string_view s) { return s.substr(1); }
inline std::wstring wide(const std::wstring& s) { return s + std::to_wstring(s.size()); }
inline std::filesystem::path stem(const std::filesystem::path& p) { return p.stem(); }
inline std::vector<std::unique_ptr<Part>> parts() { std::vector<std::unique_ptr<Part>> v; v.push_back(std::make_unique<Part>()); return v; }
inline int flags(std::vector<Flag> v) { return v.at(0); }
inline char upper(char c) { return static_cast<char>(c - 32); }
inline std::function<int(int)> adder(int n) { return [n](int v) { return v + n; }; }
inline std::function<int(int)> echo(std::function<int(int)> f) { return f; }
inline int adjust(const std::function<void(int&, const std::vector<int>&)>& f) { int n = 1; f(n, {2, 3}); return n; }
inline int recurse(const std::function<int()>& f) { return f(); }
inline const std::string& either(const std::string& a, const std::string& b = std::string(40, 'b')) { return a.empty() ? b : a; }
inline std::multimap<std::string, int> grouped(std::multimap<std::string, int> m) { m.emplace("b", 9); return m; }
inline std::unordered_multimap<int, Tree> planted(const std::unordered_multimap<int, Tree>& m) { return m; }
}  // namespace api
