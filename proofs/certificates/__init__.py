"""Certificates: writing them, rechecking them, and telling their argument."""
