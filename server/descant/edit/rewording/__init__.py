"""Gives the notes of a song other words, however the old ones are written.

`places` lists each voice's notes with the words that they have. The caller says which of those
get new ones, and `song.reworded` is the way in:

1. `lyric_lines` writes the `lyrics:` lines, and `on_notes` changes what stands on notes and in
   `except` lines. `repeats` first parts an `x2` whose playings are to differ.
2. `languages` states the languages of the new words, and keeps those of the old.
3. `proof` reads the result back, and refuses it unless only the wanted words have changed.
4. `pronunciation` mends the words that a rest or a `~` leaves in pieces, and names the rest.
"""
