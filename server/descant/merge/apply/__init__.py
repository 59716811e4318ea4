"""Changes the project's own JSON as planned. It is edited in place, so unknown keys survive.

For each track, `groups` moves the tuning that stays, and `notes` sets the notes and their
`options`. `curves` draws the text's curves, and `pasted_tuning` lays donors' tuning over those.
Then come `track_settings` and `project_settings`.
"""
