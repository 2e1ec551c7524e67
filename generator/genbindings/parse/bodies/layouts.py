"""Tells where the objects of a type hold pointers."""

import re
from dataclasses import dataclass
from enum import Enum, auto
from zlib import crc32

from genbindings.parse.bodies import paths
from genbindings.parse.bodies.paths import Path
from genbindings.parse.cursors import CType, Cursor, Kind, TypeKind
from genbindings.parse.native import clang


class Form(Enum):
    NUMBER = auto()  # and all else that points to no object
    POINTER = auto()
    VIEW = auto()  # an iterator, span, string view or reference wrapper
    SMART = auto()
    BAG = auto()
    CONTAINER = auto()  # also an array, a string or an optional
    RECORD = auto()  # also a pair
    OPAQUE = auto()  # a standard class that holds none of its user's pointers


@dataclass(eq=False)
class Layout:
    form: Form
    type: CType
    follow: str = ""  # the step that follows it, if it is a single value
    element: str = ""  # the step to an element
    name: str = ""  # of a standard class
    slots: tuple[Path, ...] | None = None
    destructors: list[tuple[Cursor, Path]] | None = None

    @property
    def is_array(self) -> bool:
        return self.form is Form.CONTAINER and not self.name

    @property
    def is_map(self) -> bool:
        return self.form is Form.CONTAINER and self.name.endswith("map")


_CONTAINERS = {
    name: element
    for element, names in {
        paths.MOVING: "vector deque basic_string initializer_list valarray queue stack priority_queue",
        paths.LINKED: "list forward_list optional multiset multimap unordered_multiset unordered_multimap",
        paths.DISTINCT: "set map unordered_set unordered_map",
        paths.FIXED: "array",
    }.items()
    for name in names.split()
}
_VIEWS = re.compile(r"basic_string_view|span|reference_wrapper|(?!.*stream|.*directory).*iter.*")
_BAGS = re.compile(r"(move_only_)?function|any|j?thread|packaged_task|_+[bB]ind.*|.*_view")
_STANDARD = re.compile(r"c:[^@]*@N@(std|__gnu_cxx)@")
_REFERENCES = (TypeKind.LVALUE_REFERENCE, TypeKind.RVALUE_REFERENCE)
_NULL_POINTER, _BOOL, _INTERNAL = 24, 3, 2


def is_standard(symbol: str) -> bool:
    return bool(_STANDARD.match(symbol))


def is_c_like(symbol: str) -> bool:
    """A C function, or a global overload of one, which mentions no class."""
    return "#" not in symbol or (symbol.startswith("c:@F@") and "$" not in symbol)


def is_reference(type_: CType) -> bool:
    return type_.canonical().kind in _REFERENCES


def is_bool(type_: CType) -> bool:
    return type_.canonical().kind == _BOOL


def is_integer(type_: CType) -> bool:
    return type_.canonical().kind in TypeKind.INTEGERS


def is_discrete(type_: CType) -> bool:
    return type_.canonical().kind in (*TypeKind.INTEGERS, _BOOL, TypeKind.ENUM)


def is_mutable(type_: CType) -> bool:
    """Whether it is a pointer or reference through which one can write."""
    target = clang.getPointeeType(type_.canonical())
    return bool(target.kind) and not clang.isConstQualifiedType(target)


def is_closure(record: Cursor) -> bool:
    return record.kind == Kind.CLASS and record.name().startswith("(lambda")


def class_name(record: Cursor) -> str:
    """Local classes may share a spelling."""
    name, symbol = re.sub(r" at [^()]*[/\\]", " at ", record.type().canonical().spelling()), record.symbol()
    return name if symbol.startswith("c:@") and "@F@" not in symbol else f"{name} ({crc32(symbol.encode()):x})"


