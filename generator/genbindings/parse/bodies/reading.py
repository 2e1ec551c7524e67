"""Finds the bodies and classes of a translation unit."""

from collections.abc import Container, Iterator
from ctypes import POINTER, byref, c_uint

from genbindings.parse.bodies import paths
from genbindings.parse.bodies.choices import choosers
from genbindings.parse.bodies.code import SURPRISES, Class, Line, Method, UnitBodies, digest_of
from genbindings.parse.bodies.layouts import Form, Layout, Layouts, is_c_like, is_closure, is_reference, is_standard
from genbindings.parse.bodies.objects import find_construction
from genbindings.parse.bodies.single_values import single_uses
from genbindings.parse.bodies.statements import FunctionReader
from genbindings.parse.bodies.syntax import Node
from genbindings.parse.cursors import Cursor, Kind
from genbindings.parse.entities import attributes_of, copies_or_moves
from genbindings.parse.files import Files
from genbindings.parse.native import clang
from genbindings.parse.unit import Unit, file_name

_SCOPES = Kind.TRANSPARENT | {Kind.NAMESPACE, Kind.FRIEND}
_ANY, _CALLBACK = "void", "()"


def read_bodies(unit: Unit, files: Files, skip: Container[str] = frozenset()) -> UnitBodies:
    """Reads the definitions in the main file and in the files that count, and all that these call.

    The unit must be parsed with its bodies, and best with `-UNDEBUG`. `skip` has the symbols that other units show.
    """
    return _UnitReader(unit, files, skip).read()


class _UnitReader:
    def __init__(self, unit: Unit, files: Files, skip: Container[str]) -> None:
        self.layouts = Layouts()
        self._root, self._files, self._skip = unit.root(), files, skip
        self._main = str(files.path_of(self._root.name()))
        self._errors = [(str(files.path_of(error.place.file)), error.place.line) for error in unit.errors()]
        self._found = UnitBodies()
        self._paths: dict[int | None, tuple[str, bool]] = {None: ("", False)}
        self._library: dict[int, bool] = {}
        self._constructions: dict[int, tuple[Cursor, Cursor] | None] = {}
        self._queue: list[Cursor] = []
        self._seen: set[str] = set()

    def read(self) -> UnitBodies:
        self._walk(self._root)
        described = 0
        while self._queue or described < len(self.layouts.classes):
            while self._queue:
                self._read_function(self._queue.pop())
            for name, record in list(self.layouts.classes.items())[described:]:
                described += 1
                if record.symbol() not in self._skip:
                    self._found.classes[name] = self._describe(record)
                    self._walk(record)
        return self._found

    def _file(self, handle: int | None) -> tuple[str, bool]:
        if handle not in self._paths:
            path = self._files.path_of(file_name(handle))
            self._paths[handle] = str(path), str(path) == self._main or self._files.covers(path)
        return self._paths[handle]

    def where(self, cursor: Cursor) -> Line:
        handle, line, _ = cursor.position()
        return self._file(handle)[0], line

    def is_library(self, function: Cursor) -> bool:
        """Whether a table stands for its body: it is standard, a C function of the system, or a lambda."""
        if function.node not in self._library:
            symbol = function.symbol()
            in_system = clang.Location_isInSystemHeader(clang.getCursorLocation(function))
            is_system = in_system and is_c_like(symbol) and not self._file(function.position()[0])[1]
            is_builtin = function.name().startswith(("__builtin_", "operator new", "operator delete"))
            self._library[function.node] = bool(
                is_standard(symbol) or is_system or is_builtin or is_closure(function.parent())
            )
        return self._library[function.node]

    def construction(self, maker: Cursor, count: int, made: Layout) -> tuple[Cursor, Cursor] | None:
        if maker.node not in self._constructions:
            self._constructions[maker.node] = find_construction(self.layouts, maker, count, made)
        return self._constructions[maker.node]

    def _walk(self, scope: Cursor) -> None:
        for cursor in scope.children():
            kind = cursor.kind
            if kind in Kind.TRANSPARENT:
                self._walk(cursor)
            elif kind == Kind.VARIABLE:
                self._queue += [cursor] * (self._file(cursor.position()[0])[1] and _makes_lambda(cursor))
            elif kind in _SCOPES or kind in Kind.RECORDS or kind in Kind.FUNCTIONS:
                counts = self._file(cursor.position()[0])[1]
                if counts and kind in _SCOPES:
                    self._walk(cursor)
                elif counts and kind in Kind.FUNCTIONS:
                    self._queue += [cursor] * (cursor.definition().node == cursor.node)
                elif counts and cursor.definition().node == cursor.node:
                    self.layouts.meet(cursor)

    def _read_function(self, function: Cursor) -> None:
        symbol = function.symbol()
        if symbol in self._seen or symbol in self._skip:
            return
        self._seen.add(symbol)
        definition = function.definition() or (function if clang.CXXMethod_isDefaulted(function) else None)
        owner = function.parent()
        if (
            not definition
            or owner.kind in (Kind.CLASS_TEMPLATE, Kind.PARTIAL_SPECIALIZATION)
            or self._is_faulty(definition)
        ):
            return
        if owner.kind in Kind.RECORDS:
            self.layouts.meet(owner)
        reader = FunctionReader(definition, self)
        try:
            is_variable = function.kind == Kind.VARIABLE
            body = (
                reader.read_initialiser()
                if is_variable
                else reader.read()._replace(single_uses=single_uses(definition), choosers=choosers(definition))
            )
            self._found.functions[symbol] = body._replace(digest=digest_of((symbol, *body[1:])))
        except SURPRISES:
            return
        self._queue += reader.callees.values()

    def _is_faulty(self, function: Cursor) -> bool:
        """clang leaves out a statement that has an error."""
        if not self._errors:
            return False
        path, first = self.where(function)
        last = clang.getRangeEnd(clang.getCursorExtent(function)).expand()[1]
        return any(file == path and first <= line <= last for file, line in self._errors)

    def _describe(self, record: Cursor) -> Class:
        type_, layouts = record.type(), self.layouts
        methods = type_.methods()
        destructors = [one for one in methods if one.kind == Kind.DESTRUCTOR]
        # No call need name these, and those of a template or a local class are in no scope that is walked.
        self._queue += (one for one in methods if clang.CXXMethod_isVirtual(one) or one.kind == Kind.DESTRUCTOR)
        fields = layouts.fields(type_)
        public = [one for one in type_.fields() if one.is_public()]
        owners = (one for one in public if layouts.of(one.type()).form in (Form.CONTAINER, Form.SMART))
        caches = any(clang.CXXField_isMutable(one) and layouts.field_slots(one) for one in fields)
        return Class(
            symbol=record.symbol(),
            bases=tuple(layouts.meet(base.type.declaration()) for base in self._bases(layouts.of(type_))),
            methods=tuple(
                _method(one, _is_final(record), caches) for one in methods if one.kind in (Kind.METHOD, Kind.CONVERSION)
            ),
            destructor=destructors[0].symbol() if destructors else "",
            fields=tuple(slot[0] for one in fields for slot in layouts.field_slots(one)[:1]),
            public_fields=tuple((one.name(), tuple(slots)) for one in public if (slots := layouts.field_slots(one))),
            public_owners=tuple(step for one in owners for step in layouts.steps(one)),
            rivals=self._rivals(fields),
        )

    def _bases(self, layout: Layout) -> Iterator[Layout]:
        for base in layout.type.bases() if layout.form is Form.RECORD else ():
            inherited = self.layouts.of(base.type())
            if inherited.form is Form.RECORD and not inherited.name:
                yield inherited
                yield from self._bases(inherited)

    def _rivals(self, fields: list[Cursor]) -> frozenset[str]:
        targets = {
            steps[0]: set(self._targets(self.layouts.of(field.type()), set()))
            for field in fields
            if (steps := self.layouts.steps(field)) and paths.is_field(steps[0]) and not is_reference(field.type())
        }
        rivals = set()
        for name, own in targets.items():
            fitting = {_ANY, *own, *(base for one in own if isinstance(one, Layout) for base in self._bases(one))}
            if own and any(other != name and fitting & theirs for other, theirs in targets.items()):
                rivals.add(name)
        return frozenset(rivals)

    def _targets(self, layout: Layout, seen: set[Layout]) -> Iterator[Layout | str]:
        """What the pointers in an object point to."""
        if layout in seen or not self.layouts.slots(layout):
            return
        seen.add(layout)
        if layout.form is Form.BAG:
            yield _CALLBACK
        elif layout.follow:
            inner = self.layouts.inner(layout)
            is_hidden = inner.form is Form.RECORD and inner.type.declaration().parent().kind in Kind.RECORDS
            yield _ANY if inner.type.spelling() == _ANY or (is_hidden and inner.type.size() < 0) else inner
            if layout.form is Form.SMART or is_hidden:
                yield from self._targets(inner, seen)
        elif layout.form is Form.CONTAINER:
            for part in (self.layouts.inner(layout), *[self.layouts.argument(layout, 1)] * layout.is_map):
                yield from self._targets(part, seen)
        else:
            for field in self.layouts.fields(layout.type):
                yield from self._targets(self.layouts.of(field.type()), seen)


