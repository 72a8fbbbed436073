"""Finding theorems by name or by file, and linking each to those that it cites."""

import os
import re
import textwrap
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from difflib import get_close_matches
from functools import cache
from pathlib import Path

from deltaphi.proofs.kernel.terms import TRUE
from deltaphi.proofs.language.layout import Block, read_blocks, split_blocks
from deltaphi.proofs.language.outline import Outline, Step, named_steps
from deltaphi.proofs.language.proof_files import outline_of
from deltaphi.reference.errors import InputError

FOLDER = Path(__file__).with_name("theorems")


@dataclass(frozen=True, eq=False)
class Entry:
    """A parsed block, with the theorems that it cites and, for an erratum, the one that repairs it.

    With `only`, the step of that dotted name is all that is asked for.
    """

    outline: Outline
    cited: Mapping[str, "Entry"]
    repair: "Entry | None"
    shelf: "Shelf"
    only: str | None = None

    def __reduce__(self) -> tuple[object, ...]:
        # Terms belong to one process, so another one parses the text again.
        return self.shelf.entry, (self.outline.name, self.only)

    def foundation(self) -> list["Entry"]:
        """Every theorem that this one rests on, each after those that it cites, and last this one."""
        ordered: dict[Entry, None] = {}
        waiting = [(self, False)]
        while waiting:
            entry, ready = waiting.pop()
            if ready:
                ordered[entry] = None
            elif entry not in ordered:
                waiting += [(entry, True), *[(cited, False) for cited in entry.cited.values()]]
        return list(ordered)


def suggestion(name: str, known: Iterable[str]) -> str:
    """The text `; did you mean X?` for the closest of the known names. It is empty if none is close."""
    return "".join(f"; did you mean {close}?" for close in get_close_matches(name, list(known), n=1))


class Shelf:
    """A collection of theorems and errata by name, each parsed and linked when it is first needed.

    The library's blocks may cite each other in any order. A block of a user's file may cite the earlier ones,
    and those of the shelf `beneath`, which is the library.
    """

    def __init__(self, blocks: Iterable[Block], beneath: "Shelf | None" = None) -> None:
        self.blocks: dict[str, Block] = {}
        for block in blocks:
            if (first := self.blocks.setdefault(block.name, block)) is not block:
                raise block.source.error(block.head.position, f"{first.path} already has {block.name}")
        self._beneath = beneath
        self._entries: dict[str, Entry] = {}
        self._open: list[str] = []

    def __reduce__(self) -> tuple[object, ...]:
        return Shelf, (list(self.blocks.values()), self._beneath)

    def entry(self, name: str, only: str | None = None) -> Entry:
        """The block of this name, parsed and linked."""
        if name not in self.blocks:
            raise InputError(f"there is no theorem named {name!r}{suggestion(name, self.blocks)}")
        if name not in self._entries:
            block = self.blocks[name]
            if name in self._open:
                circle = " -> ".join([*self._open[self._open.index(name) :], name])
                raise block.source.error(
                    block.head.position, f"theorems cite each other in a circle: {circle}"
                )
            self._open.append(name)
            try:
                self._entries[name] = self._link(block)
            finally:
                self._open.pop()
        return self._entries[name] if only is None else _up_to(self._entries[name], only)

    def _link(self, block: Block) -> Entry:
        outline = outline_of(block)
        facts = {given.name for given in outline.given if given.name}
        cited = {
            name: self._theorem(name, block, f"{outline.path}:{step.line}", in_reach)
            for name, step, in_reach in _outside_citations(outline.steps, facts)
        }
        place = f"{outline.path}:{outline.line}"
        repair = self._theorem(outline.repair, None, place) if outline.repair else None
        return Entry(outline, cited, repair, self)

    def _theorem(self, name: str, citing: Block | None, place: str, facts: Iterable[str] = ()) -> Entry:
        """The theorem that a citation or a `repair` line at `place` names, from this shelf or `beneath`."""
        own, beneath = self.blocks.get(name), self._beneath
        if own and not (beneath and citing and own.head.number >= citing.head.number):
            shelf = self
        elif beneath and name in beneath.blocks:
            shelf = beneath
        elif own:
            raise InputError(f"{place}: {name} must stand above the theorem that cites it")
        else:
            known = [*facts, *self.blocks, *(beneath.blocks if beneath else ())]
            cause = f"no hypothesis, earlier step or theorem within reach is named {name}"
            raise InputError(f"{place}: {cause}{suggestion(name, known)}")
        if shelf.blocks[name].head.keyword == "erratum":
            raise InputError(f"{place}: {name} is an erratum, and only a theorem can be used here")
        return shelf.entry(name)


