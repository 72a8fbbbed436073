"""Deciding whether two spellings, such as η and eta, name one variable, and refusing the doubtful cases."""

import re
import unicodedata
from functools import cache

from lark import Token

from deltaphi.proofs.language.source import Source

GREEK = frozenset(
    """alpha beta gamma delta epsilon zeta eta theta iota kappa lambda mu nu xi pi rho sigma tau upsilon phi
    chi psi omega varepsilon vartheta varrho varphi Gamma Delta Theta Lambda Xi Pi Sigma Upsilon Phi Psi Omega
    """.split()  # noqa: SIM905
)
_SHORT = {"eps": "epsilon", "lam": "lambda"}
# Cyrillic and Greek letters that print as Latin ones.
_LOOKALIKES = str.maketrans("аеорсухіјѕАВЕКМНОРСТХΑΒΕΖΗΙΚΜΝΟΡΤΥΧο", "aeopcyxijsABEKMHOPCTXABEZHIKMNOPTYXo")
_STEM = re.compile(r"(_*[^\d_]*)_?(.*)")
_INDEXED = re.compile(rf"({'|'.join(sorted(GREEK))}|[^\W\d_])(_?)([^\W_]+)")


@cache
def in_words(name: str) -> str:
    """A name with its Greek letters spelt out: `η_t` gives `eta_t`, and `ℓ` gives `ell`."""

    def word(letter: str) -> str:
        title = unicodedata.name(letter, "").replace("LAMDA", "LAMBDA").split()
        spelt = title[-1].title() if letter.isupper() and title else "".join(title[-1:]).lower()
        return spelt if title[:1] == ["GREEK"] and spelt in GREEK else "ell" if letter == "ℓ" else letter

    return "".join(map(word, name))


@cache
def sound(name: str) -> str:
    """A key that is equal for names that could mean the same: η and eta, x1 and x_1, eps and varepsilon."""
    found = _STEM.match(in_words(name).translate(_LOOKALIKES))
    stem, rest = found.groups() if found else (name, "")
    if stem + rest in GREEK and rest:
        return f"{stem}_{rest}"  # x_i is not xi.
    return (_SHORT.get(stem) or (stem.removeprefix("var") if stem in GREEK else stem)) + rest


def stem_and_suffix(name: str) -> tuple[str, str]:
    """A name as one letter and what may be its index: `w_t`, `Φt` or `x1`. Else the suffix is empty."""
    stem, _, suffix = name.rpartition("_")
    if stem:
        return stem, suffix
    found = _INDEXED.fullmatch(name)
    return (found[1], found[3]) if found else (name, "")


def kernel_name(name: str) -> str:
    """A name as the kernel holds it, where ℓ is l."""
    return name.replace("ℓ", "l")


class Spellings:
    """The names of one claim or theorem. Each goes by the spelling that was met first."""

    def __init__(self) -> None:
        self._by_sound: dict[str, list[str]] = {}
        self._by_kernel_name: dict[str, str] = {}

    def adopt(self, name: str) -> None:
        """Take a name from a statement that is already read, whose l may have been written ℓ."""
        for spelling in (name, name.replace("l", "ℓ")):
            self._by_sound.setdefault(sound(spelling), [name, spelling])

    def name(self, written: str) -> str:
        """The variable that a spelling stands for. If that is ambiguous, raises `ValueError` with the other
        one.
        """
        known = self._by_sound.setdefault(sound(written), [written])
        if written not in known:
            for other in known:
                lettered = any(in_words(one) != one for one in (written, other))
                if in_words(other) != in_words(written) and not (
                    lettered and _marks(written) == _marks(other)
                ):
                    raise ValueError(other)
            known.append(written)
        name = kernel_name(known[0])
        if (other := self._by_kernel_name.setdefault(name, known[0])) != known[0]:
            raise ValueError(other)
        return name

    def respell(self, source: Source, token: Token) -> Token:
        """A name's token, holding the name of its variable."""
        try:
            name = self.name(token.value)
        except ValueError as rival:
            pair = [str(token), str(rival)]
            if pair[0].translate(_LOOKALIKES) == pair[1].translate(_LOOKALIKES):
                pair = list(map(ascii, pair))
            cause = f"{pair[0]} and {pair[1]} may be one variable or two; use one spelling, or rename one"
            raise source.error(token.start_pos or 0, cause) from None
        return token if name == token else token.update(value=name)


def _marks(name: str) -> int:
    return name.count("_")