def _makes_lambda(variable: Cursor) -> bool:
    """All else in an initialiser runs before any script."""
    return any(one.kind == Node.LAMBDA for one in variable.descendants())


def _is_final(cursor: Cursor) -> bool:
    return any(child.kind == Kind.FINAL for child in attributes_of(cursor))


def _method(method: Cursor, in_final_class: bool, has_mutable_pointers: bool) -> Method:
    virtual, const = bool(clang.CXXMethod_isVirtual(method)), bool(clang.CXXMethod_isConst(method))
    pure = bool(clang.CXXMethod_isPureVirtual(method))
    is_written = not (pure or method.is_deleted() or copies_or_moves(method) or clang.CXXMethod_isDefaulted(method))
    # A template's method that is never instantiated is never called.
    is_unused = bool(method.pattern() and method.pattern().definition() and not method.definition())
    return Method(
        symbol=method.symbol(),
        name=method.name(),
        overrides=_overridden(method) if virtual else (),
        virtual=virtual,
        final=virtual and (in_final_class or _is_final(method)),
        pure=pure,
        mutates=is_written
        and not ((const and not has_mutable_pointers) or is_unused or clang.CXXMethod_isStatic(method)),
        getter=const and method.is_public() and not clang.Cursor_getNumArguments(method),
    )


def _overridden(method: Cursor) -> tuple[str, ...]:
    found, count = POINTER(Cursor)(), c_uint()
    clang.getOverriddenCursors(method, byref(found), byref(count))
    symbols = tuple(found[index].symbol() for index in range(count.value))
    clang.disposeOverriddenCursors(found)
    return symbols
