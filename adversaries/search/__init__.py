"""The black-box search for the worst case. It knows each problem, but nothing of any algorithm."""
