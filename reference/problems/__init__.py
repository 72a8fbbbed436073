"""The problems that come with deltaphi. A folder holds all that is particular to one."""
