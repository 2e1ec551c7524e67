"""What only the compiler can answer. A plan takes the answer to be yes until it is told otherwise."""

from dataclasses import dataclass

from genbindings.model.binding import Action, Operate, Override, Receiver
from genbindings.model.declarations import Function
from genbindings.model.settings import ClassTest
from genbindings.model.types import Type


@dataclass(frozen=True)
class CanCall:
    function: Function
    action: Action
    receiver: Receiver | None
    count: int


@dataclass(frozen=True)
class HasOperator:
    action: Operate
    operands: tuple[Type, ...]
    result: Type


@dataclass(frozen=True)
class CanPrint:
    value: Type
    callee: str


@dataclass(frozen=True)
class CanIterate:
    range: Type
    index: Type | None


@dataclass(frozen=True)
class CanRead:
    expression: str
    owner: Type | None


@dataclass(frozen=True)
class CanLookUp:
    container: Type
    key: Type


@dataclass(frozen=True)
class CanDerive:
    base: Type
    constructor: tuple[Type, ...] | None = None  # the parameters that the subclass passes on


@dataclass(frozen=True)
class CanOverride:
    base: Type
    methods: tuple[Override, ...]
    concrete: bool = False  # and they leave no method pure


@dataclass(frozen=True)
class CanTestClass:
    derived: Type
    base: Type
    test: ClassTest
    is_static_data: bool


Question = CanTestClass | CanCall | HasOperator | CanPrint | CanIterate | CanRead | CanLookUp | CanDerive | CanOverride
