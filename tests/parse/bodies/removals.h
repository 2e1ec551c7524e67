#include "common.h"

struct List {
    void add(T* p) { v.push_back(p); }  //= 0 stored self.v
    void addTwice(T* p) { v.push_back(p); v.insert(v.begin(), p); }  //= 0 stored self.v repeats
    void addEitherEnd(T* p, bool c) { if (c) v.push_back(p); else v.insert(v.begin(), p); }  //= 0 stored self.v
    void addMany(T* p, int n) { while (n--) v.push_back(p); }  //= 0 stored self.v repeats
    void addCopies(T* p) { v.insert(v.end(), 3, p); }  //= 0 stored self.v repeats
    void addAll(const std::vector<T*>& all) { v.insert(v.end(), all.begin(), all.end()); }  //= 0 stored self.v repeats copied
    void setAll(const std::vector<T*>& all) { v = all; }  //= 0 stored self.v repeats copied; clears self.v
    void only(T* p) { v = {p}; }  //= 0 stored self.v replaces
    void onlyTwice(T* p) { v = {p, p}; }  //= 0 stored self.v repeats; clears self.v
    void found(T* p) { v.erase(std::find(v.begin(), v.end(), p)); }  //= 0 removed self.v
    void checked(T* p) { auto it = std::find(v.begin(), v.end(), p); if (it != v.end()) v.erase(it); }  //= 0 removed self.v
    void early(T* p) { if (!p) return; auto it = std::find(begin(v), end(v), p); if (it == v.end()) return; v.erase(it); }  //= 0 removed self.v
    void initialiser(T* p) { if (auto it = where(p); it != v.end()) v.erase(it); }  //= 0 removed self.v
    void removed(T* p) { v.erase(std::remove(v.begin(), v.end(), p), v.end()); }  //= 0 removed self.v every
    void removedIf(T* p) { v.erase(std::remove_if(v.begin(), v.end(), [p](T* q) { return q == p; }), v.end()); }  //= 0 removed self.v every
    void broader(T* p) { v.erase(std::remove_if(v.begin(), v.end(), [p](auto q) { return !q || q == p; }), v.end()); }  //= 0 removed self.v every
    void standard(T* p) { std::erase(v, p); }  //= 0 removed self.v every
    void standardIf(T* p) { std::erase_if(v, [&](const auto& q) { return p == q; }); }  //= 0 removed self.v every
    void loop(T* p) { for (auto it = v.begin(); it != v.end(); ++it) if (*it == p) { v.erase(it); break; } }  //= 0 removed self.v
    void sweep(T* p) { for (auto it = v.begin(); it != v.end();) { if (*it == p) it = v.erase(it); else ++it; } }  //= 0 removed self.v every
    void index(T* p) { for (std::size_t i = 0; i < v.size(); ++i) { if (v[i] != p) continue; v.erase(v.begin() + i); return; } }  //= 0 removed self.v
    void skipsNext(T* p) { for (std::size_t i = 0; i < v.size(); i++) if (v[i] == p) v.erase(v.begin() + i); }  //= 0 removed self.v
    void swapAndPop(T* p) { for (int i = 0; i < int(v.size()); ++i) if (v[i] == p) { v[i] = v.back(); v.pop_back(); return; } }  //= 0 removed self.v
    void swapFound(T* p) { auto it = where(p); if (it != v.end()) { std::swap(*it, v.back()); v.pop_back(); } }  //= 0 removed self.v
    void blank(T* p) { for (auto& q : v) if (q == p) q = nullptr; }  //= 0 removed self.v every
    void ifThere(T* p) { if (has(p)) found(p); }  //= 0 removed self.v
    void clear() { v.clear(); }  //= clears self.v
    void clearIfAny() { if (v.empty()) return; v = {}; }  //= clears self.v
    void clearBySwap() { std::vector<T*>().swap(v); }  //= clears self.v
    void clearRange() { v.erase(v.begin(), v.end()); }  //= clears self.v

