"""Evaluating a theorem's terms on a long run at one precision, with sums and derived families cached."""

from collections import defaultdict
from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from functools import lru_cache, partial
from itertools import repeat
from typing import Any

from flint import arb, ctx, fmpq

from deltaphi.proofs.audit import shapes
from deltaphi.proofs.audit.budget import ENTRIES_PER_UNIT, Meter
from deltaphi.proofs.audit.derivation import Rule, is_chain
from deltaphi.proofs.audit.families import Family, History, Sparse, Table, exact
from deltaphi.proofs.audit.scenes import Scene, symbols_of
from deltaphi.proofs.audit.shapes import lifted, mentions, offset, paired
from deltaphi.proofs.audit.tables import least_of_pairs, pairs_over_time, totals
from deltaphi.proofs.audit.walking import WINDOW, Course, Stretch, Walker, is_far_longer
from deltaphi.proofs.evaluation import Evaluator, Number, Truth, Undefined
from deltaphi.proofs.evaluation.arithmetic import DOUBT, as_integer, in_doubt, is_exact
from deltaphi.proofs.evaluation.closed_forms import named
from deltaphi.proofs.evaluation.rows import IrregularError, Row
from deltaphi.proofs.kernel.terms import COMPARISONS, Term, subterms
from deltaphi.reference.numbers import Enclosure

# A longer sum is not worth its closed form.
_FEW_SUMMANDS = 16
# A total of unlike fractions becomes a ball once it has this many bits per bit of precision.
_EXACT_BITS_PER_BIT = 64
_WORK_PER_MEMBER = 3
_RECENT_ROWS = 32
# Members with more bits than this take longer to bring to one denominator than to use singly.
_LONGEST_GATHERED = 1 << 14

_Indices = tuple[Any, ...]
"""Numbers, and for a row of indices a range or a tuple."""


