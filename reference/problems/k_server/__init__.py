"""The k-server problem."""
