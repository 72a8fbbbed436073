"""Finding the theorem against which an algorithm is audited."""

import inspect
from pathlib import Path

from deltaphi.proofs.audit.problems import recorder_for
from deltaphi.proofs.library.shelf import Entry, is_from_library, library, load
from deltaphi.reference.catalogue import ALGORITHMS, name_of_problem, reference_name
from deltaphi.reference.errors import InputError
from deltaphi.reference.players import Algorithm
from deltaphi.reference.registry import load_algorithm


def theorem_for(algorithm: Algorithm, proof: str | Path | None = None) -> Entry | None:
    """The theorem that `proof` names, else the class's own `proof`, else that of the algorithm it extends.

    A proof is a theorem of the library, or a file, which stands for its last theorem.
    """
    name = algorithm.name if algorithm.name in ALGORITHMS else None
    for ancestor in algorithm.player.__mro__ if proof is None and name is None else ():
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
    variants = recorder_for(algorithm).variants
    if isinstance(proof, str) and proof in variants and variants[proof][0] not in algorithm.options:
        proof = variants[proof][1]
    theorems = [entry for entry in load(proof) if entry.repair is None]
    if not theorems:
        raise InputError(f"{proof} holds no theorem")
    outline = theorems[-1].outline
    owner = _owner(outline.name) if is_from_library(outline) and outline.name != name else None
    if owner is not None and not issubclass(algorithm.problem, owner.problem):
        meant, solved = name_of_problem(owner.problem), name_of_problem(algorithm.problem)
        raise InputError(f"{proof} is about {meant}, but {algorithm.name} solves {solved}")
    return theorems[-1]


def _owner(theorem: str) -> Algorithm | None:
    """The reference algorithm that a theorem of the library is about."""
    if theorem in ALGORITHMS:
        return load_algorithm(theorem)
    for name in sorted(library().blocks.keys() & ALGORITHMS):
        algorithm = load_algorithm(name)
        if theorem in recorder_for(algorithm).variants.get(name, ())[1:]:
            return algorithm
    return None


def _declared(player: type) -> str | Path | None:
    proof = vars(player)["proof"]
    if not isinstance(proof, str | Path | None):
        raise InputError(f"{player.__qualname__}.proof must name a theorem or a proof file")
    if proof is None or proof in library().blocks:
        return proof
    path = Path(inspect.getfile(player)).parent / proof
    if not path.exists():
        raise InputError(
            f"{player.__qualname__}.proof names {path}, which is no file and no theorem of the library; "
            "write that file, or run without it by --no-audit"
        )
    return path
