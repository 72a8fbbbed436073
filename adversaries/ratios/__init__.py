"""Exact competitive ratios. `search/` finds a certificate, and `checker/` replays it on the code."""

from typing import TYPE_CHECKING

from deltaphi.reference.lazy import lazily

if TYPE_CHECKING:
    from deltaphi.adversaries.ratios.asking import ratio
    from deltaphi.adversaries.ratios.certificates import write_certificate
    from deltaphi.adversaries.ratios.results import BestRatio, Ratio
else:
    __getattr__ = lazily(__name__)

__all__ = ["BestRatio", "Ratio", "ratio", "write_certificate"]
