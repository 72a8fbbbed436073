"""What `deltaphi run` prints of a guarantee and an audit."""

from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from deltaphi.proofs.audit import Audit, Violation

_HOLDS = {True: "holds", False: "DOES NOT HOLD", None: "the enclosures cannot tell whether it holds"}


def audit_as_json(audit: "Audit | None") -> dict[str, object]:
    """The keys `guarantee`, `holds` and `audit`, which are null if there was no audit."""
    if audit is None:
        return dict.fromkeys(("guarantee", "holds", "audit"))
    plain = (
        "theorem",
        "assumptions",
        "applies",
        "reason",
        "events",
        "audited",
        "checks",
        "undecided",
        "unchecked",
        "derived",
    )
    return {
        "guarantee": audit.guarantee and audit.guarantee.to_json(),
        "holds": audit.holds,
        "audit": {name: getattr(audit, name) for name in plain}
        | {name: [_as_json(found) for found in getattr(audit, name)] for name in ("violations", "doubts")},
    }


def _as_json(found: "Violation") -> dict[str, object]:
    plain = ("step", "line", "text", "event", "place", "indices", "relation", "missing")
    sides = {"left": found.left and found.left.to_json(), "right": found.right and found.right.to_json()}
    return {name: getattr(found, name) for name in plain} | {"file": str(found.path)} | sides


def audit_as_rows(audit: "Audit") -> list[tuple[str, str]]:
    """Each line's label and text."""
    if not audit.applies:
        return [("guarantee", f"none, since no theorem applies: {audit.reason}")]
    if audit.guarantee is None:
        rows = [("guarantee", f"none: {audit.reason}")]
    else:
        verdict = "" if audit.run.cost is None else f": {_HOLDS[audit.holds]}"
        caveat = "" if audit.from_library else ", which run does not prove"
        rows = [("guarantee", f"{audit.guarantee}, by the theorem {audit.theorem}{caveat}{verdict}")]
    rows += [("on trust", assumption) for assumption in audit.assumptions]
    rows.append(("audit", _summary(audit)))
    if audit.derived:
        rows.append(("derived", f"{', '.join(audit.derived)}, from the theorem's own equations"))
    if audit.unchecked:
        lacking = sorted({name for names in audit.unchecked.values() for name in names})
        rows.append(
            ("unchecked", f"{', '.join(audit.unchecked)}: the run does not show {', '.join(lacking)}")
        )
        spare = f"; the run also has {', '.join(audit.unused)}" * bool(audit.unused)
        rows.append(
            ("", f"names come from the problem, from state(), or from equations that fix them{spare}")
        )
    for label, findings in (("violation", audit.violations), ("undecided", audit.doubts)):
        for found in findings:
            rows.append((label, found.step + (f" at {found.place}" if found.place else "")))
            rows.append(("", f"{found.path.name}:{found.line}: {found.text}"))
            rows += [("", _comparison(found))] * bool(found.relation)
    if audit.violations and audit.floats:
        names = ", ".join(audit.floats)
        rows.append(("note", f"state() gave {names} as floats, whose rounding counts; use Fractions"))
    return rows


def _summary(audit: "Audit") -> str:
    verdict = "FAILED" if audit.violations else "undecided" if audit.undecided else "passed"
    if audit.events and not audit.audited:
        return "left out, since even one event of this instance is much work; --audit-all takes them all"
    verdict += " in part" * (verdict == "passed" and bool(audit.unchecked))
    events = f"{audit.events:,} {audit.noun}{'s' * (audit.events != 1)}"
    if audit.audited < audit.events:
        events = f"the first {audit.audited:,} of {events}; --audit-all takes them all"
    broken = f"{len(audit.violations)} of the theorem's lines did not hold; " * bool(audit.violations)
    return (
        f"{verdict}: {broken}{audit.checks:,} checks held"
        + f" on {events}" * bool(audit.events)
        + (f", and {audit.undecided:,} could not be decided" * bool(audit.undecided))
    )


def _comparison(found: "Violation") -> str:
    left, right = ("no value" if side is None else str(side) for side in (found.left, found.right))
    where = ", ".join(f"{name} = {index}" for name, index in found.indices.items())
    needs = f"{where and f'with {where} '}it needs"
    if found.missing is not None:
        from_zero = "0" in found.missing.partition("[")[2].rstrip("]").split(", ")
        return f"{needs} {found.missing}, which the run does not have" + "; indices count from 1" * from_zero
    text = f"{needs} {left} {found.relation} {right}"
    if found.left is None or found.right is None:
        return text
    if "about" in left + right or (left == right and found.left != found.right):
        return f"{text}, and the left side less the right is {found.left - found.right}"
    return text
