"""What the instances of all problems share."""

from abc import ABC, abstractmethod
from typing import Any, ClassVar, Self

from deltaphi.reference.catalogue import find_problem
from deltaphi.reference.errors import InputError
from deltaphi.reference.problem import Problem


class Instance(ABC):
    """The whole input of one run. It is checked when it is made, and its length is the number of requests."""

    problem_name: ClassVar[str]
    json_key: ClassVar[str]
    """The key that tells its JSON from that of other instances."""
    contents: ClassVar[str]
    """What it holds, for the message that another kind is needed."""
    read_options: ClassVar[tuple[str, ...]] = ()
    """The fields of `ReadOptions` that are for this kind alone."""
    skipped: tuple[int, ...] = ()
    """The positions, in a log, of the entries that were left out because their size is unknown."""
    left_out: tuple[str, ...] | None = None
    """If it was read from a table, the columns that were not. Instances may be equal and differ in this."""

    def leaving_out(self, columns: tuple[str, ...]) -> Self:
        """Record which columns of its table were left out, and return the instance."""
        object.__setattr__(self, "left_out", columns)
        return self

    def as_read(self) -> dict[str, Any]:
        """What was read, as the commands print it under the JSON key `read`."""
        return {"size": self.size, "length": len(self), "left_out": list(self.left_out or ())}

    @property
    def problem(self) -> type[Problem]:
        """The problem whose optimum it has."""
        return find_problem(self.problem_name)

    @abstractmethod
    def __len__(self) -> int: ...

    @property
    @abstractmethod
    def size(self) -> str:
        """How much it holds, such as "5 jobs on 3 machines"."""

    @property
    @abstractmethod
    def objective(self) -> str:
        """What its optimum measures, such as "makespan of 5 jobs on 3 machines"."""

    @abstractmethod
    def to_json(self) -> dict[str, Any]:
        """JSON values that read back the same. Rationals are strings."""

    @classmethod
    def from_json(cls, value: dict[str, Any]) -> "Instance":
        """The instance that a JSON object with `json_key` describes."""
        raise InputError("requests can be read only for a problem; name it with --problem")
