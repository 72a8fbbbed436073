"""The search for proofs. Nothing here is trusted: it can only call the kernel's rules."""
