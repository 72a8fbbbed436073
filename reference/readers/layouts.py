"""The layouts of files that are no JSON, as a problem declares them."""

from collections.abc import Callable, Collection
from dataclasses import dataclass

from deltaphi.reference.instances.base import Instance
from deltaphi.reference.readers.options import Format, ReadOptions
from deltaphi.reference.readers.published import Numbers
from deltaphi.reference.readers.table import Table


@dataclass(frozen=True)
class TextLayout:
    """A layout that `recognises` can tell from the start of a file, or else its `suffix`."""

    format: Format
    read: Callable[[str], Instance]
    recognises: Callable[[str], bool]
    suffix: str


@dataclass(frozen=True)
class TableLayout:
    """A kind of CSV table.

    `keys` gives the names of the columns that mark its header. `marked` says how surely a table's header, or
    the options, show it to be of this kind: 0 for not at all, and the highest wins. A kind with no marks
    is chosen by the problem that is wanted, or else by its cells.
    """

    format: Format
    read: Callable[[Table, ReadOptions], Instance]
    keys: Callable[[ReadOptions], Collection[str]] = lambda options: ()
    marked: Callable[[Table, ReadOptions], int] | None = None


@dataclass(frozen=True)
class NumbersLayout:
    """A layout that is nothing but numbers, so that only trying it can tell whether a file is in it."""

    format: Format
    read: Callable[[Numbers], Instance]


Layout = TextLayout | TableLayout | NumbersLayout
