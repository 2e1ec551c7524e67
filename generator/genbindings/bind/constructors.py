"""Which constructors a class offers to Lua, the implicit ones among them."""

from collections.abc import Sequence
from dataclasses import replace

from genbindings.bind.functions import bind_function
from genbindings.bind.members import MemberSet
from genbindings.bind.planner import Planner
from genbindings.lifetimes.doubts import counting_rule
from genbindings.model.binding import Construct
from genbindings.model.crossing import Unbindable, not_compiling
from genbindings.model.declarations import Access, Function, FunctionKind, Parameter, Record
from genbindings.model.questions import CanDerive
from genbindings.model.settings import ClassList, Omission
from genbindings.model.type_queries import reference_to, undeclared_constructor
from genbindings.model.types import Reference
from genbindings.select.omissions import omits, why_left_out
from genbindings.select.rules import annotation


def add_constructors(members: MemberSet, record: Record, subclass: str = "") -> None:
    """With `subclass`, they make that generated subclass, which may use protected ones too."""
    context = members.context
    declared = [one for one in record.functions if one.kind is FunctionKind.CONSTRUCTOR]
    allowed = (Access.PUBLIC, Access.PROTECTED) if subclass else (Access.PUBLIC,)
    usable = [one for one in declared if one.access in allowed and not one.deleted and not _moves(one)]
    problem = None if subclass else _why_not_constructible(context, record)
    if not subclass and omits(context, Omission.IMPLICIT_CONSTRUCTORS, record):
        usable = [one for one in usable if not one.copies_or_moves]
    else:
        usable += _implicit(context, record, declared, subclass)
    for constructor in usable:
        is_declared = constructor in declared and not subclass
        try:
            if problem is not None:
                raise problem
            if left_out := why_left_out(context, record, constructor):
                raise left_out
            if annotation(constructor.annotations, "skip") is not None:
                raise Unbindable("it is marked GB_SKIP")
            if constructor.copies_or_moves and (subclass or not _can_copy(context, record)):
                raise Unbindable("a copy would not compile")
            made = _for_subclass(context, record, constructor) if subclass else constructor
            bound = bind_function(context, made, declared, Construct(subclass))
        except Unbindable as refusal:
            if is_declared:
                members.skip(constructor, refusal)
            continue
        members.add("new", bound, reported=not subclass and not (constructor.copies_or_moves and not is_declared))


def can_construct(context: Planner, record: Record) -> bool:
    return not (_why_not_constructible(context, record) or omits(context, Omission.IMPLICIT_CONSTRUCTORS, record))


def _for_subclass(context: Planner, record: Record, constructor: Function) -> Function:
    """Keeps the defaults that the generated subclass can do without. Raises if it cannot call the constructor."""
    parameters = constructor.parameters
    if constructor.is_template or not all(one.type.spelling for one in parameters):
        return constructor
    if error := _error_in_subclass(context, record, parameters):
        raise not_compiling(error)
    required = len(parameters)
    while required and parameters[required - 1].has_default:
        if _error_in_subclass(context, record, parameters[: required - 1]):
            break
        required -= 1
    kept = (replace(one, has_default=index >= required) for index, one in enumerate(parameters))
    return replace(constructor, parameters=tuple(kept))


def _error_in_subclass(context: Planner, record: Record, parameters: Sequence[Parameter]) -> str:
    return context.error_in(CanDerive(record.as_type(), tuple(one.type for one in parameters)))


def _moves(constructor: Function) -> bool:
    first = constructor.parameters[0].type if constructor.parameters else None
    return constructor.copies_or_moves and isinstance(first, Reference) and first.rvalue


def _can_copy(context: Planner, record: Record) -> bool:
    """A copy would share the count of a counted object, and slip past the host that tracks them."""
    managed = context.selection.count(record) or context.selection.inherits(ClassList.TRACKED, record)
    return record.traits.copyable and not managed and not context.resolver.contents.copy_may_free_twice(record)


def _why_not_constructible(context: Planner, record: Record) -> Unbindable | None:
    if context.rules.lists(ClassList.ABSTRACT, record):
        return Unbindable("its class is listed under abstract_classes")
    if record.traits.abstract:
        return Unbindable("its class is abstract", fix=f"classes_need_extend = {record.name}")
    if record.missing_vtable:
        return Unbindable("the libraries lack the class's destructor or vtable", "an undefined function")
    if not record.traits.destructible and not context.selection.count(record):
        fix = counting_rule(context, record)  # a class that hides its destructor usually counts its references
        return Unbindable("Lua could not destroy the object", "a class that cannot be destroyed", fix=fix)
    return None


def _implicit(context: Planner, record: Record, declared: list[Function], subclass: str) -> list[Function]:
    found = []
    if not any(not one.is_template and all(p.has_default for p in one.parameters) for one in declared):
        exists = not _error_in_subclass(context, record, ()) if subclass else record.traits.default_constructible
        found += [undeclared_constructor(record, "implicit 0", ())] * exists
    # A lone copy constructor could never make the first object, and would only blur the message.
    others = bool(found) or any(one.access is Access.PUBLIC and not one.deleted for one in declared)
    if others and record.traits.copyable and not any(one.copies_or_moves and not _moves(one) for one in declared):
        copy = undeclared_constructor(record, "implicit 1", [Parameter("other", reference_to(record, const=True))])
        found.append(replace(copy, copies_or_moves=True))
    return found
