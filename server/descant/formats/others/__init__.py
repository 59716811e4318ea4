"""Reads the singing formats that LibreSVIP knows.

`conversion` starts `worker` in a process of its own, so that a bad file can't hang or exhaust this
one.
"""
