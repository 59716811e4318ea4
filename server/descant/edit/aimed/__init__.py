"""Changes the expression, harmony or words of what a user points at: a section, bars or words.

1. `sung` lists the notes as they are sung, each with the text that makes it.
2. `aim` picks *passages* of them, with `found_words`, and `places` puts those into words.
3. `expression` reads a mark with `asked`, and has `note_marks`, `curves` or `dynamics` write it.
   `pace` has the answer to a mark that is a tempo. `harmony` writes `harmonize` and `follow`
   lines, `no_harmony` takes them out, and `new_words` replaces what is sung.

Copies and later sections take over what a section states. So `repeats` goes through the song a
playing at a time, and each that differs from what is wanted gets lines of its own. Every writer
analyses its result, and returns it only if the notes meant have changed and no others.
"""
