"""Reads VOCALOID projects, with a module for each format. What they agree on is in `common`."""
