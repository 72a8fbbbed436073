"""Checking proof files while they are written: the language server, and `verify --watch`.

    server.py       the protocol, and the rule that a new edit cancels the old work
    checking.py     what is said of each line; this runs in a child process
    navigation.py   which names are in reach, and where they are defined
    hovering.py     the Markdown of a hover
    text.py         places in a text, as editors count them
    jobs.py         work that can be killed at any moment
    watching.py     running a command again when its files change

Only `server.py` needs pygls.
"""
