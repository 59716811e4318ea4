"""Finds the state that a merge starts from."""
