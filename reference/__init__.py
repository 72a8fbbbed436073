"""Exact online algorithms, their instances and their offline optima."""
