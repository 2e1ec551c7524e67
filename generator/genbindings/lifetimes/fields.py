"""What assigning a variable keeps, or hands over to its object."""

from collections.abc import Iterator

from genbindings.lifetimes.call import evidence_at
from genbindings.lifetimes.members import Storage
from genbindings.lifetimes.ownership import Ownership
from genbindings.model.bodies import Bodies, FieldFacts, Member
from genbindings.model.catalog import Family, family_of
from genbindings.model.crossing import Crossing, Kind
from genbindings.model.declarations import Record, Variable
from genbindings.model.effects import SELF, STATIC, Adopt, Effect, Escape, Keep, Listen, Source, Tenure
from genbindings.model.meanings import Meaning, Meanings
from genbindings.model.naming import qualified_name
from genbindings.model.type_queries import parts_of


def keeping_of_assignment(
    bodies: Bodies,
    ownership: Ownership,
    storage: Storage,
    owner: Record | None,
    variable: Variable,
    meanings: Meanings,
    value: Crossing,
) -> Iterator[Effect]:
    facts = bodies.fields.get(Member(variable.parent, variable.name), FieldFacts(""))
    evidence, shown = evidence_at(variable, Source.MEMBERS), evidence_at(variable, Source.BODY)
    holder = SELF if variable.is_field else STATIC
    if facts.place and any(family_of(one) is Family.FUNCTION for one in parts_of(value.type)):
        yield Listen(0, shown)
    copies_pointers = value.kind is Kind.OBJECT and value.record is not None and storage.holds_addresses(value.record)
    copies_pointers |= value.kind is Kind.COPIED and not value.points and storage.elements_hold_addresses(value.type)
    if not (value.points or copies_pointers) or Meaning.NO_KEEP in meanings:
        return
    contents = value.kind is Kind.OBJECT or not value.points
    if facts.owning and ownership.can_adopt(value):
        yield Adopt(0, shown, holder=holder, place=facts.place, exact=value.record.as_type() if value.record else None)
        return
    if (facts.spreads or variable.per_thread) and Meaning.KEEP not in meanings:  # an old value may live on elsewhere
        yield Keep(0, shown, holder=STATIC if facts.escapes else holder, contents=contents)
    else:
        place = facts.place or f"{qualified_name(variable)} as assigned"
        yield Keep(0, evidence, holder=holder, place=place, tenure=Tenure.LATEST, contents=contents)
    if (
        value.points_mutably
        and ownership.may_be_fresh(value.needs.records)
        and (not owner or ownership.is_partly_unread(owner))
    ):
        yield Escape(0, evidence)
