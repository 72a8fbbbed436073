"""The wire protocol's messages and replies for following experts who suffer losses."""

from collections.abc import Mapping
from typing import Any, ClassVar

from deltaphi.porting.dialect import RATES, Cases, Variations
from deltaphi.porting.margins import Margin
from deltaphi.porting.problems.experts import Voting, draw_margin
from deltaphi.porting.problems.losses import cases as vectors
from deltaphi.porting.transcripts import Case
from deltaphi.reference.problems.losses.events import Losses, Turn


class Picking(Voting):
    """The dialect of experts' losses. It is like `Voting`, but a reply names an `expert`."""

    choice = "expert"
    messages = (Turn, Losses)
    cases: ClassVar[Cases] = {"multiplicative-weights": vectors.multiplicative_weights}
    variations: ClassVar[Variations] = {"multiplicative-weights": {"eta": RATES}}

    def margin(
        self, message: Any, state: Mapping[str, Any], case: Case, step: int, chosen: int
    ) -> Margin | None:
        weights = state["weights"]
        return draw_margin(message.draw, weights, [expert == chosen for expert in range(len(weights))])


DIALECT = Picking