    void notErased(T* p) { (void)std::remove(v.begin(), v.end(), p); }  //=
    void erasesOneOfTail(T* p) { v.erase(std::remove(v.begin(), v.end(), p)); }  //=
    void skipsFirst(T* p) { v.erase(std::remove(v.begin() + 1, v.end(), p), v.end()); }  //=
    void narrower(T* p) { std::erase_if(v, [p](T* q) { return q == p && q->n; }); }  //=
    void opposite(T* p) { std::erase_if(v, [p](T* q) { return q != p; }); }  //=
    void byName(T* p) { std::erase_if(v, [p](T* q) { return q->text == p->text; }); }  //=
    void findsBroader(T* p) { v.erase(std::find_if(v.begin(), v.end(), [p](T* q) { return !q || q == p; })); }  //=
    void next(T* p) { auto it = where(p); ++it; v.erase(it); }  //=
    void neighbour(T* p) { v.erase(where(p) + 1); }  //=
    void sometimes(T* p) { if (chance()) found(p); }  //=
    void keepsLast(T* p) { if (v.size() > 1) found(p); }  //=
    void fromCopy(T* p) { auto copy = v; std::erase(copy, p); }  //=
    void another(T* p, T* q) { if (chance()) p = q; found(p); }  //=
    void toFront(T* p) { found(p); v.insert(v.begin(), p); }  //= 0 stored self.v
    void fromOne(T* p) { for (std::size_t i = 1; i < v.size(); ++i) if (v[i] == p) { v.erase(v.begin() + i); return; } }  //=
    void byTwo(T* p) { for (std::size_t i = 0; i < v.size(); i += 2) if (v[i] == p) { v.erase(v.begin() + i); return; } }  //=
    void stepsTwice(T* p) { for (std::size_t i = 0; i < v.size(); ++i) { if (v[i] == p) { v.erase(v.begin() + i); return; } ++i; } }  //=
    void givesUp(T* p) { for (auto it = v.begin(); it != v.end(); ++it) { if (!*it) break; if (*it == p) { v.erase(it); break; } } }  //=
    void passesSome(T* p) { for (auto it = v.begin(); it != v.end(); ++it) { if (chance()) continue; if (*it == p) { v.erase(it); break; } } }  //=
    void blanksCopy(T* p) { for (auto q : v) if (q == p) q = nullptr; }  //=
    void popsOther(T* p) { for (T* q : v) if (q == p) { v.pop_back(); return; } }  //=
    void pop() { v.pop_back(); }  //=
    void at(int i, T* p) { v[i] = p; }  //= 1 stored self.v

private:
    std::vector<T*>::iterator where(T* p) { return std::find(v.begin(), v.end(), p); }
    bool has(T* p) const { return std::find(v.begin(), v.end(), p) != v.end(); }
    std::vector<T*> v;
};

