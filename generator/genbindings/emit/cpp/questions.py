"""Prints a question as a line that compiles if the answer is yes. `@` stands for a unique name."""

from genbindings.emit.cpp.overrides import base_call, declaration
from genbindings.emit.cpp.syntax import base_name, call_expression, converted, operation, parameter_spelling, printing
from genbindings.model import questions
from genbindings.model.binding import Construct
from genbindings.model.types import Array, Reference, Type


def check_for(question: questions.Question) -> str:
    match question:
        case questions.CanCall(function, action, receiver, count):
            types = [_passed_as(one.type) for one in function.parameters[:count]]
            call = call_expression(function, action, [f"static_cast<{cpp}>(a{i})" for i, cpp in enumerate(types)])
            own = [f"{receiver.type.full_spelling}& self"] if receiver else []
            call = "::new (static_cast<void*>(nullptr)) " * isinstance(action, Construct) + call
            return _function([*own, *_numbered(types)], f"(void)({call});")
        case questions.HasOperator(action, operands, result):
            call = operation(action, [f"a{i}" for i in range(len(operands))])
            same = f"static_assert(std::is_same_v<std::decay_t<decltype({call})>, {result.spelling}>);"
            return _function(_numbered([one.spelling for one in operands]), f"{same} (void)({call});")
        case questions.CanPrint(value, callee):
            return _function(["std::ostream& stream", f"{value.spelling} value"], f"{printing(callee, 'value')};")
        case questions.CanIterate(whole, index):
            loop = "for (auto&& element : self) (void)element;"
            indexing = index and f"(void)self[static_cast<{index.spelling}>(self.size())];"
            return _function([f"{whole.full_spelling}& self"], indexing or loop)
        case questions.CanRead(expression, owner):
            if owner:
                return _function([f"{owner.spelling}& self"], f"(void)self.{expression};")
            return _function([], f"auto&& copy = {expression}; (void)copy;")
        case questions.CanLookUp(container, key):
            return _function([f"{container.spelling}& all", f"const {converted(key)}& key"], "(void)all.count(key);")
        case questions.CanTestClass():
            return _function([], f"(void)+{downcast(question)};")
        case questions.CanDerive(base, constructor):
            name, types = base_name(base), list(map(parameter_spelling, constructor or ()))
            passed = ", ".join(f"std::forward<{cpp}>(a{i})" for i, cpp in enumerate(types))
            member = "~@()" if constructor is None else f"@({', '.join(_numbered(types))}) : {name}({passed})"
            return f"struct @ : {name} {{ {member} {{}} }};"
        case questions.CanOverride(base, methods, concrete):
            bodies = (";" if one.function.pure else f" {{ return {base_call(one)}; }}" for one in methods)
            outlines = " ".join(declaration(one) + body for one, body in zip(methods, bodies, strict=True))
            whole_class = ' static_assert(!__is_abstract(@), "a pure virtual method cannot be overridden");' * concrete
            return f"struct @{' final' * concrete} : {base_name(base)} {{ {outlines} }};{whole_class}"


def downcast(question: questions.CanTestClass) -> str:
    """A lambda that gives the derived object of a base, or null."""
    derived, test = base_name(question.derived), question.test
    if test.cast:
        result = f"static_cast<{question.derived.spelling}*>(::{test.cast}<{question.derived.spelling}>(object))"
    else:
        tag = f"{derived}::{test.of_class}{'' if question.is_static_data else '()'}"
        result = f"object->{test.of_object}() == {tag} ? static_cast<{question.derived.spelling}*>(object) : nullptr"
    return (
        f"[](void* base) -> void* {{ auto* object = static_cast<{question.base.spelling}*>(base); return {result}; }}"
    )


def _function(parameters: list[str], body: str) -> str:
    return f"inline void @({', '.join(parameters)}) {{ {body} }}"


def _numbered(types: list[str]) -> list[str]:
    return [f"{cpp} a{i}" for i, cpp in enumerate(types)]


def _passed_as(cpp_type: Type) -> str:
    if isinstance(cpp_type, Array):
        return (
            parameter_spelling(cpp_type)
            if isinstance(cpp_type.element, Array)
            else f"{cpp_type.element.full_spelling}*"
        )
    return cpp_type.spelling if isinstance(cpp_type, Reference) else f"{cpp_type.spelling}&&"
