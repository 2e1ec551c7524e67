"""Function bodies as plain data, which can be pickled and outlives clang's translation unit."""

from dataclasses import dataclass, field


@dataclass
class UnitBodies:
    functions: dict[str, object] = field(default_factory=dict)  # by USR
    files: set[str] = field(default_factory=set)  # all of whose definitions were read

    def contents(self) -> frozenset[str]:
        """What `read_bodies` may skip in another unit, if both units are given to `summarise`."""
        return frozenset((*self.functions, *self.files))
