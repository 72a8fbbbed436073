"""Evaluating a theorem's terms on a long run, at one precision.

While a term is evaluated at one value of a variable, everything that it reads reports for how many values
it stays the same. The least report is how long the result lasts, so one evaluation settles that stretch.
"""

from bisect import bisect_left
from collections.abc import Callable, Iterator, Mapping, Sequence
from functools import partial
from math import ceil
from typing import Any

from flint import arb, ctx, fmpq

from deltaphi.proofs.audit import shapes
from deltaphi.proofs.audit.budget import Meter, effort
from deltaphi.proofs.audit.derivation import Rule
from deltaphi.proofs.audit.families import FOREVER, History, Sparse, Stretched
from deltaphi.proofs.audit.scenes import Scene
from deltaphi.proofs.audit.shapes import along, lifted, mentions, offset, paired
from deltaphi.proofs.audit.tables import Stretch, least_of_pairs, totals
from deltaphi.proofs.evaluation import Evaluator, Number, Truth, Undefined
from deltaphi.proofs.evaluation.arithmetic import DOUBT, as_integer, fraction, is_exact
from deltaphi.proofs.evaluation.closed_forms import named
from deltaphi.proofs.kernel.terms import COMPARISONS, Term, subterms
from deltaphi.reference.numbers import Enclosure

# A longer sum is not worth its closed form.
_FEW_SUMMANDS = 16
# A total of unlike fractions becomes a ball once it has this many bits per bit of precision.
_EXACT_BITS_PER_BIT = 64
_WORK_PER_MEMBER = 3


