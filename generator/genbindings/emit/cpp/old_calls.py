"""What `external_names`, `old_arguments` and `on_class` add to a module."""

from collections.abc import Sequence
from itertools import combinations

from genbindings.model.binding import Binding, Passing, Trait
from genbindings.model.lua_types import BOOLEAN, STRING, without_nil
from genbindings.model.plan import ClassPlan, ClassTrait, Plan


def selected(plan: Plan) -> list[ClassPlan]:
    return [one for one in plan.classes if one.paths and not one.subclass and ClassTrait.UNSELECTED not in one.traits]


def external_names(classes: Sequence[ClassPlan]) -> tuple[dict[str, str], dict[str, str]]:
    """The ends of the names, which have the C++ words. They lead to "type:function", and to a key of the module."""
    functions: dict[str, str] = {}
    registrations: dict[str, str] = {}
    for one in (one for one in classes if not one.record.template and one.record.name.isidentifier()):
        if len(one.paths[0]) == 1:
            registrations.setdefault(one.record.name, one.paths[0][0])
        for name, bindings in one.members.functions.items():
            for binding in bindings:
                word = "constructor" if Trait.CONSTRUCTOR in binding.traits else binding.declared.name
                if word.isidentifier() and not name.startswith("__"):
                    functions.setdefault(f"{one.record.name}_{word}", f"{one.type_name}:{name}")
    return functions, registrations


def in_old_order(bindings: Sequence[Binding]) -> list[Binding]:
    """The order in which the old generator tried them. Empty unless that counts, and two can take the same call."""
    arities = [range(one.least, sum(bool(each.value) for each in one.arguments) + 1) for one in bindings]
    if not any(set(a) & set(b) for a, b in combinations(arities, 2)) or not bindings[0].old_arguments:
        return []
    first, second, *rest = sorted(bindings, key=lambda one: (one.declared.location.file, one.declared.location.line))
    return [second, first, *rest]


def converts_nil(binding: Binding, index: int) -> bool:
    """Whether nil for an optional parameter is a value, rather than asking for the default."""
    argument = binding.arguments[index]
    value = argument.value if binding.old_arguments and argument.passing is Passing.VALUE else None
    return argument.nullable or (value is not None and without_nil(value.type) in (STRING, BOOLEAN))


def around_making(binding: Binding) -> tuple[list[str], list[str]]:
    """The statements before and after C++ that makes an object in place, where an old host may empty the stack."""
    if not binding.old_arguments:
        return [], []
    return ["const gb::compat::ObjectInTheMaking gb_made(call);"], ["gb_made.restore();"]
