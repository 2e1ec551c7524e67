"""The function templates that a module selects, and the types to try them with."""

from dataclasses import dataclass

from genbindings.model.declarations import Function, Record


@dataclass(frozen=True)
class Wishes:
    templates: tuple[Function, ...] = ()
    classes: tuple[Record, ...] = ()  # selected ones, which a plain `T` may be
    instances: tuple[Record, ...] = ()  # bound instances of class templates, which a `Vec<T>` may be
    component_templates: tuple[Function, ...] = ()
    components: tuple[Record, ...] = ()
    limit: int = 0  # of instances, for each template
