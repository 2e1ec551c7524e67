#include "common.h"

using Visit = std::function<void(T*)>;
struct Actor { virtual void think(); bool dead; };
inline void visitAll(const std::vector<T*>& some, const Visit& f) { for (T* p : some) f(p); }

struct Walker {
    void ranged(Visit f) { for (T* p : all) f(p); }  //= walks self.all
    void virtually() { for (Actor* a : actors) if (!a->dead) a->think(); }  //= walks self.actors
    void iterated(Visit f) { for (auto it = all.begin(); it != all.end(); ++it) f(*it); }  //= walks self.all
    void backwards(Visit f) { for (auto it = all.rbegin(); it != all.rend(); ++it) f(*it); }  //= walks self.all
    void whiled(Visit f) { auto it = all.begin(), end = all.end(); while (it != end) f(*it++); }  //= walks self.all
    void algorithm(Visit f) { std::for_each(all.begin(), all.end(), f); }  //= walks self.all
    void lambda() { std::for_each(actors.begin(), actors.end(), [](Actor* a) { a->think(); }); }  //= walks self.actors
    bool any(std::function<bool(T*)> f) { return std::any_of(all.begin(), all.end(), f); }  //= walks self.all
    void pointer(void (*f)(T*)) { for (T* p : all) f(p); }  //= walks self.all
    void helper(Visit f) { visitAll(all, f); }  //= walks self.all
    void wrapped() { ranged([this](T* p) { hook(p); }); }  //= walks self.all
    void nested(Visit f) { for (auto& [name, p] : named) ranged(f); }  //= walks self.all; walks self.named
    void twice(Visit f) { ranged(f); ranged(f); }  //= walks self.all
    void nodes(Visit f) { for (auto it = linked.begin(); it != linked.end(); ++it) f(*it); }  //= walks self.linked
    void inner(Visit f) { child->ranged(f); }  //= walks self.child.all

    void quiet() { for (T* p : all) p->touch(); }  //=
    void indexed(Visit f) { for (std::size_t i = 0; i < all.size(); ++i) f(all[i]); }  //=
    void copied(Visit f) { auto copy = all; for (T* p : copy) f(p); }  //=
    void once(Visit f) { for (T* p : all) if (p->n) { f(p); break; } }  //=
    void early(Visit f) { for (auto it = linked.begin(); it != linked.end();) f(*it++); }  //=
    void afterwards(Visit f) { ranged(f); hook(nullptr); }  //=
    void inTurn(Visit f) { ranged(f); for (T* p : linked) f(p); }  //=

    void add(T* p) { all.push_back(p); }  //= extends self.all
    void checked(T* p) { if (!p || all.size() > 9) return; assert(!busy); add(p); }  //= extends self.all
    void remove(T* p) { auto it = std::find(all.begin(), all.end(), p); if (it != all.end()) all.erase(it); }  //= shrinks self.all
    void byNumber(int n) { for (auto it = all.begin(); it != all.end(); ++it) if ((*it)->n == n) { all.erase(it); return; } }  //= shrinks self.all
    void reap() { std::erase_if(actors, [](Actor* a) { return a->dead; }); }  //= shrinks self.actors
    void pop() { if (!all.empty()) all.pop_back(); }  //= shrinks self.all
    void clear() { if (busy) chance(); all.clear(); }  //= shrinks self.all
    void leave(T* p) { if (parent) parent->remove(p); }  //= shrinks self.parent.all

    void sort() { std::sort(all.begin(), all.end()); }  //=
    void flagged(T* p) { if (busy) pending.push_back(p); else add(p); }  //=
    void counted(T* p) { if (depth > 0) return; add(p); }  //=
    void asked(T* p) { if (!isBusy()) add(p); }  //=
    void chosen(T* p) { (busy ? pending : all).push_back(p); }  //=
    void switched(T* p) { switch (depth) { case 0: add(p); } }  //=
    void unlessCurrent(T* p) { if (p != current) remove(p); }  //=
    void byKind(int kind, T* p) { if (kind == 1) add(p); }  //=
    void either(T* p, T* owner) { if (owner) add(p); else pending.push_back(p); }  //=
    void orElse(T* p, T* owner) { if (owner) return add(p); pending.push_back(p); }  //=
    void queued(T* p) { later = [this, p] { add(p); }; }  //=
    bool isBusy() const { return busy; }

private:
    std::vector<T*> all, pending;
    std::vector<Actor*> actors;
    std::list<T*> linked;
    std::map<std::string, T*> named;
    std::unique_ptr<Walker> child;
    Walker* parent;
    T* current;
    Visit hook;
    std::function<void()> later;
    bool busy;
    int depth;
};

struct Bus {
    void emit(const std::string& name) { for (auto& f : topics[name]) f(nullptr); }  //= walks self.topics[0]
    void emitIfAny(const std::string& name) { if (auto it = topics.find(name); it != topics.end()) for (auto& f : it->second) f(nullptr); }  //= walks self.topics[0]
    void draw(Visit f, int layer) { for (T* p : layers[layer]) f(p); }  //= walks self.layers[1]
    void on(const std::string& name, Visit f) { topics[name].push_back(f); }  //= extends self.topics[0]
    void off(const std::string& name) { topics.erase(name); }  //= shrinks self.topics; shrinks self.topics[0]
    void wipe(int layer) { layers[layer].clear(); }  //= shrinks self.layers[0]
    void wipeAll() { for (auto& layer : layers) layer.clear(); }  //=

private:
    std::map<std::string, std::vector<Visit>> topics;
    std::vector<T*> layers[4];
};
