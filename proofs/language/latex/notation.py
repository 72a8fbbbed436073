"""What each letter of a LaTeX claim stands for, judged from all its uses in the claim and the assumptions."""

from collections.abc import Iterable

from deltaphi.proofs.kernel.terms import Symbol
from deltaphi.proofs.language.source import Source
from deltaphi.proofs.language.spellings import GREEK, in_words, sound

_MISSING_BACKSLASH = GREEK | {"eps"}
_FUNCTION_PARTS = ("ln", "log", "exp", "min", "max", "sin", "cos", "tan")


class Notation:
    """Collects how each letter is used. `plain` holds the symbols of the parts that are not LaTeX."""

    def __init__(self, plain: Iterable[Symbol], integers: Iterable[str]) -> None:
        self.integers = set(integers)
        self.plain = {known.name for known in plain} | self.integers
        self.families = {known.name for known in plain if known.arity}
        self.subscripted: set[str] = set()  # The families that a LaTeX part uses.
        self.functions: set[str] = set()  # The names that are declared functions or permutations.
        self.vectors: set[str] = set()
        self.bold: dict[str, tuple[Source, int]] = {}
        self.has_ln = False
        self.bare_log: tuple[Source, int] | None = None  # The first `\log` with no base.
        self.alone = set(self.plain)  # Names seen where they cannot be a function's.
        self._letters = {"e", *self.plain}
        self._sounds = {sound(name): name for name in sorted(self.plain)}
        self._words: dict[str, tuple[Source, int]] = {}
        self._applied: dict[str, tuple[Source, int]] = {}

    def split(self, source: Source, position: int, run: str) -> list[str]:
        """The names in a run of letters."""
        if run in self.plain or (len(run) > 2 and run in _MISSING_BACKSLASH):
            return [run]
        if run in _MISSING_BACKSLASH or any(part in run for part in _FUNCTION_PARTS):
            cause = f"LaTeX reads {run[:30]} as a product of letters; is a backslash or a space missing?"
            raise source.error(position, cause)
        if len(run) <= 2:
            self._letters.update(run)
        else:
            self._words.setdefault(run, (source, position))
        return list(run)

    def resolve(self, source: Source, position: int, name: str) -> str:
        """The name under which the other parts know this one."""
        known = name if name in self.plain else self._sounds.setdefault(sound(name), name)
        if in_words(known) != in_words(name) and known not in self.plain:
            raise source.error(position, f"{name} and {known} may be one variable or two; use one, or rename")
        return known

    def applied(self, source: Source, position: int, name: str) -> None:
        """Note a name that stands before what could be its argument."""
        self._applied.setdefault(name, (source, position))

    def refuse_ambiguities(self, first: Source) -> None:
        """Refuse any notation that is still ambiguous once the claim and all its assumptions
        have been read.
        """
        for name, (source, position) in self.bold.items():
            if sound(name) not in map(sound, self.vectors):
                raise source.error(
                    position, rf"a bold {name} is a vector; assume that it is \in \mathbb{{R}}^d"
                )
        if self.has_ln and self.bare_log:
            source, position = self.bare_log
            raise source.error(position, r"beside \ln, \log may be natural or to base 2; write \ln or \log_2")
        for run, (source, position) in self._words.items():
            if not self._letters.issuperset(run):
                cause = rf"{run[:30]} may be one name or a product; write \mathrm{{...}} or put spaces in it"
                raise source.error(position, cause)
        for name, (source, position) in self._applied.items():
            if name not in self.alone:
                cause = rf"{name} may be an unknown function; write \cdot for a product"
                raise source.error(position, cause)
        for name in sorted(self.plain):
            if len(name) > 1 and self.alone.issuperset(name):
                raise first.error(
                    0, f"{name} is one name in plain text, but a product in LaTeX; write * in it"
                )