def _outside_citations(steps: Sequence[Step], facts: set[str]) -> Iterator[tuple[str, Step, set[str]]]:
    """The cited names that are no fact of the block, each with its step and the facts in reach there."""
    facts = set(facts)
    for step in steps:
        inside = facts if step.induction is None else facts | {"hypothesis"}
        if step.steps:
            yield from _outside_citations(step.steps, inside)
            inside = inside | {inner.name for inner in step.steps}
        yield from [(cited.name, step, inside) for cited in step.citations if cited.name not in inside]
        facts.add(step.name)


@cache
def library() -> Shelf:
    """The theorems and errata that come with deltaphi."""
    return Shelf(block for path in sorted(FOLDER.glob("*/*.proof")) for block in read_blocks(path))


def is_from_library(outline: Outline) -> bool:
    """Whether the block is one of those that come with deltaphi."""
    return outline.path.parent.parent == FOLDER


def stored_instance(outline: Outline) -> Path | None:
    """The file of the instance on which an erratum of the library fails, if it needs one."""
    path = FOLDER.with_name("errata") / f"{outline.name}.json"
    return path if is_from_library(outline) and path.exists() else None


def load_file(path: Path) -> list[Entry]:
    """The blocks of a proof file, in order."""
    shelf = library()
    # An editable install links each file of the library, so files are compared and not folders.
    if any(own.resolve() == path.resolve() for own in FOLDER.glob("*/*.proof")):
        return [
            shelf.entry(name)
            for name, block in shelf.blocks.items()
            if block.path.name == path.resolve().name
        ]
    return load_blocks(read_blocks(path))


def load_blocks(blocks: Sequence[Block]) -> list[Entry]:
    """The blocks of one file of a user's, linked."""
    shelf = Shelf(blocks, library())
    # In this order every theorem is linked before its users are, however long the chain of citations.
    for block in sorted(blocks, key=lambda block: block.head.keyword == "erratum"):
        shelf.entry(block.name)
    return [shelf.entry(block.name) for block in blocks]


def load(target: str | Path) -> list[Entry]:
    """The library's theorem or erratum of this name, or else the blocks of this file.

    A string of several lines is the text of a file. `FILE::THEOREM` is one block of a file, and `::STEP`
    after a theorem's name is one of its steps.
    """
    if isinstance(target, str) and "\n" in target:
        return load_blocks(split_blocks(textwrap.dedent(target), Path("<text>")))
    if isinstance(target, str) and "::" in target and not os.path.exists(target):
        return [_selected(*target.split("::", 1))]
    path = Path(target)
    if isinstance(target, str) and target in library().blocks:
        return [library().entry(target)]
    if isinstance(target, Path) or path.suffix == ".proof" or path.name != target or os.path.exists(path):
        return load_file(path)
    cause = f"{target!r} is neither a theorem of the library nor a file"
    if re.fullmatch(r"[\w.]+:\w+", target):
        raise InputError(f"{cause}; for a class's theorem, name the file that its attribute 'proof' gives")
    raise InputError(cause + suggestion(target, library().blocks))


def _selected(source: str, selection: str) -> Entry:
    """The block or the step that `source::selection` names."""
    entries = {entry.outline.name: entry for entry in load(source)}
    name, _, step = (source, "", selection) if source in library().blocks else selection.partition("::")
    if name not in entries:
        raise InputError(f"{source} has no theorem named {name!r}; it has {', '.join(entries)}")
    if not step:
        return entries[name]
    steps = [] if entries[name].repair else [dotted for dotted, _ in named_steps(entries[name].outline.steps)]
    if step not in steps:
        raise InputError(f"{name} has no step named {step!r}{suggestion(step, steps)}")
    return _up_to(entries[name], step)


def _up_to(entry: Entry, only: str) -> Entry:
    """The block cut off after a step. If that leaves out `show`, it shows `true`."""
    steps = entry.outline.steps
    kept = steps[: 1 + [step.name for step in steps].index(only.partition(".")[0])]
    if kept != steps:
        kept += (Step("show", steps[-1].line, "true", TRUE),)
    return replace(entry, outline=replace(entry.outline, steps=kept), only=only)
