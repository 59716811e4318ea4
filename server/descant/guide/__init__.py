"""A guide vocal: speech, re-timed and re-pitched to the notes.

- `lines` cuts a voice into lines of words. One of the `engines` says a line, giving its `speech`;
  `kana` spells Japanese for them.
- `singing` makes one line into sound. `matching` finds each syllable in the speech, `pulses`
  analyses it, `timing` lays it over the notes, `contour` gives pitch and loudness, and `psola`
  puts these together.
- `vowel` sings a line that has no speech.
"""
