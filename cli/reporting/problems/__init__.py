"""What the report shows of one problem: each module is named after it, and has its `EXHIBIT`."""
