"""Users' names as names that Coq allows."""

import re
from collections.abc import Container, Sequence
from itertools import count

# Coq's keywords, and every name that an exported statement may use.
RESERVED = frozenset(
    """_ as at by cofix else end exists exists2 fix for forall fun if in let match mod return then using where
    with IF Prop SProp Set Type Axiom CoFixpoint Definition Fixpoint Hypothesis Parameter Theorem Variable
    R Z IZR True False Rabs Rmax Rmin Rpower powerRZ exp ln sqrt derivable_pt_lim ceil decide floor power sum
    """.split()  # noqa: SIM905
)
# Coq has a table of Unicode's letters that lags behind Python's. These have long been in both.
_NOT_ALLOWED = re.compile(r"[^A-Za-z0-9_'À-ÖØ-öø-žΑ-ΡΣ-ωϑϕϖϱϵЀ-џℓぁ-ゖァ-ヺ一-龥가-힣]")


def identifier(name: str, taken: Container[str] = ()) -> str:
    """The name with `_` for each character that Coq does not allow, and `_` after it until it is free."""
    text = re.sub(r"^(?=[0-9'])", "_", _NOT_ALLOWED.sub("_", name))
    while text in RESERVED or text in taken:
        text += "_"
    return text


def file_stems(names: Sequence[str]) -> list[str]:
    """Distinct names for modules, which `make` allows too, and file systems that ignore letter case."""
    stems: dict[str, str] = {}
    for name in names:
        base = identifier(re.sub(r"[^A-Za-z0-9]", "_", name[:100]))
        candidates = (f"{base}_{number}" if number > 1 else base for number in count(1))
        stem = next(stem for stem in candidates if stem.lower() not in stems)
        stems[stem.lower()] = stem
    return list(stems.values())
