"""Online convex optimisation on a box, with linear losses."""
