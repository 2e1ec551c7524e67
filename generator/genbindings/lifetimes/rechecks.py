"""What is let go of if a look after the call shows that it has left its member."""

import re
from collections.abc import Iterator

from genbindings.lifetimes.call import Call, seen_at
from genbindings.lifetimes.lenders import Lenders
from genbindings.lifetimes.owners import Named, Owners
from genbindings.lifetimes.upkeep import is_concurrent
from genbindings.model.bodies import Member, Parting
from genbindings.model.catalog import CONTAINERS, Family, family_of
from genbindings.model.effects import Looking, Recheck
from genbindings.model.meanings import Meaning
from genbindings.model.type_queries import type_arguments
from genbindings.model.types import Array, Builtin, EnumType, Pointer, RecordType, Type

_POLICIES = re.compile(r"std::(allocator|less|greater|hash|equal_to)")
_SEARCHED = {*CONTAINERS, Family.ADAPTER, Family.ARRAY, Family.OPTIONAL, Family.PAIR}


def rechecks(lenders: Lenders, call: Call) -> Iterator[Recheck]:
    is_ruled = any(Meaning.RELEASES in meanings for meanings in call.said.values())
    for parting in call.summary.partings if call.summary and not call.constructs else ():
        holder = parting.place.holder
        subject = holder if parting.subject is None else parting.subject
        route = [named_member(lenders, one) for one in (parting.via, *parting.members) if one]
        named = [one for one in route if one and _points_to_objects(lenders.owners, one.variable.type)]
        is_wanted = parting.subject is not None or not is_ruled
        if is_wanted and lenders.holder(call, holder) and lenders.holder(call, subject) and named == route:
            yield Recheck(
                subject,
                seen_at(parting.location),
                f"lets go of what has left {parting.members[0].name}",
                peeks=tuple(one.peeks[0] for one in named),
                holder=holder,
                place=parting.place.name,
                looking=_looking(parting),
                via=parting.via is not None,
            )


def _looking(parting: Parting) -> Looking:
    facts = (parting.subject is not None, parting.is_calm, parting.is_exact, parting.is_steady)
    return Looking(sum(flag.value for flag, holds in zip(Looking, facts, strict=True) if holds))


def named_member(lenders: Lenders, member: Member) -> Named | None:
    owner = lenders.owners.records.get(member.owner)
    if owner is None or any(is_concurrent(one) for _, one in lenders.owners.fields_of(owner)):
        return None
    return next((lenders.owners.name(one, owner) for one in owner.variables if one.name == member.name), None)


def _points_to_objects(owners: Owners, member: Type) -> bool:
    """Whether it is such a pointer, or holds them in standard containers alone."""
    pointers = [one for one in pointers_in(member) if owners.users_class(one.pointee)]
    others = (one for one in _leaves(member) if one not in pointers)
    return bool(pointers) and all(_is_inert(owners, one) for one in others)


def pointers_in(member: Type) -> list[Pointer]:
    return [one for one in _leaves(member) if isinstance(one, Pointer)]


def _is_inert(owners: Owners, leaf: Type) -> bool:
    """Whether it holds no address."""
    if record := owners.users_class(leaf):
        return not owners.points(record)
    is_policy = isinstance(leaf, RecordType) and _POLICIES.fullmatch(leaf.template)
    return bool(isinstance(leaf, Builtin | EnumType) or family_of(leaf) is Family.STRING or is_policy)


def _leaves(member: Type) -> Iterator[Type]:
    if isinstance(member, Array):
        yield from _leaves(member.element) if member.length else ()
    elif family_of(member) in _SEARCHED:
        yield from (leaf for one in type_arguments(member) for leaf in _leaves(one))
    else:
        yield member
