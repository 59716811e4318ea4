"""Reads a MusicXML score as it would be sung. `reader` runs these steps in order.

1. `document` opens the file. `measures` reads it, with `directions`, `harmony` and `lyrics`, into
   the score as it stands on the page, whose records are in `printed`.
2. `lines` picks out what each singer reads.
3. `route` follows the repeats and jumps, and `verses` gives each pass its line of words.
4. `timeline` lays the played bars end to end.
5. `underlay` puts a syllable on each note of each pass, and `words` makes lyrics of them.
6. `form` names the sections and finds their keys.
"""
