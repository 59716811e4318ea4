"""Turns a band's arrangement into sound, and holds what all sound here is made with.

`mixer` is the way in. It gives each part a `channel`, which has `tones` or `percussion` synthesise
each note, or has `sampler` play it from a `soundfont`. `effects` adds the room and limits the sum.
All of it works a block at a time.

`signals` has the arrays, envelopes and filters, for the guide vocal too. A preview mixes its
sounds and its `click` through `stream`, and `file_formats` encodes the result.
"""
