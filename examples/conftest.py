# This file is wrong on purpose.
collect_ignore = ["flipped-step.proof"]
