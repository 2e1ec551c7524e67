#include "common.h"

struct Node {
    void add(Node* c) { children.push_back(c); c->parent = this; }  //=
    void proved(Node* c) { std::erase(children, c); c->parent = nullptr; }  //=
    void remove(Node* c) { if (std::erase(children, c)) c->parent = nullptr; }  //= rechecks 0.parent
    void leave() { if (parent) parent->remove(this); }  //= rechecks self.parent; rechecks self.children via parent for self
    void steal(Node* c) { if (c->parent) c->parent->proved(c); add(c); }  //= rechecks 0.children via parent for 0
    void byIndex(Node* c) { if (int i = indexOf(c); i >= 0) children.erase(children.begin() + i); }  //= rechecks self.children for 0
    void backwards(Node* c) { for (int i = children.size(); i--;) if (children[i] == c) children.erase(children.begin() + i); }  //= rechecks self.children for 0
    int indexOf(Node* c) const { for (int i = 0; i < int(children.size()); ++i) if (children[i] == c) return i; return -1; }  //=
    void pop() { children.pop_back(); }  //= rechecks self.children

private:
    Node* parent;
    std::vector<Node*> children;
};

struct Staged {
    void add(T* p) { waiting.push_back(p); }
    void commit() { live = waiting; }
    void drop(T* p) { if (chance()) std::erase(live, p); }  //= rechecks self.live and waiting unsteady
    void hold(T* p) { held.push_back(p); }
    void rotate() { auto old = held; held.clear(); chance(); held = old; }
    void unhold(T* p) { if (chance()) std::erase(held, p); }  //= rechecks self.held unsteady

private:
    std::vector<T*> waiting, live, held;
};

struct Machine {
    void change(T* p) { previous = current; current = p; }  //= rechecks self.previous and current unsteady
    void aim(T* p) { if (p->n) target = p; }  //= rechecks self.target
    void file(int row, T* p) { rows[row].push_back(p); }  //=
    void wipe() { for (auto& row : rows) row.clear(); }  //= rechecks self.rows
    void show(T* p) { shown.push_back(p); }
    void hide() { unread(shown.back()); shown.pop_back(); }  //=

private:
    T *current, *previous, *target;
    std::vector<T*> rows[4], shown;
};

struct Segment { T from, to; };

struct Ends {
    void add(Segment* s) { ends.push_back(&s->from); ends.push_back(&s->to); }
    void drop(T* p) { if (chance()) std::erase(ends, p); }  //= rechecks self.ends inexact

private:
    std::vector<T*> ends;
};
