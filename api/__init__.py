"""Machine-checked proofs, exact runs, adversaries and a porting kit for online algorithms."""
