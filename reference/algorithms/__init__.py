"""The reference algorithms, one per file, grouped by problem."""
