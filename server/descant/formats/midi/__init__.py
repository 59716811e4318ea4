"""Reads standard MIDI and karaoke files. `reader` runs these steps in order.

`events` parses the file, and `syllables` finds its timed words. `lanes` judges which channels are
sung. `playing` makes one singable line of a channel, and `underlay` puts the words on it.
`alignment` compares the times of syllables and notes for those steps.
"""
