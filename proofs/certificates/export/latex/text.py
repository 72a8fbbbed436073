"""Any text as LaTeX that prints it. Nothing in it can act as a command."""

import re
import unicodedata

from deltaphi.proofs.language.spellings import GREEK, in_words

# Each word is a character, and then its command in math mode.
_NAMED = """≤le ≥ge ≠ne ·cdot ×times ÷div ±pm ∈in ∉notin ∀forall ∃exists ¬lnot ∧land ∨lor →to ←gets ↦mapsto
    ⇒Rightarrow ⇔Leftrightarrow ⟹Longrightarrow ⟺Longleftrightarrow ∞infty ∑sum ∏prod ∫int ∂partial ∇nabla
    √surd ≈approx ≡equiv ∗ast ′prime …ldots ⌊lfloor ⌋rfloor ⌈lceil ⌉rceil ⟨langle ⟩rangle ∩cap ∪cup ⊂subset
    ⊆subseteq ∅emptyset ℓell εvarepsilon ϵepsilon φvarphi ϕphi ϑvartheta ∎blacksquare ‖Vert ⊤top"""
SYMBOLS = {
    **{word[0]: f"\\{word[1:]}" for word in _NAMED.split()},
    **{sign: sign for sign in "<>|"},
    **{letter: rf"\mathbb{{{unicodedata.normalize('NFKC', letter)}}}" for letter in "ℕℤℚℝ"},
    "−": "-",
    "≔": r"\mathrel{:=}",
    "°": r"{}^\circ",
}
_ACCENTS = dict(
    zip(
        "\u0300\u0301\u0302\u0303\u0304\u0306\u0307\u0308\u030a\u030b\u030c\u0327",
        "`'^~=u.\"rHvc",
        strict=True,
    )
)
_WORDS = {
    **{sign: f"\\{sign}" for sign in "#%&"},
    # The typewriter font alone has these where ASCII puts them.
    **{sign: rf"\texttt{{\char{ord(sign)}}}" for sign in "\\{}_^~$"},
    **{word[0]: f"\\{word[1:]}{{}}" for word in ("ßss", "øo", "ØO", "łl", "ŁL", "æae", "ÆAE", "œoe", "ŒOE")},
    "–": "--",
    "—": "---",
    "‘": "`",
    "’": "'",
    "“": "``",
    "”": "''",
    '"': "''",
    "`": "{}`{}",
}


def symbol(character: str) -> str | None:
    """The command of math mode for a Greek letter or a mathematical sign."""
    word = in_words(character)
    return SYMBOLS.get(character) or (f"\\{word}" if word in GREEK else None)


def escaped(text: str) -> str:
    """The text, for a paragraph. A character that TeX's fonts lack is shown by its code point."""
    quoted = re.sub(r'(?<![^\s(\[])"', "“", unicodedata.normalize("NFC", text))
    return "".join(
        "-{}" if found == "-" and following == "-" else _character(found)
        for found, following in zip(quoted, f"{quoted[1:]} ", strict=False)
    )


def _character(character: str) -> str:
    if character in _WORDS:
        return _WORDS[character]
    if command := symbol(character):
        return f"${command}$"
    if character.isspace():
        return " "
    if character.isascii() and character.isprintable():
        return character
    kind, _, _ = unicodedata.decomposition(character).partition(" ")
    parts = unicodedata.normalize("NFKD", character)
    base, marks = parts[0], parts[1:]
    if kind in ("<super>", "<sub>"):
        return rf"\text{kind[1:-1]}script{{{escaped(parts)}}}"
    if base.isascii() and base.isalpha() and marks in _ACCENTS:
        return f"\\{_ACCENTS[marks]}{{{base}}}"
    return f"{{[U+{ord(character):04X}]}}"
