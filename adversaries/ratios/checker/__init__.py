"""Checking the certificates of ratios, in exact arithmetic and with nothing from `search/`."""
