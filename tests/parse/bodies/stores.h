#include "common.h"

struct Setters {
    void set(T* p) { a = p; }  //= 0 stored self.a replaces
    void byReference(const T& p) { c = &p; }  //= 0 stored self.c replaces
    void pointerByReference(T* const& p) { a = p; }  //= 0 stored self.a replaces
    void unlessSame(T* p) { if (a == p) return; a = p; }  //= 0 stored self.a replaces
    void ifOther(T* p) { if (p != a) { a = p; } }  //= 0 stored self.a replaces
    void unlessNull(T* p) { if (!p) return; a = p; }  //= 0 stored self.a
    void ifEmpty(T* p) { if (!a) a = p; }  //= 0 stored self.a
    void either(T* p, bool c) { (c ? a : b) = p; }  //= 0 stored self.a; 0 stored self.b[1] replaces
    void both(T* p) { a = b = p; }  //= 0 stored self.a replaces; 0 stored self.b replaces
    void oneOf(T* p, T* q, bool c) { a = c ? p : q; }  //= 0 stored self.a; 1 stored self.a; clears self.a
    void alias(T* p) { T* q = p; T*& slot = a; slot = q; }  //= 0 stored self.a replaces
    void pointerAlias(T* p, bool c) { T** slot = &a; if (c) slot = &b; *slot = p; }  //= 0 stored self.a; 0 stored self.b
    void helper(T* p) { put(a, p); }  //= 0 stored self.a replaces
    void getter(T* p) { slot() = p; }  //= 0 stored self.a replaces
    void inLoop(T* p, int n) { for (int i = 0; i < n; ++i) a = p; }  //= 0 stored self.a
    void afterLoop(T* p, int n) { while (n--) { if (chance()) return; } a = p; }  //= 0 stored self.a
    void once(T* p) { do { a = p; } while (0); }  //= 0 stored self.a replaces
    void breaks(T* p) { do { if (chance()) break; a = p; } while (0); }  //= 0 stored self.a
    void throws(T* p) { if (chance()) throw 1; a = p; }  //= 0 stored self.a replaces
    void catches(T* p) { try { chance(); a = p; } catch (...) {} }  //= 0 stored self.a
    void cases(T* p, int n) { switch (n) { case 0: a = p; break; case 1: a = p; } }  //= 0 stored self.a
    void allCases(T* p, int n) { switch (n) { case 0: a = p; break; default: a = p; } }  //= 0 stored self.a replaces
    void jumps(T* p) { if (chance()) goto end; a = p; end:; }  //= 0 stored self.a
    void shortCircuit(T* p) { chance() && (a = p); }  //= 0 stored self.a
    void lateAlias(T* p, int n) { T *x = nullptr, *y = nullptr; while (n--) { b = y; y = x; x = p; } }  //= 0 stored self.b
    void exchange(T* p) { std::exchange(a, p); }  //= 0 stored self.a replaces
    void recursive(T* p, int n) { if (n) recursive(p, n - 1); else b = p; }  //= 0 stored self.b
    void untyped(T* p) { data = p; }  //= 0 stored self.data replaces
    void asNumber(T* p) { bits = reinterpret_cast<std::size_t>(p); }  //= 0 unread
    void reads(T* p) { p->touch(); bits = p->n; name = p->text; p->prebuilt(); }  //=
    void asFlag(T* p) { flag = p; }  //=
    void passes(T* p) { unread(p); }  //= 0 unread
    void indirect(T* p, void (*f)(T*)) { f(p); }  //= 0 unread
    void reset() { a = nullptr; b = {}; }  //= clears self.a; clears self.b
    void resetSometimes() { if (chance()) a = nullptr; }  //=
    void resetIfSet() { if (a) { a->touch(); a = NULL; } }  //= clears self.a
    void forget(T* p) { if (a == p) a = nullptr; }  //= 0 removed self.a every
    void optional(T* p) { maybe = p; }  //= 0 stored self.maybe replaces
    void noOptional() { maybe.reset(); }  //= clears self.maybe

private:
    static void put(T*& slot, T* p) { slot = p; }
    T*& slot() { return a; }
    T *a, *b;
    const T* c;
    void* data;
    std::size_t bits;
    bool flag;
    std::string name;
    std::optional<T*> maybe;
};

