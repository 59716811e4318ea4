"""A guide vocal: speech, re-timed and re-pitched to the notes.

- `lines` cuts a voice into lines of words. One of the `engines` says a line, giving its `speech`;
  `kana` spells Japanese for them.
- `singing` makes one line into sound. `pulses` analyses the speech, `timing` lays it over the
  notes, `contour` gives pitch and loudness, and `psola` puts these together.
"""
