"""The covering linear program."""
