"""Claims, proof files, the prover, and the kernel that checks it.

Each public name is imported when it is first used, so the kernel runs with the standard library alone.
"""

from importlib import import_module
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from deltaphi.proofs.certificates.export.exporting import Export, export
    from deltaphi.proofs.certificates.rechecking import Recheck, recheck
    from deltaphi.proofs.claims.checking import Checked, Claim, check, check_batch
    from deltaphi.proofs.language import parse_claim, read_outlines
    from deltaphi.proofs.language.latex.printing import to_latex
    from deltaphi.proofs.language.sympy.writing import to_sympy
    from deltaphi.proofs.library.reports import ErratumReport, StepReport, TheoremReport, Verification
    from deltaphi.proofs.library.verifying import verify
    from deltaphi.proofs.verdicts import Verdict
else:

    def __getattr__(name: str) -> object:
        if name not in _HOMES:
            raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
        return getattr(import_module(f"{__name__}.{_HOMES[name]}"), name)

    def __dir__() -> list[str]:
        return __all__


_HOMES = {
    **dict.fromkeys(("Checked", "Claim", "check", "check_batch"), "claims.checking"),
    **dict.fromkeys(("parse_claim", "read_outlines"), "language"),
    "to_latex": "language.latex.printing",
    "to_sympy": "language.sympy.writing",
    **dict.fromkeys(("Export", "export"), "certificates.export.exporting"),
    **dict.fromkeys(("Recheck", "recheck"), "certificates.rechecking"),
    **dict.fromkeys(("ErratumReport", "StepReport", "TheoremReport", "Verification"), "library.reports"),
    "Verdict": "verdicts",
    "verify": "library.verifying",
}

__all__ = [
    "Checked",
    "Claim",
    "ErratumReport",
    "Export",
    "Recheck",
    "StepReport",
    "TheoremReport",
    "Verdict",
    "Verification",
    "check",
    "check_batch",
    "export",
    "parse_claim",
    "read_outlines",
    "recheck",
    "to_latex",
    "to_sympy",
    "verify",
]
