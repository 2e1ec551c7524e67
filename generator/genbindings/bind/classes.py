"""Plans one class: its members, its bases and how its objects are stored."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from enum import IntEnum

from genbindings.bind.aggregates import add_constructor_by_position, positional_fields
from genbindings.bind.class_tests import class_test, with_test
from genbindings.bind.constructors import add_constructors, can_construct
from genbindings.bind.derived import add_base_protocol, add_text_constructor
from genbindings.bind.members import MemberSet, by_name
from genbindings.bind.operators import add_operator, add_template_operators, api_operators, is_metamethod
from genbindings.bind.planner import Planner
from genbindings.bind.properties import add_properties
from genbindings.bind.ranges import add_container_protocol
from genbindings.bind.subclasses import plan_trampoline
from genbindings.errors import Diagnostic, InputError
from genbindings.model import api
from genbindings.model.binding import Binding
from genbindings.model.crossing import NOTHING, Needs, Unbindable
from genbindings.model.declarations import Access, Function, FunctionKind, Record
from genbindings.model.naming import origin_of, symbol_of
from genbindings.model.plan import Ancestor, ClassPlan, ClassTrait, Listed
from genbindings.model.result import ReportEntry
from genbindings.model.settings import ClassList, Omission, RefCount
from genbindings.select.names import Path, lua_name
from genbindings.select.omissions import omits, why_left_out


class Detail(IntEnum):
    OUTLINE = 0  # only mentioned: its bases and its storage
    MEMBERS = 1  # a base of a bound class, or a table: scripts use its members, but cannot name it
    BOUND = 2


@dataclass(frozen=True)
class PlannedClass:
    plans: tuple[ClassPlan, ...]
    api: api.Class
    entries: tuple[Listed, ...]
    needs: Needs
    overloads: dict[str, list[Binding]]


def visible_ancestors(context: Planner, record: Record) -> list[Ancestor]:
    return [one for one in context.hierarchy.ancestors(record) if one.record.complete]


def inherits_members_of(context: Planner, record: Record, base: Record) -> bool:
    rules = context.rules
    if rules.lists(ClassList.NO_PARENTS, record) or rules.lists(ClassList.SKIPPED_BASE, base):
        return False
    if omits(context, Omission.UNSELECTED_MEMBERS, base):
        return False
    return not (base.standard and base.template) and not context.selection.skips(base)


def plan_class(
    context: Planner, record: Record, detail: Detail, operators: Sequence[tuple[Function, bool]]
) -> PlannedClass:
    """`operators` are the free ones that take it, each with whether this class is the one to report it."""
    names, selection = context.names, context.selection
    type_name = names.type_name(record)
    paths = _claim_paths(context, record) if detail is Detail.BOUND else []
    members = MemberSet(context, names.path(record) if paths else ("unnamed", record.key), type_name)
    members.prefix = names.path(record)
    form = selection.form(record)
    if paths:
        entry = ReportEntry(origin_of(record).cpp, str(record.location), True, names.dotted(paths[0]))
        members.entries.append(Listed(entry))
    positional = positional_fields(context, record) if detail >= Detail.MEMBERS else []
    members.positional = [one.variable for one in positional]
    if detail is Detail.BOUND or (detail is Detail.MEMBERS and form is api.Form.TABLE):
        add_constructors(members, record)
    if detail is Detail.BOUND and can_construct(context, record):
        add_constructor_by_position(members, record, positional)
        add_text_constructor(members, record)
    if detail is Detail.BOUND or (detail is Detail.MEMBERS and form is not api.Form.TABLE):
        _add_functions(members, record, operators)
    for variable in record.variables if detail >= Detail.MEMBERS else ():
        if variable.access is Access.PUBLIC and variable.name:
            left_out = why_left_out(context, record, variable)
            members.skip(variable, left_out) if left_out else members.add_variable(variable)
    subclass, subclass_needs = _plan_subclass(members, record) if detail is Detail.BOUND else (None, NOTHING)
    if detail >= Detail.MEMBERS:
        add_properties(members, record)
        members.hidden = _hidden_names(members, record)
    plan = _describe(members, record, detail, paths)
    if subclass is not None:
        plan = replace(plan, trampoline=subclass.trampoline)
        subclass = replace(subclass, trampoline=None)
    stub = _stub(members, record, paths, subclassable=subclass is not None)
    plans = (plan, subclass) if subclass else (plan,)
    return PlannedClass(plans, stub, tuple(members.entries), members.needs | subclass_needs, members.overloads)


def _claim_paths(context: Planner, record: Record) -> list[Path]:
    paths = [context.names.path(record)]
    context.claims.claim(paths[0], record)
    for path in context.names.alias_paths(record):
        if path not in paths and context.claims.is_free(path) and context.claims.claim(path, record, weak=True):
            paths.append(path)
    return paths


def _add_functions(members: MemberSet, record: Record, operators: Sequence[tuple[Function, bool]]) -> None:
    context = members.context
    count = context.selection.count(record)
    for siblings in by_name(record.functions).values():
        for function in siblings:
            if function.access is not Access.PUBLIC or function.deleted or function.kind is FunctionKind.CONSTRUCTOR:
                continue
            if count is not None and function.name in (count.retain, count.release):
                members.skip(function, Unbindable("Lua holds exactly one reference, and counts by itself"))
            elif left_out := why_left_out(context, record, function):
                context.rules.skips(function)  # or a skip that names it would seem to match nothing
                members.skip(function, left_out)
            elif symbol_of(function) and not context.rules.renamed(function):
                add_operator(members, function, siblings)
            else:
                members.add_function(function, siblings)
    if omits(context, Omission.OPERATORS, record):
        return
    for function, reported in operators:
        add_operator(members, function, [other for other, _ in operators if other.name == function.name], reported)
    add_template_operators(members, record)
    add_container_protocol(members, record)
    add_base_protocol(members, record)


def _hidden_names(members: MemberSet, record: Record) -> list[str]:
    """Inherited names that C++ would not find: hidden by a declaration that is not bound, or ambiguous."""
    context = members.context
    if omits(context, Omission.OVERRIDES, record):  # the base's binding is meant to serve
        return []
    ancestors = [one.record for one in visible_ancestors(context, record)]
    sources: dict[str, list[Record]] = {}
    for base in ancestors:
        for name in {one.name for one in (*base.functions, *base.variables) if one.access is Access.PUBLIC}:
            sources.setdefault(name, []).append(base)
    declared = {one.name for one in (*record.functions, *record.variables)}
    hiding = {
        one.name
        for one in (*record.functions, *record.variables)
        if one.name in sources and not getattr(one, "virtual", False) and not context.rules.skips(one)
    }
    for name, bases in sources.items() if len(record.bases) > 1 else ():
        below_first = {member.key for member in context.hierarchy.lineage(bases[0])}
        all_virtual = all(one.virtual for base in bases for one in base.functions if one.name == name)
        is_data = any(one.name == name for base in bases for one in base.variables)
        if name not in declared and any(base.key not in below_first for base in bases) and (is_data or not all_virtual):
            hiding.add(name)
    renamed = {
        one.name: context.rules.renaming.of(one) for base in ancestors for one in (*base.functions, *base.variables)
    }
    return sorted({lua_name(renamed[name] or name) for name in hiding if name.isidentifier()} - members.names())


def _plan_subclass(members: MemberSet, record: Record) -> tuple[ClassPlan | None, Needs]:
    context = members.context
    if not context.rules.lists(ClassList.SUBCLASSABLE, record):
        return None, NOTHING
    makers = MemberSet(context, ("Lua", *members.path), members.title)
    try:
        if context.selection.form(record) is not api.Form.USERDATA:
            raise Unbindable("only a class in the default form can have them")
        trampoline, needs = plan_trampoline(members, record)
    except Unbindable as problem:
        message = f"{record.key} cannot have Lua subclasses: {problem.reason}"
        context.warnings.append(
            Diagnostic(str(record.location), message, "remove it from classes_need_extend, or drop GB_SUBCLASSABLE")
        )
        return None, NOTHING
    add_constructors(makers, record, trampoline.name)
    plan = _describe(makers, record, Detail.BOUND, [], trampoline.name)
    merged = replace(plan.members, headers=plan.members.headers | needs.headers)
    return replace(plan, members=merged, trampoline=trampoline), needs | makers.needs


def _describe(members: MemberSet, record: Record, detail: Detail, paths: list[Path], subclass: str = "") -> ClassPlan:
    context = members.context
    rules, form = context.rules, context.selection.form(record)
    ancestors = visible_ancestors(context, record)
    if subclass:
        ancestors = [Ancestor(record, 1, False), *(replace(one, distance=one.distance + 1) for one in ancestors)]
    elif detail is Detail.BOUND:
        ancestors = [with_test(context, record, one) for one in ancestors]
    traits = {
        ClassTrait.UNSELECTED: detail is not Detail.BOUND,
        ClassTrait.AGGREGATE: record.traits.aggregate and not subclass,
        ClassTrait.TABLE_FORM: form is api.Form.TABLE,
        ClassTrait.ID_FORM: form is api.Form.ID,
        ClassTrait.LIGHT_FORM: form is api.Form.LIGHT,
        ClassTrait.EXTENSIBLE: rules.lists(ClassList.EXTENSIBLE, record),
        ClassTrait.TRACKED: rules.lists(ClassList.TRACKED, record),
        ClassTrait.LUA_SUBCLASS: subclass,
        ClassTrait.NO_PARENTS: rules.lists(ClassList.NO_PARENTS, record) and not subclass,
        ClassTrait.HOLDS_ADDRESSES: detail is Detail.BOUND and context.lifetimes.holds_addresses(record),
        ClassTrait.ENDS_FIRST: detail is Detail.BOUND and context.lifetimes.upkeep.needs_others_to_end(record),
    }
    finished = members.finish()
    if count := context.selection.own_count(record) if not subclass else None:
        _require_methods(context, record, count)
    return ClassPlan(
        context.names.unique_identifier(*members.prefix, "class"),
        record,
        members.title,
        tuple(paths),
        ClassTrait.those(traits),
        tuple(ancestors),
        finished,
        context.lifetimes.homes.of(record, bool(subclass)),
        context.lifetimes.upkeep.of_class(record, bool(subclass)),
        count,
        subclass,
        has_class_test=class_test(context, record) is not None,
    )


def _require_methods(context: Planner, record: Record, count: RefCount) -> None:
    methods = (one for member in context.hierarchy.lineage(record) for one in member.functions)
    known = {one.name for one in methods if one.access is Access.PUBLIC}
    for name in filter(None, (count.retain, count.release, count.count, count.hand_over)):
        if name not in known:
            message = f"{record.key} has no public method '{name}'"
            raise InputError(Diagnostic(count.scope.where, message, "correct the ref_counted rule"))


def _stub(members: MemberSet, record: Record, paths: list[Path], subclassable: bool) -> api.Class:
    context = members.context
    ancestors = [one.record for one in visible_ancestors(context, record)]
    indirect = {above.record.key for base in ancestors for above in context.hierarchy.ancestors(base)}
    return api.Class(
        type_name=members.title,
        origin=origin_of(record),
        paths=tuple(paths),
        bases=tuple(context.names.type_name(base) for base in ancestors if base.key not in indirect),
        form=context.selection.form(record),
        extensible=context.selection.inherits(ClassList.EXTENSIBLE, record),
        subclassable=subclassable,
        table_type_name=context.resolver.table_type_name(record),
        constructors=members.signatures("new") if paths else (),
        functions=members.api_functions(["new", *filter(is_metamethod, members.overloads)]),
        fields=tuple(members.fields),
        static_fields=tuple(members.static_fields),
        operators=api_operators(members, members.title),
        hidden=tuple(members.hidden),
        positional=tuple(lua_name(context.rules.renamed(one) or one.name) for one in members.positional),
    )
