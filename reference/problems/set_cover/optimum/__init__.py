"""The cheapest fractional cover."""
