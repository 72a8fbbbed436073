"""Fractional set cover, online and as a linear program."""
