"""Which theorem speaks of an algorithm."""

import inspect
from pathlib import Path

from deltaphi.proofs.library import library, load
from deltaphi.proofs.outline import Outline
from deltaphi.reference.errors import InputError
from deltaphi.reference.protocols import Algorithm
from deltaphi.reference.registry import ALGORITHMS

_REFERENCE = "deltaphi.reference.algorithms."


def theorem_for(algorithm: Algorithm, proof: str | Path | None = None) -> Outline | None:
    """The theorem that `proof` names, else the class's own `proof`, else that of the algorithm it extends.

    A proof is a theorem of the library, or a file, which stands for its last theorem.
    """
    player = getattr(algorithm.factory, "func", algorithm.factory)
    name = algorithm.name if algorithm.name in ALGORITHMS else None
    for ancestor in player.__mro__ if proof is None and name is None and isinstance(player, type) else ():
        if "proof" in vars(ancestor):
            proof = _declared(ancestor)
            break
        if ancestor.__module__.startswith(_REFERENCE):
            name = ancestor.__module__.rpartition(".")[2].replace("_", "-")
            break
    if proof is None:
        if name is None or name not in library().blocks:
            return None
        proof = name
    if proof == "softmax-greedy" and "target" not in algorithm.options:
        proof = "softmax-doubling"
    if proof == "covering-lp-feasibility" and "budget" not in algorithm.options:
        proof = "budget-search"
    theorems = [entry.outline for entry in load(proof) if entry.repair is None]
    if not theorems:
        raise InputError(f"{proof} holds no theorem")
    return theorems[-1]


def is_from_library(theorem: Outline) -> bool:
    """Whether the theorem is one of those that come with deltaphi."""
    return theorem.name in library().blocks and library().entry(theorem.name).outline is theorem


def _declared(player: type) -> str | Path | None:
    proof = vars(player)["proof"]
    if not isinstance(proof, str | Path | None):
        raise InputError(f"{player.__qualname__}.proof must name a theorem or a proof file")
    if proof is None or proof in library().blocks:
        return proof
    return Path(inspect.getfile(player)).parent / proof
