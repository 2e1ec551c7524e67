"""Asks the compiler what libclang cannot see in the headers alone, many questions to a parse."""

from collections.abc import Callable
from dataclasses import dataclass

from genbindings.model.declarations import Traits
from genbindings.parse.compiler import Compiler
from genbindings.parse.cursors import CType, Cursor, Kind
from genbindings.parse.native import clang
from genbindings.parse.unit import Unit

_TRAITS = {
    "default_constructible": "sizeof(makes<T>(0)) == 2",
    "claims_copyable": "__is_constructible(T, const T&)",
    "copyable": "__is_constructible(T, const T&) && __is_convertible_to(const T&, T)",
    "movable": "__is_constructible(T, T&&) && __is_convertible_to(T&&, T)",
    "assignable": "__is_assignable(T&, const T&)",
    "destructible": "__is_destructible(T)",
    "heap_allocatable": "sizeof(frees<T>(0)) == 2",
    "has_usable_new": "sizeof(allocates<T>(0)) == 2",
    "trivially_copyable": "__is_trivially_copyable(T)",
    "aggregate": "__is_aggregate(T)",
    "polymorphic": "__is_polymorphic(T)",
    "virtual_destructor": "__has_virtual_destructor(T)",
    "abstract": "__is_abstract(T)",
    "final": "__is_final(T)",
}
# The answers are the fields of explicit instantiations, whose arguments may name private types.
PRELUDE = f"""\
namespace gb_probe {{ struct place {{}}; }}
void* operator new(decltype(sizeof 0), gb_probe::place);
namespace gb_probe {{
template <class T> T&& value();
struct any {{ template <class T> operator T&() const; }};
template <class T> using same = T;
template <class T> auto makes(int) -> decltype(::new (value<place>()) T(), short());
template <class T> char makes(...);
template <class T> auto allocates(int) -> decltype(T::operator new(sizeof(T)), short());
template <class T> auto frees(int) -> decltype(delete value<T*>(), short());
template <class T> char frees(...);
template <class T> char allocates(...);
template <int, class T> struct complete {{ char size[sizeof(T)]; }};
template <int, class T> struct traits {{ {" ".join(f"char {name}[1 + ({test})];" for name, test in _TRAITS.items())} }};
}}
"""


def _overload_shapes(count: int) -> list[str]:
    """Declares functions that each accept the address of one kind of overload with that many parameters."""
    classes = "".join(f", class A{index}" for index in range(count))
    listed = ", ".join(f"A{index}" for index in range(count))
    method = f"template <class R, class C{classes}> void @_pick(R (C::*)({listed})"
    return [f"template <class R{classes}> void @_pick(R (*)({listed}))", f"{method})", f"{method} const)"]


_OVERLOAD_SHAPES = [shape for count in range(9) for shape in _overload_shapes(count)]


@dataclass(frozen=True)
class _Question:
    on_answer: Callable[[Cursor], None]
    on_failure: Callable[[str], None]


def _ignore(_message: str) -> None:
    pass


def _held_type(answer: Cursor) -> CType:
    type_: CType = clang.Type_getTemplateArgumentAsType(answer.type().canonical(), 1)
    return type_


def _functions_named(answer: Cursor) -> list[Cursor]:
    named = (clang.getCursorReferenced(reference) for reference in answer.references())
    return [cursor for cursor in named if cursor.kind in Kind.FUNCTIONS]


