"""What functions' bodies show, with their callees' and overrides' doings folded in.

A fact that lets Lua free or let go of something is stated only where it is proved for every path that returns.
A fact that makes Lua keep or refuse something is stated wherever it may hold.
"""

from collections.abc import Mapping
from dataclasses import dataclass, field
from enum import Enum, auto

from genbindings.model.declarations import Location
from genbindings.model.effects import Formula


@dataclass(frozen=True)
class Place:
    """A member or variable that holds pointers, callbacks or parts."""

    holder: int
    # The path from the holder, the same in every function: "api::Mixer::state_.queued". "" is a place that is not
    # understood, or whose contents go on to one that is not, so that nothing is ever released from it.
    name: str = ""


class Null(Enum):
    UNKNOWN = auto()
    WELCOME = auto()
    FATAL = auto()


class Fate(Enum):
    """What some caller does with a pointer that a script's function may have returned."""

    STORED = auto()
    OWNED = auto()


class Certainty(Enum):
    NEVER = auto()
    MAYBE = auto()
    ALWAYS = auto()


@dataclass(frozen=True)
class Store:
    """The call may leave the address of the argument or of a part of it there, or the callback."""

    place: Place
    location: Location
    replaces: bool = False  # proved: the place holds nothing else afterwards, under these `keys`
    keys: tuple[int, ...] = ()  # the parameters that choose the element, as in `slots_[index] = value`
    repeats: bool = False  # one call may leave it there more than once
    owning: bool = False  # the holder deletes it: in its destructor, or through a smart pointer
    copied: bool = False  # not its address, but the pointers that the argument itself holds
    entry: Place | None = None  # where the call itself puts it, also if it may go on to places that have no name
    overwrites: bool = False  # its own member, at least; unread code or an override may still have the old value


@dataclass(frozen=True)
class Removal:
    """Proved: the call takes the argument out of the place, if it is there, and puts it nowhere else."""

    place: Place
    location: Location
    every: bool = False  # each occurrence, rather than one
    disowns: bool = False  # the place owned it, and it is not deleted
    via: "Member | None" = None  # a pointer of the holder, which leads to the object that really has the place


@dataclass(frozen=True)
class Clearing:
    """Proved: nothing that the place held before the call is left in it, under these `keys`."""

    place: Place
    location: Location
    keys: tuple[int, ...] = ()


@dataclass(frozen=True)
class Member:
    """A data member of `self`, of any access, for generated code to look at."""

    owner: str  # the key of the class that declares it
    name: str


@dataclass(frozen=True)
class Parting:
    """The call may take something out of a place. What a look at the members no longer finds cannot come back to it."""

    place: Place
    location: Location
    members: tuple[Member, ...]  # the place's own, and those whose pointers may come to it
    subject: int | None  # what it seeks in a container; None if anything may go
    via: Member | None  # the holder's pointer to the object that has the members
    is_calm: bool  # it frees nothing, so that object is still there
    is_exact: bool  # each pointer leads into the object that is kept for it
    is_steady: bool  # no running call can have taken a pointer out, to put it there later


@dataclass(frozen=True)
class Subscript:
    """The integer picks an element of an array or sequence, unchecked and without growing it."""

    location: Location
    length: int | None = None  # of an array
    # From `self` to it: members, and the parameters that pick elements on the way. Empty if it is behind a pointer.
    route: tuple[Member | int, ...] = ()
    size_method: str = ""  # a public const method of `self` that returns just its size, if there is one
    formula: Formula | None = None  # in place of a plain parameter. Its members are tuples of Member
    or_end: bool = False  # it moves an iterator, so the size itself will do too
    conditions: tuple[Formula, ...] = ()  # comparisons that hold, from the start, for every call that gets there


@dataclass(frozen=True)
class Nonzero:
    """Every call divides an integer by it, or asserts that comparison."""

    location: Location
    formula: Formula


@dataclass(frozen=True)
class ParameterFacts:
    null: Null = Null.UNKNOWN
    null_at: Location | None = None
    null_inside: Null = Null.UNKNOWN  # of the pointers that it holds
    is_one_value: bool = False  # proved: the pointer is only followed and tested, and never stepped or stored
    unread_at: Location | None = None  # where it reaches code that is unread or not understood, which may store it
    stores: tuple[Store, ...] = ()
    address_stored: bool = False  # of a reference itself, rather than the pointer or callback that it refers to
    removals: tuple[Removal, ...] = ()
    # The owning members that it may be in already, since the call takes it out or leaves it there. The holder STATIC
    # stands for any object.
    origins: tuple[Place, ...] = ()
    doomed_in: tuple[Place, ...] = ()  # those that it stays in, until a later call deletes it for this one
    is_doomed_blindly: bool = False  # a second call would have it deleted twice
    may_be_declined: bool = False  # one member may take it over, and nothing else can happen to it
    deleted: Certainty = Certainty.NEVER  # also by erasing the smart pointer that owns it
    deleted_at: Location | None = None
    answer: Fate | None = None  # for a callback
    looked_up: Subscript | None = None  # its route leads to a map, in which every call finds it without a test
    loans: tuple["Loan", ...] = ()  # of the pointers that come back in it
    subscripts: tuple[Subscript, ...] = ()
    length_of: tuple[int, ...] = ()  # the pointer parameters that this integer bounds
    length_at: Location | None = None
    format_at: Location | None = None  # where the string is used as a printf format


