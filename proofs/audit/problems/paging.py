"""Paging: the rival's cache as numbered slots, so that a theorem need not range over all pages."""

from collections.abc import Sequence
from typing import Any

from deltaphi.proofs.audit.recording import Setting
from deltaphi.proofs.audit.requests import RequestRecorder
from deltaphi.reference.players import Algorithm


class PagingRecorder(RequestRecorder):
    """Adds the rival's size `h`, its pages `rival_slot[t, s]`, and the request's slot `rival_place[t]`."""

    @classmethod
    def setting(cls, algorithm: Algorithm, instance: Any, rounded: bool = True) -> Setting:
        return Setting(super().setting(algorithm, instance).point | {"h": instance.setting.cache})

    def more_of_the_rival(self, decisions: Sequence[Any]) -> dict[str, dict[int, Any]]:
        if self.arities.keys().isdisjoint(("rival_slot", "rival_place")):
            return {}
        slots: list[Any] = [None] * self.instance.setting.cache
        place_of: dict[Any, int] = {}
        rows, places = {1: tuple(slots)}, {}
        for time, (page, evicted) in enumerate(zip(self.instance.requests, decisions, strict=True), 1):
            if page not in place_of:
                place_of[page] = len(place_of) + 1 if evicted is None else place_of.pop(evicted)
                slots[place_of[page] - 1] = page
            places[time] = place_of[page]
            if self.spread.needs_row(time + 1):
                rows[time + 1] = tuple(slots)
        return {"rival_slot": rows, "rival_place": places}


RECORDER = PagingRecorder
