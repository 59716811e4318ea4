"""Decides what each track is to hold."""
