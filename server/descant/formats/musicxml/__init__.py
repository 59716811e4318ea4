"""Reads a MusicXML score as it would be sung. `reader` runs these steps in order.

1. `document` opens the file. `translations` tells its verses from their translations.
   `measures` reads it, with `harmony`, into the records of `printed`.
   `marks` collects each part's signs, with `dynamics`, `graces` and `swing`.
2. `parts` chooses the sung parts. `lines` picks out what each singer reads, with `staff_voices`.
3. `route` follows the repeats and jumps, and gives each pass its verse.
4. `timeline` lays the played bars end to end, and names the sections.
5. `underlay` puts a syllable on each note of each pass, and `shared_words` on those of a line
   that has none. `words` joins the syllables, and `tracks` makes lyrics of them.
6. `played_marks` carries the signs over to what is played, and `fermatas` settles what is held.
"""
