"""Claims, proof files, the prover and the kernel that checks it."""
