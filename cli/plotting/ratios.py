"""The picture of a ratio: once round its loop, with both costs and the potential."""

from itertools import accumulate

from matplotlib.figure import Figure

from deltaphi.adversaries.ratios.results import BestRatio, Ratio
from deltaphi.cli.plotting.marks import ALGORITHM, FAINT, OPTIMUM, counting
from deltaphi.reference.values import show_value

_MOST_TICKS = 60


def draw_ratio(drawing: Figure, result: Ratio | BestRatio) -> None:
    """The totals above, and below the potential. With no loop, draw the play that forces the strict ratio."""
    result = result.table if isinstance(result, BestRatio) else result
    looping, maximise = bool(result.checked.loop), result.contest.maximise
    turns, ratio = (result.checked.loop, result.exact) if looping else (result.opening, result.strict)
    title = (
        f"{result.algorithm}: {'ratio' if looping else 'strict ratio'} {'none' if ratio is None else ratio}"
    )
    drawing.suptitle(title, fontweight="bold", wrap=True, parse_math=False)
    own = list(accumulate([turn.own.cost for turn in turns], initial=0))
    rival = list(accumulate([turn.rival.cost for turn in turns], initial=0))
    steps, marker = range(len(own)), "o" if len(turns) <= _MOST_TICKS else None

    above, *below = drawing.subplots(1 if ratio is None else 2, sharex=True, squeeze=False)[:, 0]
    heading = "Gain so far" if maximise else "Cost so far"
    above.set_title(f"{heading}, once round the loop" if looping else heading)
    above.plot(steps, list(map(float, own)), color=ALGORITHM, marker=marker, label="algorithm")
    above.plot(steps, list(map(float, rival)), color=OPTIMUM, marker=marker, label="rival")
    if ratio is not None:
        allowed = [ratio * total for total in rival]
        above.plot(steps, list(map(float, allowed)), color=FAINT, linestyle="--", label=f"{ratio} × rival")
        # On the worst play the potential pays for each step exactly, so it is the gap between two lines.
        saved = [
            (total - limit if maximise else limit - total) for total, limit in zip(own, allowed, strict=True)
        ]
        least = min(saved)
        below[0].set_title("Potential, above its least value here")
        below[0].plot(steps, [float(value - least) for value in saved], color="#333333", marker=marker)
    above.legend()
    bottom = (below or [above])[0]
    bottom.set_xlabel("request" if marker else "requests so far")
    if marker:
        bottom.set_xticks(steps[1:], [show_value(turn.request) for turn in turns], parse_math=False)
    else:
        counting(bottom.xaxis)
