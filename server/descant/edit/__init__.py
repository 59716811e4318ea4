"""The one way to change a song's text, and to check the change.

Each function takes an `Analysis` and returns edits, which leave the rest of the text as it was
typed. What should change is decided above this package, by `ide`, `compose` and `pull`.

`lines` adds and removes lines. `settings`, `voices`, `sections`, `words` and `options` build on it
for one kind of statement each. `replacing` finds text to replace. `carried_on` keeps the sections
after a change as they were. `fixes` chooses among the fixes of diagnostics, and `fix_trials` tries
them first. `proof` analyses a result, and `differences` turns one into small edits.
`costly_fixes` adds the fixes that a keystroke can't wait for: `wrong_bars` and `fitted_words`.
`guesses` chooses among suggestions, where a whole song is to be mended.
`rewording` gives any notes of a song other words, which `word_pieces` cuts a note at a time.
`appending` adds lines to a section's end. `kept_languages` states the languages that an edit would
shift, for which `written_words` tells its new words from the old.
`aimed` adds expression or a harmony to a section, some bars or some words.
"""
