"""The methods that reduce a goal to simpler ones. `prover/methods.py` puts them in order."""