struct Texts {
    void copy(const char* s) { text = s; }  //=
    void copyView(std::string_view s) { text = s; }  //=
    void copyInList(const char* s) { names.push_back(s); names.emplace_back(s); entry = {s}; }  //=
    void keep(const char* s) { raw = s; }  //= 0 stored self.raw replaces
    void keepInside(const std::string& s) { raw = s.c_str(); }  //= 0 stored self.raw replaces
    void keepRest(const char* s) { raw = std::strchr(s, '/') + 1; }  //= 0 stored self.raw
    void keepView(std::string_view s) { view = s.substr(1); }  //= 0 stored self.view replaces
    void viewOf(const std::string& s) { view = s; }  //= 0 stored self.view replaces
    void viewOfMember(const T& p) { view = p.text; }  //= 0 stored self.view replaces
    void member(T* p) { number = &p->n; }  //= 0 stored self.number replaces
    void data(std::vector<int>& all) { number = all.data(); }  //= 0 stored self.number replaces
    void prints(const char* s) { std::printf("%s", s); std::puts(s); }  //=
    void environment(char* s) { putenv(s); }  //= 0 unread

private:
    struct Entry { std::string name; } entry;
    std::string text;
    std::vector<std::string> names;
    const char* raw;
    std::string_view view;
    int* number;
};

struct Link {
    Link(T* p, int) : target(p) {}  //= 0 stored self.target replaces
    explicit Link(T& p) : Link(&p, 0) {}  //= 0 stored self.target replaces
    explicit Link(const char*) : target(nullptr) {}
    T* target;
};
struct Inherits : Link { using Link::Link; };
struct Pair { T* first; T* second; };
struct Forwarding {
    explicit Forwarding(T* p) : pair{nullptr, p}, link(p, 1) {}  //= 0 stored self.link.target replaces; 0 stored self.pair.second replaces; clears self.pair.first
    void unique(T* p) { owned = std::make_unique<Link>(p, 1); }  //= 0 stored self.owned.target replaces
    void uniqueByReference(T& p) { owned = std::make_unique<Link>(p); }  //= 0 stored self.owned.target replaces
    void uniqueOfText(const char* s) { owned = std::make_unique<Link>(s); }  //= clears self.owned.target
    void inherited(T* p) { owned.reset(new Inherits(p, 1)); }  //= 0 stored self.owned.target replaces
    void shared(T* p) { common = std::make_shared<Link>(p, 1); }  //= 0 stored static.?
    void emplace(T* p) { links.emplace_back(p, 1); }  //= 0 stored self.links.target
    void braces(T* p, T* q) { pairs.push_back({p, q}); }  //= 0 stored self.pairs.first; 1 stored self.pairs.second
    void local(T* p) { Pair one{}; one.second = p; pairs.push_back(one); }  //= 0 stored self.pairs.second
    void onlyLocal(T* p) { Pair one{p, p}; std::vector<T*> all{p}; all[0]->touch(); one.first->touch(); }  //=
    void localEscapes(T* p) { Pair one{p, p}; show(one); }  //= 0 unread
    void standardPair(T* p) { numbered.emplace_back(1, p); }  //= 0 stored self.numbered.second
    void madePair(T* p) { numbered.push_back(std::make_pair(1, p)); }  //= 0 stored self.numbered.second
    void wrapper(T& p) { wrapped.push_back(p); }  //= 0 stored self.wrapped
    void copies(const Pair& one) { pair = one; }  //= 0 stored self.pair.first repeats copied; 0 stored self.pair.second repeats copied
    void throughCopy(Pair one, T* p) { one.first = p; pairs.push_back(one); }  //= 0 stored self.pairs.first repeats copied; 0 stored self.pairs.second repeats copied; 1 stored self.pairs.first repeats
    static void show(const Pair&);

private:
    Pair pair;
    Link link;
    std::unique_ptr<Link> owned;
    std::shared_ptr<Link> common;
    std::vector<Link> links;
    std::vector<Pair> pairs;
    std::vector<std::pair<int, T*>> numbered;
    std::vector<std::reference_wrapper<T>> wrapped;
};

