"""Results as HTML tables, which a notebook shows in place of their `repr`."""

from collections.abc import Iterable, Mapping, Sequence
from fractions import Fraction

from deltaphi.reference.numbers import Enclosure, format_decimal

_SHORT_BITS = 64


class Html(str):
    """Text that is HTML already, and so is not escaped."""


def table(rows: Iterable[Sequence[object]], header: Sequence[str] = ()) -> Html:
    """A table in which each row's first cell is its heading. Numbers are typeset, and text is escaped."""

    def row(cells: Sequence[object], headings: int) -> str:
        tagged = [("th" if place < headings else "td", _cell(cell)) for place, cell in enumerate(cells)]
        return (
            "<tr>"
            + "".join(f'<{tag} style="text-align:left">{cell}</{tag}>' for tag, cell in tagged)
            + "</tr>"
        )

    head = f"<thead>{row(header, len(header))}</thead>" if header else ""
    # A notebook would read text between dollar signs as LaTeX.
    ignored = "tex2jax_ignore mathjax_ignore"
    return Html(
        f'<table class="{ignored}">{head}<tbody>{"".join(row(cells, 1) for cells in rows)}</tbody></table>'
    )


def fields(values: Mapping[str, object]) -> Html:
    """A table of names and values, without those that are None."""
    return table(pair for pair in values.items() if pair[1] is not None)


def _cell(value: object) -> str:
    from html import escape

    if isinstance(value, Enclosure) and value.is_exact:
        value = value.lower
    if isinstance(value, Fraction):
        top, bottom = value.as_integer_ratio()
        if max(abs(top), bottom).bit_length() > _SHORT_BITS:
            return f"about {format_decimal(value)}"
        if bottom > 1:
            minus = "<mo>−</mo>" if top < 0 else ""
            fraction = f"{minus}<mfrac><mn>{abs(top)}</mn><mn>{bottom}</mn></mfrac>"
            return f'<math displaystyle="true">{fraction}</math> ({format_decimal(value)})'
    return value if isinstance(value, Html) else escape("" if value is None else str(value))


def counted(number: int, noun: str) -> str:
    """A number and its noun, such as `1 job` or `2,000 jobs`."""
    return f"{number:,} {noun}" if number == 1 else f"{number:,} {noun}s"
