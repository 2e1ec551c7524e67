"""Prints how a wrapper takes a component's class, checks that it may go on, and follows the component."""

from collections.abc import Iterator, Sequence

from genbindings.model.binding import Binding
from genbindings.model.components import Follow, Lookup, NeedComponent, NeedEntity
from genbindings.model.declarations import Function
from genbindings.model.type_queries import referent_of
from genbindings.model.types import Pointer


def class_parameter(binding: Binding) -> list[str]:
    component = binding.function.component
    return [f"gb::ClassOf<{component.spelling}>"] if component else []


def component_checks(binding: Binding, names: Sequence[str]) -> Iterator[str]:
    """They come after all arguments are read, and after `self` is declared."""
    for effect in binding.effects:
        if isinstance(effect, NeedEntity):
            position = binding.arguments[0].position
            yield f'if (!self.{effect.method}({names[0]})) call.refuse(call.stackIndex({position}), "no such entity");'
        elif isinstance(effect, NeedComponent) and (component := binding.function.component):
            given = ", ".join([_holder(binding, effect.lookup, names), *_keys(binding, effect.lookup, names)])
            found = f"{_search(binding, effect.lookup)}({given})"
            yield f"gb::requireComponent<{component.spelling}>(call, {str(effect.exists).lower()}, {found});"
        elif isinstance(effect, Follow):
            holder = effect.lookup.holder.spelling if effect.lookup.holder else "void"
            given = ", ".join([_search(binding, effect.lookup), *_keys(binding, effect.lookup, names)])
            yield f"auto& genbindingsFinder = gb::finder<{holder}>(call, {given});"


def following(binding: Binding, call: str) -> str:
    """The expression that pushes the call's result, or "" if that is not followed."""
    follow = next((one for one in binding.effects if isinstance(one, Follow)), None)
    if follow is None:
        return ""
    position = "0" if binding.receiver else binding.arguments[0].position if follow.lookup.holder else "gb::kNoHolder"
    return f"gb::follow(call, {position}, genbindingsFinder, {_address(binding.function, call)})"


def _address(function: Function, call: str) -> str:
    return call if isinstance(function.result, Pointer) else f"std::addressof({call})"


def _first_key(binding: Binding, lookup: Lookup) -> int:
    return int(lookup.holder is not None and not binding.receiver)


def _keys(binding: Binding, lookup: Lookup, names: Sequence[str]) -> Sequence[str]:
    return names[_first_key(binding, lookup) : lookup.count]


def _holder(binding: Binding, lookup: Lookup, names: Sequence[str]) -> str:
    if lookup.holder is None:
        return "nullptr"
    by_pointer = not binding.receiver and isinstance(binding.arguments[0].type, Pointer)
    address = names[0] if by_pointer else f"std::addressof({'self' if binding.receiver else names[0]})"
    return f"const_cast<{lookup.holder.spelling}*>({address})"


def _search(binding: Binding, lookup: Lookup) -> str:
    """A function of the holder and the keys that gives the component, or null."""
    first = _first_key(binding, lookup)
    types = [referent_of(one.type).spelling for one in binding.function.parameters[first : lookup.count]]
    keys = [f"static_cast<{cpp}>(key{index})" for index, cpp in enumerate(types)]

    def calling(function: Function) -> str:
        own = ["holder" if isinstance(one.type, Pointer) else "*holder" for one in function.parameters[:first]]
        return f"{'holder->' * function.has_self}{function.callee}({', '.join([*own, *keys])})"

    found = _address(lookup.getter, calling(lookup.getter)) if lookup.getter else '""'
    found = f"{calling(lookup.tester)} ? {found} : nullptr" if lookup.tester else found
    holder = f"{lookup.holder.spelling}* holder" if lookup.holder else "void*"
    parameters = ", ".join([holder, *(f"const {cpp}& key{index}" for index, cpp in enumerate(types))])
    return f"[]({parameters}) -> const void* {{ return {found}; }}"
