"""Classes that derive from a standard string or container."""

from genbindings.model.binding import Construct
from genbindings.model.catalog import CONTAINERS, Family, family_of
from genbindings.model.declarations import Access, Annotation, Function, Parameter, Record
from genbindings.model.questions import CanCall
from genbindings.model.type_queries import C_STRING, undeclared_constructor
from genbindings.model.types import RecordType
from genbindings.select.context import Context


def standard_base(context: Context, record: Record) -> RecordType | None:
    bases = (context.records[base.key] for base in record.bases if base.access is Access.PUBLIC)
    base = next((one for one in bases if family_of(one) in (Family.STRING, Family.ARRAY, *CONTAINERS)), None)
    if base is None or record.standard or not base.spelling:
        return None
    return RecordType(
        spelling=base.spelling, display=base.key, key=base.key, template=base.template, arguments=base.arguments
    )


def text_constructor(context: Context, record: Record) -> tuple[Function, Construct] | None:
    """The one from a string that it has from its base, whose members are not read."""
    base = standard_base(context, record)
    if base is None or base.spelling != "std::string" or not record.spelling:
        return None
    text = Parameter("text", C_STRING, attributes=(Annotation("not_null"),))
    function = undeclared_constructor(record, "from text", [text])
    action = Construct(braced=record.traits.aggregate)
    return None if context.error_in(CanCall(function, action, None, 1)) else (function, action)