class Model:
    """Evaluates terms on a scene at one precision.

    Exact sums and derived members are cached in `shared`, which the models of other precisions also use.
    A `rough` model takes the entries and totals of long rows as balls, which needs no gcd and shows no tie.
    `solved` holds the members for which an equation's solution lies within the enclosure that the run gave.
    """

    def __init__(
        self,
        scene: Scene,
        rules: Mapping[str, list[Rule]],
        shared: dict[tuple[Any, ...], Number],
        meter: Meter,
        precision: int,
        symbolic: bool,
        rough: bool = False,
    ) -> None:
        self._scene, self._rules, self._shared, self._meter = scene, rules, shared, meter
        self.own: dict[tuple[Any, ...], Number] = {}
        self._tabulated: set[str] = set()
        self._irregular: set[str] = set()
        self._reached: dict[tuple[Any, ...], Any] = {}
        self._integers = {known.name for known in symbols_of(scene.theorem) if known.integer}
        # Of a chain of derived members, a sample needs only those at its own events and the next ones.
        self._needed = {row + after for row in scene.sample or () for after in (0, 1)}
        self._chains = {name for name in rules if self._needed and is_chain(name, rules[name], scene)}
        self._rough, self.solved = rough, set[tuple[Any, ...]]()
        tables = {name: it.roughly() for name, it in scene.point.items() if rough and isinstance(it, Table)}
        self._at = Evaluator({**scene.point, **tables}, precision, symbolic=symbolic)
        self._at.members = None if symbolic else self._members
        self._lasting_rows = lru_cache(maxsize=None)(self._read_row)
        self._recent_rows = lru_cache(maxsize=_RECENT_ROWS)(self._read_row)
        self.walker = Walker(self._at, meter, lambda name: partial(self._sum, name))
        self.values, self.value, self._inside = self._at.values, self.walker.value, self.walker.inside
        for name in rules:
            reported = scene.point.get(name)
            self.values[name] = (
                partial(self._narrowed, name, reported) if reported else partial(self._derived, name)
            )

    def is_slow_in(self, term: Term, time: Term) -> bool:
        """Whether the term reads a `History` at this time or compares the time, and so changes seldom with
        it.
        """
        return self._scene.horizon is not None and any(
            (part.op in COMPARISONS and time in part.args)
            or (
                part.op == "symbol"
                and isinstance(self._scene.point.get(part.value.name), History)
                and offset(part.args[0], time) is not None
            )
            for part in subterms(lifted(term))
        )

    def has_columns(self, term: Term) -> bool:
        """Whether all that the term reads is quick to read at many events together."""
        tables = [self.values.get(known.name) for known in term.symbols if known.arity > 1]
        return bool(tables) and all(isinstance(table, Family) and table.has_columns for table in tables)

    def _recall(self, key: tuple[Any, ...]) -> Number:
        found = self._shared.get(key)
        return self.own.get(key) if found is None else found

    def _keep(self, key: tuple[Any, ...], value: Number) -> Number:
        (self._shared if is_exact(value) else self.own)[key] = value
        return value

    def _members(self, name: str, indices: Sequence[Any]) -> Number:
        """A family's members, where some indices are rows."""
        plain = tuple([_hashable(index) for index in indices])
        is_general = all(type(index) is not int for index in plain)
        return (self._lasting_rows if is_general else self._recent_rows)(name, plain)

    def _read_row(self, name: str, indices: _Indices) -> Number:
        family = self.values[name]
        if isinstance(family, Family) and (found := family.row(*indices)) is not None:
            return found
        moving, *others = [place for place, index in enumerate(indices) if type(index) is not int]
        if not others and type(indices[moving]) is range:
            if name in shapes.SUMS and not self._is_tabulated(name):
                if (found := self._sums(name, indices, moving)) is not None:
                    return found
            elif moving and name in self._rules and not (name in self._scene.point or name in self._integers):
                return self._derived(name, *indices)
        each = [repeat(index) if type(index) is int else index for index in indices]
        members = [self._at.number(value) for value in map(family, *each)]
        with suppress(IrregularError):
            if all(
                type(member) is not fmpq or member.height_bits() <= _LONGEST_GATHERED for member in members
            ):
                return Row.of(members)
        return DOUBT  # Unlike an error, this is remembered.

    def _sum(self, name: str, *arguments: Any) -> Number:
        found = self._recall((name, *arguments))
        if found is None and name not in self._tabulated and self._is_tabulated(name):
            self._tabulated.add(name)
            self._inside(self._variables(name, arguments), self._tabulate, name)
            found = self._recall((name, *arguments))
        if found is not None:
            return found
        return self._keep(
            (name, *arguments), self._inside(self._variables(name, arguments), self._add_up, name, arguments)
        )

    def _variables(self, name: str, arguments: _Indices) -> dict[str, Any]:
        """The values of a sum's parameters. Its own variable is among them, so that it is put back too."""
        parameters, total = shapes.SUMS[name]
        variables = {
            known.value.name: self._number(x) for known, x in zip(parameters, arguments, strict=False)
        }
        variables[shapes.summand(total)[0].value.name] = None
        return variables

    def _number(self, index: Any) -> Number:
        return index if type(index) is int else Row(index) if type(index) is range else self._at.number(index)

    def _range(self, total: Term) -> range | None:
        ends = [self.value(end) for end in total.args[:2]]
        if Row in map(type, ends):
            raise IrregularError
        low, high = map(as_integer, ends)
        return None if low is None or high is None else range(low, high + 1)

    def _add_up(self, name: str, arguments: _Indices) -> Number:
        parameters, total = shapes.SUMS[name]
        if (indices := self._range(total)) is None:
            return DOUBT
        walk, in_time = self.walker.walk, self._scene.counts_events(total.args[1])
        if pair := paired(total):
            values = _spelt_out(walk(self.walker.course(*pair[::-1]), indices, in_time))
            if all(map(is_exact, values)):
                return least_of_pairs(values, len(indices))
        variable, summand = shapes.summand(total)
        fixed = [x for known, x in zip(parameters, arguments, strict=False) if mentions(summand, known)]
        # Going on from the last partial sum keeps `sum(s in 1..t: ...)` for every t linear.
        done, result = self._reached.get(key := (total, indices.start, *fixed), (0, 0))
        if done > len(indices):
            done, result = 0, 0
        limit = _EXACT_BITS_PER_BIT * ctx.prec
        for _, length, value in walk(self.walker.course(summand, variable), indices[done:], in_time):
            if type(value) is Row:
                value = value.total(self._rough)
            elif length > 1:
                value = value * length
            if self._scene.sample is not None and in_doubt(value):
                return DOUBT  # It reads an event that the sample left out, as most later summands would.
            if type(value) is not int or value:
                result = result + value
                if (
                    type(result) is type(value) is fmpq
                    and result.height_bits() > limit + 4 * value.height_bits()
                ):
                    result = arb(result)
        if len(fixed) < len(parameters):
            self._reached[key] = len(indices), result
        return result

    def _sums(self, name: str, arguments: _Indices, moving: int) -> Number | None:
        """A sum for each value of one argument, which is a range. None if they are better taken singly."""
        if len(arguments) == 1 and self._recall((name, arguments[0][len(arguments[0]) // 2])) is not None:
            return None  # Most are known, as those of `Phi[t]` are after those of `Phi[t + 1]`.
        found = self._inside(
            self._variables(name, arguments), self._add_rows, name, moving, arguments[moving]
        )
        if len(arguments) == 1 and type(found) is Row:
            for place, index in enumerate(arguments[0]):
                self._keep((name, index), found.entry(place))
        return found

    def _add_rows(self, name: str, moving: int, places: range) -> Number | None:
        parameters, total = shapes.SUMS[name]
        if mentions(total.args[0] + total.args[1], parameters[moving]) or not (indices := self._range(total)):
            return None
        variable = shapes.summand(total)[0]
        if found := shapes.matrix_product(total, parameters[moving]):
            matrix, by_rows, vector = self.values[found[0]], found[1], self.walker.course(found[2], variable)
            if isinstance(matrix, Sparse) and (row := self.walker.row(vector, indices)) is not None:
                return matrix.times(row, indices, places, by_rows)
        if self._scene.counts_events(total.args[1]):
            return self._add_each(total, indices, places) if self._scene.horizon is None else None
        if is_far_longer(places, indices) and name not in self._irregular and self.has_columns(total):
            # A few long rows are quicker than many short ones, if the summand has a form for rows.
            with suppress(Undefined, TypeError):
                if type(found := self._add_each(total, indices, places)) is Row or is_exact(found):
                    return found
            self._irregular.add(name)
        return None

    def _add_each(self, total: Term, indices: range, places: range) -> Number | None:
        """Add up the summands, each of which is a row with an entry for each place."""
        variable, summand = shapes.summand(total)
        result: Number = 0
        for index in indices:
            self._meter.spend(1 + len(places) / ENTRIES_PER_UNIT)
            self.values[variable.value.name] = index
            result = result + self.value(summand)
            if type(result) is Row and result.denominator.bit_length() > _EXACT_BITS_PER_BIT * ctx.prec:
                return None
        return result

    def _is_tabulated(self, name: str) -> bool:
        """Whether a sum is over histories, and is best found for every time at once."""
        parameters, total = shapes.SUMS[name]
        if len(parameters) != 1 or not self._scene.horizon:
            return False
        if (key := (name,)) not in self._reached:
            term, ends = (paired(total) or shapes.summand(total))[1], total.args[0] + total.args[1]
            self._reached[key] = not mentions(ends, parameters[0]) and self.is_slow_in(term, parameters[0])
        return bool(self._reached[key])

    def _tabulate(self, name: str) -> None:
        """Find a sum over histories for every time at once, one summand after another."""
        (time,), total = shapes.SUMS[name]
        pair, sample, indices = paired(total), self._scene.sample, self._range(total)
        variable, term = pair or shapes.summand(total)
        if indices is None or (self._at.symbolic and len(indices) <= _FEW_SUMMANDS):
            return
        times: Sequence[int] = range(1, (self._scene.horizon or 0) + 1)
        times = times if sample is None else sorted({*sample, *[row + 1 for row in sample]})
        course, summed = self.walker.course(term, time), self._pairs if pair else self._totals
        try:
            found = self._inside({variable.value.name: None}, summed, name, course, variable, indices, times)
        except (Undefined, IrregularError):
            return
        for row, value in zip(times, found, strict=True):
            self._keep((name, row), value)

    def _totals(
        self, name: str, course: Course, variable: Term, indices: range, times: Sequence[int]
    ) -> list[Number]:
        stretches: list[Stretch] = []
        for index in indices:
            self.values[variable.value.name], place = index, 0
            while place < len(times):
                value, length = self.walker.piece(course, times, place, in_time=False)
                if not is_exact(value) or value:
                    stretches.append((place, length, value))
                place += length
        found = totals(stretches, len(times))
        changes = {place for start, length, _ in stretches for place in (start, start + length)}
        for place, value in enumerate(found):
            if place and place not in changes:
                # The same summands give the same sum, which no ball could show.
                found[place] = found[place - 1]
            elif self._at.symbolic and not is_exact(value):
                found[place] = named((name, times[place]), value)
        return found

    def _pairs(
        self, name: str, course: Course, variable: Term, indices: range, times: Sequence[int]
    ) -> list[Number]:
        """The sum of min(f(i), f(j)) over all i and j, at each time.

        It needs all values of f at one time together, so it works through one window of times after another.
        """
        found: list[Number] = []
        waiting = defaultdict(list, {0: [(index, 0, 0) for index in indices]})
        for start in range(0, len(times), WINDOW):
            stop, stretches = min(start + WINDOW, len(times)), []
            for index, place, course.streak in waiting.pop(start // WINDOW, ()):
                self.values[variable.value.name] = index
                while place < stop:
                    value, length = self.walker.piece(course, times, place, in_time=True)
                    if not is_exact(value) or value:
                        stretches.append((place - start, length := min(length, stop - place), value))
                    place += length
                if place < len(times):
                    waiting[place // WINDOW].append((index, place, course.streak))
            found += pairs_over_time(stretches, stop - start, len(indices))
        return found

    def _derived(self, name: str, *indices: Any) -> Number:
        found = self._recall((name, *indices))
        if found is not None:
            return found
        first, *rest = indices
        if name in self._chains and type(first) is int and 1 <= first <= self._reached.get((name, *rest), 0):
            return DOUBT  # It was forgotten, as the state of such an event is.
        # Earlier members come first, or a recursion over a long run would overflow the stack.
        while type(first) is int and (earlier := self._reached.get((name, *rest), 0) + 1) < first:
            self._reached[name, *rest] = earlier
            if self._recall((name, earlier, *rest)) is None:
                self._apply(name, (earlier, *rest))
            if name in self._chains and earlier - 1 not in self._needed:
                self._forget((name, earlier - 1, *rest))
        return self._apply(name, indices)

    def _forget(self, key: tuple[Any, ...]) -> None:
        """Drop a cached member, and refund most of its work, which was charged for the memory."""
        for known in (self._shared, self.own):
            if is_exact(member := known.pop(key, None)) or type(member) is Row:
                self._meter.spend(-0.95 * _work_of(member))

    def _apply(self, name: str, indices: _Indices) -> Number:
        # A member that depends on itself stays in doubt.
        self.own[name, *indices] = DOUBT
        for rule in self._rules[name]:
            pairs = zip(rule.indices, indices, strict=True)
            variables = {variable: self._number(index) + -shift for (variable, shift), index in pairs}
            truth = self._inside(variables, self.value, rule.condition)
            if truth == Truth.TRUE:
                value = self._keep((name, *indices), self._inside(variables, self.value, rule.value))
                self._meter.spend(_work_of(value))
                return value
            if range in map(type, indices) and truth != Truth.FALSE:
                break  # The rule fits only some of the row, so a later one cannot speak for all of it.
        return DOUBT

    def _narrowed(self, name: str, reported: Callable[..., Number], *indices: Any) -> Number:
        """What the run reported. If that is an enclosure around the derived value, then that value."""
        value = reported(*indices)
        if isinstance(value, Enclosure):
            derived = self._recall((name, *indices))
            derived = self._apply(name, indices) if derived is None else derived
            is_comparable = is_exact(derived) or (type(derived) is arb and derived.is_finite())
            if is_comparable and exact(value.lower) <= derived <= exact(value.upper):
                self.solved.add((name, *indices))
                return derived
        return value


def _hashable(index: Any) -> Any:
    if type(index) is Row:
        return whole if type(whole := index.integers()) is range else tuple(whole)
    if (single := as_integer(index) if is_exact(index) else None) is None:
        raise IrregularError
    return single


def _spelt_out(stretches: Any) -> list[Number]:
    """The value at each index, leaving out stretches of 0."""
    values: list[Number] = []
    for _, length, value in stretches:
        if type(value) is Row:
            values += map(value.entry, range(length))
        elif not is_exact(value) or value:
            values += [value] * length
    return values


def _work_of(member: Number) -> float:
    """The units of work charged for a derived member. Members are kept, so this bounds the memory too."""
    if type(member) is Row:
        return _WORK_PER_MEMBER + len(member) * (1 + member.denominator.bit_length() / 256) / 8
    return _WORK_PER_MEMBER + (member.height_bits() if type(member) is fmpq else 0) / 512
