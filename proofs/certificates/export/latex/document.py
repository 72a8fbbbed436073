"""The document: each theorem with its hypotheses, and its proof step by step."""

import re
from collections.abc import Iterator, Sequence

from deltaphi.proofs.certificates.export.latex.formulas import formula
from deltaphi.proofs.certificates.export.latex.text import escaped
from deltaphi.proofs.language.mathml import typeset_text
from deltaphi.proofs.library.passages import MEMBER, Exposition, Hint, Passage, expose
from deltaphi.proofs.library.reports import ErratumReport, TheoremReport
from deltaphi.proofs.library.shelf import Entry
from deltaphi.proofs.verdicts import Verdict
from deltaphi.reference.destinations import EXPORT_MARK

_PREAMBLE = r"""\documentclass{article}
\usepackage{amsmath,amssymb,amsthm}
\usepackage[margin=2.5cm]{geometry}

\theoremstyle{definition}
\newtheorem{theorem}{Theorem}
\newtheorem{unproved}[theorem]{Unproved claim}
\newtheorem{vacuous}[theorem]{Vacuous claim}
\newtheorem{erratum}[theorem]{Erratum}

% The name of a hypothesis, a step or a theorem.
\newcommand{\fact}[1]{\textsf{#1}}
% A paragraph at a depth of nesting. Its formulas are set large, and may break across lines.
\newcommand{\statement}[2]{\par\smallskip{\raggedright\leftskip=\dimexpr 1.5em*#1\relax\hangindent=3em
  \everymath{\displaystyle}\binoppenalty=900 \relpenalty=700 \lineskiplimit=3pt \lineskip=3pt
  \noindent #2\par}}
% A reason, a comment or a line of an argument.
\newcommand{\aside}[2]{\statement{#1}{\small\hangindent=1em #2}}

\begin{document}
"""
_LEADS = {"let": "Let ", "define": "Define ", "obtain": "Choose: ", "trust": r"\emph{On trust:} "}
_DEEPEST = 8  # Steps that lie deeper are indented no further.


def document(
    theorems: Sequence[tuple[Entry, TheoremReport]], errata: Sequence[tuple[Entry, ErratumReport]]
) -> str:
    """The theorems, each after those that it cites, then the errata, then what else is cited."""
    reports = dict(theorems)
    ordered = dict.fromkeys(used for entry in reports for used in entry.foundation())
    lines = [line for entry in ordered if entry in reports for line in _theorem(entry, reports[entry])]
    if errata:
        lines += [r"\section*{Errata}", *[line for pair in errata for line in _erratum(*pair)]]
    if cited := [entry for entry in ordered if entry not in reports]:
        lines += [
            r"\section*{Cited theorems}",
            "These are from the library of deltaphi, which has their proofs.\n",
        ]
        lines += [line for entry in cited for line in _block("theorem", entry, expose(entry, {}))]
    return "\n".join([f"% {EXPORT_MARK}", _PREAMBLE, *lines, r"\end{document}", ""])


def _fact(name: str) -> str:
    return rf"\fact{{{escaped(name)}}}"


def _statement(depth: int, text: str) -> str:
    return rf"\statement{{{min(depth, _DEEPEST)}}}{{{text}}}"


def _aside(depth: int, text: str) -> str:
    return rf"\aside{{{min(depth, _DEEPEST)}}}{{{text}}}"


def _listed(items: Sequence[str]) -> str:
    return " and ".join([", ".join(items[:-1]), items[-1]] if len(items) > 1 else items)


def _prose(pieces: Sequence[str]) -> str:
    """Join pieces that alternate between plain text (even places) and formulas (odd places)."""
    return "".join(_math(piece) if place % 2 else escaped(piece) for place, piece in enumerate(pieces))


def _math(text: str) -> str:
    html = typeset_text(text)
    return escaped(text) if html.startswith("<code>") else formula(html)


def _comment(text: str) -> str:
    """A comment as text. Only a member of a family in it, such as w[t, i], is typeset."""
    return _prose(MEMBER.split(text))


def _argument(line: str) -> str:
    """A line of `--explain`, which has its formulas in backticks, and writes them as on paper."""
    pieces = line.split("`")
    pieces[1::2] = [re.sub(r"(?<=\w)'", "_prime", piece.replace(" = ", " == ")) for piece in pieces[1::2]]
    return _prose(pieces)


def _point(point: dict[str, str]) -> str:
    return ", ".join(f"{_math(name)}~$=$ {_math(value)}" for name, value in point.items())


