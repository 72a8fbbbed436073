"""Online fractional bipartite matching."""