struct Inner {
    void set(T* p) { held = p; }  //= 0 stored self.held replaces
private:
    T* held;
};
inline Inner& singleton() { static Inner one; return one; }
inline T* global;
struct Holders {
    ~Holders() { delete owner; }
    void left(T* p) { first.set(p); }  //= 0 stored self.first.held replaces
    void right(T* p) { second.set(p); }  //= 0 stored self.second.held replaces
    void pimpl(T* p) { impl->set(p); }  //= 0 stored self.impl.held replaces
    void rawPimpl(T* p) { owner->set(p); }  //= 0 stored self.owner.held replaces
    void borrowed(T* p) { other->set(p); }  //= 0 stored static.?
    void argument(Inner& in, T* p) { in.set(p); }  //= 1 stored 0.held replaces
    void single(T* p) { singleton().set(p); }  //= 0 stored static.one.held replaces
    static void variable(T* p) { global = p; }  //= 0 stored static.global replaces
    static Inner made(T* p) { Inner one; one.set(p); return one; }  //= 0 stored result.held
    static Inner* allocated(T* p) { auto* one = new Inner; one->set(p); return one; }  //= 0 stored result.held
    static void unknownHolder(T* p) { find()->set(p); }  //= 0 stored static.?
    static Inner* find();

private:
    Inner first, second, *owner, *other;
    std::unique_ptr<Inner> impl;
};

struct Callbacks {
    using F = std::function<void()>;
    void set(F f) { one = std::move(f); }  //= 0 stored self.one replaces
    void setByReference(const F& f) { one = f; }  //= 0 stored self.one replaces
    void wrap(F f) { one = [f] { f(); }; }  //= 0 stored self.one replaces
    void add(F f) { all.push_back(std::move(f)); }  //= 0 stored self.all
    void now(const F& f) { f(); }  //=
    void capture(T* p) { one = [=] { p->touch(); }; }  //= 0 stored self.one replaces
    void captureAs(T* p) { one = [q = p] { q->touch(); }; }  //= 0 stored self.one replaces
    void captureReference(T& p) { one = [&p] { p.touch(); }; }  //= 0 stored self.one replaces
    void captureCopy(const T& p) { one = [p] { (void)p.n; }; }  //= clears self.one
    void bind(T* p) { one = std::bind(&T::touch, p); }  //= 0 stored self.one replaces; 0 unread
    void localLambda(T* p) { auto f = [&] { p->touch(); }; f(); }  //=
    void lambdaStores(T* p) { auto f = [this](auto* q) { target = q; }; f(p); }  //= 0 stored self.target
    void laterStores(T* p) { one = [this, p] { target = p; }; }  //= 0 stored self.one replaces; 0 stored self.?
    void laterByHelper(T* p) { laterStores(p); }  //= 0 stored self.one replaces; 0 stored self.?
    void fire() { auto copy = all; for (auto& f : copy) f(); F mine = one; mine(); }  //=
    void setPosted(F f) { posted = f; }  //= 0 stored self.?
    void post() { enqueue(posted); }
    void setHanded(F f) { handed = f; }  //= 0 stored self.?; 0 stored static.?
    void hand(Callbacks& to) { to.received = handed; }
    void setReturned(F f) { returned = f; }  //= 0 stored self.?
    F get() const { return returned; }
    static void enqueue(F);

private:
    F one, posted, handed, received, returned;
    std::vector<F> all;
    T* target;
};

struct Base {
    virtual void set(T* p) { a = p; }  //= 0 stored self.a; 0 stored self.b
    virtual void look(T*) {}  //=
    virtual void pure(T*) = 0;  //= 0 stored self.b
    virtual void sealed(T* p) final { a = p; }  //= 0 stored self.a replaces
    void calls(T* p) { look(p); }  //= 0 unread; this unread
    void callsExactly(T* p) { Base::look(p); }  //=
    T* a;
};
struct Derived final : Base {
    void set(T* p) override { b = p; }  //= 0 stored self.b replaces
    void pure(T* p) override { b = p; }
    T* b;
};