class Part(Enum):
    MEMBER = auto()  # lasts as long as its holder
    ELEMENT = auto()  # of a container that may move it, as a vector does
    NODE = auto()  # stays where it is until it is freed: a list's or map's element, or what an owning pointer points to
    POINTEE = auto()  # the holder only points to it


@dataclass(frozen=True)
class Loan:
    """The result may point into that place, or be a view that does."""

    place: Place
    part: Part
    location: Location
    member: Member | None = None  # if the place is a direct member of its holder
    beyond: "Loan | None" = None  # if that is a pointer: the container of its object which the result lies in
    is_inside: bool = False  # for a POINTEE: the result is a member of it
    heir: Place | None = None  # the member of the same holder to which a body may move the part on


class Change(Enum):
    APPENDS = auto()  # may move elements, but each keeps its place in the order
    GROWS = auto()  # may move elements, and frees none
    POPS = auto()  # may free elements at either end
    FREES_ARGUMENT = auto()  # frees only the parts that are given as `deleted` parameters, and may move elements
    FREES = auto()  # may free or move any


@dataclass(frozen=True)
class Disturbance:
    """The call may move or free parts that the place owns."""

    place: Place
    change: Change  # the worst
    location: Location
    member: Member | None = None
    changes: frozenset[Change] = frozenset()  # all of them
    clears: bool = False  # proved: none of the parts is left


@dataclass(frozen=True)
class Route:
    """The way to a container, which may lead through pointers."""

    holder: int
    members: tuple[str, ...]  # by their qualified names
    key: int | None = None  # the parameter under which it lies in the last of those


@dataclass(frozen=True)
class Resizing:
    """The call may add or remove elements, and tests nothing on the way that could be a walker's flag."""

    route: Route
    removes: bool


@dataclass(frozen=True)
class FieldFacts:
    place: str  # as Place.name; "" if what it holds may go on to other places
    owning: bool = False  # its class deletes what it points to
    escapes: bool = False  # what it holds may go on to an object that outlives its holder
    spreads: bool = False  # a body copies what it holds to another place
    answer: Fate | None = None  # for a callback


@dataclass(frozen=True)
class Taking:
    """The result is null, fresh from `new`, or was in a member that alone owns it and that the call changes."""

    place: Place
    location: Location
    is_still: bool  # what stays in the member stays at its end, or under its key


@dataclass(frozen=True)
class Summary:
    location: Location
    parameters: tuple[ParameterFacts, ...]
    this: ParameterFacts = ParameterFacts()  # `child->parent = this` is a store, and `delete this` a deletion
    clearings: tuple[Clearing, ...] = ()
    disturbances: tuple[Disturbance, ...] = ()
    loans: tuple[Loan, ...] = ()
    partings: tuple[Parting, ...] = ()
    reckoned: tuple[Subscript, ...] = ()  # the subscripts with formulas
    nonzero: tuple[Nonzero, ...] = ()
    walks: tuple[Route, ...] = ()  # wherever it may run a script, it goes on to use iterators into these
    resizings: tuple[Resizing, ...] = ()
    fresh_at: Location | None = None  # proved: the result is null or the caller's alone, from `new` or from its owner
    taking: Taking | None = None
    overridable: bool = False  # virtual, and `sources` does not show all overrides
    element: FieldFacts = FieldFacts("")  # of what a reference result refers to; it also spreads if elements shift


@dataclass(frozen=True)
class Bodies:
    summaries: Mapping[str, Summary] = field(default_factory=dict)  # by Function.key; none for an unread function
    fields: Mapping[Member, FieldFacts] = field(default_factory=dict)  # of public fields with pointers or callbacks
    answers: Mapping[str, Fate] = field(default_factory=dict)  # by the key of a virtual method
    # These are keys of classes.
    self_deleting: frozenset[str] = frozenset()  # they may `delete this`
    partly_unread: frozenset[str] = frozenset()  # with an unread destructor, or an unread method that changes them
    needing_others: frozenset[str] = frozenset()  # their own destructor may follow a pointer that they hold
