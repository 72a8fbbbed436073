"""Test vectors, and the driver for ports in other languages."""
