# The first is wrong on purpose, and the theorems in the second have constants left to find.
collect_ignore = ["flipped-step.proof", "find"]
