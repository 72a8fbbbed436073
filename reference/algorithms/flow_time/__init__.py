"""Schedulers for total flow time on one machine."""