class Model:
    """A scene's values. Exact sums and derived members go into `shared`, for the other precisions too."""

    def __init__(
        self,
        scene: Scene,
        rules: Mapping[str, list[Rule]],
        shared: dict[tuple[Any, ...], Number],
        meter: Meter,
        precision: int,
        symbolic: bool,
    ) -> None:
        self._scene, self._rules, self._shared, self._meter = scene, rules, shared, meter
        self.own: dict[tuple[Any, ...], Number] = {}
        self._tabulated: set[str] = set()
        self._reached: dict[tuple[Any, ...], Any] = {}
        self._ready: dict[tuple[Term, Term | None], Term] = {}
        self._sparse = frozenset(name for name, value in scene.point.items() if isinstance(value, Sparse))
        self._lasting = FOREVER
        self._at = Evaluator(scene.point, precision, symbolic=symbolic)
        self.values = self._at.values
        self.values |= {shapes.NOW: self._now, shapes.SIDE: self._side}
        for name in rules:
            reported = scene.point.get(name)
            self.values[name] = (
                partial(self._narrowed, name, reported) if reported else partial(self._derived, name)
            )

    def value(self, term: Term) -> Number:
        """The value of a term, or the flags of a formula, at the variables that are now set."""
        return self._at.value(self._prepared(term, None))

    def stretch(self, term: Term, variable: Term, index: int) -> tuple[Number, int]:
        """The value at this index of the variable, and how many indices from here on share it."""
        self._meter.spend(1)
        self.values[variable.value.name] = index
        outer, self._lasting = self._lasting, FOREVER
        try:
            return self._at.value(self._prepared(term, variable)), self._lasting
        finally:
            self._lasting = outer

    def is_slow_in(self, term: Term, time: Term) -> bool:
        """Whether the term follows histories, so that it is better walked along time than across it."""
        return self._scene.horizon is not None and any(
            (part.op in COMPARISONS and time in part.args)
            or (
                part.op == "symbol"
                and isinstance(self._scene.point.get(part.value.name), History)
                and offset(part.args[0], time) is not None
            )
            for part in subterms(lifted(term))
        )

    def _prepared(self, term: Term, variable: Term | None) -> Term:
        ready = self._ready.get((term, variable))
        if ready is None:
            ready = lifted(term) if variable is None else along(lifted(term), variable, self._sparse)
            self._ready[term, variable] = ready
            for known in ready.symbols:
                if known.name[0] == "$":
                    self._family(known.name)
        return ready

    def _family(self, name: str) -> Callable[..., Number]:
        if name not in self.values:
            way, _, inner = name.partition(":")
            self.values[name] = self._reader(way, self._family(inner)) if inner else partial(self._sum, name)
        found: Callable[..., Number] = self.values[name]
        return found

    def _reader(self, way: str, family: Callable[..., Number]) -> Callable[[int, int], Number]:
        def read_once(row: int, index: int) -> Number:
            self._lasting = 1
            return family(row, index)

        if not isinstance(family, Stretched):
            return read_once
        stretch = family.down if f"{way}:" == shapes.DOWN else family.across

        def read(row: int, index: int) -> Number:
            value, length = stretch(row, index)
            if length < self._lasting:
                self._lasting = length
            return value

        return read

    def _now(self, index: int) -> int:
        self._lasting = 1
        return index

    def _side(self, index: int, mark: Any) -> int:
        if index > mark:
            return 1
        self._lasting = min(self._lasting, ceil(mark - index) or 1)
        return -1 if index < mark else 0

    def _recall(self, key: tuple[Any, ...]) -> Number:
        found = self._shared.get(key)
        return self.own.get(key) if found is None else found

    def _keep(self, key: tuple[Any, ...], value: Number) -> Number:
        (self._shared if is_exact(value) else self.own)[key] = value
        return value

    def _inside(self, variables: Mapping[str, Any], work: Callable[[], Number]) -> Number:
        """Do some work with other values of some variables, and leave no mark on the walk outside."""
        values, lasting = self.values, self._lasting
        outer = {name: values.get(name) for name in variables}
        values.update(variables)
        try:
            return work()
        finally:
            values.update(outer)
            self._lasting = lasting

    def _walk(self, term: Term, variable: Term, indices: Sequence[int]) -> Iterator[Stretch]:
        """The stretches of some rising indices. A start and a length count places among them, from 1."""
        place, end = 0, len(indices)
        while place < end:
            value, length = self.stretch(term, variable, indices[place])
            if length > 1:
                length = (
                    bisect_left(indices, indices[place] + length, place, min(end, place + length)) - place
                )
            yield place + 1, length, value
            place += length

    def _sum(self, name: str, *arguments: Any) -> Number:
        found = self._recall((name, *arguments))
        if found is not None:
            return found
        parameters, total = shapes.SUMS[name]
        variables = {
            known.value.name: self._at.number(x) for known, x in zip(parameters, arguments, strict=False)
        }
        variable, summand = shapes.summand(total)
        variables[variable.value.name] = None
        if name not in self._tabulated and len(parameters) == 1:
            self._tabulated.add(name)
            self._inside(variables, partial(self._tabulate, name))
            return self._sum(name, *arguments)
        fixed = [x for known, x in zip(parameters, arguments, strict=False) if mentions(summand, known)]
        return self._keep((name, *arguments), self._inside(variables, partial(self._add_up, total, fixed)))

    def _add_up(self, total: Term, fixed: list[Any]) -> Number:
        low, high = (as_integer(self.value(end)) for end in total.args[:2])
        if low is None or high is None:
            return DOUBT
        if pair := paired(total):
            values = [(value, length) for _, length, value in self._walk(*pair[::-1], range(low, high + 1))]
            if all(is_exact(value) for value, _ in values):
                stretches = [(1, 1, value) for value, length in values if value for _ in range(length)]
                return least_of_pairs(stretches, 1, high - low + 1)[0]
        # Going on from the last partial sum keeps `sum(s in 1..t: ...)` for every t linear.
        reached, result = self._reached.get(key := (total, low, *fixed), (low - 1, 0))
        if reached > high:
            reached, result = low - 1, 0
        variable, summand = shapes.summand(total)
        limit = _EXACT_BITS_PER_BIT * ctx.prec
        for _, length, value in self._walk(summand, variable, range(reached + 1, high + 1)):
            if type(value) is not int or value:
                result = result + (value if length == 1 else value * length)
                if (
                    type(result) is type(value) is fmpq
                    and result.height_bits() > limit + 4 * value.height_bits()
                ):
                    result = arb(result)
        if len(fixed) < len(shapes.SUMS[f"$sum{total.serial}"][0]):
            self._reached[key] = max(high, reached), result
        return result

    def _tabulate(self, name: str) -> None:
        """Find a sum over histories for every time at once, one summand after another."""
        (time,), total = shapes.SUMS[name]
        pair, horizon = paired(total), self._scene.horizon
        variable, term = pair or shapes.summand(total)
        if not horizon or mentions(total.args[0] + total.args[1], time) or not self.is_slow_in(term, time):
            return
        low, high = (as_integer(self.value(end)) for end in total.args[:2])
        if low is None or high is None or (self._at.symbolic and high - low < _FEW_SUMMANDS):
            return
        sample = self._scene.sample
        times = range(1, horizon + 1) if sample is None else sorted({*sample, *[row + 1 for row in sample]})
        stretches: list[Stretch] = []
        for index in range(low, high + 1):
            self.values[variable.value.name] = index
            try:
                walk = self._walk(term, time, times)
                stretches += [stretch for stretch in walk if not is_exact(stretch[2]) or stretch[2]]
            except Undefined:
                return
        if pair and not all(is_exact(value) for _, _, value in stretches):
            return
        rows = (
            least_of_pairs(stretches, len(times), high - low + 1) if pair else totals(stretches, len(times))
        )
        changes = {row for start, length, _ in stretches for row in (start, start + length)}
        value: Number = 0
        for place, (row, found) in enumerate(zip(times, rows, strict=True), 1):
            if place in changes:
                # The same summands give the same sum, which no ball could show.
                value = named((name, row), found) if self._at.symbolic and not is_exact(found) else found
            self._keep((name, row), value)

    def _derived(self, name: str, *indices: Any) -> Number:
        found = self._recall((name, *indices))
        if found is not None:
            return found
        first, *rest = indices
        # Earlier members come first, or a recursion over a long run would overflow the stack.
        while type(first) is int and (earlier := self._reached.get((name, *rest), 0) + 1) < first:
            self._reached[name, *rest] = earlier
            if self._recall((name, earlier, *rest)) is None:
                self._apply(name, (earlier, *rest))
        return self._apply(name, indices)

    def _apply(self, name: str, indices: tuple[Any, ...]) -> Number:
        # A member that depends on itself stays in doubt.
        self.own[name, *indices] = DOUBT
        for rule in self._rules[name]:
            pairs = zip(rule.indices, indices, strict=True)
            variables = {variable: self._at.number(index - shift) for (variable, shift), index in pairs}
            if self._inside(variables, partial(self.value, rule.condition)) == Truth.TRUE:
                value = self._keep((name, *indices), self._inside(variables, partial(self.value, rule.value)))
                self._meter.spend(
                    _WORK_PER_MEMBER * effort(value.height_bits() if type(value) is fmpq else 0)
                )
                return value
        return DOUBT

    def _narrowed(self, name: str, reported: Callable[..., Number], *indices: Any) -> Number:
        """What the run reported. If that is an enclosure around the exact derived value, then that value."""
        value = reported(*indices)
        if isinstance(value, Enclosure):
            derived = self._recall((name, *indices))
            derived = self._apply(name, indices) if derived is None else derived
            if is_exact(derived) and fraction(derived) in value:
                return derived
        return value
