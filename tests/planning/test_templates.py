"""Which instances of function templates a module gets."""

CLASSES = "struct A {}; struct B {}; struct C {};"


def instances(module, name):
    return sorted(one.entry.cpp for one in module.plan.entries if one.bound and f"::{name}(" in one.entry.cpp)


def test_a_body_that_does_not_compile_has_no_instance(bind):
    module = bind("struct A { int n; }; struct B {}; template <class T> int get(const T& t) { return t.n; }")
    assert instances(module, "get") == ["api::get(const api::A& t)"]


def test_a_pointer_with_a_count_is_not_given_one_object(bind):
    module = bind(CLASSES + "template <class T> void fill(T* items, int n) { while (n--) items[n] = T(); }")
    assert module.skipped("fill").reason == "it is a template"


def test_a_script_never_chooses_a_format(bind):
    module = bind("template <class... A> void say(const char* f, A... a) { printf(f, a...); }", includes="cstdio")
    assert instances(module, "say") == []


def test_max_instances_bounds_them(bind):
    code = CLASSES + "template <class T> void touch(const T&) {}"
    assert len(instances(bind(code, "max_instances = 2\n"), "touch")) == 2
    assert instances(bind(code, "leave_out = templates\n"), "touch") == []


def test_a_template_does_not_copy_what_would_be_freed_twice(bind):
    code = "struct Raw { ~Raw() { delete p; } int* p; }; template <class T> void touch(T& a) { T b = a; }"
    assert "api::touch(api::Raw& a)" not in instances(bind(code), "touch")


def test_a_component_that_cannot_be_found_again_is_refused(bind):
    code = "struct A {}; struct W { template <class C> C& add(int) { static C c; return c; } };"
    module = bind(code, "component_classes = A\ncomponent_functions = W::[add]\n")
    assert "find the component again" in module.skipped("add<::api::A>").reason


def test_a_tag_is_not_emplaced_twice(bind):
    code = "struct A {}; struct W { template <class C> void emplace(int) {}"
    code += "template <class C> bool has(int) { return 0; } };"
    module = bind(code, "component_classes = A\ncomponent_functions = W::[emplace has]\n")
    assert [effect.note for effect in module["emplace"].effects] == ["needs the component not to exist yet"]
    assert module["emplace"].signature.parameters[0].type.name == "api.A.class"


def test_only_plain_data_is_treated_as_raw_memory(bind):
    code = "struct Plain { int n; }; struct Text { std::string s; };"
    code += "template <class T> void wipe(T& t) { std::memset(&t, 0, sizeof t); }"
    code += "template <class T> void dispose(T* t) { t->~T(); std::free(t); }"
    module = bind(code, includes="cstdlib cstring string")
    assert [one for one in instances(module, "wipe") if "&" in one and "double" not in one and "long" not in one] == [
        "api::wipe(api::Plain& t)"
    ]
    assert instances(module, "dispose") == []


def test_a_component_may_be_made_in_place(bind):
    code = "struct A { std::string s; }; struct W { template <class C> void add(C* p, C c) { new (p) C(c); } };"
    assert bind(code, "component_classes = A\ncomponent_functions = W::[add]\n", "new string")["add"].function.component
