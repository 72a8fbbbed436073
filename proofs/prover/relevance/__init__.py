"""Choosing the few facts that matter to a goal, so that a step is as quick in a long proof as alone.

`universals` reads a fact as a rule, and `knowledge` finds its instances about an atom. `signs`, `values`,
`totals`, `pairs`, `regrouping`, `series` and `schwarz` derive the routine facts that a proof need not state,
such as that a sum of squares is `>= 0`. `neighbourhood` gathers all these outwards from a goal, and `pruning`
drops the useless ones. `countermodels` and `models` find numbers that show an attempt to be hopeless.
"""
