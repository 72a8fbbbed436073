"""Choosing the few facts that matter to a goal, so that a step is as quick in a long proof as alone.

`universals` reads a fact as a rule, and `knowledge` finds its instances about an atom. `signs`, `values`,
`totals`, `pairs` and `inequalities` derive what a reader knows of that atom without being told.
`neighbourhood` gathers all this outwards from a goal, and `countermodels` shows when it is not enough.
"""