def _line(passage: Passage, depth: int, lead: str = "") -> Iterator[str]:
    if passage.comment:
        yield _aside(depth, _comment(passage.comment))
    is_fact = passage.name and passage.keyword not in ("let", "define")
    label = f"({_fact(passage.name)})\\enspace " if is_fact else ""
    words = lead or _LEADS.get(passage.keyword, "")
    yield _statement(depth, f"{label}{words}{formula(passage.formula)}.")


def _block(environment: str, entry: Entry, shown: Exposition, remarks: Sequence[str] = ()) -> Iterator[str]:
    """The statement of a theorem or an erratum, with its comment."""
    yield rf"\begin{{{environment}}}[{{{_fact(entry.outline.name)}}}]"
    if entry.outline.comment:
        yield f"{_comment(entry.outline.comment)}\\par\\smallskip\\noindent"
    if shown.integers:
        verb = "have" if len(shown.integers) > 1 else "has"
        yield f"Here {_listed([formula(name) for name in shown.integers])} {verb} integer values."
    # The line `trust cases` has no name, and is no hypothesis.
    setting = [passage for passage in shown.setting if passage.name or passage.keyword != "trust"]
    yield "Suppose the following." if setting else r"\leavevmode"
    for passage in setting:
        yield from _line(passage, 1)
    yield from _line(shown.claim, 0, "Then " if setting else "")
    for passage in shown.where:
        yield from _line(passage, 1, "Here ")
    yield from [_aside(0, remark) for remark in remarks]
    yield f"\\end{{{environment}}}\n"


def _theorem(entry: Entry, report: TheoremReport) -> Iterator[str]:
    shown = expose(entry, {step.line: step for step in report.steps})
    own = {passage.name for passage in shown.setting if passage.keyword == "trust"}
    remarks = [
        rf"\emph{{Taken on trust:}} ({_fact(name)}) {_math(text) if text else ''}".strip() + "."
        for name, _, text in [fact.partition(": ") for fact in report.assumptions]
        if name not in own
    ]
    if report.verdict is not Verdict.PROVED:
        remarks.append(rf"\textbf{{Verdict: {report.verdict}.}} {escaped(report.note)}")
    environment = {Verdict.PROVED: "theorem", Verdict.VACUOUS: "vacuous"}.get(report.verdict, "unproved")
    yield from _block(environment, entry, shown, remarks)
    if report.verdict is Verdict.VACUOUS:
        return
    steps = [line for passage in shown.proof for line in _step(passage, 0, len(shown.proof) == 1)]
    if report.verdict is Verdict.PROVED:
        ending = steps.pop().removesuffix("}") + r"\qedhere}"
        yield from [r"\begin{proof}\leavevmode", *steps, ending, "\\end{proof}\n"]
    else:
        yield from [r"\noindent\emph{Attempted proof.}", *steps, ""]


def _step(passage: Passage, depth: int, alone: bool = False) -> Iterator[str]:
    """A step, then those under it, its reason and its argument."""
    if passage.keyword != "show":
        yield from _line(passage, depth)
    elif not alone:
        yield _statement(depth, f"Finally, {formula(passage.formula)}.")
    for inner in passage.inner:
        yield from _step(inner, depth + 1)
    if (outcome := passage.outcome) is None:
        return
    reasons = [f"({_fact(inner.name)})" for inner in passage.inner if inner.outcome is not None]
    reasons += map(_reason, passage.hints)
    if outcome.verdict is not Verdict.PROVED:
        where = f" at {_point(outcome.witness)}" if outcome.witness else ""
        yield _aside(depth + 1, rf"\textbf{{Not proved: {outcome.verdict}}}{where}. {escaped(outcome.note)}")
    elif reasons or not outcome.argument:
        yield _aside(depth + 1, f"By {_listed(reasons or ['calculation from what is known'])}.")
    yield from [_aside(depth + 1, _argument(line)) for line in outcome.argument]


def _reason(hint: Hint) -> str:
    values = ", ".join(map(formula, hint.arguments))
    if not hint.name:
        return f"the witness {values}" if hint.words == "witness" else f"{hint.words} {values}"
    values = f"({values})" if len(hint.arguments) > 1 and not hint.cited else values
    cited = f"Theorem~{_fact(hint.name)}" if hint.cited else f"({_fact(hint.name)})"
    return " ".join(
        filter(None, [hint.words, cited, values and f"{'with' if hint.cited else 'at'} {values}"])
    )


def _erratum(entry: Entry, report: ErratumReport) -> Iterator[str]:
    fault = "false" if report.verdict is Verdict.REFUTED else "undefined"
    where = f" at {_point(report.witness)}" if report.witness else ""
    verdict = rf"\textbf{{This is {fault}}}{where}." if report.shown else "This was not shown to fail."
    yield from _block(
        "erratum", entry, expose(entry, {}), [f"{verdict} Theorem~{_fact(report.repair)} mends it."]
    )
