// Each annotation changes what a script sees.
#ifndef API_H
#define API_H
#include <genbindings/annotate.h>

#include <functional>
#include <map>
#include <string>

namespace api {
struct Token {
    Token() { ++live; }
    Token(const Token&) = delete;
    ~Token() { --live; }
    static inline int live = 0;
};
class Shelf {
public:
    void put(Token* token) { token_ = token; }
    void glance(GB_NO_KEEP Token* token) { token_ = token; }
    bool empty() const { return token_ == nullptr; }
private:
    Token* token_ = nullptr;
};

inline int unwinding(const std::function<int()>& f) { return f() + 1; }
GB_NO_UNWIND inline int shielded(const std::function<int()>& f) { return f() + 1; }

struct GB_ABSTRACT Service {
    static Service& get() { static Service one; return one; }
    int port = 80;
};

inline int allocations = 0;
struct Allocating {
    static void* operator new(std::size_t size) { ++allocations; return ::operator new(size); }
    static void operator delete(void* block) { --allocations; ::operator delete(block); }
};
struct InPlace : Allocating {};
struct GB_HEAP_CLASS Annotated : Allocating {};
struct Listed : Allocating {};

struct GB_TRACKED_CLASS Actor { int health = 7; };
inline Actor hero;
class Finder {
public:
    Actor* find() { return actor_; }
private:
    Actor* actor_ = &hero;
    Token token_;
};

class GB_STARTS_RETAINED Texture {
public:
    GB_RETAIN void grab() { ++count_; }
    GB_RELEASE void drop() { if (--count_ == 0) delete this; }
    int holders() const { return count_; }
private:
    int count_ = 1;
    Token token_;
};

struct GB_CONVERTER("integer") Percent { int value; };
inline Percent halve(Percent whole) { return {whole.value / 2}; }

template <class Key, class Value>
class GB_MAP Dictionary {
public:
    auto begin() const { return items_.begin(); }
    auto end() const { return items_.end(); }
    std::size_t size() const { return items_.size(); }
    void insert(const Key& key, const Value& value) { items_[key] = value; }
private:
    std::map<Key, Value> items_;
};
inline Dictionary<std::string, int> withTotal(Dictionary<std::string, int> scores) {
    int total = 0;
    for (const auto& entry : scores) total += entry.second;
    scores.insert("total", total);
    return scores;
}
}  // namespace api
#endif
