"""Finding ratios and their certificates. Nothing here is trusted: `checker/` has the last word."""
