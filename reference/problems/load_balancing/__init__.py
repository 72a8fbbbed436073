"""Load balancing on unrelated machines."""
