"""Code that only looks as if Lua could free something, or let go of it."""

from genbindings.model.binding import Giving, ViewTrait
from genbindings.model.effects import RESULT, SELF, STATIC, Adopt, Extent, Keep, Outlast, Release, Tenure


def effects(binding, kind):
    return [one for one in getattr(binding, "access", binding).effects if isinstance(one, kind)]


def keeps(binding):
    return {(one.holder, one.tenure is Tenure.LATEST) for one in effects(binding, Keep)}


def test_only_a_sole_owner_gives_an_object_to_lua(bind):
    module = bind(
        """struct T { bool shared; };
        class Sole { std::vector<T*> v; public: ~Sole() { for (T* p : v) if (p) delete p; }
            void yield(T* p) { v.erase(std::remove(v.begin(), v.end(), p), v.end()); } };
        class Some { std::vector<T*> v; public: ~Some() { for (T* p : v) { if (p->shared) continue; delete p; } }
            void drop(T* p) { v.erase(std::remove(v.begin(), v.end(), p), v.end()); } };
        class Flag { T* t; bool owns; public: ~Flag() { if (owns) delete t; }
            T* detach() { T* old = t; t = nullptr; return old; } };
        struct Enrolled { int id = enrol(); int enrol() { static Enrolled* last; last = this; return 1; } };
        inline Enrolled* enrolled() { return new Enrolled; }
        inline T* make() { return new T; }""",
        includes="algorithm vector",
    )
    assert [one.extent for one in effects(module["yield"], Release)] == [Extent.DISOWN]
    assert [one.extent for one in effects(module["drop"], Release)] == [Extent.EVERY]
    fresh = [name for name in ("detach", "enrolled", "make") if module[name].result.giving is Giving.FRESH]
    assert fresh == ["make"]


def test_threads_callbacks_and_copies_keep_what_they_point_to(bind):
    module = bind(
        """struct T { int n; };
        class Worker { T* job; std::thread thread; public: void setJob(T* p) { job = p; }
            void start() { thread = std::thread([p = job] { ++p->n; }); }
            void fire(T* p) { std::thread([p] { ++p->n; }).detach(); } };
        inline void hold(const std::function<void()>& f) { static const std::function<void()>* held; held = &f; }
        class Aimer { std::function<void()> f; public: void aim(T* p) { f = [p] { ++p->n; }; } };
        struct Pair { T *a, *b; };
        class Holder { T* last; public: Aimer aimer; Pair pair; void save() { last = pair.b; }
            const Pair& copy() const { return pair; } };""",
        includes="functional thread",
    )
    assert keeps(module["setJob"]) == {(SELF, False)}
    assert (STATIC, False) in keeps(module["fire"])
    assert effects(module["hold"], Outlast)
    assert keeps(module["aimer"]) == {(SELF, True)}
    assert keeps(module["pair"]) == {(SELF, False)}
    assert keeps(module["copy"]) == {(RESULT, False)}


def test_elements_are_replaced_only_where_they_stay_and_adopted_unless_counted(bind):
    module = bind(
        """struct T {};
        class Map { std::map<int, T*> m; public: T*& operator[](int i) { return m[i]; } };
        class Queue { std::vector<T*> v; public: T*& operator[](int i) { return v[i]; }
            void shift() { v.insert(v.begin(), nullptr); } };
        struct Owner { ~Owner() { for (T* p : owned) delete p; } T*& operator[](int i) { return owned[i]; }
            std::vector<T*> owned; std::vector<T*>& items() { return owned; } };
        struct Counted { void grab(); void drop(); int count; };
        struct Sharer { ~Sharer() { for (Counted* p : shared) if (!--p->count) delete p; }
            void addAll(const std::vector<Counted*>& all) { shared = all; } std::vector<Counted*> shared; };""",
        "ref_counted = Counted::[grab drop]\n",
        "map vector",
    )
    assert keeps(module["Map.__newindex"]) == {(SELF, True)}
    assert keeps(module["Queue.__newindex"]) == {(SELF, False)}
    adopting = [name for name in ("Owner.__newindex", "owned", "addAll", "shared") if effects(module[name], Adopt)]
    assert adopting == ["Owner.__newindex", "owned"]
    owning = [
        name
        for name in ("items", "shared")
        if ViewTrait.OWNS_POINTEES in getattr(module[name], "access", module[name]).result.view.traits
    ]
    assert owning == ["items"]


def test_an_assignment_replaces_only_what_the_same_key_last_got(bind):
    module = bind(
        """struct T {};
        class Plain { T* all[4]; public: T*& operator[](int i) { return all[i]; } };
        class FromOne { T* all[4]; public: T*& operator[](int i) { return all[i - 1]; } };
        class Ring { T* all[4]; int head; public: T*& operator[](int i) { return all[(head + i) % 4]; } };
        class Window { T* all[4]; int head; public: T*& operator[](int i) { return all[head + i]; } };
        inline T* shared; inline thread_local T* own;"""
    )
    replacing = [
        name for name in ("Plain", "FromOne", "Ring", "Window") if (SELF, True) in keeps(module[f"{name}.__newindex"])
    ]
    assert replacing == ["Plain", "FromOne"]
    assert keeps(module["Ring.__newindex"]) == {(SELF, False)}
    assert [keeps(module[name]) for name in ("shared", "own")] == [{(STATIC, True)}, {(STATIC, False)}]
