"""Puts the words of a lyric file on a tune. `language/underlay.py` chooses each syllable's note.

1. `rows` turns the file's lines into notation, in the languages that `languages` finds.
2. `melody` picks the notes that the words may be for, and `arrangements` the order in which the
   stanzas may be sung.
3. `placing` fits the likeliest pair of those, `strain` weighs the result, and `word_edges` keeps
   words within ranges.
4. `other_voices` passes them on, to where `shared_words` finds the lead's old ones.

`edit/rewording` then writes them into a song. For an import, `imported` first writes the music
again, so that its lines and sections are those of the words.
"""
