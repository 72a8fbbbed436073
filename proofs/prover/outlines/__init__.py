"""Walking a proof file: its steps in order, their hints, and what each may use."""
