"""Reading claims that are written in LaTeX, and printing terms as LaTeX."""
