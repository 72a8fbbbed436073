"""The rows of a wide table, in a seventh of the memory that their cells would take."""

from collections.abc import Iterable, Iterator, MutableSequence
from typing import Any


class PackedRows(MutableSequence[list[str]]):
    """Keeps each row as one string, and splits it whenever it is read. To change a row, assign it.

    A row has at least one cell, and no cell holds the character NUL.
    """

    def __init__(self, rows: Iterable[list[str]] = ()) -> None:
        self._texts = list(map("\0".join, rows))

    def __len__(self) -> int:
        return len(self._texts)

    def __iter__(self) -> Iterator[list[str]]:
        return (text.split("\0") for text in self._texts)

    def __getitem__(self, place: Any) -> Any:
        if not isinstance(place, slice):
            return self._texts[place].split("\0")
        part = PackedRows()
        part._texts = self._texts[place]
        return part

    def __setitem__(self, place: Any, row: Any) -> None:
        self._texts[place] = "\0".join(row)

    def __delitem__(self, place: Any) -> None:
        del self._texts[place]

    def insert(self, place: int, row: list[str]) -> None:
        self._texts.insert(place, "\0".join(row))

    def clear(self) -> None:
        self._texts.clear()

    def widths(self) -> set[int]:
        """The lengths of the rows, without splitting them."""
        return {text.count("\0") + 1 for text in self._texts}