struct Kinds {
    void link(T* p) { list.push_back(p); }  //= 0 stored self.list
    void unlink(T* p) { list.remove(p); }  //= 0 removed self.list every
    void unlinkLoop(T* p) { for (auto it = list.begin(); it != list.end();) { if (*it == p) list.erase(it++); else ++it; } }  //= 0 removed self.list every
    void insert(T* p) { set.insert(p); }  //= 0 stored self.set
    void erase(T* p) { set.erase(p); }  //= 0 removed self.set every; clears self.set[0]
    void eraseFound(T* p) { auto it = set.find(p); if (it != set.end()) set.erase(it); }  //= 0 removed self.set every; clears self.set[0]
    void addOnce(T* p) { if (std::find(once.begin(), once.end(), p) == once.end()) once.push_back(p); }  //= 0 stored self.once
    void dropOnce(T* p) { once.erase(std::find(once.begin(), once.end(), p)); }  //= 0 removed self.once every
    void name(const std::string& key, T* p) { map[key] = p; }  //= 1 stored self.map.second[0] replaces
    void nameByText(T* p, const char* key) { map[key] = p; }  //= 0 stored self.map.second[1] replaces
    void nameIfFree(const std::string& key, T* p) { map.emplace(key, p); }  //= 1 stored self.map.second[0]
    void nameByPair(const std::string& key, T* p) { map.insert({key, p}); }  //= 1 stored self.map.second
    void rename(const std::string& key, T* p) { map.insert_or_assign(key, p); }  //= 1 stored self.map.second[0] replaces
    void changedKey(std::string key, T* p) { key += "x"; map[key] = p; }  //= 1 stored self.map.second
    void ownName(T* p) { map[p->text] = p; }  //= 0 stored self.map.second
    void unname(const std::string& key) { map.erase(key); }  //= clears self.map.second[0]
    void unnameFound(const std::string& key) { auto it = map.find(key); if (it != map.end()) map.erase(it); }  //= clears self.map.second[0]
    void unnameAll(T* p) { for (auto it = map.begin(); it != map.end();) it = it->second == p ? map.erase(it) : std::next(it); }  //=
    void count(T* p) { ++counts[p]; }  //= 0 stored self.counts.first[0] replaces
    void uncount(T* p) { counts.erase(p); }  //= 0 removed self.counts.first every; clears self.counts.first[0]
    void slot(int i, T* p) { slots[i] = p; }  //= 1 stored self.slots[0] replaces
    void nextSlot(int i, T* p) { slots[++i] = p; }  //= 1 stored self.slots
    void wrappedSlot(int i, T* p) { i %= 4; slots[i] = p; }  //= 1 stored self.slots
    void firstSlot(T* p) { *slots = p; }  //= 0 stored self.slots
    void emptySlot(int i) { slots[i] = nullptr; }  //= clears self.slots[0]
    void group(int i, T* p) { groups[i].push_back(p); }  //= 1 stored self.groups.second[0]
    void ungroup(int i, T* p) { std::erase(groups[i], p); }  //=
    void multi(int i, T* p) { many.emplace(i, p); }  //= 1 stored self.many.second[0]
    void dropOne(int i) { many.erase(many.find(i)); }  //=
    void listen(T* p, T* q) { entries.push_back({p, q}); }  //= 0 stored self.entries.a; 1 stored self.entries.b
    void unlisten(T* p) { std::erase_if(entries, [p](auto& e) { return e.a == p; }); }  //= 0 removed self.entries.a every
    void order(T* p) { ordered.insert(p); }  //= 0 stored self.ordered
    void unorder(T* p) { ordered.erase(p); }  //=

private:
    struct Entry { T *a, *b; };
    struct ByNumber { bool operator()(T* a, T* b) const { return a->n < b->n; } };
    std::list<T*> list;
    std::unordered_set<T*> set;
    std::vector<T*> once;
    std::map<std::string, T*> map;
    std::map<T*, int> counts;
    T* slots[4];
    std::map<int, std::vector<T*>> groups;
    std::multimap<int, T*> many;
    std::vector<Entry> entries;
    std::set<T*, ByNumber> ordered;
};

struct Queue {
    void add(T* p) { pending.push_back(p); }  //= 0 stored self.pending repeats; 0 stored self.active repeats
    void flush() { for (T* p : pending) active.push_back(p); pending.clear(); }  //= clears self.pending
    void stop(T* p) { std::erase(active, p); }  //=
    void stopAll() { active.clear(); }  //=
    void cancel(T* p) { std::erase(active, p); std::erase(pending, p); }  //= 0 removed self.active every; 0 removed self.pending every
    void cancelAround(T* p) { std::erase(active, p); flush(); }  //= clears self.pending
    void reset() { active.clear(); pending.clear(); }  //= clears self.active; clears self.pending
private:
    std::vector<T*> pending, active;
};

