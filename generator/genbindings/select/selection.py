"""Which declarations a module selects, and what its settings make of each class."""

from collections.abc import Callable, Iterable
from functools import cached_property
from itertools import takewhile

from genbindings.model.api import Form
from genbindings.model.catalog import Family, family_of
from genbindings.model.crossing import Unbindable
from genbindings.model.declarations import Access, Alias, Declaration, Declarations, Enumeration, Record
from genbindings.model.settings import ClassList, Omission, Pattern, RefCount, Settings
from genbindings.model.types import RecordType
from genbindings.select.hierarchy import Hierarchy
from genbindings.select.rules import RuleBook, annotation, names_of

_FORMS = {ClassList.TABLE: Form.TABLE, ClassList.HANDLE: Form.ID, ClassList.LIGHT: Form.LIGHT}
_OWN_TEMPLATES = {"sequence_templates": Family.SEQUENCE, "map_templates": Family.MAP}


def matching_namespace(settings: Settings, declaration: Declaration) -> int | None:
    """How many of the declaration's namespaces the longest fitting `cpp_namespace` item covers."""
    items = [tuple(item.strip(":").split("::")) for item in settings.cpp_namespace]
    return max((len(item) for item in items if declaration.namespaces[: len(item)] == item), default=None)


def _in_namespace(settings: Settings, declaration: Declaration) -> bool:
    return not settings.cpp_namespace or matching_namespace(settings, declaration) is not None


def _exported(declaration: Declaration) -> bool:
    return annotation(declaration.annotations, "export") is not None


def wanted_by(settings: Settings) -> Callable[[Declaration], bool]:
    """A generous guess at the selection, with which the parser saves work."""
    patterns = [*settings.classes, *settings.functions, *settings.class_lists.get(ClassList.TABLE, ())]
    patterns += settings.class_lists.get(ClassList.COMPONENT, ())
    nested = [pattern.text for pattern in settings.classes if "::" in pattern.text]

    def wanted(declaration: Declaration) -> bool:
        names = names_of(declaration)
        if declaration.annotations or any(declaration.name in text for text in nested):
            return True
        return any(pattern.matches(*names) for pattern in patterns)

    return wanted


