"""Certificates as a Coq project.

`checker/` is the kernel written again in Coq, where each rule is proved sound. An exported certificate calls
those rules (`inferences.py`), and Coq runs them. `statements.py` writes what is proved as ordinary Coq, and
`modules.py` and `folder.py` put the files together.
"""
