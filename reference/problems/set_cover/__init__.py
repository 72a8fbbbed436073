"""Online fractional set cover."""