template <class U> struct Box {
    void put(U* p) { held = p; }  //= 0 stored self.held replaces
    void broken(U* p) { p->missing(); }  //= no summary
    U* held;
};
inline void use(Box<T>&) {}

struct Unions {
    void set(T* p) { typed = p; }  //= 0 stored self.typed repeats; 0 stored self.copy repeats; clears self.typed
    void leak() { copy = untyped; }
private:
    union { T* typed; void* untyped; };
    void* copy;
};

// Routes by which a member's pointer outlives the next assignment.
struct Generated {
    void put(T* p) { t = p; }  //= 0 stored self.?
    void fill() { std::generate(all.begin(), all.end(), [this] { return t; }); }
    T* t;
    std::vector<T*> all;
};
struct Commanded {
    void put(T* p) { t = p; }  //= 0 stored self.?; 0 stored static.?
    T* t;
};
inline T* commandedLast;
inline std::function<void(Commanded&)> command = [](Commanded& one) { commandedLast = one.t; };
struct Cached {
    void put(T* p) { t = p; }  //= 0 stored self.?
    void prebuilt() const;
    T* t;
    mutable T* cache;
};

struct Layered {
    enum Layer { Base, Detail };
    void choice(T* p, int layer) { (layer == 0 ? a : b) = p; }  //= 0 stored self.a[1] replaces; 0 stored self.b[1] replaces
    void branch(bool first, T* p) { if (first) c = p; else this->d = p; ++state; }  //= 1 stored self.c[0] replaces; 1 stored self.d[0] replaces
    void cases(Layer layer, T* p) { switch (layer) { case Base: e = p; break; default: f = p; } }  //= 1 stored self.e[0] replaces; 1 stored self.f[0] replaces
    void byState(T* p, int layer) { (layer == state ? a : b) = p; }  //= 0 stored self.a; 0 stored self.b
    void changed(T* p, int layer) { layer += state; (layer ? a : b) = p; }  //= 0 stored self.a; 0 stored self.b
    void early(T* p, int layer) { if (state) return; (layer ? a : b) = p; }  //= 0 stored self.a; 0 stored self.b
    void initialiser(T* p, bool on) { if (on; state) a = p; else b = p; }  //= 0 stored self.a; 0 stored self.b
    void oneWay(T* p, bool on) { (on ? g : h) = p; }  //= 0 stored self.g; 0 stored self.h
    void otherWay(T* p, bool on) { (on ? h : g) = p; }  //= 0 stored self.g; 0 stored self.h
    T *a, *b, *c, *d, *e, *f, *g, *h;
    int state;
};

inline thread_local T* ofThisThread;
inline void setForThread(T* p) { ofThisThread = p; }  //= 0 stored static.ofThisThread
inline void clearForThread() { ofThisThread = nullptr; }  //=

struct ByAddress {
    void put(const char* key, T* p) { texts[key] = p; }  //= 0 stored self.texts.first; 1 stored self.texts.second
    void drop(const char* key) { texts.erase(key); }  //=
    void putView(std::string_view key, T* p) { views[key] = p; }  //= 0 stored self.views.first[0]; 1 stored self.views.second[0] replaces

private:
    std::map<const char*, T*> texts;
    std::map<std::string_view, T*> views;
};

inline T* posted;
struct Poster {
    explicit Poster(T* p) : held(p) {}
    ~Poster() { posted = held; }
    void stamp() {}
    T* held;
};
struct Reaper { T* held; ~Reaper() { delete held; } };
struct Envelope { Poster inner; };
inline void glance(const Poster&) {}
inline void discarded(T* p) { Poster{p}; }  //= 0 stored static.posted
inline void chained(T* p) { Poster(p).stamp(); }  //= 0 stored static.posted
inline void passed(T* p) { glance(Poster(p)); }  //= 0 stored static.posted
inline void nested(T* p) { Envelope envelope{Poster(p)}; }  //= 0 stored static.posted
inline void reaped(T* p) { Reaper{p}; }  //= 0 deleted maybe
