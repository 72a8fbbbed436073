"""Both sides of an erratum, drawn along one variable through its witness."""

from collections.abc import Mapping
from fractions import Fraction
from math import nan

from markupsafe import Markup

from deltaphi.cli.reporting.charts import Chart, Series, is_drawable
from deltaphi.proofs.evaluation import Evaluator, Truth, Undefined, as_ball
from deltaphi.proofs.kernel.statement import Statement
from deltaphi.proofs.kernel.terms import COMPARISONS, Symbol, Term
from deltaphi.proofs.language import parse_term
from deltaphi.proofs.language.mathml import letter, typeset_point, typeset_text

_SAMPLES = 80
_WHOLE_REACH = 12
_ZOOMS = 12
_STEPS = 10_000  # For one evaluation, so that a long sum cannot hold up the page.

_Point = Mapping[str, Fraction | Term]


def sides_chart(statement: Statement, witness: dict[str, str]) -> Chart | None:
    """A chart of both sides of the comparison that fails, or None if there is nothing to draw.

    One variable moves, and the others keep the values that the witness gives them.
    """
    symbols = set(statement.claim.symbols).union(*[given.symbols for given in statement.given])
    if any(known.arity or known.name not in witness for known in symbols):
        return None
    point = {known.name: parse_term(witness[known.name]) for known in symbols}
    links = statement.claim.args if statement.claim.op == "and" else (statement.claim,)
    link = next((link for link in links if _truth(link, point) is not Truth.TRUE), None)
    if link is None or link.op not in COMPARISONS:
        return None
    charts = [_along(known, link, statement, point, witness) for known in sorted(link.symbols)]
    return max(filter(None, charts), key=_interest, default=None)


def _along(
    variable: Symbol, link: Term, statement: Statement, point: Mapping[str, Term], witness: dict[str, str]
) -> Chart | None:
    name, rough = variable.name, _value(point[variable.name], {})
    if not is_drawable(rough):
        return None
    centre = Fraction(rough)

    def moved(place: Fraction) -> _Point:
        return point if place == centre else {**point, name: place}

    def allowed(place: Fraction) -> bool:
        return all(_truth(given, moved(place)) is Truth.TRUE for given in statement.given)

    def spread(low: Fraction, high: Fraction) -> list[Fraction]:
        return sorted({centre, *[low + (high - low) * count / _SAMPLES for count in range(_SAMPLES + 1)]})

    if variable.integer:
        places = [centre + offset for offset in range(-_WHOLE_REACH, _WHOLE_REACH + 1)]
        inside = list(filter(allowed, places))
        places = [place for place in places if inside and inside[0] <= place <= inside[-1]]
    else:
        # Zoom in until the domain shows, however small it is.
        reaches = [2 * max(abs(centre), Fraction(1)) / 10**zoom for zoom in range(_ZOOMS)]
        scans = (list(filter(allowed, spread(centre - reach, centre + reach))) for reach in reaches)
        inside = next((scan for scan in scans if len(scan) > 4), [centre])
        places = spread(inside[0], inside[-1])
    if len(places) < 2 or centre not in places:
        return None
    lines = [
        Series(
            f"{word} side", [_value(side, moved(p)) if allowed(p) else nan for p in places], word == "right"
        )
        for word, side in zip(("left", "right"), link.args, strict=True)
    ]
    if not any(is_drawable(value) for line in lines for value in line.values):
        return None
    held = {other: witness[other] for other in sorted(point) if other != name}
    title = Markup(f"Both sides along {typeset_text(name)}" + (f", at {typeset_point(held)}" if held else ""))
    positions = [float(place) for place in places]
    return Chart(
        title, letter(name), "value", positions, lines, variable.integer, marked=places.index(centre)
    )


def _interest(chart: Chart) -> tuple[int, int]:
    """Prefer a variable along which both sides have values, and then one along which they move."""
    shown = [{round(value, 9) for value in line.values if is_drawable(value)} for line in chart.series]
    return sum(map(bool, shown)), sum(map(len, shown))


def _truth(formula: Term, point: _Point) -> Truth:
    return Evaluator(point, steps=_STEPS).truth(formula)


def _value(term: Term, point: _Point) -> float:
    try:
        ball = as_ball(Evaluator(point, steps=_STEPS).value(term))
    except Undefined:
        return nan
    return float(ball) if ball.is_finite() and ball.rad() < (1 + abs(ball.mid())) / 10**6 else nan
