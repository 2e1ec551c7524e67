"""Tells which declarations would leave a module with an unresolved symbol."""

import re
from collections.abc import Iterator
from functools import cached_property

from genbindings.parse.cursors import Cursor, Kind, TypeKind, text
from genbindings.parse.files import Files
from genbindings.parse.libraries import Libraries, plain_symbol
from genbindings.parse.native import clang

_NO_LINKAGE = 1


def _mangled_class(record: Cursor) -> str:
    parts = []
    while record.kind == Kind.NAMESPACE or record.kind in Kind.RECORDS:
        name = record.name()
        parts.append(f"{len(name.encode())}{name}")
        record = record.parent()
    return parts[0] if len(parts) == 1 else f"N{''.join(reversed(parts))}E"


def _symbol_of(entity: Cursor) -> str:
    return plain_symbol(text(clang.Cursor_getMangling(entity)))


def _has_body(function: Cursor) -> bool:
    return bool(function.definition() or clang.CXXMethod_isDefaulted(function) or function.is_deleted())


def _has_value(variable: Cursor) -> bool:
    return bool(variable.definition() or clang.Cursor_getVarDeclInitializer(variable))


def _statics_left_open(pattern: Cursor) -> set[str]:
    """The static members that a template's method needs, and that each instance has to define for itself."""
    template, seen, stack, found = pattern.parent().identity(), {pattern.identity()}, [pattern], set()
    while stack:
        definition = stack.pop().definition()
        for reference in definition.references() if definition else ():
            used: Cursor = clang.getCursorReferenced(reference)
            is_member = used.kind == Kind.VARIABLE or used.kind in Kind.FUNCTIONS
            if is_member and used.identity() not in seen and used.parent().identity() == template:
                seen.add(used.identity())
                if used.kind != Kind.VARIABLE:
                    stack.append(used)
                elif not _has_value(used):
                    found.add(used.name())
    return found


def _bases(record: Cursor) -> list[Cursor]:
    return [base.type().canonical().declaration() for base in record.type().bases()]


def _is_final(cursor: Cursor) -> bool:
    return bool(clang.Cursor_hasAttrs(cursor)) and any(child.kind == Kind.FINAL for child in cursor.children())


