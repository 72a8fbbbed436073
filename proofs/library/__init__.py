"""`verify`: the verdicts on proof files, and the theorems and errata that come with deltaphi."""