class Layouts:
    """Serves one translation unit."""

    def __init__(self) -> None:
        self._layouts: dict[int, Layout] = {}
        self._steps: dict[int, Path] = {}
        self._names: dict[int, str] = {}
        self.classes: dict[str, Cursor] = {}  # those whose fields or methods were met

    def of(self, type_: CType) -> Layout:
        """A reference has the layout of what it refers to."""
        layout = self._layouts.get(type_.node)
        if layout is None:
            bare = type_.canonical()
            bare = clang.getPointeeType(bare) if bare.kind in _REFERENCES else bare
            bare = clang.getUnqualifiedType(bare) if bare.kind else bare
            layout = self._layouts.get(bare.node) or self._classify(bare)
            self._layouts[type_.node] = self._layouts[bare.node] = layout
        return layout

    def _classify(self, type_: CType) -> Layout:
        if type_.kind in (TypeKind.POINTER, _NULL_POINTER):
            return Layout(Form.POINTER, type_, paths.RAW)
        if clang.getArrayElementType(type_).kind:
            return Layout(Form.CONTAINER, type_, element=paths.FIXED)
        if type_.kind != TypeKind.RECORD:
            return Layout(Form.NUMBER, type_, paths.COPY)
        record = type_.declaration()
        if is_closure(record):
            return Layout(Form.BAG, type_, paths.BAG)
        return self._standard(type_, record.name()) if is_standard(record.symbol()) else Layout(Form.RECORD, type_)

    def _standard(self, type_: CType, name: str) -> Layout:
        if name in _CONTAINERS:
            return Layout(Form.CONTAINER, type_, element=_CONTAINERS[name], name=name)
        if name == "pair":
            return Layout(Form.RECORD, type_, name=name)
        if name == "unique_ptr" and "default_delete<" in clang.Type_getTemplateArgumentAsType(type_, 1).spelling():
            return Layout(Form.SMART, type_, paths.UNIQUE, name=name)
        if name == "unique_ptr" or "shared_ptr" in name:
            return Layout(Form.SMART, type_, paths.SHARED, name=name)
        if _VIEWS.fullmatch(name):
            return Layout(Form.VIEW, type_, paths.RAW, name=name)
        arguments = [clang.Type_getTemplateArgumentAsType(type_, n) for n in range(_argument_count(type_))]
        holds = (is_reference(one) or self.slots(self.of(one)) for one in arguments if one.kind)
        if _BAGS.fullmatch(name) or ("weak_ptr" not in name and "shared_from_this" not in name and any(holds)):
            return Layout(Form.BAG, type_, paths.BAG, name=name)
        return Layout(Form.OPAQUE, type_, name=name)

    def argument(self, layout: Layout, index: int) -> Layout:
        return self.of(clang.Type_getTemplateArgumentAsType(layout.type, index))

    def inner(self, layout: Layout) -> Layout:
        """What it points to, or has as elements. For a map, that is the key."""
        if layout.type.kind == TypeKind.POINTER:
            return self.of(clang.getPointeeType(layout.type))
        if layout.form is Form.VIEW:
            for method in layout.type.methods():
                if method.name() == "operator*":
                    return self.of(clang.getResultType(method.type()))
        return self.argument(layout, 0) if layout.name else self.of(clang.getArrayElementType(layout.type))

    def slots(self, layout: Layout) -> tuple[Path, ...]:
        """The steps from an object to each pointer in it, and through that pointer."""
        if layout.slots is None:
            layout.slots = ()  # a class may contain a vector of itself
            layout.slots = tuple(dict.fromkeys(self._find_slots(layout)))
        return layout.slots

    def _find_slots(self, layout: Layout) -> list[Path]:
        if layout.follow:
            return [] if layout.form is Form.NUMBER else [(layout.follow,)]
        if layout.is_map:
            parts = enumerate((paths.FIRST, paths.SECOND))
            return [(layout.element, part, *slot) for n, part in parts for slot in self.slots(self.argument(layout, n))]
        if layout.form is Form.CONTAINER:
            return [(layout.element, *slot) for slot in self.slots(self.inner(layout))]
        fields = self.fields(layout.type) if layout.form is Form.RECORD else []
        return [slot for field in fields for slot in self.field_slots(field)]

    def destructors(self, layout: Layout) -> list[tuple[Cursor, Path]]:
        """The user's that run when an object ends, each with the steps to its part."""
        if layout.destructors is None:
            found = layout.destructors = []
            if layout.form is Form.RECORD and not layout.name:
                own = (one for one in layout.type.methods() if one.kind == Kind.DESTRUCTOR)
                found += ((one, ()) for one in own if not clang.CXXMethod_isDefaulted(one))
                for part in (*layout.type.bases(), *layout.type.fields()):
                    inner = [] if is_reference(part.type()) else self.destructors(self.of(part.type()))
                    found += ((one, (*self.steps(part), *steps)) for one, steps in inner)
        return layout.destructors

    def field_slots(self, field: Cursor) -> list[Path]:
        inside = ((paths.RAW,),) if is_reference(field.type()) else self.slots(self.of(field.type()))
        return [(*self.steps(field), *slot) for slot in inside]

    def fields(self, record: CType) -> list[Cursor]:
        """With those of its bases, where a standard container stands as one."""
        found: list[Cursor] = []
        for base in () if self.of(record).name else record.bases():
            layout = self.of(base.type())
            found += self.fields(layout.type) if layout.form is Form.RECORD else [base]
        return found + record.fields()

    def steps(self, field: Cursor) -> Path:
        """No step leads to an anonymous member, and the members of a union share one."""
        if field.kind != Kind.FIELD:
            return ()
        if field.node not in self._steps:
            owner, name = field.parent(), field.name()
            if owner.kind == Kind.UNION:
                name = owner.type().fields()[0].name()
            while clang.Cursor_isAnonymousRecordDecl(owner):
                owner = owner.parent()
            if is_standard(owner.symbol()):
                self._steps[field.node] = (name,)
            elif field.name().isidentifier():
                self._steps[field.node] = (f"{self.meet(owner)}::{name}",)
            else:
                self._steps[field.node] = ()
        return self._steps[field.node]

    def meet(self, record: Cursor) -> str:
        if record.node not in self._names:
            self._names[record.node] = class_name(record)
            self.classes.setdefault(self._names[record.node], record)
        return self._names[record.node]


def static_step(variable: Cursor, file: str) -> str:
    """Variables that may share a qualified name are told apart by where they stand."""
    names, scope = [variable.name()], variable.parent()
    while scope and scope.kind != Kind.UNIT and scope.kind not in Kind.RECORDS:
        names.append(scope.name())
        scope = scope.parent()
    names += [class_name(scope)] if scope.kind in Kind.RECORDS else [""] * (len(names) == 1)
    name = "::".join(reversed(names))
    if clang.getCursorLinkage(variable) > _INTERNAL:
        return name
    return f"{name} ({file}:{clang.getCanonicalCursor(variable).position()[1]})"


def _argument_count(type_: CType) -> int:
    return max(int(clang.Type_getNumTemplateArguments(type_)), 0)
