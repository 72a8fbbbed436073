"""List update."""
