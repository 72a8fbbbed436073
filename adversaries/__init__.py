"""Lower-bound adversaries and the search for hard instances."""