inline std::vector<T*> everything;
struct Flows {
    void viaGetter(T* p) { a = p; }  //= 0 stored self.a repeats; 0 stored self.b repeats; clears self.a
    void remember() { b = getA(); }  //=
    T* getA() const { return a; }
    void toUnread(T* p) { c = p; }  //= 0 stored self.?
    void draw() const { unread(c); }
    void toStatic(T* p) { d = p; }  //= 0 stored self.?; 0 stored static.?
    void publish() { everything.push_back(d); }
    void onlyUsed(T* p) { e = p; }  //= 0 stored self.e replaces
    void use(const std::function<void(T*)>& f) { f(e); e->touch(); e->prebuilt(); T* local = e; local->touch(); }
    void restored(T* p) { T* old = f; f = p; if (chance()) f = old; }  //= 0 stored self.f repeats
    void swapped(T* p) { g = p; }  //= 0 stored self.g repeats; 0 stored self.h repeats
    void flip() { std::swap(g, h); }  //=
    void viaAlgorithm(T* p) { from.push_back(p); }  //= 0 stored self.from repeats; 0 stored self.to repeats
    void copy() { std::copy(from.begin(), from.end(), std::back_inserter(to)); }
    void viaLambda(T* p) { each.push_back(p); }  //= 0 stored self.each repeats; 0 stored self.last repeats
    void visit() { std::for_each(each.begin(), each.end(), [this](T* p) { last = p; }); }
    void viaVisitor(T* p) { visited.push_back(p); }  //= 0 stored self.visited repeats; 0 stored self.chosen repeats
    void forEach(const std::function<void(T*)>& f) { for (T* p : visited) f(p); }
    void choose() { forEach([this](T* p) { chosen = p; }); }
    void viaOutput(T* p) { i = p; }  //= 0 stored self.i repeats; 0 stored self.j repeats; clears self.i
    void fetch(T** out) const { *out = i; }
    void fetchOwn() { fetch(&j); }
    void listShown(T* p) { shown.push_back(p); }  //= 0 stored self.?
    void show() const { showAll(shown); }
    void sorted(T* p) { ranked.push_back(p); }  //= 0 stored self.ranked
    void sort() { std::sort(ranked.begin(), ranked.end(), [](auto* x, auto* y) { return x->n < y->n; }); }
    std::vector<T*> list() const { return ranked; }  //=
    void viaBytes(T* p) { bytes[0] = p; }  //= 0 stored self.bytes repeats; 0 stored self.backup repeats
    void save() { std::memcpy(backup, bytes, sizeof bytes); }
    static void showAll(const std::vector<T*>&);

private:
    T *a, *b, *c, *d, *e, *f, *g, *h, *i, *j, *last, *chosen, *bytes[2], *backup[2];
    std::vector<T*> from, to, each, visited, shown, ranked;
};

struct Cloned {
    void set(T* p) { a = p; }  //= 0 stored self.?; 0 stored static.?
    Cloned* clone() const { return new Cloned(*this); }  //= this stored result.? repeats copied; this stored static.? repeats copied
private:
    T* a;
};
struct Part {
    void set(T* p) { held = p; }  //= 0 stored self.?; 0 stored static.?
    T* held;
};
struct Thief {
    void steal(Part& part) { loot = part.held; }
    T* loot;
};
struct HalfRead {
    void set(T* p) { a = p; }  //= 0 stored self.?
    void setLink(List* p) { list = p; }  //= 0 stored self.list replaces
    void tick();
private:
    T *a, *b;
    List* list;
};

struct Owner {
    ~Owner() { for (T* p : all) delete p; delete one; }
    void add(T* p) { all.push_back(p); }  //= 0 stored self.all owning
    void detach(T* p) { std::erase(all, p); }  //= 0 removed self.all every disowns
    void destroy(T* p) { std::erase(all, p); delete p; }  //= 0 removed self.all every; 0 deleted always
    void destroyFound(T* p) { auto it = std::find(all.begin(), all.end(), p); if (it != all.end()) { delete *it; all.erase(it); } }  //= 0 removed self.all; 0 deleted maybe
    void set(T* p) { delete one; one = p; }  //= 0 stored self.one replaces owning
    void reset(T* p) { unique.reset(p); }  //= 0 stored self.unique replaces owning
    void wrap(T* p) { smart.push_back(std::unique_ptr<T>(p)); }  //= 0 stored self.smart owning
    void guarded(T* p) { std::unique_ptr<T> guard(p); all.push_back(guard.release()); }  //= 0 stored self.all owning
    void share(T* p) { shared = std::shared_ptr<T>(p); }  //= 0 stored self.shared replaces owning
    void erase(T* p) { std::erase_if(smart, [p](auto& q) { return q.get() == p; }); }  //= 0 removed self.smart every; 0 deleted maybe
    void release(T* p) { for (auto it = smart.begin(); it != smart.end(); ++it) if (it->get() == p) { it->release(); smart.erase(it); return; } }  //= 0 removed self.smart disowns
    static void kill(T* p) { if (p) delete p; }  //= 0 deleted always
    static void killSometimes(T* p) { if (p->n) delete p; }  //= 0 deleted maybe
    static void killThrough(T* p) { kill(p); }  //= 0 deleted always
    static void killByScope(T* p) { std::unique_ptr<T> mine(p); mine->touch(); }  //= 0 deleted always
    static void killOne(T* p, T* q) { delete (chance() ? p : q); }  //= 0 deleted maybe; 1 deleted maybe
    void destroySelf() { delete this; }  //= this deleted always

private:
    std::vector<T*> all;
    T* one;
    std::unique_ptr<T> unique;
    std::vector<std::unique_ptr<T>> smart;
    std::shared_ptr<T> shared;
};

