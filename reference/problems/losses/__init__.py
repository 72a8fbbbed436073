"""Following experts who suffer losses."""
