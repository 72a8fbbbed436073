"""The reference algorithms, one in each file."""
