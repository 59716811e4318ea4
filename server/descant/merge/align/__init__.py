"""Finds which part, bar and note of one state is which of another."""