struct Counted {
    void retain() { ++count; }
    void release() { if (--count == 0) delete this; }  //= this deleted maybe
    int count = 1;
};
struct Retains {
    ~Retains() { held->release(); }
    void set(Counted* p) { p->retain(); if (held) held->release(); held = p; }  //= 0 stored self.held replaces
private:
    Counted* held;
};

// A build without assertions must not free too early either.
struct Asserting {
    void add(T* p) { assert(std::find(v.begin(), v.end(), p) == v.end()); v.push_back(p); }  //= 0 stored self.v
    void remove(T* p) { auto it = std::find(v.begin(), v.end(), p); assert(it != v.end()); v.erase(it); }  //= 0 removed self.v
    void check(T* p) { assert(v.empty() && one != p); }  //=
    void set(int kind, T* p) { if (kind == 0) one = p; else assert(false); }  //= 1 stored self.one[0] replaces
    void setChecked(T* p) { assert(p); one = p; }  //= 0 stored self.one replaces
private:
    std::vector<T*> v;
    T* one;
};

struct Font {
    const int* glyph() const;
    std::unique_ptr<T> page;
    std::string name;
};
struct Inside {
    void setNamed(Font* p) { named = p; }  //= 0 stored self.named repeats; 0 stored self.name repeats; clears self.named
    void setPaged(Font* p) { paged = p; }  //= 0 stored self.paged repeats; 0 stored self.page repeats; clears self.paged
    void setLooked(Font* p) { looked = p; }  //= 0 stored self.looked repeats; 0 stored self.glyph repeats; clears self.looked
    void usePage(Font* p) { page = p->page.get(); }  //= 0 stored self.page
    void update() { name = named->name.c_str(); usePage(paged); glyph = looked->glyph(); }
private:
    Font *named, *paged, *looked;
    const char* name;
    T* page;
    const int* glyph;
};

void later(const std::function<void()>&);
struct Devious {
    ~Devious() { delete owned; for (T* p : all) delete p; }
    void viaVariable(T* p) { a = p; }  //= 0 stored self.a repeats; 0 stored self.b repeats; clears self.a
    static void now(const std::function<void()>& f) { f(); }
    void carry() { T* held = nullptr; now([&] { held = a; }); b = held; }
    void notified(T* p) { if (owned == p) { chance(); delete owned; owned = nullptr; } }  //= 0 removed self.owned every; 0 deleted maybe
    void twins(T* p) { for (T* q : all) if (q->n == p->n) delete q; std::erase(all, p); }  //= 0 removed self.all every; 0 deleted maybe
    void viaTuple(T* p) { c = p; }  //= 0 stored self.?
    void pack() { d = std::get<0>(std::make_tuple(c, 1, 2)); }
    void viaBinding(T* p) { map[1] = p; }  //= 0 stored self.map.second repeats; 0 stored self.e repeats
    void unpack() { for (auto& [key, value] : map) e = value; }
    void viaMax(T* p) { f = p; }  //= 0 stored self.f repeats; 0 stored self.g repeats; clears self.f
    void pick() { g = std::max(f, static_cast<T*>(nullptr)); }
    void viaTransform(T* p) { from.push_back(p); }  //= 0 stored self.?
    void transform() { std::transform(from.begin(), from.end(), std::back_inserter(to), [](T* p) { return p; }); }
    void viaSplice(T* p) { waiting.push_back(p); }  //= 0 stored self.?
    void splice() { running.splice(running.end(), waiting); }
    void viaStack(T* p) { stack.push_back(p); }  //= 0 stored self.stack repeats; 0 stored self.top repeats
    void pop() { top = stack.back(); stack.pop_back(); }
    void viaMove(T* p) { fresh.push_back(p); }  //= 0 stored self.fresh repeats; 0 stored self.old repeats
    void age() { auto all = std::move(fresh); old.assign(all.begin(), all.end()); }
    void viaCapture(T* p) { h = p; }  //= 0 stored self.h repeats; 0 stored self.job repeats; clears self.h
    void capture() { job = [p = h] { p->touch(); }; }
    void viaUnreadCapture(T* p) { i = p; }  //= 0 stored self.?
    void post() { T* p = i; later([p] { p->touch(); }); }
    void doubled(T* p) { twice.push_back(p); }  //= 0 stored self.twice repeats
    void again() { twice.push_back(twice.front()); }
    void viaTie(T* p) { std::tie(j, k) = std::make_pair(p, p); }  //= 0 unread; this unread
    void viaFill(T* p) { std::fill(row, row + 2, p); }  //= 0 stored self.row repeats
    void viaReplace(T* p, T* q) { std::replace(row, row + 2, p, q); }  //= 1 stored self.row repeats
    void viaMember(T* Devious::*member, T* p) { this->*member = p; }  //= 1 stored static.?; this unread
    void viaIterator(T* p) { *std::back_inserter(to) = p; }  //= 0 stored self.?
    void viaInvoke(T* p) { std::invoke([this](T* q) { k = q; }, p); }  //= 0 unread; this unread
    void viaCast(T* p) { reinterpret_cast<void*&>(j) = p; }  //= 0 stored self.?
    void viaValue(T* p) { l = p; }  //= 0 stored self.l repeats; 0 stored self.m repeats; clears self.l
    void chain() { T* x; m = (x = l); }

private:
    T *a, *b, *c, *d, *e, *f, *g, *h, *i, *j, *k, *l, *m, *top, *owned, *row[2];
    std::vector<T*> all, from, to, stack, fresh, old, twice;
    std::list<T*> waiting, running;
    std::map<int, T*> map;
    std::function<void()> job;
};