class Selection:
    def __init__(self, settings: Settings, declarations: Declarations, rules: RuleBook, hierarchy: Hierarchy) -> None:
        self._settings = settings
        self._declarations = declarations
        self._rules = rules
        self._hierarchy = hierarchy
        self._selected: dict[str, bool] = {}
        self._forms: dict[str, Form] = {}
        self._counts: dict[str, RefCount | None] = {}
        self.aliases: dict[str, list[Alias]] = {}
        for alias in declarations.aliases:
            if alias.access is Access.PUBLIC and alias.counts and isinstance(alias.target, RecordType):
                self.aliases.setdefault(alias.target.key, []).append(alias)

    def picks(self, patterns: Iterable[Pattern], declaration: Declaration, *other_names: str) -> bool:
        """Whether a pattern, an annotation or the enclosing class selects it."""
        if declaration.access is not Access.PUBLIC:
            return False
        parent = self._declarations.records.get(declaration.parent)
        in_selected = parent is not None and not parent.template and self.selects(parent)
        if in_selected and Omission.NESTED_TYPES in self._settings.leave_out:
            return _exported(declaration)
        eligible = declaration.counts and _in_namespace(self._settings, declaration)
        if eligible and self._rules.selects(patterns, *names_of(declaration), *other_names):
            return True
        return _exported(declaration) or in_selected

    def picks_enum(self, enum: Enumeration, *other_names: str) -> bool:
        classes = self._settings.classes if self._settings.classes_name_enums else ()
        return self.picks(
            [*self._settings.enums, *(one for one in classes if one.text == enum.name)], enum, *other_names
        )

    def why_unselected(self, declaration: Declaration, key: str) -> Unbindable:
        if _in_namespace(self._settings, declaration):
            return Unbindable("nothing selects it", fix=f"{key} = {declaration.name}")
        wider = [*self._settings.cpp_namespace, "::".join(declaration.namespaces)] if declaration.namespaces else []
        return Unbindable("it is outside cpp_namespace", fix=f"cpp_namespace = {' '.join(wider)}".rstrip())

    def selects(self, record: Record) -> bool:
        if record.key not in self._selected:
            self._selected[record.key] = self.can_bind(record) and self._is_chosen(record) and not self.skips(record)
            if self._selected[record.key] and self.namesake(record):
                self._selected[record.key] = False
        return self._selected[record.key]

    def namesake(self, record: Record) -> Record | None:
        """Under `flat_names`, an earlier selected class that has taken its name."""
        if not self._settings.flat_names or record.template:
            return None
        earlier = takewhile(lambda one: one is not record, self._by_name[record.name])
        return next(filter(self.selects, earlier), None)

    def can_bind(self, record: Record) -> bool:
        return record.complete and bool(record.spelling) and not record.standard and not self.converter_of(record)

    def skips(self, record: Record) -> bool:
        parent = self._declarations.records.get(record.parent)
        return self._rules.skips_class(record) or (parent is not None and self._rules.skips_class(parent))

    def converter_of(self, record: Record) -> str:
        """The stub type of a class that has a converter of the user's; "table" for a container of theirs."""
        if record.key in self._converters:
            return self._converters[record.key]
        if self.family(record) is not family_of(record):
            return "table"
        if record.like or family_of(record) is Family.NOT_NULL:
            return "any"
        return annotation(record.annotations, "converters") or ""

    def family(self, record: Record) -> Family:
        """As in the catalog, or as the user has declared it."""
        for key, family in _OWN_TEMPLATES.items() if record.template else ():
            listed = (name.strip(":") for name in getattr(self._settings, key))
            if annotation(record.annotations, key) is not None or record.template in listed:
                return family
        return family_of(record)

    def form(self, record: Record) -> Form:
        if record.key not in self._forms:
            listed = [form for key, form in _FORMS.items() if self._rules.lists(key, record)]
            inherited = [self.form(ancestor.record) for ancestor in self._hierarchy.ancestors(record)]
            forms = listed + [form for form in inherited if form in (Form.ID, Form.LIGHT)]
            self._forms[record.key] = forms[0] if forms else Form.USERDATA
        return self._forms[record.key]

    def inherits(self, key: ClassList, record: Record) -> bool:
        return any([self._rules.lists(key, member) for member in self._hierarchy.lineage(record)])  # noqa: C419

    def own_count(self, record: Record) -> RefCount | None:
        if record.key not in self._counts:
            self._counts[record.key] = self._rules.ref_count(record)
        return self._counts[record.key]

    def count(self, record: Record) -> RefCount | None:
        return next(filter(None, map(self.own_count, self._hierarchy.lineage(record))), None)

    def _is_chosen(self, record: Record) -> bool:
        classes = self._settings.classes
        if record.counts and record.access is Access.PUBLIC and self._rules.lists(ClassList.COMPONENT, record):
            return True
        aliased = [self.picks(classes, alias) for alias in self.aliases.get(record.key, ()) if not alias.parent]
        if record.template:
            return bool(record.instance_name) or any(aliased)
        if record.keyword != "class" and Omission.STRUCTS in self._settings.leave_out:
            return _exported(record)
        return bool(record.name) and self.picks(classes, record)

    @cached_property
    def _by_name(self) -> dict[str, list[Record]]:
        records: dict[str, list[Record]] = {}
        for record in self._declarations.records.values():
            if not record.template:
                records.setdefault(record.name, []).append(record)
        return records

    @cached_property
    def _converters(self) -> dict[str, str]:
        keys = self._declarations.converter_types
        return {keys[entry.name]: entry.value or "any" for entry in self._settings.converters if entry.name in keys}
