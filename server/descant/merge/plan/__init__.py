"""Decides what each track is to hold. No note of the project is changed yet.

`context` gives each part a track, and `track_plan` gives each note an `entry`. `fields`
settles a note that both sides changed, and `overlaps` makes the results fit beside one another.
"""
