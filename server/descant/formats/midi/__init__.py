"""Reads standard MIDI and karaoke files. `reader` runs these steps in order.

`events` parses the file, and `syllables` finds its timed words. `lanes` judges which channels are
sung and makes one singable line of each, and `underlay` puts the words on it.
"""
