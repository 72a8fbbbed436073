"""What the pictures share."""

from collections.abc import Iterable

from matplotlib.axes import Axes
from matplotlib.axis import Axis
from matplotlib.collections import PolyCollection
from matplotlib.ticker import MaxNLocator

ALGORITHM, OPTIMUM, FAINT = "#1f6fc4", "#d9730d", "#b9bec7"

Box = tuple[float, float, float, float, str]
"""Left, right, bottom, top and colour."""


def boxes(axes: Axes, listed: Iterable[Box], outlined: bool = False) -> None:
    """Draw rectangles as one object, which stays quick with thousands."""
    listed = list(listed)
    corners = [[(x0, y0), (x1, y0), (x1, y1), (x0, y1)] for x0, x1, y0, y1, _ in listed]
    colours = [box[4] for box in listed]
    axes.add_collection(
        PolyCollection(corners, facecolors=colours, edgecolors="white", linewidths=0.4 if outlined else 0)
    )
    axes.autoscale_view()


def counting(*axes: Axis) -> None:
    """Put ticks on whole numbers only."""
    for axis in axes:
        axis.set_major_locator(MaxNLocator("auto", integer=True, min_n_ticks=1, steps=[1, 2, 5, 10]))


def legend(axes: Axes) -> None:
    """Name the lines beside the axes, where they hide nothing."""
    if axes.get_legend_handles_labels()[0]:
        axes.legend(loc="upper left", bbox_to_anchor=(1, 1), fontsize=9)
