"""Reads the words that are to go on a tune: a lyric sheet, or timed lyrics.

`reader.read_lyric_file` is the way in. `timed` reads the lines of LRC and SRT, and `credits` tells
which lines are about the song and not of it. Whatever is left out is named in a remark.
"""
