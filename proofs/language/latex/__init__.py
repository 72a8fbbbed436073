"""LaTeX as papers write it, in and out."""
