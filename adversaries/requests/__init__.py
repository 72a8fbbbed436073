"""The searches for a problem that is defined by its methods, derived from its domain of requests."""
