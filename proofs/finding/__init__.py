"""Choosing constants: the best values for which a statement holds, with a proof.

A numerical search suggests the values. It alternates between choosing values that pass the hardest cases
known so far, and looking for a harder case. Exact values are then guessed from the cases that are tight.
None of that is trusted: the kernel proves that the values work, and that the tight cases allow no better.

    finding.py       the entry points, which run the rest in a process of its own
    task.py          what is asked, and the statements that must hold
    outlines.py      the task of a theorem
    stepwise.py      a step inequality as one step from any state
    solving.py       the order of estimating, guessing and proving
    regions.py       the points that meet some hypotheses, as terms that move with the unknowns
    requirements.py  a statement as inequalities over regions
    cuts.py          an inequality at one point, and the descent to a harder point
    solver_cuts.py   cuts from z3, where random points miss
    choosing.py      the best values that pass some cuts
    estimating.py    the alternation of those two
    semidefinite.py  the best value for a statement that is quadratic in many variables
    equations.py     exact values and formulas, from the equations that hold where the statement is tight
    guessing.py      exact values, from digits
    formulas.py      formulas in parameters, from estimates at some of their values
    trials.py        the proof that values work, and a proof file with them put in
    excluding.py     the choice of witnesses against better values
    evidence.py      the proof that no better value works; `sharp` and `bounds` rest on this file
    existence.py     the values of a claim that begins with `exists`, for `check`
    repairs.py       the commands that would mend a refuted claim, for `check`
    writing.py       values as a person would write them
    results.py       what is found, as plain data
"""
