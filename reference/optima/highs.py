"""The calls to HiGHS that both searches share. Whatever comes back is a hint, never an answer."""

import highspy
import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float64]
Indices = NDArray[np.intp]


def new_model(row_lower: Floats, row_upper: Floats) -> highspy.Highs:
    """Return a silent model with empty rows."""
    model = highspy.Highs()  # type: ignore[no-untyped-call]
    model.setOptionValue("output_flag", False)
    model.setOptionValue("threads", 1)
    starts = np.zeros(len(row_lower), np.int32)
    model.addRows(len(row_lower), row_lower, row_upper, 0, starts, starts[:0], row_lower[:0])
    return model


def add_columns(
    model: highspy.Highs, costs: Floats, sizes: Indices, rows: Indices, entries: Floats | None = None
) -> None:
    """Add non-negative variables. `rows` and `entries` (ones by default) hold their columns end to end."""
    model.addCols(
        len(costs),
        costs,
        np.zeros(len(costs)),
        np.full(len(costs), np.inf),
        len(rows),
        (np.cumsum(sizes) - sizes).astype(np.int32),
        rows.astype(np.int32),
        np.ones(len(rows)) if entries is None else entries,
    )


def basic_variables(model: highspy.Highs) -> list[int]:
    """Return the basic columns, and −1 − r for each basic row r. There are none if the solver failed."""
    # `getBasicVariables` would be shorter, but it crashes after the interior-point solver.
    basis, basic = model.getBasis(), highspy.HighsBasisStatus.kBasic
    if not basis.valid:
        return []
    columns = [column for column, status in enumerate(basis.col_status) if status == basic]
    return columns + [-1 - row for row, status in enumerate(basis.row_status) if status == basic]
