"""Voting with experts' advice."""