class Probes:
    """Questions wait until `run`, which calls back with each answer or with clang's message."""

    def __init__(self, compiler: Compiler) -> None:
        self._compiler = compiler
        self._waiting: dict[str, _Question] = {}
        self._units: list[Unit] = []  # the answers' cursors point into them

    def _instantiate(self, template: str, type_: str, question: _Question) -> None:
        self._waiting[f"template struct gb_probe::{template}<{len(self._waiting)}, {type_}>;"] = question

    def ask_complete(self, type_: str, on_answer: Callable[[CType], None], on_failure: Callable[[str], None]) -> None:
        self._instantiate("complete", type_, _Question(lambda answer: on_answer(_held_type(answer)), on_failure))

    def ask_traits(self, type_: str, on_answer: Callable[[Traits, bool], None]) -> None:
        """`heap_allocatable` says only that `delete` works. The flag is for an operator new of the class's own."""

        def read(answer: Cursor) -> None:
            values = {field.name(): field.type().size() == 2 for field in answer.type().fields()}
            has_usable_new = values.pop("has_usable_new", False)
            on_answer(Traits(**values), has_usable_new)

        self._instantiate("traits", type_, _Question(read, _ignore))

    def _declare(self, declaration: str, namespaces: tuple[str, ...], question: _Question) -> None:
        opening = "".join(f"namespace {name} {{ " for name in namespaces)
        line = declaration.replace("@", f"gb_probe_{len(self._waiting)}").replace("\n", " ")
        self._waiting[f"{opening}{line}{' }' * len(namespaces)}"] = question

    def ask_type(
        self,
        type_: str,
        on_answer: Callable[[CType], None],
        on_failure: Callable[[str], None] = _ignore,
        namespaces: tuple[str, ...] = (),
    ) -> None:
        question = _Question(lambda answer: on_answer(answer.aliased()), on_failure)
        self._declare(f"using @ = {type_};", namespaces, question)

    def ask_variable(
        self, declaration: str, on_answer: Callable[[Cursor], None], on_failure: Callable[[str], None] = _ignore
    ) -> None:
        """The answer is the line's last declaration."""
        self._declare(declaration, (), _Question(on_answer, on_failure))

    def ask_function(
        self,
        name: str,
        on_answer: Callable[[Cursor], None],
        on_failure: Callable[[str], None],
        namespaces: tuple[str, ...] = (),
    ) -> None:
        """Answers once for each overload that its parameter count and constness tell apart."""
        refusals: list[str] = []

        def read(answer: Cursor) -> None:
            if named := _functions_named(answer):
                on_answer(named[-1])
            else:
                on_failure("it is neither a class nor a function")

        def ask_overloads(message: str) -> None:
            def refused(_message: str) -> None:
                refusals.append(message)
                if len(refusals) == len(_OVERLOAD_SHAPES):
                    on_failure(message)

            for shape in _OVERLOAD_SHAPES:
                self._declare(f"{shape}; using @ = decltype(@_pick(&{name}));", namespaces, _Question(read, refused))

        def failed(message: str) -> None:
            (ask_overloads if "overloaded function" in message else on_failure)(message)

        self._declare(f"using @ = decltype(&{name});", namespaces, _Question(read, failed))

    def ask_callee(
        self, call: str, on_answer: Callable[[Cursor], None], on_failure: Callable[[str], None] = _ignore
    ) -> None:
        """Finds the function that overload resolution picks."""

        def read(answer: Cursor) -> None:
            if named := _functions_named(answer):
                on_answer(named[0])
            else:
                on_failure("it calls no function")

        self._declare(f"using @ = decltype({call});", (), _Question(read, on_failure))

    def run(self) -> bool:
        """False when nothing was waiting."""
        questions, self._waiting = self._waiting, {}
        if not questions:
            return False
        unit, failures = self._compiler.sift(PRELUDE, list(questions), bodies=False)
        self._units.append(unit)
        answers = self._compiler.declarations_by_line(unit, PRELUDE)
        compiled = (line for line in questions if line not in failures)
        by_line = {line: answers.get(number) for number, line in enumerate(compiled)}
        for line, question in questions.items():
            answer = by_line.get(line)
            while answer and answer.kind == Kind.NAMESPACE:
                answer = answer.children()[-1]
            if answer:
                question.on_answer(answer)
            else:
                question.on_failure(failures.get(line, "it declares nothing"))
        return True
