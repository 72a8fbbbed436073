"""The pictures that are particular to one problem: each module is named after it, and has a `draw`."""
