"""What is particular to one problem: each module is named after it, and has its `DIALECT`."""
