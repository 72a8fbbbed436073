"""Finding ratios and their certificates. Nothing here is trusted: `checker/` checks every result."""
