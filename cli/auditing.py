"""What `deltaphi run` prints of a guarantee and an audit."""

from typing import TYPE_CHECKING

from deltaphi.cli.output import Exit
from deltaphi.reference.display import counted

if TYPE_CHECKING:
    from deltaphi.proofs.audit import Audit, Violation

_HOLDS = {True: "holds", False: "DOES NOT HOLD", None: "the enclosures cannot tell whether it holds"}


def audit_exit(audit: "Audit | None") -> Exit:
    """The exit code for an audit: 1 if it failed, 3 if it is incomplete or undecided, and otherwise 0."""
    status = None if audit is None else audit.status
    if status == "failed":
        return Exit.NEGATIVE
    return Exit.UNKNOWN if status in ("incomplete", "undecided") else Exit.SUCCESS


def audit_as_rows(audit: "Audit") -> list[tuple[str, str]]:
    """The audit's lines of output, as pairs such as ("audit", "passed: 56 checks held on 5 steps")."""
    rows = _bound_rows(audit)
    if audit.applies or audit.status != "no theorem":
        rows.append(("audit", _summary(audit)))
    if audit.derived:
        rows.append(("derived", f"{', '.join(audit.derived)}, from the theorem's own equations"))
    rows += [("unchecked", gap) for gap in audit.gaps]
    if audit.unchecked and audit.answer_only is None:
        note = "names come from the problem, from state(), or from equations that fix them"
        if audit.unused:
            note += f"; the run also has {', '.join(audit.unused)}"
        rows.append(("note", note))
    if audit.bias is not None:
        rows.append(("odds", f"WRONG: {audit.bias}"))
    elif audit.replayed:
        rows.append(("odds", f"the choices follow them, in {counted(audit.replayed, 'step')} replayed"))
    for label, findings in (("violation", audit.violations), ("undecided", audit.doubts)):
        for found in findings:
            rows.append((label, found.step + (f" at {found.place}" if found.place else "")))
            rows.append(("", f"{found.path.name}:{found.line}: {found.text}"))
            if found.relation:
                rows.append(("", _comparison(found)))
    if audit.violations and audit.floats:
        names = ", ".join(audit.floats)
        rows.append(("note", f"state() gave {names} as floats, whose rounding counts; use Fractions"))
    return rows


def _bound_rows(audit: "Audit") -> list[tuple[str, str]]:
    if not audit.applies:
        return [("guarantee", f"none, since no theorem applies: {audit.reason}")]
    can_compare = audit.run.cost is not None and not getattr(audit.run.runner, "obstacle", None)
    verdict = f": {_HOLDS[audit.meets_bound]}" if can_compare else ""
    if audit.guarantee is not None:
        rows = [("guarantee", f"{audit.guarantee}, by the theorem {audit.theorem}{verdict}")]
    else:
        rows = [("guarantee", f"none: {audit.reason}")]
    if audit.conjecture is not None:
        rows.append(("conjecture", f"{audit.conjecture}, an unproved bound; on this run{verdict}"))
    return rows + [("on trust", assumption) for assumption in audit.assumptions]


def _summary(audit: "Audit") -> str:
    if audit.status == "answer only":
        return f"answer only: {audit.answer_only}"
    parts = []
    if audit.violations:
        parts.append(f"{len(audit.violations)} of the theorem's lines did not hold")
    elif audit.meets_bound is False:
        parts.append("the bound does not hold")
    if audit.bias is not None:
        parts.append("the choices do not follow their odds")
    if audit.run.runner.stopped is not None:
        parts.append(str(audit.reason))
    if audit.applies:
        parts.append(_checks_held(audit))
    return f"{'FAILED' if audit.failed else audit.status}: {'; '.join(parts)}"


def _checks_held(audit: "Audit") -> str:
    text, events = f"{audit.checks:,} checks held", counted(audit.events, audit.noun)
    if audit.audited < audit.events:
        text += f" on {audit.audited:,} of {events}"
    elif audit.events:
        text += f" on {events}"
    if audit.undecided:
        text += f", and {audit.undecided:,} could not be decided"
    return text


def _comparison(found: "Violation") -> str:
    """What a violated line needed, in the run's numbers: "with t = 3 it needs 5 <= 4"."""
    left, right = ("no value" if side is None else str(side) for side in (found.left, found.right))
    where = ", ".join(f"{name} = {index}" for name, index in found.indices.items())
    needs = f"with {where} it needs" if where else "it needs"
    if found.missing is not None:
        indices = found.missing.partition("[")[2].rstrip("]").split(", ")
        hint = "; indices count from 1" if "0" in indices else ""
        return f"{needs} {found.missing}, which the run does not have{hint}"
    text = f"{needs} {left} {found.relation} {right}"
    if found.part is not None:
        text += f", for {found.part}"
    if found.left is None or found.right is None:
        return text
    if "about" in left + right or (left == right and found.left != found.right):
        return f"{text}, and the left side less the right is {found.left - found.right}"
    return text
