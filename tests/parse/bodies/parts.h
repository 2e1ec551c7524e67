#include "common.h"

inline T* made() { return new T; }  //= fresh
inline T* madeOrNull(bool c) { T* p = nullptr; if (c) p = new T; return p; }  //= fresh
inline T* prepared() { T* p = made(); p->touch(); return p; }  //= fresh
inline T* released() { auto p = std::make_unique<T>(); return p.release(); }  //= fresh
inline T* failing() { T* p = new (std::nothrow) T(); if (chance()) { delete p; return nullptr; } return p; }  //= fresh
inline T* many() { return new T[3]; }  //= lends static.? pointee
inline T* placed(void* where) { return new (where) T; }  //= lends 0.? member
inline T* shown() { T* p = new T; unread(p); return p; }  //= lends static.? pointee
inline T* initialised() { T* p = new T; p->prebuilt(); return p; }  //= lends static.? pointee
inline T* cached;
inline T* lazy() { if (!cached) cached = new T; return cached; }  //= lends static.cached pointee
inline T* recorded() { return cached = new T; }  //= lends static.cached pointee
inline T* madeOrGiven(T* p) { return p ? p : new T; }  //= lends 0.? member
inline std::function<void()> job;
inline T* captured() { T* p = new T; job = [p] { p->touch(); }; return p; }  //= lends static.job pointee

struct Enlisted;
inline std::set<Enlisted*> roll;
struct Enlisted { Enlisted() { roll.insert(this); } };
struct Heir : Enlisted {};
struct Ticket { explicit Ticket(void* owner) { static void* last; last = owner; } };
struct Ticketed { Ticket ticket{this}; };
inline bool isFresh(Heir*);
inline Heir* heir() { return new Heir; }  //= lends static.roll pointee; appends static.roll
inline Ticketed* ticketed() { return new Ticketed; }  //= lends static.last pointee
struct Child {
    explicit Child(Child* parent = nullptr) { if (parent) parent->first = this; }
    static Child* root() { return new Child; }  //= fresh
    Child* child() { return new Child(this); }  //= lends self.first pointee
    Child* first;
};

struct Whole {
    ~Whole() { delete raw; }
    T& member() { return one; }  //= lends self.one member
    T* fixed(int i) { return &array[i]; }  //= lends self.array member
    T& element(int i) { return v.at(i); }  //= lends self.v element
    T* search() { for (T& t : v) if (t.n) return &t; return nullptr; }  //= lends self.v element
    T& node() { return map["a"]; }  //= lends self.map node
    T* owned() { return unique.get(); }  //= lends self.unique node
    T* ownedRaw() { return raw; }  //= lends self.raw node
    T* ownedElement() { return all.back().get(); }  //= lends self.all node
    T* pointee() { return other; }  //= lends self.other pointee
    T& deep() { return impl->v.front(); }  //= lends self.impl node; lends self.impl.v element
    std::string_view view() const { return name; }  //= lends self.name element
    T copy() const { return v[0]; }  //=
    T* take() { return std::exchange(raw, nullptr); }  //= fresh; frees self.raw
    T* release() { return unique.release(); }  //= fresh; frees self.unique
    T* renewed() { unique = std::make_unique<T>(); return unique.get(); }  //= frees self.unique; lends self.unique node
    T* rebuilt() { delete raw; raw = new T; return raw; }  //= frees self.raw; lends self.raw node
    T* refilled(int i) { return (all[i] = std::make_unique<T>()).get(); }  //= frees self.all; lends self.all node
    void add() { v.emplace_back(); map["b"]; }  //= appends self.v
    void spawn() { all.push_back(std::make_unique<T>()); }  //= appends self.all
    void sort() { std::sort(v.begin(), v.end(), [](const T& a, const T& b) { return a.n < b.n; }); }  //= grows self.v
    void drop() { v.pop_back(); map.erase("a"); }  //= frees self.map; pops self.v
    void renew() { impl = std::make_unique<Impl>(); }  //= frees self.impl; frees self.impl.v
    void despawn(T* p) { std::erase_if(all, [p](auto& q) { return q.get() == p; }); }  //= frees_argument self.all
    void despawnDead(T* p) { std::erase_if(all, [p](auto& q) { return q.get() == p || !q->n; }); }  //= frees self.all
    void remake() { delete raw; raw = new T; }  //= frees self.raw
    void rename() { name = "x"; }  //= frees self.name
    void touch() { v[0].touch(); one.n = 1; }  //=

private:
    struct Impl { std::vector<T> v; };
    T one, array[2], *raw, *other;
    std::vector<T> v;
    std::map<std::string, T> map;
    std::unique_ptr<T> unique;
    std::vector<std::unique_ptr<T>> all;
    std::unique_ptr<Impl> impl;
    std::string name;
};
inline T& first(Whole& whole) { return whole.element(0); }  //= lends 0.v element
inline void grow(Whole* whole) { whole->add(); }  //= appends 0.v
inline const T& larger(const T& a, const T& b) { return a.n > b.n ? a : b; }  //= lends 0.? member; lends 1.? member
struct Cursor { const T* at; };
inline Cursor cursor(const T& p) { return {&p}; }  //= lends 0.? member
