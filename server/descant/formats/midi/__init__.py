"""Reads standard MIDI and karaoke files. `reader` runs these steps in order.

`events` parses the file. `lyric_events` finds the events that hold words, `game_charts` takes a
game's marks out of them, and `syllables` makes timed words of them, with `unmarked_words` where
the file does not say where they end.

`lanes` has the channels, `singers` gives each track of words its lane, `choir` finds those that
sing along, and `divisi` parts the voices that share one. `underlay` puts the words on each line,
as `pairing` matches their times. `borrowing` serves a part that has none of its own, and
`imitation` one that answers another.
"""
