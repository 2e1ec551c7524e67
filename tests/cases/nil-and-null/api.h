// Each kind of pointer, under each kind of evidence. Functions without a body here are in api.cpp, which is not read.
#pragma once
#include <genbindings/annotate.h>

#include <cassert>
#include <cstdarg>
#include <cstdio>
#include <functional>
#include <memory>
#include <string>
#include <vector>
#ifdef GENBINDINGS_PARSING
#define MAYBE _Nullable
#define SURE _Nonnull
#define BOUND [[clang::lifetimebound]]
#define CAPTURED(holder) [[clang::lifetime_capture_by(holder)]]
#else
#define MAYBE
#define SURE
#define BOUND
#define CAPTURED(holder)
#endif
namespace gsl {
template <class T>
using owner = T;
template <class T>
class not_null {
public:
    not_null(T pointer) : pointer_(pointer) { assert(pointer_ != nullptr); }
    const T& get() const { return pointer_; }

private:
    T pointer_;
};
}  // namespace gsl
namespace api {
struct Node {
    Node() { ++alive; }
    Node(const Node&) = delete;
    virtual ~Node() { --alive; }
    static inline int alive = 0;
    int x = 7;
    Node* next = nullptr;
    Node* SURE root = this;
    virtual Node* find() { return nullptr; }
    [[gnu::returns_nonnull]] virtual Node* self() { return this; }
};
inline bool finds(Node& node) { return node.find() != nullptr; }
inline int selfX(Node& node) { return node.self()->x; }
inline bool picks(const std::function<Node*()>& pick) { return pick() != nullptr; }

bool raw(Node* node);
bool shared(const std::shared_ptr<Node>& node);
bool unique(std::unique_ptr<Node> node);
bool lent(const std::unique_ptr<Node>& node);
bool text(const char* value);
bool wide(const wchar_t* value);
bool light(GB_LIGHT void* data);
bool handler(GB_CALLBACK(data) void (*function)(void*), void* data);
bool weak(std::weak_ptr<Node> node);
bool callback(std::function<void()> function);
bool byAnnotation(GB_NULLABLE Node* node);
bool byAttribute(Node* MAYBE node);
bool byRule(Node* SURE node);
bool byDefault(std::shared_ptr<Node> node = {}, int = 0);
std::string named(const char* name = "nobody");
bool forbidden(Node* SURE node);

inline bool tested(const Node* node) { return !node || node->x == 0; }
inline int used(const Node* node) { return node->x; }
inline int usedShare(const std::shared_ptr<Node>& node) { return node->x; }
inline int called(const std::function<int()>& function) { return function(); }

int choose(Node* node);
int choose(int number);
int prefer(Node* node);
int prefer(GB_NULLABLE const char* value);

int xOf(gsl::not_null<Node*> node);
int xOfShare(const gsl::not_null<std::shared_ptr<Node>>& node);
gsl::not_null<Node*> firstOf(const std::vector<gsl::not_null<Node*>>& nodes);
gsl::owner<Node*> make();
void dispose(gsl::owner<Node*> node);
struct Shelf {
    struct Slot {
        int number = 3;
    };
    Shelf();
    ~Shelf();
    int x() const;
    struct Hidden* hidden;
};
Shelf::Slot* slotOf(Shelf& shelf BOUND);
void shelve(const Node& node CAPTURED(shelf), Shelf& shelf);
__attribute__((format(printf, 2, 3))) std::string print(int level, const char* format, ...);
}  // namespace api
