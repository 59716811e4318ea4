"""The piano roll that follows a song's text and edits it, for any host of its page.

`session` answers what the page asks, about a `LiveSong` that an editor or a file stands behind.
`params` checks what was sent. `roll` draws the rows that have changed. `parts` chooses what to
hear, and `player` makes its sound. `web` serves the page and a session to a browser.
"""
