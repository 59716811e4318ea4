"""Judges an import against an independent reading of its file.

1. `readers` picks a reader by the file's suffix. It returns the records of `expected`, and shares
   no code with Descant.
2. `sung` imports and compiles the file with Descant, and reads the project's JSON.
3. `comparison` lists the faults in notes, voices and language, and `word_faults` those in words.
4. `verdicts` looks for a notice of each fault.
"""
