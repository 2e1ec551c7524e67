#include "common.h"

[[noreturn]] void fail();
inline void die() { std::abort(); }
inline bool isSet(const T* p) { return p != nullptr; }
inline int follows(T* p) { return p->n; }  //= 0 fatal
inline int followsLater(T* p, int n) { if (n) return (*p).n; return 0; }  //= 0 fatal
inline void calls(T* p) { p->prebuilt(); }  //= 0 fatal
inline int forwards(T* p) { return follows(p); }  //= 0 fatal
inline int guardsForward(T* p) { return p ? follows(p) : 0; }  //= 0 welcome
inline int tests(T* p) { if (p == nullptr) return 0; return p->n; }  //= 0 welcome
inline int testsZero(T* p) { if (0 != p) return p->n; return 0; }  //= 0 welcome
inline bool testsInline(T* p, T* q) { return p && q && p->n == q->n; }  //= 0 welcome; 1 welcome
inline int testsByHelper(T* p) { return isSet(p) ? p->n : 0; }  //= 0 welcome
inline int testsTooLate(T* p) { int n = p->n; return p ? n : 0; }  //= 0 fatal
inline int testsInVain(T* p) { if (!p) chance(); return p->n; }  //= 0 fatal
inline int testsOther(T* p, T* q) { return q ? p->n : 0; }  //= 0 fatal; 1 welcome
inline int testsOnce(T* p) { if (p) p->touch(); return chance() ? p->n : 0; }  //=
inline int substitutes(T* p) { static T spare; if (!p) p = &spare; return p->n; }  //= 0 welcome
inline int walks(const char* s) { int n = 0; while (*s++) ++n; return n; }  //= 0 fatal
inline void asserts(T* p) { assert(p); }  //= 0 fatal
inline void assertsBoth(T* p, T* q) { if (chance()) return; assert(p && q != nullptr); }  //= 0 fatal; 1 fatal
inline void assertsThenTests(T* p) { assert(p && "needed"); if (p) p->touch(); }  //= 0 fatal
inline void assertsFalse(T* p) { if (!p) { assert(false); return; } }  //= 0 fatal
inline void throws(T* p) { if (!p) throw std::invalid_argument("null"); }  //= 0 fatal
inline void fails(T* p) { if (!p) fail(); }  //= 0 fatal
inline void dies(T* p) { if (!p) die(); }  //= 0 fatal
inline void throwsForOther(T* p) { if (p && p->n) throw 1; }  //= 0 welcome
inline bool compares(T* p, T* q) { return p == q; }  //= 0 welcome; 1 welcome
inline T* returns(T* p) { return p; }  //= 0 welcome
inline int followsReturned(T* p) { return returns(p)->n; }  //= 0 fatal
inline void passes(T* p) { unread(p); }  //=
inline void passesIfSet(T* p) { if (p) unread(p); }  //= 0 welcome
inline std::string text(const char* s) { return s; }  //= 0 fatal
inline std::string textOrNone(const char* s) { return s ? s : ""; }  //= 0 welcome
inline bool equals(const std::string& a, const char* s) { return a == s; }  //= 1 fatal
inline int length(const char* s) { return std::strlen(s); }  //= 0 fatal
inline int number(const char* s) { return std::atoi(s); }  //= 0 fatal
inline int view(const char* s) { return std::string_view(s).size(); }  //= 0 fatal
inline int smart(const std::shared_ptr<T>& p) { return p->n; }  //= 0 fatal
inline int smartTested(const std::shared_ptr<T>& p) { return p ? p->n : 0; }  //= 0 welcome
inline int smartCompared(std::unique_ptr<T> p) { return p != nullptr ? p->n : 0; }  //= 0 welcome
inline int smartRaw(std::shared_ptr<T> p) { return follows(p.get()); }  //= 0 fatal
struct Shape { virtual ~Shape() = default; };
struct Circle : Shape { int r; };
inline int casts(Shape* p) { auto* c = dynamic_cast<Circle*>(p); return c ? c->r : 0; }  //= 0 welcome

struct Members {
    void setTested(T* p) { tested = p; }  //= 0 welcome
    void setAndTest(T* p) { unused = p; if (unused) p->touch(); }  //= 0 welcome
    void setAndFollow(T* p) { untested = p; untested->touch(); }  //= 0 fatal
    void setUntested(T* p) { untested = p; }  //=
    void setUnused(T* p) { unused = p; }  //= 0 welcome
    void setBoth(T* p) { tested = unused = p; }  //=
    void setSmart(std::shared_ptr<T> p) { smart = std::move(p); }  //=
    void setName(const char* s) { name = s; }  //=
    void add(T* p) { all.push_back(p); }  //=
    void addIfSet(T* p) { if (p) all.push_back(p); }  //= 0 welcome
    int use() { return (tested ? tested->n : 0) + untested->n + smart->n + std::strlen(name); }
    void lookUp(const char* s) { map.find(s); }  //= 0 fatal

private:
    T *tested, *untested, *unused;
    std::shared_ptr<T> smart;
    const char* name;
    std::vector<T*> all;
    std::map<std::string, int> map;
};

struct Cells {
    void insert(const int* at) { std::memmove(data + (at - data) + 1, data + (at - data), 4); }  //=
    bool within(const int* at) const { return at >= data && at < data + 8; }  //=
    long offset(const int* at) const { return at ? at - data : -1; }  //= 0 welcome
    int* after(int* at) { return at + 1; }  //=
    int* stepped(int* at) { return ++at; }  //=
    void copy(const int* first, const int* last) { std::copy(first, last, data); }  //=
    bool has(T* p) const { return std::find(all, all + 8, p) != all + 8; }  //= 0 welcome
    int data[8];
    T* all[8];
};