template <class U> class Array {
public:
    ~Array() { dispose(data); }
    void push(const U& value) { if (size == room) grow(); data[size++] = value; }
    void clear() { size = 0; }
private:
    static void* allocate(int);
    static void dispose(void*);
    void grow() { U* more = static_cast<U*>(allocate(room *= 2)); for (int i = 0; i < size; ++i) more[i] = data[i]; dispose(data); data = more; }
    U* data;
    int size, room;
};
template <class U> class NewArray {
public:
    ~NewArray() { delete[] data; }
    void push(const U& value) { U* more = new U[size + 1]; for (int i = 0; i < size; ++i) more[i] = data[i]; more[size++] = value; delete[] data; data = more; }
private:
    U* data;
    int size;
};
struct Handmade {
    ~Handmade() { while (Cell* cell = head) { head = cell->next; delete cell; } }
    void add(T* p) { array.push(p); }  //= 0 stored self.?
    void addNew(T* p) { other.push(p); }  //= 0 stored self.other.data repeats
    void clear() { array.clear(); }  //=
    void link(T* p) { head = new Cell{p, head}; }  //= 0 stored self.?
private:
    struct Cell { T* value; Cell* next; }* head;
    Array<T*> array;
    NewArray<T*> other;
};

struct Listener { virtual void hear(T*) {} };  //= 0 stored static.first; 0 stored static.second
inline T *first, *second;
inline Listener* one() { struct Local : Listener { void hear(T* p) override { first = p; } }; return new Local; }
inline Listener* two() { struct Local : Listener { void hear(T* p) override { second = p; } }; return new Local; }

class TwoLists {
public:
    ~TwoLists() { owned.deleteAll(); }
    void own(T* p) { owned.add(p); }  //= 0 stored self.owned.all owning
    void disown(T* p) { owned.remove(p); }  //= 0 removed self.owned.all every disowns
    void choose(T* p) { chosen.add(p); }  //= 0 stored self.chosen.all
    void unchoose(T* p) { chosen.remove(p); }  //= 0 removed self.chosen.all every
private:
    struct Pointers {
        void add(T* p) { all.push_back(p); }
        void remove(T* p) { std::erase(all, p); }
        void deleteAll() { for (T* p : all) delete p; }
        std::vector<T*> all;
    } owned, chosen;
};

// A static place without a name is no source of an argument's elements.
inline T* latest;
inline void scribble() { *(T**)"12345678" = latest; }
inline void dropFrom(std::vector<T*>& some, T* p) { std::erase(some, p); }  //=
