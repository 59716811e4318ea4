"""Turns a band's arrangement into sound, and holds what all sound here is made with.

`mixer` is the way in. It has `tones` or `percussion` synthesise each note, or plays it from a
`soundfont`. `effects` adds the room and limits the sum. All of it works a block at a time.

`signals` has the arrays, envelopes and filters, for the guide vocal too. A `stream` sums pieces of
sound, and `file_formats` encodes the result.
"""
