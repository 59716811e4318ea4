"""Reads an UltraStar karaoke song.

`chart` reads the file's lines, `lyrics` makes words of its pieces of text, and `reader` finds the
tempo and the bars, which the file does not give.
"""