class Linker:
    def __init__(self, libraries: Libraries, files: Files) -> None:
        self._libraries = libraries
        self._files = files
        self._symbols = libraries.symbols()
        self._lacking: dict[int, bool] = {}
        self._key_functions: dict[int, bool] = {}

    @cached_property
    def _system_symbols(self) -> set[str]:
        return self._libraries.system_symbols()

    def _lacks(self, symbol: str) -> bool:
        if symbol.startswith("??_D"):  # Microsoft's complete destructor, which each user makes from the plain one
            plain = f"??1{symbol[4:].partition('@@')[0]}@@"
            return not any(defined.startswith(plain) for defined in self._symbols)
        # On 32-bit Windows, a library's C names have a count of bytes behind them, and a DLL's no underscore.
        forms = {symbol} if symbol.startswith("?") else {name := symbol.partition("@")[0], name.removeprefix("_")}
        return forms.isdisjoint(self._symbols) and forms.isdisjoint(self._system_symbols)

    def lacks_function(self, function: Cursor) -> bool:
        if function.kind == Kind.FUNCTION_TEMPLATE:
            return False
        # A virtual call needs no symbol, unless the compiler can tell which function it reaches.
        if clang.CXXMethod_isVirtual(function) and not (_is_final(function) or _is_final(function.parent())):
            return False
        return self._leads_to_missing(function)

    def lacks_variable(self, variable: Cursor) -> bool:
        return self._is_missing(variable)

    def _is_missing(self, entity: Cursor) -> bool:
        if entity.parent().kind in (Kind.CLASS_TEMPLATE, Kind.PARTIAL_SPECIALIZATION):
            return False
        # A template's member is made where it is used, if the template has a body for it.
        pattern = entity.pattern()
        if entity.kind == Kind.VARIABLE:
            if _has_value(entity) or (pattern and (pattern.kind != Kind.VARIABLE or _has_value(pattern))):
                return False
        elif pattern and (_has_body(pattern) or pattern.pattern()):
            return self._lacks_static_of(entity, pattern)
        elif _has_body(entity) or clang.CXXMethod_isPureVirtual(entity):
            return False
        symbol = _symbol_of(entity)
        if re.match(r"_?__(builtin|sync|atomic)_", symbol):  # clang declares these where they are first used
            return False
        # An abstract class's constructor may exist only in the form that derived classes call.
        return self._lacks(symbol) and (entity.kind != Kind.CONSTRUCTOR or self._lacks(symbol.replace("C1E", "C2E", 1)))

    def _lacks_static_of(self, method: Cursor, pattern: Cursor) -> bool:
        """An instance shows no static members, so their symbols are worked out from that of its method."""
        if pattern.parent().kind not in (Kind.CLASS_TEMPLATE, Kind.PARTIAL_SPECIALIZATION):
            return False
        if not (names := _statics_left_open(pattern)):
            return False
        own = method.name()
        found = re.match(rf"_ZN[rVKRO]*(.+){len(own)}{re.escape(own)}", _symbol_of(method))
        return found is not None and any(self._lacks(f"_ZN{found[1]}{len(name)}{name}E") for name in names)

    def _leads_to_missing(self, root: Cursor) -> bool:
        """Follows inline bodies through the files that count."""
        seen, stack = {root.identity()}, [root]
        while stack:
            entity = stack.pop()
            known = self._lacking.get(entity.identity())
            if known or (known is None and self._is_missing(entity)):
                self._lacking[root.identity()] = True
                return True
            for used in self._uses(entity) if known is None else ():
                if (identity := used.identity()) not in seen:
                    seen.add(identity)
                    stack += [used] * self._files.counts(used)
        self._lacking.update(dict.fromkeys(seen, False))
        return False

    @staticmethod
    def _uses(entity: Cursor) -> Iterator[Cursor]:
        definition = entity.definition()
        if entity.kind == Kind.VARIABLE or not definition:
            return
        for reference in definition.references():
            used: Cursor = clang.getCursorReferenced(reference)
            if used.kind in Kind.FUNCTIONS:
                if not clang.CXXMethod_isVirtual(used) or not clang.Cursor_isDynamicCall(reference):
                    yield used
            elif used.kind == Kind.VARIABLE and clang.getCursorLinkage(used) != _NO_LINKAGE:
                yield used

    def _has_key_function(self, record: Cursor) -> bool:
        """If so, its vtable and RTTI are in the library; otherwise each user makes a copy."""
        if self._libraries.target.has_microsoft_abi:
            return False
        if record.node not in self._key_functions:
            self._key_functions[record.node] = not record.pattern() and any(
                clang.CXXMethod_isVirtual(method)
                and not (clang.CXXMethod_isPureVirtual(method) or _has_body(method))
                and not clang.Cursor_isFunctionInlined(method)
                for method in record.type().methods()
            )
        return self._key_functions[record.node]

    def _is_standard(self, record: Cursor) -> bool:
        return _mangled_class(record).startswith("N3std")

    def lacks_type_info(self, record: Cursor) -> bool:
        if self._is_standard(record):
            return False
        if self._has_key_function(record):
            return self._lacks(f"_ZTI{_mangled_class(record)}")
        return any(map(self.lacks_type_info, _bases(record)))

    def lacks_vtable(self, record: Cursor) -> bool:
        """Also true when its destructor, or one that its implicit destructor calls, is missing."""
        if self._is_standard(record):
            return False
        methods = record.type().methods()
        destructor = next((method for method in methods if method.kind == Kind.DESTRUCTOR), None)
        if destructor and self._leads_to_missing(destructor):
            return True
        if self._has_key_function(record):
            if self._lacks(f"_ZTV{_mangled_class(record)}"):
                return True
        elif any(clang.CXXMethod_isVirtual(method) and self._leads_to_missing(method) for method in methods):
            return True
        if destructor and not _has_body(destructor):
            return False
        fields = (field.type().canonical() for field in record.type().fields())
        parts = [*_bases(record), *(field.declaration() for field in fields if field.kind == TypeKind.RECORD)]
        return any(self._files.counts(part) and self.lacks_vtable(part) for part in parts)
