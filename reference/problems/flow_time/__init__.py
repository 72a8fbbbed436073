"""Flow-time scheduling."""
