"""Which theorem speaks of an algorithm."""

import inspect
from pathlib import Path

from deltaphi.proofs.language.outline import Outline
from deltaphi.proofs.library.shelf import is_from_library, library, load
from deltaphi.reference.catalogue import ALGORITHMS, name_of_problem, reference_name
from deltaphi.reference.errors import InputError
from deltaphi.reference.players import Algorithm
from deltaphi.reference.registry import load_algorithm

# The theorem that takes the place of an algorithm's own when an option is left out.
_WITHOUT = {
    "softmax-greedy": ("target", "softmax-doubling"),
    "covering-lp-feasibility": ("budget", "budget-search"),
}
_VARIANTS = {variant: name for name, (_, variant) in _WITHOUT.items()}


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
        # A reference algorithm and its theorem share one name.
        if (name := reference_name(ancestor)) is not None:
            break
    if proof is None:
        if name is None or name not in library().blocks:
            return None
        proof = name
    if isinstance(proof, str) and proof in _WITHOUT and _WITHOUT[proof][0] not in algorithm.options:
        proof = _WITHOUT[proof][1]
    theorems = [entry.outline for entry in load(proof) if entry.repair is None]
    if not theorems:
        raise InputError(f"{proof} holds no theorem")
    about = _VARIANTS.get(theorems[-1].name, theorems[-1].name)
    if is_from_library(theorems[-1]) and about in ALGORITHMS and about != name:
        problem = load_algorithm(about).problem
        if problem is not algorithm.problem:
            meant, solved = name_of_problem(problem), name_of_problem(algorithm.problem)
            raise InputError(f"{proof} is about {meant}, but {algorithm.name} solves {solved}")
    return theorems[-1]


def _declared(player: type) -> str | Path | None:
    proof = vars(player)["proof"]
    if not isinstance(proof, str | Path | None):
        raise InputError(f"{player.__qualname__}.proof must name a theorem or a proof file")
    if proof is None or proof in library().blocks:
        return proof
    return Path(inspect.getfile(player)).parent / proof
