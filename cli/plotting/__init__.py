"""Pictures of runs and of the exchange argument. They need matplotlib, which the `plot` extra installs."""

from deltaphi.cli.plotting.figures import figure, plot

__all__ = ["figure", "plot"]
