"""Reads UTAU (`ust`) and OpenUtau (`ustx`) projects. `aliases` makes words of their lyrics."""
